/* The text format, for a terminal of 80 columns. */

#include "report/comparison.h"
#include "report/summary.h"

static void print_verdict_cell(const struct view *view, const char *word)
{
	const char *colour = text_equal(word, "pass")	? "32"
			     : text_equal(word, "FAIL") ? "1;31"
							: "33";

	if (view->colour && !text_equal(word, "verdict"))
		fprintf(view->out, "\033[%sm%s\033[0m\n", colour, word);
	else
		fprintf(view->out, "%s\n", word);
}

static void print_cpus(const struct view *view, const struct verdict *verdict)
{
	struct table table = summary_table(verdict);

	/* First the PMU goes, which each finding names; and then the core that takes its place. */
	for (int dropped = 0; dropped < 2 && table_width(&table) > SCREEN_WIDTH; dropped++)
		table_drop_column(&table, COLUMN_PMU);
	for (size_t row = 0; row < table.count; row++) {
		table_print_cells(view->out, &table, row, table.columns - 1);
		print_verdict_cell(view, table.rows[row][table.columns - 1]);
	}
}

/* Where a CPU has not passed and an exact result was demanded, such a note may be the reason. */
static bool is_only_named(const struct view *view, const struct verdict *verdict,
			  const struct finding *finding)
{
	const struct request *request = &verdict->evidence->request;
	bool demanded = request->strict || request->required || request->overrides.required;

	return finding_is_normal(finding) && !view->verbose &&
	       !(demanded && verdict_of(verdict, finding->example) != OUTCOME_PASS);
}

static bool is_shown(const struct view *view, const struct verdict *verdict,
		     const struct finding *finding)
{
	const struct request *request = &verdict->evidence->request;

	if (finding_is_the_rr_line(finding))
		return false;
	/* The table of uses has these. */
	if (request->for_perf && finding->cause->severity == SEVERITY_NOTE)
		return finding->check != CHECK_NONE &&
		       (view->verbose || request->strict ||
			request->required & CHECK_BIT(finding->check));
	return !is_only_named(view, verdict, finding);
}

static void print_normal_notes(const struct view *view, const struct verdict *verdict)
{
	struct lines causes = { 0 };

	for_each_finding(finding, &verdict->findings)
		if (is_only_named(view, verdict, finding) &&
		    text_index(finding->cause->id, causes.items, causes.count) < 0)
			APPEND(causes.items, causes.count, finding->cause->id);
	if (causes.count)
		PRINT_WRAPPED(view->out, "", "Normal here (see --verbose): %s.",
			      text_list(causes.items, causes.count, UINT64_MAX));
}

static void print_answer(const struct view *view, const struct verdict *verdict)
{
	const char *left_out = summary_other_cpus(verdict, false);

	print_wrapped(view->out, "",
		      text_join(answer_counters(verdict), " ",
				left_out ? textf("Not checked: %s.", left_out) : NULL));
	if (view->change)
		fprintf(view->out, "Against the baseline: %s.\n", change_word(view->change));
	print_wrapped(view->out, "", summary_rr(verdict));
	print_next(view, verdict);
	fputc('\n', view->out);
}

static void print_answer_on_uses(const struct view *view, const struct verdict *verdict)
{
	print_wrapped(view->out, "", answer_uses(verdict));
	if (verdict->outcome != OUTCOME_PASS)
		print_next(view, verdict);
	fputc('\n', view->out);
}

static void print_header(const struct view *view, const struct verdict *verdict)
{
	struct header_line lines[HEADER_LINES];

	summary_header(verdict, text_copy, lines);
	for (size_t i = 0; i < HEADER_LINES; i++)
		print_wrapped(view->out, textf("%-11s", lines[i].title), lines[i].text);
	fputc('\n', view->out);
}

void render_text(const struct view *view, const struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const char *overrides = request_overrides_text(&evidence->request, NULL);
	bool for_perf = evidence->request.for_perf;

	if (evidence->label)
		fprintf(view->out, "%s\n", evidence->label);
	(for_perf ? print_answer_on_uses : print_answer)(view, verdict);
	if (view->from_file)
		print_header(view, verdict);
	(for_perf ? print_uses : print_cpus)(view, verdict);
	if (*overrides)
		PRINT_WRAPPED(view->out, "", "With%s", overrides);
	if (!for_perf)
		print_normal_notes(view, verdict);
	print_soak(view, verdict);
	print_findings(view, verdict, is_shown);
	if (for_perf)
		PRINT_WRAPPED(view->out, "", "\n%s", uses_not_checked(verdict));
	else if (view->verbose)
		PRINT_WRAPPED(view->out, "", "\n%s\n%s", summary_count(verdict),
			      summary_coverage(verdict));
	if (view->change)
		print_change(view, "\nAgainst the baseline", view->change);
	if (view->verbose || view->wrong_only)
		print_readings(view, verdict);
}

char *plain_text(const struct view *view, const struct verdict *verdict)
{
	struct text_stream text;

	render_text(&(struct view){ text_open(&text), view->verbose, .wrong_only = view->wrong_only,
				    .change = view->change },
		    verdict);
	return text_close(&text);
}
