#include "tables/event.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

const char *const role_names[ROLE_TICKS + 1] = { "instructions", "branches", "taken-branches",
						 "conditional-branches", "ticks" };
const char *const role_words[ROLE_COUNT] = { "instructions", "branches", "taken branches",
					     "conditional branches" };
const char *const standing_names[STANDING_COUNT] = { "proven", "documented", "inexact" };

static bool role_counts(enum role role, enum insn_class class)
{
	switch (role) {
	case ROLE_BRANCHES:
		return class != CLASS_PLAIN;
	case ROLE_TAKEN:
		return class != CLASS_PLAIN && class != CLASS_COND_NOT_TAKEN;
	case ROLE_CONDITIONAL:
		return class == CLASS_COND_BACK || class == CLASS_COND_FORWARD ||
		       class == CLASS_COND_NOT_TAKEN || class == CLASS_COMPARE_BRANCH;
	default:
		return true;
	}
}

struct event event_for_role(enum role role, struct encoding encoding)
{
	struct event event = { .id = "", .role = role, .encoding = encoding, .inflated = true };

	for_each_class(class)
		event.weights[class] = role_counts(role, class);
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
		struct error miss = { 0 };
		int class = text_choose("class", name, class_names, CLASS_COUNT, &miss);

		if (class < 0)
			field_fail(weights, "%s", miss.message);
		else
			into[class] = (int)field_integer_or(field_of(&weights, name), 0, MAX_WEIGHT,
							    WEIGHT_UNKNOWN);
	}
}

void event_read(struct field field, struct event *event)
{
	field_is_object(field);
	*event = (struct event){ .id = text_clean(field.arena, field.key) };
	event->role = field_choice(field_of(&field, "role"), "role", role_names, ROLE_COUNT);
	event->encoding = encoding_read(field_of(&field, "config"));
	read_weights(field_of(&field, "weights"), event->weights);
	event->inflated =
		field_flag(field_of(&field, "inflated")) || event->role == ROLE_INSTRUCTIONS;
	event->standing = field_choice(field_of(&field, "standing"), "standing", standing_names,
				       STANDING_COUNT);
	event->note = field_text_or(field_of(&field, "note"), NULL);
	field_text(field_of(&field, "source"));
}

/* A bare number is refused: "11" would be a different event in decimal and in hexadecimal. */
static const char *parse_config(const char *text, uint64_t *config)
{
	char *end;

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
	return text && !*text;
}

struct encoding encoding_read(struct field field)
{
	struct encoding encoding = { 0 };

	if (!json_is_string(field.json) ||
	    !encoding_parse(json_string_value(field.json), &encoding))
		field_fail(field, ENCODING_EXPECTED ", in quotes");
	return encoding;
}

char *encoding_text(struct arena *arena, struct encoding encoding)
{
	if (encoding.subtract)
		return arena_printf(arena, "0x%02" PRIx64 "-0x%02" PRIx64, encoding.config,
				    encoding.minus);
	return arena_printf(arena, "0x%02" PRIx64, encoding.config);
}

int encoding_compare(struct encoding a, struct encoding b)
{
	if (a.config != b.config)
		return COMPARE(a.config, b.config);
	return a.subtract != b.subtract ? COMPARE(a.subtract, b.subtract)
					: COMPARE(a.minus, b.minus);
}

bool event_is_only_bounded(const struct event *event)
{
	for_each_class(class)
		if (event->weights[class] == WEIGHT_UNKNOWN && class != CLASS_SYSTEM_CALL)
			return true;
	return false;
}
