/* From the JSON of one file to its core events. No I/O. */
#include "lists/list.h"

#include <string.h>

#include "arch/arch.h"
#include "lists/names.h"

static const char *const hybrid_pmus[] = { "cpu_core", "cpu_atom", "cpu_lowpower" };
/* Units that stand for every core PMU. */
static const char *const core_units[] = { "", "cpu", "core", "default_core" };

/*
 * perfmon has a file for each kind of core of a hybrid CPU, and only its name says which:
 * alderlake_goldencove_core.json, alderlake_gracemont_core.json. The first match counts.
 */
static const struct {
	const char *part, *pmu;
} perfmon_files[] = {
	{ "cove_core", "cpu_core" },	       { "arrowlake_crestmont_core", "cpu_lowpower" },
	{ "lake_gracemont_core", "cpu_atom" }, { "lake_crestmont_core", "cpu_atom" },
	{ "lake_skymont_core", "cpu_atom" },   { "lake_darkmont_core", "cpu_atom" },
	{ "wolf_core", "cpu_atom" },
};

static const char *unit_of_file(const char *file_name)
{
	for (size_t i = 0; i < ARRAY_SIZE(perfmon_files); i++)
		if (strcasestr(file_name, perfmon_files[i].part))
			return perfmon_files[i].pmu;
	return NULL;
}

static bool has(struct field entry, const char *key)
{
	return field_given(field_of(&entry, key));
}

/* Without the blanks around it. Absent is empty. */
static const char *read_word(struct field entry, const char *key)
{
	struct field field = field_of(&entry, key);
	const char *text = field_text_or(field, "");

	text = text_trim(text, strlen(text));
	if (strlen(text) > MAX_EVENT_NAME)
		field_fail(field, "expected at most %d bytes", MAX_EVENT_NAME);
	return text;
}

static int find_name(const char *name, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (!strcasecmp(name, names[i]))
			return (int)i;
	return -1;
}

static void add_event(struct event_list *list, struct field entry, const char *unit)
{
	bool reference = has(entry, "ArchStdEvent");
	const char *key = reference ? "ArchStdEvent" : "EventName";
	struct listed_event event = { .name = read_word(entry, key), .unit = unit };

	if (!*event.name)
		field_fail(field_of(&entry, key), "expected the name of the event");
	if (list->count == MAX_LISTED_EVENTS)
		error_set(entry.error, "more than the limit of %d core events", MAX_LISTED_EVENTS);
	if (!reference)
		entry_read_terms(entry, &event);
	if (error_is_set(entry.error))
		return;
	for (enum arch arch = 0; arch < ARCH_COUNT; arch++)
		list->written_for[arch] |=
			arch_info[arch]->list_key && has(entry, arch_info[arch]->list_key);
	if (has(entry, "SampleAfterValue"))
		list->vendor = "GenuineIntel";
	/* The prefixes of the units in a Zen. */
	if (text_starts(event.name, "ex_ret_") || text_starts(event.name, "ls_") ||
	    text_starts(event.name, "fp_ret_"))
		list->vendor = "AuthenticAMD";
	APPEND(list->events, list->count, event);
}

static void add_entry(struct event_list *list, struct field entry, const char *unit_by_default)
{
	const char *unit = read_word(entry, "Unit");
	int hybrid = find_name(unit, hybrid_pmus, ARRAY_SIZE(hybrid_pmus));

	if (has(entry, "MetricName") || has(entry, "MetricExpr"))
		APPEND(list->metrics, list->metric_count, read_word(entry, "MetricName"));
	else if (!has(entry, "EventName") && !has(entry, "ArchStdEvent") &&
		 !has(entry, "EventCode") && !has(entry, "UMask"))
		list->other++; /* such as the number of counters, or perfmon's offcore matrix */
	else if (hybrid >= 0)
		add_event(list, entry, hybrid_pmus[hybrid]);
	else if (find_name(unit, core_units, ARRAY_SIZE(core_units)) >= 0)
		add_event(list, entry, unit_by_default);
	else
		list->uncore++;
}

static void add_entries(struct event_list *list, struct field entries, const char *unit)
{
	for_each_field(entry, entries, SIZE_MAX)
		if (field_is_object(entry))
			add_entry(list, entry, unit);
}

/* Linux's metricgroups.json maps the name of each group to its description. */
static bool describes_metric_groups(json_t *document)
{
	const char *key;
	json_t *value;

	json_object_foreach(document, key, value)
		if (!json_is_string(value) || !strcmp(key, "EventName"))
			return false;
	return json_object_size(document);
}

bool list_add_file(struct event_list *list, const char *file_name, const char *bytes, size_t size,
		   struct error *error)
{
	struct field root = { .json = document_parse_any(bytes, size, error), .error = error };

	if (json_is_array(root.json))
		add_entries(list, root, unit_of_file(file_name));
	else if (has(root, "Events"))
		add_entries(list, field_of(&root, "Events"), unit_of_file(file_name));
	else if (has(root, "Metrics"))
		add_entries(list, field_of(&root, "Metrics"), NULL);
	else if (describes_metric_groups(root.json))
		list->metric_groups += json_object_size(root.json);
	else
		error_set(error, "JSON, but not an event list: expected an array of events, or an "
				 "object with \"Events\"");
	return !error_is_set(error);
}

void list_resolve(struct event_list *list, const struct event_list *standard)
{
	size_t kept = 0;

	for (size_t i = 0; i < list->count; i++) {
		struct listed_event event = list->events[i];

		for (size_t j = 0; !event.terms && j < standard->count; j++)
			if (!strcasecmp(standard->events[j].name, event.name))
				event.terms = standard->events[j].terms;
		if (!event.terms &&
		    find_name(event.name, standard->metrics, standard->metric_count) >= 0)
			APPEND(list->metrics, list->metric_count, event.name);
		else
			list->events[kept++] = event;
	}
	list->count = kept;
}

const char *list_unresolved(const struct event_list *list)
{
	for (size_t i = 0; i < list->count; i++)
		if (!list->events[i].terms)
			return list->events[i].name;
	return NULL;
}

bool listed_event_applies(const struct listed_event *event, const struct cpu *cpu)
{
	const char *pmu = cpu_pmu_name(cpu);

	/* A model that comes with two kinds of core has a plain "cpu" where it has only one. */
	if (text_equal(pmu, "cpu"))
		pmu = identity_is_atom(&cpu->identity) ? "cpu_atom" : "cpu_core";
	return !event->unit || text_equal(event->unit, pmu);
}

const char *list_skipped_text(const struct event_list *list)
{
	const struct {
		size_t count;
		const char *one, *many;
	} parts[] = {
		{ list->metric_count, "metric", "metrics" },
		{ list->metric_groups, "metric group", "metric groups" },
		{ list->uncore, "uncore event", "uncore events" },
		{ list->other, "other entry", "other entries" },
	};
	const char *text = NULL;

	for_each_of(part, parts)
		if (part->count)
			TEXT_ADD(text, ", ", "%zu %s", part->count,
				 part->count == 1 ? part->one : part->many);
	return text;
}
