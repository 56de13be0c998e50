/* Judging a point of the space, against the count that its probe and conditions give. */
#include <errno.h>

#include "results/evaluation.h"

bool user_reads_are_off(const struct evaluation *evaluation, const struct series *series)
{
	if (!series || series->bin_count || series->trial != TRIAL_SPAN ||
	    only_this_cpu_lacks(evaluation, series))
		return false;
	return open_was_unsupported(evaluation->machine, series) ||
	       (series->halt == HALT_ERROR &&
		(series->error == EACCES || series->error == ENXIO || series->error == EFAULT));
}

/* It lacks something that is not its cell's to report: a second counter, a CPU to go to, a mode. */
static bool is_out_of_reach(const struct evaluation *evaluation, const struct series *series)
{
	bool combined = evaluation->cell->check == CHECK_COMBINATIONS ||
			evaluation->cell->check == CHECK_SOAK;

	if (series->bin_count || !series->halt)
		return false;
	if (series->halt == HALT_ERROR && series->conditions & WITH(MIGRATION))
		return true;
	if (series->halt == HALT_ERROR && (series->error == EAGAIN || series->error == E2BIG))
		return combined;
	if (series->halt == HALT_THROTTLED)
		return combined || evaluation->cell->check == CHECK_WRAP;
	if (found_no_counter(series))
		return series->conditions & ON_ANY_COUNTER;
	if (series->conditions & (WITH(OVERFLOW) | WITH(RING) | WITH(INHERITED)) &&
	    open_was_unsupported(evaluation->machine, series))
		return !only_this_cpu_lacks(evaluation, series);
	/* A read that traps there has worked before. */
	return !(combined && series->error == EFAULT) && user_reads_are_off(evaluation, series);
}

/* A wrong span is a wrong count, unless the user-space reads also disagreed with read(). */
static enum symptom symptom_of(const struct evaluation *evaluation, const struct series *wrong)
{
	for_each_series(gap, &evaluation->readings)
		if (gap->trial == TRIAL_GAP && gap->conditions == wrong->conditions &&
		    gap->slot == wrong->slot && gap->bin_count &&
		    is_miscount(compare_series(&evaluation->fit->in_use, gap).fit))
			return SYMPTOM_READ_MISMATCH;
	return SYMPTOM_MISCOUNT;
}

/* The series from this one on that were taken in the same way, and so on the same counter. */
static struct record taken_alike(const struct record *readings, struct series *first)
{
	struct record alike = { first, 1 };

	while (first + alike.count < readings->series + readings->count &&
	       first[alike.count].trial == first->trial &&
	       first[alike.count].conditions == first->conditions &&
	       first[alike.count].slot == first->slot)
		alike.count++;
	return alike;
}

/* Other checks run only what was right in plain windows, and ticks must not depend on conditions.
 */
static bool may_be_oddity(const struct evaluation *evaluation, const struct series *series)
{
	return probe_is_unproven(series->probe) && evaluation->fit->state != EVENT_WRONG &&
	       (series->check == CHECK_CATALOGUE ||
		series->role != evaluation->grid->kind->core.ticks);
}

static void check_taken_alike(struct evaluation *evaluation, const struct record *alike)
{
	const struct series *first = alike->series;
	struct expectation expectation = evaluation->fit->in_use;

	if (first->conditions && !(first->conditions & ~ON_ANY_COUNTER))
		expectation = expectation_for_counter(&expectation, alike);
	for_each_series(series, alike) {
		if (form_trapped(series))
			note_trapped_form(evaluation, series);
		if (form_trapped(series) || is_out_of_reach(evaluation, series))
			continue;

		struct comparison comparison = compare_windows(evaluation, &expectation, series);

		if (!is_miscount(comparison.fit))
			continue;

		enum symptom symptom = symptom_of(evaluation, series);

		if (symptom == SYMPTOM_MISCOUNT && may_be_oddity(evaluation, series))
			check_unproven(evaluation, &expectation, series,
				       series->probe->count ? 0 : expectation.event.body_weight);
		else
			add_wrong_point(evaluation,
					(struct wrong_point){ symptom, .comparison = comparison });
	}
}

void check_points(struct evaluation *evaluation)
{
	const struct record *readings = &evaluation->readings;
	struct record alike;

	for (size_t i = 0; i < readings->count; i += alike.count) {
		const struct series *first = &readings->series[i];
		enum trial trial = first->trial;

		alike = taken_alike(readings, &readings->series[i]);
		if (trial == TRIAL_SPAN || trial == TRIAL_GAP || trial == TRIAL_REPEATED ||
		    trial == TRIAL_FOLLOWING || trial == TRIAL_CARRY ||
		    (trial == TRIAL_WINDOW &&
		     (first->conditions || probe_is_unproven(first->probe))))
			check_taken_alike(evaluation, &alike);
		else if (first->halt &&
			 (trial == TRIAL_SIGNALLED ||
			  (trial == TRIAL_COPIES && first->conditions & ON_ANY_COUNTER)) &&
			 !is_out_of_reach(evaluation, first) &&
			 evaluation->cell->check != CHECK_OVERFLOW)
			require_series(evaluation, first);
	}
	check_overflows(evaluation);
}

void check_points_if_meaningful(struct evaluation *evaluation)
{
	/* The event's first cell says why it has no meaning here. */
	if (!role_is_basic(evaluation->cell->event->role) &&
	    (!evaluation->readings.count || !event_fit_has_meaning(evaluation->fit)))
		conclude(evaluation, RESULT_NOT_APPLICABLE);
	else
		check_points(evaluation);
}
