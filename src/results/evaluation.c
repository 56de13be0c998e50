#include "results/evaluation.h"

#include <string.h>
#include <sys/param.h>

void conclude(struct evaluation *evaluation, enum result result)
{
	struct cell *cell = evaluation->cell;

	cell->result = evaluation->has_result ? MAX(cell->result, result) : result;
	cell->counted = result == RESULT_UNAVAILABLE ? cell->counted : MAX(cell->counted, result);
	cell->incomplete |= result == RESULT_UNMEASURED;
	evaluation->has_result = true;
}

void add_draft(struct evaluation *evaluation, struct draft draft)
{
	struct cell *cell = evaluation->cell;

	/* A note on something else than the readings leaves the cell's result as it is. */
	if (draft.result != RESULT_NOT_APPLICABLE)
		conclude(evaluation, draft.result);
	for_each_draft_of(earlier, cell)
		if (text_equal(earlier->headline, draft.headline))
			return;
	if (!draft.headline)
		return;
	if (draft.comparison) {
		draft.series = draft.comparison->series;
		draft.comparison = memcpy(arena_array(1, sizeof(*draft.comparison)),
					  draft.comparison, sizeof(*draft.comparison));
	}
	APPEND(cell->drafts, cell->draft_count, draft);
}

/* Caches and speculation change a count, but do not stop one counter or raise it without bound. */
static bool may_be_chance(const struct event_fit *fit, const struct wrong_point *wrong)
{
	const struct comparison *comparison = &wrong->comparison;
	const struct series *series = comparison->series;

	return fit->may_vary && wrong->symptom == SYMPTOM_MISCOUNT &&
	       comparison->got.high <= speculation_ceiling(comparison->expected.high, series) &&
	       (series_moved(series) || series->conditions & ~ON_ANY_COUNTER ||
		!computed_rate(&fit->in_use.event, series->probe));
}

void add_wrong_point(struct evaluation *evaluation, struct wrong_point wrong)
{
	const struct grid *grid = evaluation->grid;
	struct wrong_point *kept = arena_array(1, sizeof(wrong));

	if ((evaluation->fit->departs_everywhere || may_be_chance(evaluation->fit, &wrong)) &&
	    evaluation->cell->check != CHECK_EVENTS) {
		FOUND(UNCONFIRMED, UNCONFIRMED_EXPECTATION,
		      textf("%s are right in a plain window, but not under every condition, %s",
			    EVENT_WORDS,
			    evaluation->fit->departs_everywhere
				    ? "on each CPU of this kind"
				    : "as with an event that depends on caches"),
		      .comparison = &wrong.comparison,
		      .detail =
			      textf("%s, %s", conditions_words(wrong.comparison.series->conditions),
				    COMPARISON_WORDS(&wrong.comparison)),
		      .comes_and_goes = true);
		return;
	}
	*kept = wrong;
	grid->judged[wrong.comparison.series - grid->record->series].wrong = kept;
	evaluation->cell->miscounted |= wrong.symptom == SYMPTOM_MISCOUNT;
	conclude(evaluation, RESULT_WRONG);
}

static bool row_is_in_doubt(const struct event_fit *fit)
{
	return fit && fit->state >= EVENT_BITS_DROPPED && fit->state <= EVENT_NO_WEIGHTS;
}

void conclude_right(struct evaluation *evaluation, enum result result)
{
	conclude(evaluation, row_is_in_doubt(evaluation->fit) ? RESULT_UNCONFIRMED : result);
}

bool require_series(struct evaluation *evaluation, const struct series *series)
{
	if (series_done(series))
		return true;
	/* A CPU on its way out fails in all sorts of ways, and none of them is the reason. */
	if (series && series->halt && evaluation->grid->cpu->presence == CPU_USABLE)
		add_draft(evaluation, halt_draft(evaluation, series));
	conclude(evaluation, RESULT_UNMEASURED);
	return false;
}

const struct series *require_trial(struct evaluation *evaluation, enum trial trial)
{
	const struct series *series = record_find(&evaluation->readings, trial);

	return require_series(evaluation, series) ? series : NULL;
}

static int64_t beyond(int64_t reading, struct range expected)
{
	return reading < expected.low ? reading - expected.low : MAX(reading - expected.high, 0);
}

void count_comparison(struct evaluation *evaluation, const struct comparison *comparison)
{
	const struct grid *grid = evaluation->grid;
	int64_t windows = series_times(comparison->series);
	struct range error = { beyond(comparison->got.low, comparison->expected),
			       beyond(comparison->got.high, comparison->expected) };
	struct cell *cell = evaluation->cell;

	grid->judged[comparison->series - grid->record->series] =
		(struct judged){ .expected = comparison->expected, .known = true };
	cell->windows += windows;
	if (!is_miscount(comparison->fit) && comparison->fit != FIT_ERRATUM)
		return;
	double share = (double)largest_error(error) / (double)MAX(comparison->expected.high, 1);

	if (largest_error(error) > largest_error(cell->error) ||
	    (largest_error(error) == largest_error(cell->error) && share < cell->error_share))
		cell->error_share = share;
	if (cell->wrong_windows)
		error = range_around(error, cell->error);
	cell->error = error;
	cell->wrong_windows += comparison->wrong_windows;
	cell->intermittent |= comparison->wrong_windows < windows;
}

