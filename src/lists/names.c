#include "lists/names.h"

#include <string.h>

#include "machine/machine.h"
#include "tables/generic.h"

#define MINUS " - "
/* The letters of perf-list(1). */
#define MODIFIERS "ukhIGHpPSDWebR"

/* Where sysfs spells a generic event otherwise. Arm's `branches` depends on the kernel's version.
 */
static const struct {
	const char *generic, *listed;
} spellings[] = {
	{ "cycles", "cpu-cycles" },	    { "cycles", "cpu_cycles" },
	{ "instructions", "inst_retired" }, { "branches", "branch-instructions" },
	{ "bus-cycles", "bus_cycles" },
};

static bool same_event(const struct named_event *a, const struct named_event *b)
{
	return !encoding_compare(a->encoding, b->encoding) && a->config1 == b->config1 &&
	       (a->name && b->name ? !strcasecmp(a->name, b->name) : a->name == b->name);
}

void names_add(struct named_events *names, struct named_event event)
{
	for (size_t i = 0; i < names->count; i++)
		if (same_event(&names->items[i], &event))
			return;
	APPEND(names->items, names->count, event);
}

static struct named_event encode(const struct pmu *pmu, const char *name, const char *terms)
{
	struct error why = { 0 };
	struct configs configs;

	if (!pmu)
		error_set(&why, "sysfs shows no PMU to encode it for");
	else if (pmu_encode_terms(pmu, terms, &configs, &why) && !configs.of[2] && !configs.of[3])
		return (struct named_event){ .name = name,
					     .encoding.config = configs.of[0],
					     .config1 = configs.of[1] };
	error_set(&why, "it needs config2 or config3");
	return (struct named_event){ .name = name, .problem = text_copy(why.message) };
}

void names_add_list(struct named_events *names, const struct event_list *list,
		    const struct cpu *cpu)
{
	for_each_in(event, list->events, list->count)
		if (listed_event_applies(event, cpu))
			names_add(names, event->problem
						 ? (struct named_event){ event->name,
									 .problem = event->problem }
						 : encode(cpu->pmu, event->name, event->terms));
}

void names_add_kernel(struct named_events *names, const struct properties *listed,
		      const struct pmu *pmu)
{
	for (size_t i = 0; i < listed->count; i++)
		names_add(names, encode(pmu, listed->items[i].name, listed->items[i].value));
}

void names_add_row(struct named_events *names, const struct event *event)
{
	const char *name = event->vendor_name;
	const char *minus = name ? strstr(name, MINUS) : NULL;

	if (name)
		names_add(names, (struct named_event){ .name = name, .encoding = event->encoding });
	if (!minus || !event->encoding.subtract)
		return;
	names_add(names, (struct named_event){ .name = textf("%.*s", (int)(minus - name), name),
					       .encoding.config = event->encoding.config });
	names_add(names, (struct named_event){ .name = minus + strlen(MINUS),
					       .encoding.config = event->encoding.minus });
}

typedef bool finder(const struct named_events *names, const char *name, struct named_event *event);

static bool find_listed(const struct named_events *names, const char *name,
			struct named_event *event)
{
	for_each_in(known, names->items, names->count)
		if (known->name && !strcasecmp(known->name, name)) {
			*event = *known;
			return true;
		}
	return false;
}

/* Also by perf's own names. The raw encoding is better, since the tables' rows have that. */
static bool find_any(const struct named_events *names, const char *name, struct named_event *event)
{
	uint64_t config = generic_config(name);
	const char *generic = generic_name(config);

	if (find_listed(names, name, event))
		return true;
	*event = (struct named_event){ .encoding.config = config };
	if (!generic)
		return encoding_parse(name, &event->encoding);

	bool listed = find_listed(names, generic, event);

	for_each_of(spelling, spellings)
		if (!listed && text_equal(spelling->generic, generic))
			listed = find_listed(names, spelling->listed, event);
	event->name = generic;
	return true;
}

static bool is_plain(const struct named_event *event)
{
	return !event->problem && !event->config1 && !event->encoding.subtract;
}

/* One name or the difference of two. Names may hold hyphens, so each is tried as the minus sign. */
static bool find(finder *find_one, const struct named_events *names, const char *text,
		 struct named_event *event)
{
	const char *name = text_clean(text);

