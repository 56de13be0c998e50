/*
 * Jansson's parser spends some 250 instructions on a byte, which would be most of the time that it
 * takes to judge a report. This one knows only brackets, small integers and plain ASCII. It leaves
 * every other token, and saying what is wrong with a file, to Jansson.
 */
#include <stddef.h>
#include <string.h>

#include "base/json.h"

#define DEEPEST 32
#define MOST_DIGITS 18
#define LONGEST_KEY 127

struct parser {
	const char *at, *end;
	const char *unread;
	bool skipping; /* every value is then null, which needs no memory */
};

static inline bool take(struct parser *parser, char wanted)
{
	const char *at = parser->at;

	while (at < parser->end && *at <= ' ' &&
	       (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
		at++;

	bool found = at < parser->end && *at == wanted;

	parser->at = at + found;
	return found;
}

/* The length of a string that needs no decoding, whose opening quote has been taken; or -1. */
static ptrdiff_t take_plain_text(struct parser *parser)
{
	for (const char *start = parser->at, *at = start; at < parser->end; at++) {
		if (*at == '"') {
			parser->at = at + 1;
			return at - start;
		}
		if ((signed char)*at < ' ' || *at == '\\')
			break;
	}
	return -1;
}

static json_t *parse_token(struct parser *parser)
{
	bool quoted = take(parser, '"');
	const char *start = parser->at, *at = start;
	ptrdiff_t length = quoted ? take_plain_text(parser) : -1;
	json_int_t value = 0;
	json_error_t stop;

	if (length >= 0)
		return parser->skipping ? json_null() : json_stringn_nocheck(start, (size_t)length);
	while (!quoted && at < parser->end && *at >= '0' && *at <= '9' && at - start < MOST_DIGITS)
		value = 10 * value + (*at++ - '0');
	if (at > start && at < parser->end && (*at == ',' || *at == ']' || *at == '}') &&
	    (*start != '0' || at == start + 1)) {
		parser->at = at;
		return parser->skipping ? json_null() : json_integer(value);
	}
	start -= quoted;

	json_t *token = json_loadb(start, (size_t)(parser->end - start),
				   JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &stop);

	parser->at = token ? start + stop.position : start;
	return token;
}

static json_t *parse_value(struct parser *parser, int depth);

static bool parse_member(struct parser *parser, json_t *object, int depth)
{
	const char *start = take(parser, '"') ? parser->at : NULL;
	ptrdiff_t length = start ? take_plain_text(parser) : -1;
	char key[LONGEST_KEY + 1];

	if (length < 0 || length > LONGEST_KEY || !take(parser, ':'))
		return false;
	if (parser->skipping) {
		json_t *value = parse_value(parser, depth);
		bool parsed = value;

		json_decref(value);
		return parsed;
	}
	size_t before = json_object_size(object);

	*(char *)mempcpy(key, start, (size_t)length) = '\0';
	parser->skipping = depth == 1 && parser->unread && !strcmp(key, parser->unread);
	json_object_set_new_nocheck(object, key, parse_value(parser, depth));
	parser->skipping = false;
	return json_object_size(object) > before;
}

static bool parse_element(struct parser *parser, json_t *array, int depth)
{
	json_t *value = parse_value(parser, depth);
	bool parsed = value;

	/* If there is no array, this only releases the value. */
	json_array_append_new(array, value);
	return parsed;
}

static json_t *parse_value(struct parser *parser, int depth)
{
	bool object = take(parser, '{');

	if (!object && !take(parser, '['))
		return parse_token(parser);

	json_t *whole = parser->skipping ? json_null() : object ? json_object() : json_array();
	char closing = object ? '}' : ']';

	if (take(parser, closing))
		return whole;
	while (depth < DEEPEST &&
	       (object ? parse_member : parse_element)(parser, whole, depth + 1)) {
		if (take(parser, ','))
			continue;
		if (take(parser, closing))
			return whole;
		break;
	}
	json_decref(whole);
	return NULL;
}

json_t *json_parse(const char *bytes, size_t size, const char *unread, json_error_t *error)
{
	struct parser parser = { bytes, bytes + size, unread, false };
	json_t *document = parse_value(&parser, 0);

	if ((json_is_object(document) || json_is_array(document)) && !take(&parser, '\0') &&
	    parser.at == parser.end)
		return document;
	json_decref(document);
	return json_loadb(bytes, size, JSON_REJECT_DUPLICATES, error);
}
