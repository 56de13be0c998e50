/* What each probe retires, from its single-stepped traces. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

static struct trace traces[48];
static size_t trace_count;

static struct trace *current;
static int64_t *stepped;

static struct trace *lookup(const char *name)
{
	for (size_t i = 0; i < trace_count; i++)
		if (traces[i].name[0] == name[0] && !strcmp(traces[i].name, name))
			return &traces[i];
	return NULL;
}

static void begin_trace(char *line)
{
	const char *name = need_word(&line, "a probe");
	int64_t iterations = parse_number(need_word(&line, "a number of iterations"));

	if (iterations < 1 || iterations > 3)
		die("expected 1, 2 or 3 iterations");
	current = lookup(name);
	if (!current)
		current = APPEND(traces, trace_count);
	current->name = name;
	current->hits_breakpoint = !strcmp(name, "volatile-match");
	stepped = current->stepped[iterations - 1];
}

static void take_line(char *line)
{
	const char *word = need_word(&line, "a class");

	if (!strcmp(word, "probe")) {
		begin_trace(line);
		return;
	}
	if (!current)
		die("an instruction outside any probe");
	stepped[parse_class(word)]++;
	stepped[LOCKED] += !strncmp(line, "lock", strlen("lock"));
	current->has_cpuid |= !strcmp(line, "cpuid");
}

static void check_linear(const struct trace *trace)
{
	for (int i = 0; i < OCCURRENCES; i++)
		if (trace->stepped[0][i] + trace->stepped[2][i] != 2 * trace->stepped[1][i])
			die("the traces of %s do not lie on a line", trace->name);
}

void traces_load(enum arch arch)
{
	const char *folder = getenv("PMUCHECK_TRACES");

	if (!folder)
		folder = MODEL_FOLDER "/../traces";
	read_lines(lasting_printf("%s/%s.txt", folder, arch_names[arch]), take_line);
	for (size_t i = 0; i < trace_count; i++)
		check_linear(&traces[i]);
}

const struct trace *trace_find(const char *name)
{
	static _Thread_local const char *last_name;
	static _Thread_local const struct trace *last;

	if (name != last_name) {
		last = lookup(name);
		last_name = name;
	}
	if (!last)
		die("no trace of the probe %s", name);
	return last;
}

void trace_extrapolate(const struct trace *trace, uint64_t iterations, int64_t happened[])
{
	if (!iterations)
		die("%s with no iterations would run for 2^64", trace->name);
	for (int i = 0; i < OCCURRENCES; i++) {
		int64_t each = trace->stepped[1][i] - trace->stepped[0][i];

		happened[i] = trace->stepped[0][i] + each * (int64_t)(iterations - 1);
	}
}
