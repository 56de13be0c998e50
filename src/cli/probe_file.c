/* The file of --probe: a loop body in GNU assembler, with comments that say what it should count.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "os/host.h"

#define MAX_PROBE_FILE (64 << 10)
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

/* What follows "# expect" or "// expect" on this line; or NULL. */
static char *expect_line(char *line)
{
	const size_t word = strlen("expect");

	line += strspn(line, " \t");
	if (!strspn(line, "#/"))
		return NULL;
	line += strspn(line, "#/ \t");
	return strncasecmp(line, "expect", word) != 0 || isalpha((unsigned char)line[word])
		       ? NULL
		       : line + word + (line[word] == ':');
}

static bool take_counts(struct own_probe *probe, const char *text, struct error *error)
{
	char name[64], digits[16];
	int used = 0;

	do {
		if (sscanf(text, " %63[^= \t] = %15[0-9]%n", name, digits, &used) != 2 ||
		    !strchr(", \t", text[used]))
			return error_set(error, "expected whole counts for one iteration, as in "
						"`# expect instructions=2 branches=0`");
		if (!own_probe_state(probe, name, strtoll(digits, NULL, 10), error))
			return false;
		text += used + strspn(text + used, ", \t");
	} while (*text && !strchr("#/", *text));
	return true;
}

/* The same file has the same text and checksum, whichever way its lines end. */
static bool take_lines(struct own_probe *probe, char *rest, struct error *error)
{
	struct text_stream text;
	FILE *out = text_open(&text);

	for (int number = 1; rest && *rest && !error_is_set(error); number++) {
		char *line = rest;
		size_t length = strcspn(line, "\r\n");

		rest += length + (text_starts(line + length, "\r\n") ? 2 : line[length] != 0);
		line[length] = 0;
		fprintf(out, "%s\n", line);
		if (expect_line(line) && !take_counts(probe, expect_line(line), error))
			error_prefix(error, "line %d", number);
	}
	probe->text = text_close(&text);
	/* FNV-1a */
	probe->checksum = 2166136261;
	for (const char *at = probe->text; *at; at++)
		probe->checksum = (probe->checksum ^ (unsigned char)*at) * 16777619;
	return !error_is_set(error);
}

bool take_probe(struct invocation *invocation, const char *path)
{
	struct own_probe *probe = &invocation->evidence.request.probe;
	struct error *error = &invocation->error;
	size_t size = 0;

	if (probe->name)
		return error_set(error, "only one can be given");

	char *bytes = host_load_input(path, &size, error);

	/* Reports keep the name, and must not give away whose home the file was in. */
	probe->name = text_clean(basename(path));
	if (size > MAX_PROBE_FILE)
		error_set(error, "the file is past the limit of %d KB", MAX_PROBE_FILE >> 10);
	else if (bytes && strlen(bytes) != size)
		error_set(error, "expected assembler source in ASCII or UTF-8, not UTF-16 or "
				 "machine code");
	else if (bytes)
		take_lines(probe, bytes + text_starts(bytes, BYTE_ORDER_MARK) * 3, error);
	free(bytes);
	return !error_is_set(error) || error_in_file(error, path);
}
