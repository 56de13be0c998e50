/* The output formats. Each has a render_NAME in a file of that name. */
#ifndef PMUCHECK_REPORT_H
#define PMUCHECK_REPORT_H

#include "judge/verdict.h"

/* Name, and the file extension that implies it. */
#define FORMATS(X)                                                                                 \
	X(text, ".txt")                                                                            \
	X(json, ".json")                                                                           \
	X(markdown, ".md")                                                                         \
	X(tap, ".tap")                                                                             \
	X(junit, ".xml")                                                                           \
	X(verdict, ".verdict")

struct view {
	FILE *out;
	bool verbose, colour;
	bool wrong_only;	     /* show the readings that are wrong, and no others */
	const struct change *change; /* since --baseline; or NULL */
	bool from_file; /* the reader is not at the machine, so the text describes it */
};

typedef void renderer(const struct view *view, const struct verdict *verdict);

#define FORMAT_ENUMERATOR(name, extension) FORMAT_##name,
enum format {
	FORMATS(FORMAT_ENUMERATOR) FORMAT_COUNT
};

#define FORMAT_FUNCTION(name, extension) renderer render_##name;
FORMATS(FORMAT_FUNCTION)

extern const char *const format_names[FORMAT_COUNT];
extern const char *const format_extensions[FORMAT_COUNT];
extern renderer *const renderers[FORMAT_COUNT];

/* The text format without colour, for TAP and JUnit to quote. */
char *plain_text(const struct view *view, const struct verdict *verdict);
/* What `identify` and `preflight` print. */
void render_identity(const struct view *view, enum format format, const struct verdict *verdict,
		     struct lines other_pmus);
renderer render_preflight;

#endif
