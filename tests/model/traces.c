/* What each probe retires, from its single-stepped traces. */
#include "model.h"

#include <stdlib.h>
#include <string.h>

static struct trace traces[MAX_TRACES];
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
	current->number = (size_t)(current - traces);
	current->hits_breakpoint = !strcmp(name, "volatile-match");
	stepped = current->stepped[iterations - 1];
}

/* On x86, the mnemonics of AVX and its successors begin with a v. */
static uint32_t extensions_of(const char *mnemonic, const char *features)
{
	if (machine.arch != ARCH_X86_64 || *mnemonic != 'v')
		return 0;
	if (strstr(features, "-512"))
		return NEEDS_AVX512;
	return strstr(features, "fused") ? NEEDS_FMA : NEEDS_AVX;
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

	const char *mnemonic = strsep(&line, "\t");

	stepped[parse_feature(word)]++;
	stepped[LOCKED] += !strncmp(mnemonic, "lock", strlen("lock"));
	stepped[MULTIPLY] += !strcmp(mnemonic, "imul") || !strcmp(mnemonic, "mul");
	stepped[FLOAT_MULTIPLY] += !strncmp(mnemonic, "fmul.", strlen("fmul."));
	current->has_cpuid |= !strcmp(mnemonic, "cpuid");
	current->needs |= extensions_of(mnemonic, line ? line : "");
	while (line)
		stepped[parse_feature(strsep(&line, "\t"))]++;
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
