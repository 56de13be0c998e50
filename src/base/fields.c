#include "base/fields.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool bytes_start(const char *bytes, size_t size, const char *prefix)
{
	return size >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

static void explain_syntax(const char *bytes, size_t size, const json_error_t *syntax,
			   struct error *error)
{
	static const char summary[] = "# pmucheck";

	while (size && isspace((unsigned char)*bytes)) {
		bytes++;
		size--;
	}
	if (!size)
		error_set(error, "the file is empty");
	else if (bytes_start(bytes, size, "\xff\xfe") || bytes_start(bytes, size, "\xfe\xff") ||
		 (size > 3 && !bytes[0] != !bytes[1] && !bytes[2] != !bytes[3]))
		error_set(error, "this is UTF-16; convert it with `iconv -f utf-16 -t utf-8`");
	else if (bytes_start(bytes, size, "\x1f\x8b"))
		error_set(error, "this is compressed; unpack it with gunzip");
	else if (*bytes != '{' && memmem(bytes, size, summary, strlen(summary)))
		error_set(error, "this is the Markdown summary, not the JSON file saved with it");
	else if (*bytes != '{' && *bytes != '[')
		error_set(error, "not JSON: expected '{' at the start");
	else if (json_error_code(syntax) == json_error_premature_end_of_input ||
		 (json_error_code(syntax) != json_error_end_of_input_expected &&
		  (size_t)syntax->position >= size && bytes[size - 1] != '}' &&
		  bytes[size - 1] != '\n'))
		error_set(error, "truncated: the JSON breaks off at line %d", syntax->line);
	else
		error_set(error, "line %d, column %d: %s", syntax->line, syntax->column,
			  syntax->text);
}

static bool check_header(json_t *document, const char *format, int version, struct error *error)
{
	const char *found = json_string_value(json_object_get(document, "format"));
	struct field root = { .json = document, .error = error };

	if (found && text_starts(found, "pmucheck-") && strcmp(found, format) != 0)
		return error_set(error, "this is a %.32s, not a %s", found, format);
	if (!text_equal(found, format))
		return error_set(error, "JSON, but not a %s: expected \"format\": \"%s\"", format,
				 format);
	int64_t found_version = field_integer(field_of(&root, "version"), 1, INT32_MAX);

	if (found_version > version)
		error_set(error,
			  "format version %" PRId64 " is newer than the version %d that this "
			  "pmucheck reads; upgrade pmucheck",
			  found_version, version);
	return !error_is_set(error);
}

json_t *document_parse(const char *bytes, size_t size, const char *format, int version,
		       struct error *error)
{
	json_error_t syntax;

	if (bytes_start(bytes, size, BYTE_ORDER_MARK)) {
		bytes += strlen(BYTE_ORDER_MARK);
		size -= strlen(BYTE_ORDER_MARK);
	}
	json_t *document = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &syntax);

	if (!document)
		explain_syntax(bytes, size, &syntax, error);
	else if (check_header(document, format, version, error))
		return document;
	json_decref(document);
	return NULL;
}

struct field field_of(const struct field *object, const char *key)
{
	return (struct field){
		json_object_get(object->json, key), object, key, 0, object->arena, object->error
	};
}

struct field field_at(const struct field *array, size_t index)
{
	return (struct field){
		json_array_get(array->json, index), array, NULL, index, array->arena, array->error
	};
}

bool field_given(struct field field)
{
	return field.json && !json_is_null(field.json);
}

bool field_fail(struct field field, const char *format, ...)
{
	struct arena arena = { 0 };
	const char *path = "";
	va_list arguments;

	if (error_is_set(field.error))
		return false;
	for (const struct field *at = &field; at->parent; at = at->parent)
		path = at->key ? arena_printf(&arena, ".%.64s%s", at->key, path)
			       : arena_printf(&arena, "[%zu]%s", at->index, path);
	va_start(arguments, format);
	error_set(field.error, "%s: %s%s", path + (*path == '.'), field.json ? "" : "missing; ",
		  arena_vprintf(&arena, format, arguments));
	va_end(arguments);
	arena_free(&arena);
	return false;
}

bool field_is_object(struct field field)
{
	if (!json_is_object(field.json))
		field_fail(field, "expected an object");
	return !error_is_set(field.error);
}

static size_t within_limit(struct field field, size_t count, size_t limit)
{
	if (count > limit)
		field_fail(field, "expected at most %zu entries", limit);
	return error_is_set(field.error) ? 0 : count;
}

size_t field_length(struct field field, size_t limit)
{
	if (field_given(field) && !json_is_array(field.json))
		field_fail(field, "expected an array");
	return within_limit(field, json_array_size(field.json), limit);
}

size_t field_size(struct field field, size_t limit)
{
	if (field_given(field))
		field_is_object(field);
	return within_limit(field, json_object_size(field.json), limit);
}

int64_t field_integer(struct field field, int64_t lowest, int64_t highest)
{
	int64_t value = json_integer_value(field.json);

	if (json_is_integer(field.json) && value >= lowest && value <= highest)
		return value;
	field_fail(field, "expected a whole number from %" PRId64 " to %" PRId64, lowest, highest);
	return lowest;
}

int64_t field_integer_or(struct field field, int64_t lowest, int64_t highest, int64_t absent)
{
	return field_given(field) ? field_integer(field, lowest, highest) : absent;
}

bool field_flag(struct field field)
{
	if (field_given(field) && !json_is_boolean(field.json))
		field_fail(field, "expected true or false");
	return json_is_true(field.json);
}

const char *field_text(struct field field)
{
	if (json_is_string(field.json) && json_string_length(field.json) <= MAX_TEXT_LENGTH)
		return text_clean(field.arena, json_string_value(field.json));
	field_fail(field, "expected a string of at most %d bytes", MAX_TEXT_LENGTH);
	return "";
}

const char *field_text_or(struct field field, const char *absent)
{
	return field_given(field) ? field_text(field) : absent;
}

uint64_t field_hex(struct field field, uint64_t highest)
{
	const char *text = json_string_value(field.json);
	char *end;

	if (text && !strncasecmp(text, "0x", 2)) {
		errno = 0;
		uint64_t value = strtoull(text, &end, 16);

		if (!errno && !*end && value <= highest)
			return value;
	}
	field_fail(field, "expected a string from \"0x0\" to \"0x%" PRIx64 "\"", highest);
	return 0;
}

int field_choice(struct field field, const char *kind, const char *const *names, size_t count)
{
	struct error miss = { 0 };

	if (!json_is_string(field.json))
		return field_fail(field, "expected the name of a %s", kind);
	int index = text_choose(kind, json_string_value(field.json), names, count, &miss);

	return index >= 0 ? index : field_fail(field, "%s", miss.message);
}

void field_cpus(struct field field, struct cpuset *cpus)
{
	const char *list = json_string_value(field.json);
	const char *problem = cpuset_parse(cpus, list ? list : "?");

	if (problem)
		field_fail(field, "%s", problem);
}

json_t *json_hex(uint64_t value)
{
	return json_sprintf("0x%" PRIx64, value);
}

json_t *json_cpu_list(const struct cpuset *cpus)
{
	char *list = cpuset_format(cpus);
	json_t *json = json_string(list);

	free(list);
	return json;
}

json_t *json_cpu_array(const struct cpuset *cpus)
{
	json_t *array = json_array();

	cpuset_for_each(cpu, cpus)
		json_array_append_new(array, json_integer(cpu));
	return array;
}
