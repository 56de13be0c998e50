/* The table of CPUs, in which like ones share a row and outliers get their own. */
#include <inttypes.h>
#include <sys/param.h>

#include "report/summary.h"

#define ROLE_COLUMNS 3 /* instructions, branches and ticks */
#define LARGEST_SPELLED_OUT 9999

static const char off[] = "off", skid[] = "skid", nothing[] = "-";

/* CPUs share a row if their words are equal; the numbers that go with the words are pooled. */
struct row {
	const char *words[COLUMN_COUNT];
	struct cpuset cpus;
	struct range errors[ROLE_COLUMNS];
	int64_t skid;
	bool too_late;
};

static const char *result_word(enum result result)
{
	static const char *const words[RESULT_COUNT] = {
		[RESULT_NOT_APPLICABLE] = nothing,  [RESULT_EXACT] = "exact",
		[RESULT_WITHIN_BOUNDS] = "bounded", [RESULT_UNCONFIRMED] = "unconfirmed",
		[RESULT_UNAVAILABLE] = "n/a",	    [RESULT_EXPLAINED] = "inexact",
		[RESULT_UNMEASURED] = "incomplete", [RESULT_WRONG] = off,
	};

	return words[result];
}

/* Right on the baseline's one probe, and in no check: too little to be called exact. */
static bool had_only_baseline(const struct grid *grid, const struct event *event)
{
	for_each_cell(cell, grid)
		if (cell->event == event &&
		    (cell->check != CHECK_BASELINE || cell->result != RESULT_EXACT))
			return false;
	return true;
}

/* What the event's windows showed. Its overflow interrupts have a column of their own. */
static const char *event_word(const struct grid *grid, const struct event *event,
			      struct range *error)
{
	const struct cell *first = grid_first_cell(grid, event);
	const struct event_fit *fit = grid_event_fit(grid, event);
	enum result result = first ? first->result : RESULT_NOT_APPLICABLE;
	bool any_error = false;

	if (!first || !fit || (fit->state == EVENT_UNREAD && !cell_lacks_event(first)) ||
	    had_only_baseline(grid, event))
		return nothing;
	if (fit->state == EVENT_READS_ZERO && !cell_lacks_event(first))
		return "zero";
	if (result == RESULT_UNAVAILABLE && !cell_lacks_event(first))
		result = first->counted;
	for_each_cell(cell, grid) {
		if (cell->event != event || cell->counted <= RESULT_WITHIN_BOUNDS ||
		    (!cell->wrong_windows &&
		     (cell->overflows.trials || cell->check == CHECK_OVERFLOW ||
		      cell->check == CHECK_SOAK || cell->counted == RESULT_UNMEASURED)))
			continue;
		result = MAX(result, cell->counted);
		if (cell->wrong_windows)
			*error = any_error ? range_around(*error, cell->error) : cell->error;
		any_error |= cell->wrong_windows;
	}
	return cell_draft(first, CAUSE_KNOWN_ERRATUM) && result == RESULT_EXACT
		       ? result_word(RESULT_EXPLAINED)
		       : result_word(result);
}

/* A core may have only an event for the conditional ones. */
static enum role role_of_branches(const struct core_events *core)
{
	return core_event(core, ROLE_BRANCHES) || core->ticks != ROLE_NONE ? ROLE_BRANCHES
									   : ROLE_CONDITIONAL;
}

/* The worst of the events without a column, unless all of them are right. */
static const char *others_word(const struct grid *grid)
{
	enum result worst = RESULT_NOT_APPLICABLE;

	for_each_event(event, &grid->kind->core) {
		enum result result = grid_event_result(grid, event);

		if (event->role > ROLE_BRANCHES &&
		    event->role != role_of_branches(&grid->kind->core) &&
		    event->role != grid->kind->core.ticks && result != RESULT_UNMEASURED)
			worst = MAX(worst, result);
	}
	return worst == RESULT_WRONG	      ? "wrong"
	       : worst > RESULT_WITHIN_BOUNDS ? result_word(worst)
					      : nothing;
}

