/* TAP: a test for each check of each CPU, and one for its verdict. */
#include <string.h>

#include "report/summary.h"

/* A skipped test counts as passed, so what is unmeasured is "not ok". */
static void print_test(FILE *out, size_t number, int cpu, const char *name, enum outcome outcome)
{
	static const char *const endings[OUTCOME_COUNT] = {
		[OUTCOME_SKIPPED] = " # SKIP does not apply here",
		[OUTCOME_PASS] = "",
		[OUTCOME_UNMEASURED] = " (unmeasured)",
		[OUTCOME_FAIL] = "",
	};

	fprintf(out, "%s %zu - CPU %d %s%s\n", outcome >= OUTCOME_UNMEASURED ? "not ok" : "ok",
		number, cpu, name, endings[outcome]);
}

void render_tap(const struct view *view, const struct verdict *verdict)
{
	size_t per_cpu = 1, number = 0;
	struct text_stream comments;

	for_each_check(check)
		per_cpu += check_is_listed(verdict, check);
	fprintf(view->out, "TAP version 13\n1..%zu\n", per_cpu * verdict->cpu_count);
	for (size_t i = 0; i < verdict->cpu_count; i++) {
		const struct cpu_verdict *cpu = &verdict->cpus[i];

		for_each_check(check)
			if (check_is_listed(verdict, check))
				print_test(view->out, ++number, cpu->cpu->number,
					   check_names[check], cpu->checks[check]);
		print_test(view->out, ++number, cpu->cpu->number, "verdict", cpu->outcome);
	}
	render_text(&(struct view){ .out = text_open(&comments),
				    .arena = view->arena,
				    .verbose = view->verbose },
		    verdict);
	for (char *rest = text_close(view->arena, &comments); rest && *rest;) {
		const char *line = strsep(&rest, "\n");

		fprintf(view->out, "#%s%s\n", *line ? " " : "", line);
	}
}
