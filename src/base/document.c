/* From the bytes of a file to a document of ours, or to what the file is instead. */
#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/fields.h"

#define LONGEST_CHARACTER 4
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static bool bytes_start(const char *bytes, size_t size, const char *prefix)
{
	return size >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

/* A cut inside a word, a number or a character is not reported as an early end. */
static bool breaks_off(char last, size_t size, const json_error_t *syntax)
{
	enum json_error_code code = json_error_code(syntax);
	size_t unread = code == json_error_invalid_utf8 ? LONGEST_CHARACTER : 0;

	return code == json_error_premature_end_of_input ||
	       (code != json_error_end_of_input_expected &&
		(size_t)syntax->position + unread >= size && last != '}' && last != '\n');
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
	else if (bytes_start(bytes, size, "```"))
		error_set(error, "this is in a Markdown code block; remove the ``` lines");
	else if (*bytes != '{' && *bytes != '[')
		error_set(error, "not JSON: expected '{' at the start");
	else if (breaks_off(bytes[size - 1], size, syntax))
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
