#include "reproduce/template.h"

#include <assert.h>
#include <string.h>

#include "probes/window.h"
#include "tables/causes.h"

/* The values that are the same in every program. */
static struct property constants[] = {
	{ "page", NUMBER_TEXT(WINDOW_PAGE) },
	{ "child", NUMBER_TEXT(WINDOW_COUNTER) },
	{ "clone", NUMBER_TEXT(WINDOW_CLONE) },
	{ "seed", NUMBER_TEXT(WINDOW_SEED) },
	{ "stride", NUMBER_TEXT(CHASE_STRIDE) },
	{ "lone_branch", NUMBER_TEXT(PROBE_LONE_BRANCH) },
	{ "ring_blocks", NUMBER_TEXT(PROBE_RING_BLOCKS) },
	{ "ring_block", NUMBER_TEXT(PROBE_RING_BLOCK) },
	{ "ring_branch", NUMBER_TEXT(PROBE_RING_BRANCH) },
	{ "calls", NUMBER_TEXT(WINDOW_CALLS) },
	{ "results", NUMBER_TEXT(WINDOW_RESULTS) },
	{ "scratch", NUMBER_TEXT(WINDOW_SCRATCH) },
	{ "scratch_size", NUMBER_TEXT(SCRATCH_SIZE) },
	{ "scratch_code", NUMBER_TEXT(SCRATCH_CODE) },
	{ "contended", NUMBER_TEXT(SCRATCH_CONTENDED) },
};

static const char *value_of(const char *name, const struct properties *values)
{
	const char *value = property_get(values, name);

	return value ? value
		     : property_get(&(struct properties){ constants, ARRAY_SIZE(constants) }, name);
}

static const char *const *lines_of(const char *name, enum arch arch)
{
	const struct template *found = templates;

	name = text_equal(name, "architecture") ? arch_names[arch] : name;
	while (found->name && !text_equal(found->name, name))
		found++;
	assert(found->name);
	return found->lines;
}

static void write_line(FILE *out, const char *line, const struct properties *values)
{
	for (char *rest = text_copy(line); rest;) {
		fputs(strsep(&rest, "@"), out);
		if (rest)
			fputs(value_of(strsep(&rest, "@"), values), out);
	}
	fputc('\n', out);
}

void template_write(FILE *out, const char *name, const struct filling *filling)
{
	/* A bit for each %if that is open, the innermost lowest; set if its lines are left out. */
	unsigned int skipping = 0;

	for (const char *const *line = lines_of(name, filling->arch); *line; line++) {
		if (text_starts(*line, "%if "))
			skipping = skipping << 1 |
				   !conditions_hold(filling->words, *line + strlen("%if "));
		else if (text_equal(*line, "%else"))
			skipping ^= 1;
		else if (text_equal(*line, "%end"))
			skipping >>= 1;
		else if (!skipping && text_starts(*line, "%include "))
			template_write(out, *line + strlen("%include "), filling);
		else if (!skipping)
			write_line(out, *line, &filling->values);
	}
}

static bool is_printable(char byte)
{
	return byte >= ' ' && byte <= '~';
}

const char *c_comment_text(const char *text)
{
	char *safe = text_copy(text);

	for (char *at = safe; *at; at++)
		if (!is_printable(*at) || *at == '\\' || text_starts(at, "*/") ||
		    text_starts(at, "/*") || text_starts(at, "??"))
			*at = '_';
	return safe;
}

const char *c_string(const char *text)
{
	struct text_stream literal;
	FILE *out = text_open(&literal);

	fputc('"', out);
	for (; *text; text++) {
		if (*text == '\n')
			fputs("\\n", out);
		else if (is_printable(*text) || *text == '\t')
			fprintf(out, "%s%c", strchr("\"\\?", *text) ? "\\" : "", *text);
		else
			fprintf(out, "\\%03o", (unsigned char)*text);
	}
	fputc('"', out);
	return text_close(&literal);
}
