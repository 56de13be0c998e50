/* --verbose: every expected and measured value. */
#include <inttypes.h>

#include "report/summary.h"

static void print_experiment(FILE *out, const struct series *series)
{
	fputs(trial_info[series->trial].name, out);
	for_each_condition(condition, series->conditions & ~trial_info[series->trial].implies)
		fprintf(out, "+%s", condition_info[condition].name);
	if (series->role < ROLE_COUNT || series->encoding.config)
		fprintf(out, " %s", encoding_text(series->encoding));
	if (series->probe && series->probe->count > 1)
		fprintf(out, " forms %" PRIu32 "-%" PRIu32, series->probe->first,
			series->probe->first + series->probe->count - 1);
	else if (series->probe)
		fprintf(out, " %s", series->probe->name);
	if (series->iterations)
		fprintf(out, " x %" PRId64, series->iterations);
	if (series->period)
		fprintf(out, ", period %" PRId64, series->period);
	if (series->slot)
		fprintf(out, " #%" PRIu32, series->slot);
}

static void print_result(FILE *out, const struct series *series, const struct judged *judged)
{
	fputc(':', out);
	if (judged->known && judged->expected.high == MAX_READING)
		fprintf(out, " expected at least %" PRId64 ",", judged->expected.low);
	else if (judged->known)
		fprintf(out, " expected %s,", range_words(judged->expected));
	for (size_t i = 0; i < series->bin_count; i++)
		fprintf(out, "%s %s (%" PRId64 "x)", i ? "," : " got",
			range_words((struct range){ series->bins[i].low, series->bins[i].high }),
			series->bins[i].times);
	if (series->halt)
		fprintf(out, " %s", halt_names[series->halt]);
	else if (!series->bin_count)
		fputs(" none", out);
	if (series->error)
		fprintf(out, " (%s)", errno_name(series->error));
	fputc('\n', out);
}

static bool is_wrong(const struct grid *grid, const struct series *series)
{
	for_each_cell(cell, grid)
		for_each_draft_of(draft, cell)
			if (draft->result == RESULT_WRONG && draft->series == series)
				return true;
	return grid->judged[series - grid->record->series].wrong;
}

void print_readings(const struct view *view, const struct verdict *verdict)
{
	PRINT_WRAPPED(
		view->out, "",
		"\nEach heading below is a CPU, a check and an event. Each line is how the windows "
		"were taken, the encoding, and the probe with its iterations; then what was "
		"expected, and each reading with how often it came. An expected count includes the "
		"few instructions around the loop. \"baseline\" is the first windows of each "
		"event, which all checks build on. %s\n",
		view->wrong_only ? "Only the wrong ones are shown."
				 : "--wrong shows only those marked WRONG.");
	for_each_grid(grid, verdict) {
		BLOCK_ARENA(scratch);
		const struct series *above = NULL;

		for_each_series(series, grid->record) {
			bool wrong =
				verdict_of(verdict, grid) == OUTCOME_FAIL && is_wrong(grid, series);

			if (view->wrong_only && !wrong)
				continue;
			if (!above || series->check != above->check || series->role != above->role)
				fprintf(view->out, "CPU %d, %s%s%s\n", grid->cpu->number,
					check_names[series->check],
					series->role < ROLE_COUNT ? ", " : "",
					series->role < ROLE_COUNT ? role_names[series->role] : "");
			above = series;
			fputs(wrong ? "  WRONG " : "  ", view->out);
			print_experiment(view->out, series);
			print_result(view->out, series,
				     &grid->judged[series - grid->record->series]);
		}
	}
}