static void note_overflows(struct row *row, const struct grid *grid)
{
	bool early = false, lost = false, refused = false;

	for_each_cell(cell, grid) {
		early |= cell->overflows.early;
		lost |= cell->overflows.lost;
		refused |= cell->check == CHECK_OVERFLOW &&
			   cell_draft(cell, CAUSE_SAMPLING_REFUSED) && !cell->overflows.trials;
		row->too_late |= cell->overflows.late;
	}
	row->skid = grid_most_skid(grid);
	row->words[COLUMN_OVERFLOW] = row->skid >= 0 ? skid : nothing;
	if (early || lost || refused)
		row->words[COLUMN_OVERFLOW] = early ? "early" : lost ? "lost" : "refused";
}

static struct row row_of(const struct grid *grid, enum outcome outcome)
{
	const enum role roles[ROLE_COLUMNS] = { ROLE_INSTRUCTIONS,
						role_of_branches(&grid->kind->core), ROLE_TICKS };
	struct row row = { .too_late = false };

	row.words[COLUMN_PMU] = grid->cpu->pmu ? grid->cpu->pmu->name : nothing;
	row.words[COLUMN_CORE] = grid_core_name(grid);
	for (size_t i = 0; i < ROLE_COLUMNS; i++)
		row.words[COLUMN_INSTRUCTIONS + i] =
			event_word(grid, core_event(&grid->kind->core, roles[i]), &row.errors[i]);
	row.words[COLUMN_OTHERS] = others_word(grid);
	note_overflows(&row, grid);
	row.words[COLUMN_VERDICT] = outcome == OUTCOME_FAIL ? "FAIL" : outcome_names[outcome];
	return row;
}

static bool pool(struct row *into, const struct row *row)
{
	for (size_t i = COLUMN_PMU; i < COLUMN_COUNT; i++)
		if (!text_equal(into->words[i], row->words[i]) || into->too_late != row->too_late)
			return false;
	for (size_t i = 0; i < ROLE_COLUMNS; i++)
		into->errors[i] = range_around(into->errors[i], row->errors[i]);
	into->skid = MAX(into->skid, row->skid);
	return true;
}

/* "+1..3"; the finding has the figures where they would not fit. */
static const char *error_words(struct range error)
{
	if (error.low < -LARGEST_SPELLED_OUT || error.high > LARGEST_SPELLED_OUT ||
	    (!error.low && !error.high))
		return error.low > 0 ? "high" : error.high < 0 ? "low" : off;
	if (error.low == error.high)
		return textf("%+" PRId64, error.low);
	return textf("%+" PRId64 "..%" PRId64, error.low, error.high);
}

static void add_row(struct table *table, struct row *row)
{
	row->words[COLUMN_CPUS] = text_cpu_list(&row->cpus);
	for (size_t i = 0; i < ROLE_COLUMNS; i++)
		if (row->words[COLUMN_INSTRUCTIONS + i] == off)
			row->words[COLUMN_INSTRUCTIONS + i] = error_words(row->errors[i]);
	if (row->words[COLUMN_OVERFLOW] == skid)
		row->words[COLUMN_OVERFLOW] = textf("skid %" PRId64, row->skid);
	table_add(table, row->words);
}

static void drop_empty_columns(struct table *table)
{
	for (size_t column = COLUMN_OVERFLOW; column >= COLUMN_INSTRUCTIONS; column--) {
		size_t row = 1;

		while (row < table->count && table->rows[row][column] == nothing)
			row++;
		if (row == table->count)
			table_drop_column(table, column);
	}
}

struct table summary_table(const struct verdict *verdict)
{
	static const char *const headings[COLUMN_COUNT] = { "CPUs",   "PMU",	  "core",
							    "insns",  "branches", "ticks",
							    "others", "overflow", "verdict" };
	struct table table = { .columns = COLUMN_COUNT };
	struct row *rows = NULL;
	size_t count = 0;

	for_each_grid(grid, verdict) {
		struct row row = row_of(grid, verdict_of(verdict, grid));
		size_t place = 0;

		while (place < count && !pool(&rows[place], &row))
			place++;
		if (place == count)
			APPEND(rows, count, row);
		cpuset_add(&rows[place].cpus, grid->cpu->number);
	}
	table_add(&table, headings);
	for_each_in(row, rows, count)
		add_row(&table, row);
	drop_empty_columns(&table);
	return table;
}
