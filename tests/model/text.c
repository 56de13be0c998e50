/* Reading the model's text files. A mistake in one ends the program, naming the line. */
#include "model.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXIT_BAD_MODEL 99
#define MAX_NESTING 8

static struct place {
	const char *path;
	int line, depth;
} place;

static struct block {
	struct block *next;
	max_align_t bytes[];
} * blocks;

void die(const char *format, ...)
{
	va_list arguments;

	fputs("model: ", stderr);
	if (place.path)
		fprintf(stderr, "%s:%d: ", place.path, place.line);
	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
	_exit(EXIT_BAD_MODEL);
}

static void free_blocks(void)
{
	while (blocks) {
		struct block *next = blocks->next;

		free(blocks);
		blocks = next;
	}
}

void *lasting(size_t size)
{
	struct block *block = calloc(1, sizeof(*block) + size);

	if (!block)
		die("out of memory");
	if (!blocks)
		atexit(free_blocks);
	block->next = blocks;
	blocks = block;
	return block->bytes;
}

char *lasting_printf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	int length = vasprintf(&text, format, arguments);
	va_end(arguments);
	if (length < 0)
		die("out of memory");

	char *copy = memcpy(lasting((size_t)length + 1), text, (size_t)length + 1);

	free(text);
	return copy;
}

static char *read_whole(const char *path)
{
	FILE *file = fopen(path, "r");
	struct stat status;

	if (!file || fstat(fileno(file), &status))
		die("%s: %s", path, strerror(errno));

	size_t size = (size_t)status.st_size;
	char *text = lasting(size + 1);

	if (fread(text, 1, size, file) != size)
		die("%s: cannot read it whole", path);
	fclose(file);
	return text;
}

void read_lines(const char *path, void (*take)(char *line))
{
	struct place outer = place;
	char *text = read_whole(path);

	if (outer.depth == MAX_NESTING)
		die("includes nest too deeply");
	place = (struct place){ .path = path, .depth = outer.depth + 1 };
	for (char *line; (line = strsep(&text, "\n"));) {
		place.line++;
		line += strspn(line, " \t");
		if (*line && *line != '#')
			take(line);
	}
	place = outer;
}

char *next_word(char **line)
{
	char *word = *line + strspn(*line, " \t");
	char *end = word + strcspn(word, " \t");

	*line = end + strspn(end, " \t");
	*end = '\0';
	return *word ? word : NULL;
}

char *need_word(char **line, const char *what)
{
	char *word = next_word(line);

	if (!word)
		die("expected %s", what);
	return word;
}

static const struct {
	const char *name;
	int64_t value;
} constants[] = {
	{ "EACCES", EACCES },
	{ "EBUSY", EBUSY },
	{ "EINVAL", EINVAL },
	{ "ENODEV", ENODEV },
	{ "ENOENT", ENOENT },
	{ "ENOMEM", ENOMEM },
	{ "ENOSPC", ENOSPC },
	{ "ENOSYS", ENOSYS },
	{ "ESRCH", ESRCH },
	{ "EOPNOTSUPP", EOPNOTSUPP },
	{ "EPERM", EPERM },
	{ "allow", SECCOMP_ALLOWS },
	{ "kill", SECCOMP_KILLS },
	{ "breakpoint", BREAKPOINT_CODE },
	{ "CAP_PERFMON", CAP_PERFMON_BIT },
	{ "CAP_SYS_ADMIN", CAP_SYS_ADMIN_BIT },
	{ "CAP_SYS_PTRACE", CAP_SYS_PTRACE_BIT },
	{ "avx", NEEDS_AVX },
	{ "fma", NEEDS_FMA },
	{ "avx512", NEEDS_AVX512 },
	{ "sscofpmf", ISA_SSCOFPMF },
	{ "smcntrpmf", ISA_SMCNTRPMF },
	{ "xandespmu", ISA_XANDESPMU },
	{ "raw", MAPS_RAW },
	{ "generic", MAPS_GENERIC },
	{ "fixed", MAPS_FIXED },
	{ "none", 0 },
	{ "root", BIT(41) - 1 },
};

int64_t parse_number(const char *word)
{
	char *end;

	for (size_t i = 0; i < LENGTH(constants); i++)
		if (!strcmp(word, constants[i].name))
			return constants[i].value;

	int64_t number = strtoll(word, &end, 0);

	if (*end == '^' && (number == 2 || number == -2)) {
		int64_t power = parse_number(end + 1);

		if (power >= 0 && power < 63)
			return number / 2 * (int64_t)BIT(power);
	}
	if (end == word || *end)
		die("expected a number, not '%s'", word);
	return number;
}

void parse_cpus(struct cpuset *cpus, const char *word)
{
	const char *problem = cpuset_parse(cpus, word);

	if (problem)
		die("'%s': %s", word, problem);
}

enum feature parse_feature(const char *word)
{
	for_each_feature(f)
		if (!strcmp(word, feature_names[f]))
			return f;
	die("unknown class or feature '%s'", word);
}
