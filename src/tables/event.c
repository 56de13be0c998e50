#include "tables/event.h"
#include "base/version.h"
#include "tables/generic.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define MAX_VARIANT_LENGTH 32

const char *const standing_names[STANDING_COUNT] = { "proven", "documented", "inexact" };

static const char *const unit_names[UNIT_COUNT] = { "instructions", "operations",
						    "micro-operations" };
/* Tables cannot name the last two, which belong to a kernel and to an emulator. */
static const char *const erratum_names[ERRATUM_OLD_KERNEL] = { "none", "varies", "overcounts",
							       "interrupts", "undercounts" };

static int operations_of(enum feature feature)
{
	const struct feature_info *info = &feature_info[feature];

	return info->lanes ? info->lanes * (1 + info->fused) : 1;
}

struct event event_for_role(enum role role, struct encoding encoding)
{
	struct event event = { .id = "",
			       .name = role < ROLE_COUNT ? role_names[role] : "",
			       .role = role,
			       .encoding = encoding,
			       .inflated = true,
			       .unit = role == ROLE_FLOPS ? UNIT_OPERATIONS : UNIT_INSTRUCTIONS };

	for_each_feature(feature)
		if (role_info(role)->promised & FEATURE_BIT(feature))
			event.weights[feature] = operations_of(feature);
		else if (role == ROLE_OTHER)
			event.weights[feature] = WEIGHT_UNKNOWN;
	event.weights[CLASS_SYSTEM_CALL] = WEIGHT_UNKNOWN;
	return event;
}

static void read_weights(struct field weights, int *into)
{
	const char *name;
	json_t *value;

	if (!field_is_object(weights))
		return;
	json_object_foreach(weights.json, name, value) {
		enum feature feature =
			field_key(weights, name, "class", feature_names, FEATURE_COUNT);

		into[feature] = (int)field_integer_or(field_of(&weights, name), 0, MAX_WEIGHT,
						      WEIGHT_UNKNOWN);
	}
}

/* A name is printed unquoted in every format, so its variant has few characters to choose from. */
enum role role_of_event_name(const char *name)
{
	size_t length = strcspn(name, ".");
	const char *variant = name + length + (name[length] == '.');
	size_t valid = strspn(variant, "abcdefghijklmnopqrstuvwxyz0123456789-");

	for_each_role(role)
		if (strlen(role_names[role]) == length && text_starts(name, role_names[role]) &&
		    (!name[length] || (!role_is_basic(role) && valid && !variant[valid] &&
				       valid <= MAX_VARIANT_LENGTH)))
			return role;
	return ROLE_NONE;
}

int event_name_compare(const char *a, const char *b)
{
	int order = COMPARE(role_of_event_name(a), role_of_event_name(b));

	return order ? order : strcmp(a, b);
}

static const char *read_name(struct field variant, enum role role)
{
	if (!field_given(variant))
		return role_names[role];
	const char *name = text_join(role_names[role], ".", field_text(variant));

	if (role_is_basic(role))
		field_fail(variant, "a core has only one event for %s", role_names[role]);
	else if (role_of_event_name(name) != role)
		field_fail(variant, "expected up to %d small letters, digits and hyphens",
			   MAX_VARIANT_LENGTH);
	return name;
}

static int read_optional_choice(struct field field, const char *const *names, size_t count)
{
	return field_given(field) ? field_choice(field, field.key, names, count) : 0;
}

void erratum_read(struct field field, struct event *event)
{
	event->erratum = read_optional_choice(field_of(&field, "erratum"), erratum_names,
					      ARRAY_SIZE(erratum_names));
	event->erratum_ppm =
		(int32_t)field_integer_or(field_of(&field, "erratum_ppm"), 1, 1000000, 0);
	event->note = field_text_or(field_of(&field, "note"), NULL);
}

