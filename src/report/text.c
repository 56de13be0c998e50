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

/* Where long names would not fit beside the results, they head their rows instead. */
static const char **lift_names(struct table *table)
{
	const char **names = arena_array(table->count, sizeof(*names));

	if (table_width(table) <= SCREEN_WIDTH)
		return names;
	for (size_t row = 1; row < table->count; row++)
		names[row] = textf("%s, %s:", table->rows[row][COLUMN_PMU],
				   table->rows[row][COLUMN_CORE]);
	table_drop_column(table, COLUMN_CORE);
	table_drop_column(table, COLUMN_PMU);
	return names;
}

static void print_cpus(const struct view *view, const struct verdict *verdict)
{
	struct table table = summary_table(verdict);
	const char **names = lift_names(&table);

	for (size_t row = 0; row < table.count; row++) {
		if (row && !text_equal(names[row], names[row - 1]))
			fprintf(view->out, "%s\n", names[row]);
		table_print_cells(view->out, &table, row, table.columns - 1);
		print_verdict_cell(view, table.rows[row][table.columns - 1]);
	}
}

/* In the closing lines, or in the table of uses. */
static bool is_said_elsewhere(const struct view *view, const struct verdict *verdict,
			      const struct finding *finding)
{
	const struct request *request = &verdict->evidence->request;

	if (finding_is_the_rr_line(finding))
		return true;
	if (request->for_perf && finding->cause->severity == SEVERITY_NOTE)
		return finding->check == CHECK_NONE ||
		       !(view->verbose || request->strict ||
			 request->required & CHECK_BIT(finding->check));
	return finding->cause->code == CAUSE_FEATURE_ABSENT && !view->verbose &&
	       !(request->required & CHECK_BIT(finding->check));
}

/* A note that asks nothing of the reader gets its title only, unless more is asked for. */
static void print_findings(const struct view *view, const struct verdict *verdict)
{
	const struct finding *above = NULL;
	bool after_brief = false;

	for_each_finding(finding, &verdict->findings) {
		bool brief = finding_is_minor(finding) && finding->cause->brief && !view->verbose &&
			     verdict_of(verdict, finding->example) == OUTCOME_PASS;
		const char *command = reproducer_command(verdict, finding);

		if (is_said_elsewhere(view, verdict, finding))
			continue;
		if (!after_brief || !brief)
			fputc('\n', view->out);
		print_finding(view, finding, brief ? DEPTH_TITLE : depth_below(above, finding));
		if (command)
			fprintf(view->out, "      In C: %s\n", command);
		above = brief ? NULL : finding;
		after_brief = brief;
	}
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

	if (evidence->label)
		fprintf(view->out, "%s\n\n", evidence->label);
	if (view->from_file)
		print_header(view, verdict);
	if (view->verbose)
		print_readings(view, verdict);
	(evidence->request.for_perf ? print_uses : print_cpus)(view, verdict);
	print_soak(view, verdict);
	print_findings(view, verdict);
	fputc('\n', view->out);
	print_wrapped(view->out, "",
		      evidence->request.for_perf
			      ? uses_not_checked(verdict)
			      : text_join(summary_count(verdict), "\n", summary_coverage(verdict)));
	if (*overrides)
		PRINT_WRAPPED(view->out, "", "With%s", overrides);
	if (!evidence->request.for_perf)
		print_wrapped(view->out, "", summary_rr(verdict));
	if (view->change)
		print_change(view, "\nAgainst the baseline", view->change);
}

char *plain_text(const struct view *view, const struct verdict *verdict)
{
	struct text_stream text;

	render_text(&(struct view){ text_open(&text), view->verbose, .change = view->change },
		    verdict);
	return text_close(&text);
}
