/* probe: the user's own loop, in plain windows. `combinations` and `soak` add the conditions. */
#include <math.h>

#include "measure/point.h"
#include "results/evaluation.h"

static void measure(struct cpu_run *run)
{
	for_each_planned(expectation, run)
		if (counts_have_meaning(run, expectation))
			own_probe_take(run, expectation);
}

/* NAN if the file states nothing for the event. */
static double stated_for(const struct evaluation *evaluation, const struct event *event)
{
	const struct own_probe *probe = &evaluation->evidence->request.probe;

	for_each_in(stated, probe->stated, probe->stated_count)
		if (count_is_stated_for(stated, event, evaluation->grid->kind->core.ticks))
			return (double)stated->count;
	return NAN;
}

static void evaluate(struct evaluation *evaluation)
{
	/* The event's first cell says why it has no meaning here. */
	if (!event_fit_has_meaning(evaluation->fit) ||
	    (!evaluation->readings.count && evaluation->fit->state == EVENT_WRONG)) {
		conclude(evaluation, RESULT_NOT_APPLICABLE);
		return;
	}
	for_each_series(series, &evaluation->readings)
		if (require_series(evaluation, series) && series->probe)
			check_unproven(evaluation, &evaluation->fit->in_use, series,
				       stated_for(evaluation, evaluation->cell->event));
}

static bool was_counted(const struct grid *grid, const struct event *event)
{
	return record_of_event(grid->record, CHECK_PROBE, event).count &&
	       grid_event_fit(grid, event);
}

/* What the body counted where the file does not say, and what it says in vain. */
static void evaluate_file(struct evaluation *evaluation)
{
	const struct grid *grid = evaluation->grid;
	const struct own_probe *probe = &evaluation->evidence->request.probe;
	const char *counts = NULL, *unchecked = NULL;

	conclude(evaluation, RESULT_NOT_APPLICABLE);
	if (!record_of_check(grid->record, CHECK_PROBE).count)
		return;
	for_each_event(event, &grid->kind->core) {
		if (!was_counted(grid, event) || !isnan(stated_for(evaluation, event)))
			continue;

		const struct expectation *in_use = &grid_event_fit(grid, event)->in_use;
		struct record readings = record_of_event(grid->record, CHECK_PROBE, event);
		const struct series *longest = &readings.series[readings.count - 1];
		double count = series_done(longest) && longest->probe
				       ? steady_excess(in_use, longest)
				       : NAN;

		TEXT_ADD(counts, " ", "%s=%s", event->name,
			 isnan(count) ? "?" : textf("%.10g", count));
	}
	for_each_in(stated, probe->stated, probe->stated_count) {
		bool counted = false;

		for_each_event(event, &grid->kind->core)
			counted |= count_is_stated_for(stated, event, grid->kind->core.ticks) &&
				   was_counted(grid, event);
		unchecked = text_join(unchecked, ", ", counted ? NULL : stated->event);
	}
	if (counts)
		FOUND(NOT_APPLICABLE, PROBE_COUNTS,
		      textf("one iteration of the probe %s counts %s", probe->name, counts));
	if (was_counted(grid, grid->primary) &&
	    !grid_event_fit(grid, grid->primary)->in_use.knows_body)
		FOUND(UNAVAILABLE, PROBE_COUNTS,
		      textf("the probe %s ran only in plain windows, since not all its iterations "
			    "count the same",
			    probe->name),
		      .when = { "uneven" });
	if (unchecked && *unchecked)
		FOUND(UNMEASURED, INCONCLUSIVE,
		      textf("the probe %s expects a count of %s, for which this core has no exact "
			    "event by that name",
			    probe->name, unchecked),
		      .when = { "probe-event" });
}

static bool has_cell(const struct cell_choice *choice)
{
	return !choice->event->speculative &&
	       (role_is_basic(choice->event->role)
			? choice->liveness == COUNTS
			: runs_check(&choice->evidence->request, CHECK_EVENTS));
}

const struct check_info probe_check = {
	.summary = "the loop of --probe",
	.level = LEVEL_COMMAND,
	.roles = BASIC_ROLE_BITS | FURTHER_ROLE_BITS,
	.has_cell = has_cell,
	.row = &setup_row,
	.evaluate_row = evaluate_file,
	.measure = measure,
	.evaluate = evaluate,
};
