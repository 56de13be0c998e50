/* Small jobs on strings. Results belong to the arena. */
#ifndef PMUCHECK_TEXT_H
#define PMUCHECK_TEXT_H

#include <stdarg.h>
#include <stdio.h>

#include "base/cpuset.h"
#include "base/status.h"

#define QUOTED(tokens) #tokens
/* A macro's value as a string literal. */
#define NUMBER_TEXT(macro) QUOTED(macro)

/* NULL stays NULL. */
char *text_copy(const char *text);
char *textf(const char *format, ...) PRINTF(1, 2);
char *vtextf(const char *format, va_list arguments) PRINTF(1, 0);

bool text_starts(const char *text, const char *prefix);
/* Either may be NULL. */
bool text_equal(const char *a, const char *b);
/* The position of `name` among `names`, or -1. */
int text_index(const char *name, const char *const *names, size_t count);
bool text_starts_with_any(const char *text, const char *const *prefixes, size_t count);
/* As text_index, but a miss is an error that suggests the nearest name. `kind` is "check", say. */
int text_choose(const char *kind, const char *name, const char *const *names, size_t count,
		struct error *error);
/* The name that a mistyped one most likely means, or NULL. */
const char *text_nearest(const char *name, const char *const *names, size_t count);

/*
 * Spells out, as \xNN, whatever could steer a terminal or is not UTF-8. All text from the machine,
 * a file or the command line passes through here on its way in. Clean text is left as it is.
 */
char *text_clean(const char *text);
/*
 * As the name of one entry in a directory, which cannot be taken for a path or an option: each
 * slash, and each dot or dash at the start, becomes an underscore. "../x" gives "___x".
 */
char *text_file_name(const char *text);
/* The first `length` bytes, without the spaces around them. */
char *text_trim(const char *text, size_t length);
/* As one word of a shell command. */
const char *text_shell_word(const char *text);
/*
 * `list`, the separator, and `item`; either may be NULL, and `list` empty. Each call copies it, so
 * use a text_stream where a file decides how many items there are.
 */
const char *text_join(const char *list, const char *separator, const char *item);
/* "a, b, c": those of up to 64 names whose bit is set. */
const char *text_list(const char *const *names, size_t count, uint64_t chosen);
#define TEXT_ADD(list, separator, ...) ((list) = text_join(list, separator, textf(__VA_ARGS__)))
char *text_cpu_list(const struct cpuset *cpus);
/* "CPU 3" or "CPUs 0-3". */
char *text_cpus(const struct cpuset *cpus);

static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

/* A string that is built by printing to it. */
struct text_stream {
	FILE *file;
	char *text;
	size_t length;
};

FILE *text_open(struct text_stream *stream);
char *text_close(struct text_stream *stream);

#endif