struct comparison compare_bounds(struct evaluation *evaluation, const struct series *series,
				 struct range bounds)
{
	struct comparison comparison = compare_with_range(series, bounds);

	count_comparison(evaluation, &comparison);
	return comparison;
}

void check_plausible(struct evaluation *evaluation, const struct series *series, int64_t floor)
{
	if (series_max(series) - floor > tolerance.implausible_excess)
		FOUND(UNCONFIRMED, UNCONFIRMED_EXPECTATION,
		      textf("%s read far higher than so short a window makes likely", EVENT_WORDS),
		      .detail = textf("One window read %" PRId64 ". The counter may have jumped.",
				      series_max(series)),
		      .series = series, .comes_and_goes = true);
}

bool only_this_cpu_lacks(const struct evaluation *evaluation, const struct series *series)
{
	return series && !series_moved(series) &&
	       kind_counted(evaluation->grid->kind, evaluation->cell->event, series);
}

bool kind_lacks(const struct evaluation *evaluation, const struct series *series)
{
	return open_was_unsupported(evaluation->machine, series) &&
	       !only_this_cpu_lacks(evaluation, series);
}

static void check_erratum(struct evaluation *evaluation, const struct comparison *comparison)
{
	int cpu = -1;
	const struct series *other = kind_contradicts(evaluation->grid->kind, comparison->series,
						      comparison->expected, &cpu);

	struct draft draft = erratum_draft(evaluation->cell->event);

	draft.result = RESULT_EXPLAINED;
	draft.comparison = comparison;
	draft.comes_and_goes = true;
	if (other)
		add_wrong_point(evaluation,
				(struct wrong_point){ SYMPTOM_MISCOUNT, *comparison, other, cpu });
	else
		add_draft(evaluation, draft);
}

/* Nothing says what the event counts, so a count that differs shows nothing. */
static bool has_no_meaning(const struct event_fit *fit)
{
	return fit->state == EVENT_UNDECIDED || (fit->state == EVENT_BITS_DROPPED && !fit->steady);
}

struct comparison compare_windows(struct evaluation *evaluation,
				  const struct expectation *expectation,
				  const struct series *series)
{
	bool whole = require_series(evaluation, series);

	if (!series || !series->bin_count || !(series->probe || series->trial == TRIAL_GAP)) {
		conclude(evaluation, RESULT_UNMEASURED);
		return (struct comparison){ .fit = FIT_EXACT };
	}
	struct comparison comparison = compare_series(expectation, series);

	if (is_miscount(comparison.fit) && has_no_meaning(evaluation->fit))
		comparison.fit = FIT_NEEDS_MORE;
	count_comparison(evaluation, &comparison);
	evaluation->cell->inflated |= comparison.fit <= FIT_BOUNDED &&
				      compare_with_range(series, comparison.expected).wrong_windows;
	evaluation->cell->bounded |= comparison.fit == FIT_BOUNDED;
	if (comparison.fit == FIT_BOUNDED && expectation->event.speculative)
		check_plausible(evaluation, series, comparison.expected.low);
	if (comparison.fit == FIT_ERRATUM)
		check_erratum(evaluation, &comparison);
	else if (comparison.fit == FIT_FAR_ABOVE)
		FOUND(UNCONFIRMED, UNCONFIRMED_EXPECTATION,
		      textf("%s are counted speculatively, and read far more than the number that "
			    "retired",
			    EVENT_WORDS),
		      SHOWN_BY(comparison), .comes_and_goes = true);
	else if (comparison.fit == FIT_NEEDS_MORE)
		conclude(evaluation, RESULT_UNMEASURED);
	else if (whole && !is_miscount(comparison.fit))
		conclude_right(evaluation,
			       comparison.fit == FIT_EXACT ? RESULT_EXACT : RESULT_WITHIN_BOUNDS);
	return comparison;
}

void check_windows(struct evaluation *evaluation, const struct series *series)
{
	struct comparison comparison =
		compare_windows(evaluation, &evaluation->fit->in_use, series);

	if (is_miscount(comparison.fit))
		add_wrong_point(evaluation, (struct wrong_point){ .comparison = comparison });
}

struct record readings_of_trial(const struct evaluation *evaluation, enum trial trial)
{
	struct record found = { 0 };

	for_each_series(series, &evaluation->readings) {
		if (series->trial == trial && !found.count)
			found.series = series;
		found.count += series->trial == trial && series == found.series + found.count;
	}
	return found;
}

const struct series *shared_series(const struct evaluation *evaluation, enum trial trial)
{
	struct record shared =
		record_of_event(evaluation->grid->record, evaluation->cell->check, &setup_row);

	return record_find(&shared, trial);
}

const struct series *recorded_with(const struct evaluation *evaluation,
				   const struct series *attempt, enum trial trial)
{
	for_each_series(series, &evaluation->readings)
		if (series->trial == trial && series->period == attempt->period &&
		    series->iterations == attempt->iterations && series_done(series))
			return series;
	return NULL;
}
