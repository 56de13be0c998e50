/* From the bytes of a file to a document of ours, or to what the file is instead. */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/fields.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/*
 * Parsed, "{}," takes 75 times its size in memory. A real report, even without white space, has
 * over 80 bytes for each object and over 6 for each array.
 */
#define LEAST_BYTES_PER_OBJECT 16
#define LEAST_BYTES_PER_ARRAY 5
#define SMALL_FILE (256 << 10)

/*
 * Freeing a document value by value would cost a fifth of reading it. So while Jansson parses one,
 * its memory is cut from blocks that belong to the arena.
 */
#define BLOCK_SIZE (64 << 10)

static _Thread_local struct {
	bool in_use;
	char *next;
	size_t left;
} block;

static void *allocate(size_t size)
{
	size = roundup(MAX(size, 1), sizeof(json_int_t));
	if (!block.in_use)
		return must(malloc(size));
	if (size > block.left)
		block.next = arena_adopt(malloc(block.left = MAX(size, BLOCK_SIZE)));
	block.left -= size;
	return (block.next += size) - size;
}

static void release(void *memory)
{
	if (!block.in_use)
		free(memory);
}

/* With malloc() itself, Jansson would leave out of a report whatever it could not allocate. */
__attribute__((constructor)) static void set_allocator(void)
{
	json_set_alloc_funcs(allocate, release);
}

static bool bytes_start(const char *bytes, size_t size, const char *prefix)
{
	return size >= strlen(prefix) && !memcmp(bytes, prefix, strlen(prefix));
}

/* What a file is, if it does not even begin as JSON does; or NULL. */
static const char *other_kind_of_file(const char *bytes, size_t size)
{
	static const struct {
		const char *start, *message;
	} kinds[] = {
		{ "\x1f\x8b", "this is compressed with gzip; unpack it with gunzip" },
		{ "\3757zXZ", "this is compressed with xz; unpack it with unxz" },
		{ "\x28\xb5\x2f\xfd", "this is compressed with zstd; unpack it with unzstd" },
		{ "PK\3\4", "this is a compressed zip archive; unpack it with unzip" },
		{ "\177ELF", "this is a compiled program, not a JSON file" },
		{ ">", "its lines are quoted with '>', as in a reply; undo that with "
		       "`sed 's/^[> ]*//'`" },
		{ "<",
		  "not JSON but HTML or XML; if it is a web page, download the raw file instead" },
		{ "### pmucheck: ",
		  "this is the Markdown summary, not the JSON file saved with it" },
		{ "```", "this is in a Markdown code block; remove the ``` lines" },
	};

	for (; size && isspace((unsigned char)*bytes); size--)
		bytes++;
	if (!size)
		return "the file is empty";
	for_each_of(kind, kinds)
		if (bytes_start(bytes, size, kind->start))
			return kind->message;
	if (size > 3 && !bytes[2] != !bytes[3])
		return "this is UTF-16; convert it with `iconv -f utf-16 -t utf-8`";
	return *bytes == '{' || *bytes == '[' || *bytes & 0x80
		       ? NULL
		       : "not JSON: expected '{' at the start; remove any text before it";
}

/* The parser's position is just after the token that it did not expect. */
static void explain_syntax(const char *bytes, size_t size, const json_error_t *syntax,
			   struct error *error)
{
	/* For words of the parser's own message. */
	static const char *const hints[][2] = {
		{ "near '>'", "its lines are quoted with '>', as in a reply" },
		{ "near '&'", "it has HTML entities; download the raw file instead" },
		{ "string or '}' expected near '}'",
		  "JSON allows no comma before a closing bracket" },
		{ "unexpected token near ']'", "JSON allows no comma before a closing bracket" },
		{ "end of file expected", "more text follows the end of the JSON; remove it" },
		{ "ALLOW_NUL", "a string holds a NUL character (\\u0000)" },
		{ "unexpected newline", "it ends inside a string, as if a mailer had wrapped it" },
		{ "character 0xd", "it ends inside a string, as if a mailer had wrapped it" },
	};
	enum json_error_code code = json_error_code(syntax);
	const char *message = syntax->text;
	size_t end = MIN((size_t)syntax->position, size);
	bool undecodable = code == json_error_invalid_utf8;

	for_each_of(hint, hints)
		message = strstr(syntax->text, (*hint)[0]) ? (*hint)[1] : message;
	const char *other_kind = other_kind_of_file(bytes, size);

	if (other_kind)
		error_set(error, "%s", other_kind);
	/* A cut inside a word, a number or a character is not reported as an early end. */
	else if (code == json_error_premature_end_of_input ||
		 (code != json_error_end_of_input_expected && end + (undecodable ? 4 : 0) >= size &&
		  !strchr("}]\n", bytes[size - 1])))
		error_set(error, "truncated: the JSON breaks off at line %d", syntax->line);
	else if (undecodable || (end && bytes[end - 1] & 0x80))
		error_set(error,
			  "line %d: a character there is not plain ASCII; an editor or a web page "
			  "may have put in curly quotes, or no-break or zero-width spaces",
			  syntax->line);
	else
		error_set(error, "line %d, column %d: %s", syntax->line, syntax->column, message);
}

static bool check_density(const char *bytes, size_t size, struct error *error)
{
	size_t objects = 0, arrays = 0;
	bool in_string = false;

	if (size <= SMALL_FILE)
		return true;
	for (size_t i = 0; i < size; i++) {
		if (in_string && bytes[i] == '\\')
			i++;
		else if (bytes[i] == '"')
			in_string = !in_string;
		else if (!in_string && bytes[i] == '{')
			objects++;
		else if (!in_string && bytes[i] == '[')
			arrays++;
	}
	if (objects > size / LEAST_BYTES_PER_OBJECT)
		return error_set(error, "%zu JSON objects; the limit is one for every %d bytes",
				 objects, LEAST_BYTES_PER_OBJECT);
	return arrays <= size / LEAST_BYTES_PER_ARRAY ||
	       error_set(error, "%zu JSON arrays; the limit is one for every %d bytes", arrays,
			 LEAST_BYTES_PER_ARRAY);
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

json_t *document_parse_any(const char *bytes, size_t size, struct error *error)
{
	json_error_t syntax;

	if (bytes_start(bytes, size, BYTE_ORDER_MARK)) {
		bytes += strlen(BYTE_ORDER_MARK);
		size -= strlen(BYTE_ORDER_MARK);
	}
	if (!check_density(bytes, size, error))
		return NULL;
	block.in_use = true;
	block.left = 0;

	json_t *document = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, &syntax);

	block.in_use = false;
	if (!document)
		explain_syntax(bytes, size, &syntax, error);
	return document;
}

json_t *document_parse(const char *bytes, size_t size, const char *format, int version,
		       struct error *error)
{
	json_t *document = document_parse_any(bytes, size, error);

	return document && check_header(document, format, version, error) ? document : NULL;
}
