/* JUnit XML: a case for each check of each CPU, and one for its verdict. */
#include "report/comparison.h"
#include "report/summary.h"

/* Control characters, which XML cannot hold, were spelled out when the text came in. */
static void print_escaped(FILE *out, const char *text)
{
	for (; *text; text++) {
		if (*text == '<' || *text == '>' || *text == '&' || *text == '"')
			fprintf(out, "&#%d;", *text);
		else
			fputc(*text, out);
	}
}

/* A check that a blocked baseline kept from running has no finding of its own, so any will do. */
static const struct finding *reason_for(const struct verdict *verdict, int cpu, enum check check,
					enum outcome outcome)
{
	enum severity severity = outcome == OUTCOME_FAIL ? SEVERITY_FAULT : SEVERITY_BLOCKED;
	const struct finding *reason = NULL;

	for_each_finding(finding, &verdict->findings) {
		if (finding_is_minor(finding) || !cpuset_has(&finding->cpus, cpu))
			continue;
		if (finding->cause->severity == severity && finding->check == check)
			return finding;
		reason = reason ? reason : finding;
	}
	return reason;
}

/* The baseline is part of `count`, and else of the verdict. */
static double seconds_of(const struct verdict *verdict, const struct grid *grid, enum check check)
{
	const int64_t *times = evidence_times(verdict->evidence, grid->cpu);
	enum check with_baseline =
		runs_check(&verdict->evidence->request, CHECK_COUNT) ? CHECK_COUNT : CHECK_NONE;

	if (check == CHECK_SOAK)
		return (double)verdict->evidence->soaked_ms / 1e3;
	return (double)((check == CHECK_NONE ? 0 : times[check]) +
			(check == with_baseline ? times[CHECK_BASELINE] : 0)) /
	       1e6;
}

/* Returns the outcome that the case counts as. */
static enum outcome print_case(const struct view *view, const struct verdict *verdict,
			       const struct grid *grid, enum check check)
{
	static const char *const elements[OUTCOME_COUNT] = { [OUTCOME_SKIPPED] = "skipped",
							     [OUTCOME_UNMEASURED] = "error",
							     [OUTCOME_FAIL] = "failure" };
	enum outcome outcome = check == CHECK_NONE
				       ? verdict_of(verdict, grid)
				       : check_outcome(grid, &verdict->evidence->request, check);
	const char *caveat = check == CHECK_NONE ? "" : check_caveat(grid, check);
	FILE *out = view->out;

	fprintf(out, "  <testcase classname=\"pmucheck.cpu%d\" name=\"%s\" time=\"%.6f\"",
		grid->cpu->number, check == CHECK_NONE ? "verdict" : check_names[check],
		seconds_of(verdict, grid, check));
	if (outcome == OUTCOME_PASS && *caveat)
		fprintf(out, "><system-out>pass%s</system-out></testcase>\n", caveat);
	else if (outcome == OUTCOME_PASS)
		fputs("/>\n", out);
	else if (outcome == OUTCOME_SKIPPED)
		fprintf(out, "><skipped message=\"does not apply here%s\"/></testcase>\n", caveat);
	if (outcome <= OUTCOME_PASS)
		return outcome;

	const struct finding *reason = reason_for(verdict, grid->cpu->number, check, outcome);
	enum outcome counts_as = is_excused(view, verdict, grid, check) ? OUTCOME_SKIPPED : outcome;

	if (counts_as == OUTCOME_SKIPPED)
		fputs("><skipped message=\"no worse than the baseline: ", out);
	else
		fprintf(out, "><%s type=\"%s\" message=\"%s: ", elements[outcome],
			reason ? reason->cause->id : "", outcome_names[outcome]);
	print_escaped(out, reason ? reason->headline : "");
	fputs("\">", out);
	print_escaped(out, reason ? reason->detail : "");
	fprintf(out, "</%s></testcase>\n", elements[counts_as]);
	return counts_as;
}

static enum outcome print_baseline_case(FILE *out, const char *worse)
{
	fputs("  <testcase classname=\"pmucheck\" name=\"baseline\">", out);
	if (*worse) {
		fputs("<failure type=\"regression\" message=\"worse than the baseline\">", out);
		print_escaped(out, worse);
		fputs("</failure>", out);
	}
	fputs("</testcase>\n", out);
	return *worse ? OUTCOME_FAIL : OUTCOME_PASS;
}

void render_junit(const struct view *view, const struct verdict *verdict)
{
	size_t counts[OUTCOME_COUNT] = { 0 }, total = 0;
	double seconds = 0;
	struct text_stream cases;
	struct view of_cases = *view;

	of_cases.out = text_open(&cases);
	for_each_grid(grid, verdict)
		for (enum check check = 0; check != CHECK_NONE + 1; check++)
			if (check == CHECK_NONE || check_is_listed(verdict, check)) {
				counts[print_case(&of_cases, verdict, grid, check)]++;
				seconds += seconds_of(verdict, grid, check);
			}
	if (view->change)
		counts[print_baseline_case(cases.file, view->change->regressions.worse)]++;
	for (size_t i = 0; i < OUTCOME_COUNT; i++)
		total += counts[i];
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n <testsuite name=\"",
	      view->out);
	print_escaped(view->out, text_join(verdict->evidence->label, ": ", "pmucheck"));
	fprintf(view->out,
		"\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\" "
		"time=\"%.6f\">\n%s  "
		"<system-out>",
		total, counts[OUTCOME_FAIL], counts[OUTCOME_UNMEASURED], counts[OUTCOME_SKIPPED],
		seconds, text_close(&cases));
	print_escaped(view->out, plain_text(view, verdict));
	fputs("</system-out>\n </testsuite>\n</testsuites>\n", view->out);
}