	if (find_one(names, text_trim(text, strlen(text)), event))
		return true;
	for (const char *minus = strchr(text, '-'); minus; minus = strchr(minus + 1, '-')) {
		BLOCK_ARENA(scratch);
		struct named_event first, second;

		if (!find_one(names, text_trim(text, (size_t)(minus - text)), &first) ||
		    !find_one(names, text_trim(minus + 1, strlen(minus + 1)), &second) ||
		    !is_plain(&first) || !is_plain(&second))
			continue;
		*event = (struct named_event){ .name = name };
		if (generic_name(first.encoding.config) || generic_name(second.encoding.config))
			event->problem = "a generic event cannot be half of a difference";
		else
			event->encoding = (struct encoding){ first.encoding.config,
							     second.encoding.config, true };
		return true;
	}
	return false;
}

/* The end of "EVENT:uk" or "PMU/EVENT/uk", after the colon or the slash. Empty without any. */
static const char *modifiers_of(const char *text)
{
	const char *slash = strrchr(text, '/');
	const char *mark = slash != strchr(text, '/') ? slash : strrchr(text, ':');

	return mark && !mark[1 + strspn(mark + 1, MODIFIERS)] ? mark + 1 : strchr(text, '\0');
}

char names_refused_modifier(const char *text)
{
	const char *modifiers = modifiers_of(text);

	return modifiers[strspn(modifiers, "u")];
}

static const char *without_modifiers(const char *text)
{
	const char *end = modifiers_of(text);

	return textf("%.*s", (int)(end - text) - (*end && end[-1] == ':'), text);
}

/* What perf's "cpu_core/EVENT/" holds, if it is for this PMU; any other text as it is. */
static const char *without_pmu(const char *pmu, const char *text)
{
	const char *prefix = pmu ? textf("%s/", pmu) : NULL;

	if (!prefix || !text_starts(text, prefix))
		return text;
	const char *inside = text + strlen(prefix);
	size_t length = strcspn(inside, "/");

	return strcmp(inside + length, "/") ? text : textf("%.*s", (int)length, inside);
}

static bool find_as_typed(const struct named_events *names, const char *text,
			  struct named_event *event)
{
	*event = (struct named_event){ 0 };
	return encoding_parse(text, &event->encoding) || find(find_listed, names, text, event);
}

bool names_resolve(const struct named_events *names, const struct pmu *pmu, const char *text,
		   struct named_event *event)
{
	const char *pmu_name = pmu ? pmu->name : NULL;

	/* A listed name may itself end like a modifier. */
	if (find_as_typed(names, without_pmu(pmu_name, text), event))
		return true;
	if (names_refused_modifier(text))
		return false;
	text = without_pmu(pmu_name, without_modifiers(text));
	if (find_as_typed(names, text, event) || find(find_any, names, text, event))
		return true;
	/* Without a PMU the kernel's names are missing, so the text may well be right. */
	if (pmu && (!strchr(text, '=') || strchr(text, '/')))
		return false;
	text = text_clean(text);
	*event = encode(pmu, text, text);
	return true;
}

bool names_explain_miss(const struct named_events *names, const char *text, struct error *error)
{
	const char **known = NULL;
	size_t count = 0;

	if (names_refused_modifier(text))
		return error_set(error,
				 "'%.200s' has the modifier '%c', but pmucheck takes only 'u': it "
				 "counts user mode, and each check sets the other attributes",
				 text, names_refused_modifier(text));
	for_each_in(event, names->items, names->count)
		APPEND(known, count, event->name);
	for (size_t i = 0; generic_listed(i); i++)
		APPEND(known, count, generic_listed(i));

	const char *bare =
		without_pmu(textf("%.*s", (int)strcspn(text, "/"), text), without_modifiers(text));
	const char *nearest = text_nearest(bare, known, count);

	/* If the name is right, the PMU is not. */
	if (strchr(text, '/') && (!nearest || !strcasecmp(nearest, bare) || generic_config(bare)))
		return error_set(error,
				 "unknown event '%.200s': expected PMU/EVENT/, such as "
				 "cpu_core/event=0xc4/, with a PMU that `pmucheck identify` shows",
				 text);
	if (nearest)
		return error_set(error, "unknown event '%.200s'; did you mean '%s'?", text,
				 nearest);
	return error_set(error,
			 "unknown event '%.64s': " ENCODING_EXPECTED ", or a name; --list FILE "
			 "adds the names of a vendor's list",
			 text);
}
