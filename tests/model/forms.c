/*
 * The instruction catalogue and the user's probe, which have no stepped traces here. A batch
 * retires its declared mix, which tests/stepping holds against Capstone. Each line of the user's
 * body is a plain instruction, or the class that a comment on it names.
 */
#include "model.h"

#include <fnmatch.h>
#include <string.h>

#define MAX_BODY_LINES 1024

static const char *body[MAX_BODY_LINES];
static size_t body_lines;
static int64_t body_counts[FEATURE_COUNT];

/* A fault with a `class` strikes only on the probes that have few. */
const struct trace *unproven_trace(void)
{
	static const struct trace trace = { .name = "unproven", .number = MAX_TRACES - 1 };

	return &trace;
}

void stretch_of_unproven(struct stretch *stretch, const struct os_run *run)
{
	const struct probe *probe = run->probe;
	int64_t iterations = (int64_t)run->iterations;

	if (!iterations)
		die("%s with no iterations would run for 2^64", probe->name);
	*stretch = (struct stretch){ .trace = unproven_trace(),
				     .unproven = probe,
				     .iterations = run->iterations };
	for_each_feature(f)
		stretch->happened[f] =
			probe->mix.once[f] +
			iterations * (probe->mix.each[f] + (probe->body_size ? body_counts[f] : 0));
	for (size_t i = 0; machine.arch == ARCH_X86_64 && i < probe->count; i++)
		stretch->happened[LOCKED] += probe->forms[i]->flags & ATOMIC ? iterations : 0;
	stretch->when = stretch->happened[LOCKED] ? BIT(WHEN_LOCKED) : 0;
}

int64_t stretch_runs(const struct stretch *stretch, const struct fault *fault)
{
	const struct probe *probe = stretch->unproven;
	int64_t runs = 0;

	for (size_t i = 0; probe && i < (probe->count ? probe->count : body_lines); i++)
		runs += !fnmatch(fault->instruction,
				 probe->count ? form_name(probe->forms[i]) : body[i], 0);
	return runs * (int64_t)stretch->iterations;
}

bool stretch_traps(const struct stretch *stretch)
{
	for (size_t i = 0; i < machine.fault_count; i++)
		if (machine.faults[i].kind == FAULT_TRAP &&
		    cpuset_has(&machine.faults[i].cpus, this_thread()->cpu) &&
		    stretch_runs(stretch, &machine.faults[i]))
			return true;
	return false;
}

bool os_assemble(const char *source, struct probe *probe, struct error *error)
{
	char *rest = lasting_printf("%s", strstr(source, "{standard input}"));

	(void)probe, (void)error;
	strsep(&rest, "\n");
	for (char *line; (line = strsep(&rest, "\n")) && !strstr(line, "pmucheck_end") &&
			 body_lines < MAX_BODY_LINES;) {
		const char *comment = strstr(line, "# is ");

		if (!*line || *line == '#')
			continue;
		body[body_lines++] = line;
		body_counts[comment ? parse_feature(comment + strlen("# is ")) : CLASS_PLAIN]++;
	}
	return true;
}

bool os_continue_in_child(struct error *error)
{
	(void)error;
	return true;
}

int64_t os_time_probe(const struct os_run *run)
{
	return (int64_t)(run->iterations * (body_lines + 2));
}