void event_read(struct field field, struct event *event)
{
	field_is_object(field);
	*event = (struct event){ .id = text_clean(field.key) };
	event->role = field_choice(field_of(&field, "role"), "role", role_names, ROLE_COUNT);
	event->name = read_name(field_of(&field, "variant"), event->role);
	event->vendor_name = field_text_or(field_of(&field, "name"), NULL);
	event->encoding = encoding_read(field_of(&field, "config"));
	read_weights(field_of(&field, "weights"), event->weights);
	event->inflated =
		field_flag(field_of(&field, "inflated")) || event->role == ROLE_INSTRUCTIONS;
	event->speculative = field_flag(field_of(&field, "speculative"));
	event->unit = read_optional_choice(field_of(&field, "unit"), unit_names, UNIT_COUNT);
	event->standing = field_choice(field_of(&field, "standing"), "standing", standing_names,
				       STANDING_COUNT);
	erratum_read(field, event);
	if (event->standing == STANDING_INEXACT && !event->erratum)
		event->erratum = ERRATUM_VARIES;
	if (field_given(field_of(&field, "needs_kernel")))
		event->needs_kernel = version_read(field_of(&field, "needs_kernel"));
	field_text(field_of(&field, "source"));
	if (event->speculative && role_is_basic(event->role))
		field_fail(field_of(&field, "speculative"), "the role %s needs an exact count",
			   role_names[event->role]);
}

/* A bare number is refused: "11" would be a different event in decimal and in hexadecimal. */
static const char *parse_config(const char *text, uint64_t *config)
{
	char *end;

	if (text_starts(text, GENERIC_PREFIX))
		return (*config = generic_config(text + strlen(GENERIC_PREFIX))) ? strchr(text, 0)
										 : NULL;
	if (*text == 'r')
		text++;
	else if (strncasecmp(text, "0x", 2) != 0)
		return NULL;
	if (!isxdigit((unsigned char)*text))
		return NULL;
	errno = 0;
	*config = strtoull(text, &end, 16);
	return errno ? NULL : end;
}

bool encoding_parse(const char *text, struct encoding *encoding)
{
	*encoding = (struct encoding){ 0 };
	text = parse_config(text, &encoding->config);
	if (text && *text == '-') {
		encoding->subtract = true;
		text = parse_config(text + 1, &encoding->minus);
	}
	/* The members of a group are opened with one type. */
	return text && !*text &&
	       !(encoding->subtract &&
		 (generic_name(encoding->config) || generic_name(encoding->minus)));
}

struct encoding encoding_read(struct field field)
{
	struct encoding encoding = { 0 };

	if (!json_is_string(field.json) ||
	    !encoding_parse(json_string_value(field.json), &encoding))
		field_fail(field, ENCODING_EXPECTED ", in quotes");
	return encoding;
}

char *encoding_text(struct encoding encoding)
{
	if (!encoding.subtract && generic_name(encoding.config))
		return textf(GENERIC_PREFIX "%s", generic_name(encoding.config));
	if (encoding.subtract)
		return textf("0x%02" PRIx64 "-0x%02" PRIx64, encoding.config, encoding.minus);
	return textf("0x%02" PRIx64, encoding.config);
}

/* A further event whose row gives some of its weights is held to those alone. */
static bool avoids_unknown_weights(const struct event *event)
{
	if (role_is_basic(event->role) || event->role == ROLE_OTHER)
		return false;
	/* The code around every probe loads and stores general registers. */
	if (event->weights[FEATURE_LOAD] < 0 || event->weights[FEATURE_STORE] < 0)
		return false;
	for_each_feature(feature)
		if (event->weights[feature] > 0)
			return true;
	return false;
}

static bool lacks_weight(const struct event *event, enum feature feature)
{
	return event->weights[feature] == WEIGHT_UNKNOWN && feature != CLASS_SYSTEM_CALL;
}

bool event_lacks_weights(const struct event *event)
{
#pragma GCC unroll 32
	for_each_feature(feature)
		if (lacks_weight(event, feature))
			return feature < CLASS_COUNT || !avoids_unknown_weights(event);
	return false;
}

bool event_is_unknown(const struct event *event)
{
	return event->role == ROLE_OTHER && event->weights[CLASS_PLAIN] == WEIGHT_UNKNOWN;
}

bool event_runs_probe(const struct event *event, const struct probe *probe)
{
	if (!(probe->sets & role_info(event->role)->probe_sets))
		return false;
	if (!avoids_unknown_weights(event))
		return true;
	/* Every probe has some of the classes, so only the other features can be avoided. */
	for (enum feature feature = CLASS_COUNT; feature < FEATURE_COUNT; feature++)
		if (probe->mix.each[feature] && lacks_weight(event, feature))
			return false;
	return true;
}

uint32_t forms_unsuited_to(const struct event *event)
{
	uint32_t flags = 0;

	for (enum feature feature = CLASS_COUNT; feature < FEATURE_COUNT; feature++)
		if (event->weights[feature] > 0)
			flags |= feature < FEATURE_FIRST_FLOAT ? UNDEFINED_MEMORY : UNDEFINED_FLOAT;
	return flags;
}
