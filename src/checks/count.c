/* count and events: an event on each of its probes. `count` also pairs it, and stops it. */
#include "measure/point.h"
#include "results/evaluation.h"

#define STOPPED_ITERATIONS 100
#define WINDOWS 3
#define PAIRED_WINDOWS 2

static void take_stopped(struct counter *counter)
{
	struct os_run probe = { .probe = counter->expectation->first_probe,
				.iterations = STOPPED_ITERATIONS };
	struct series series = series_for(counter, &probe);
	struct os_window window;

	series.trial = TRIAL_STOPPED;
	/* A stopped event does not run, so the usual test for a void window does not apply. */
	int error = os_event_disable(&counter->event);

	if (!error)
		error = os_window(&counter->event, &probe, &window);
	series.halt = error ? HALT_ERROR : HALT_NONE;
	series.error = -error;
	if (!error)
		series_add(&series, window_count(&window, 0, series.encoding));
	record_add(counter->run->record, &series);
}

static void take_other_probes(struct cpu_run *run, struct expectation *expectation)
{
	const struct probe *second =
		next_probe_of(&expectation->event, expectation->first_probe + 1);
	struct counter counter = counter_of(run, expectation, TRIAL_WINDOW);

	if (!counter_start_on(&counter, &(struct os_run){ .probe = second }))
		return;
	if (probes_take(&counter, expectation, second, false, WINDOWS))
		take_stopped(&counter);
	counter_close(&counter);
}

/* The role's other encodings, held to this core's weights: one of them may be the right one. */
static void take_alternatives(struct cpu_run *run, struct event event)
{
	struct encoding candidates[MAX_CANDIDATES], own = event.encoding;
	const char *vendor = run->core.row ? run->core.row->vendor : NULL;
	size_t count = tables_candidates(run->tables, vendor, event.role, candidates);

	for (size_t i = 0; i < count; i++) {
		struct expectation other;

		event.encoding = candidates[i];
		expectation_init(&other, &event, run->record, run->evidence->probes);
		struct counter counter = counter_of(run, &other, TRIAL_WINDOW);

		counter.waiting = WAIT_NEVER;
		if (!encoding_compare(event.encoding, own) ||
		    pmu_dropped_bits(run->cpu->pmu, run->evidence->machine.arch,
				     event.encoding.config) ||
		    !counter_start_on(&counter, &(struct os_run){ .probe = other.first_probe }))
			continue;
		if (probes_take(&counter, &other, other.first_probe, true, WINDOWS) &&
		    other.slope_is_right)
			probes_take(&counter, &other, next_probe_of(&event, other.first_probe + 1),
				    false, WINDOWS);
		counter_close(&counter);
	}
}

static void measure_count(struct cpu_run *run)
{
	const struct expectation *primary = cpu_run_primary(run);

	for_each_in(expectation, run->expected, run->core.count) {
		if (!cpu_run_plans(run, expectation) || expectation->liveness < READS_ZERO)
			continue;

		const struct event row = expectation->event;

		take_other_probes(run, expectation);
		if (probes_look_into(run, expectation) && primary->liveness == COUNTS)
			take_alternatives(run, row);
		if (expectation->liveness == COUNTS)
			point_take(run, expectation,
				   (struct point){ WITH(PAIRED),
						   cpu_run_probe(run, "mixed", 0).probe },
				   PAIRED_WINDOWS);
	}
	/* For comparing reports, and for saying why a second event found no room. */
	if (primary->liveness == COUNTS)
		count_free_counters(run, &primary->event);
}

static void evaluate_count(struct evaluation *evaluation)
{
	if (!check_probes(evaluation, true))
		return;
	check_points(evaluation);
	for_each_series(series, &evaluation->readings)
		if (series->conditions == WITH(PAIRED) && found_no_counter(series))
			add_draft(evaluation, no_room_draft(evaluation, series));

	const struct series *stopped = require_trial(evaluation, TRIAL_STOPPED);
	struct comparison comparison =
		stopped ? compare_bounds(evaluation, stopped, (struct range){ 0, 0 })
			: (struct comparison){ 0 };

	if (is_miscount(comparison.fit))
		FOUND(WRONG, OVERCOUNT, "a counter keeps counting when it is disabled",
		      .comparison = &comparison,
		      .detail = textf("%s, %s", EVENT_WORDS, COMPARISON_WORDS(&comparison)));
}

static bool count_has_cell(const struct cell_choice *choice)
{
	return !choice->evidence->request.ticks_only ||
	       choice->event->role == choice->core->ticks || choice->event->required;
}

const struct check_info count_check = {
	.summary = "instructions and branches, alone and beside a second event",
	.bears_on_rr = true,
	.roles = BASIC_ROLE_BITS,
	.has_cell = count_has_cell,
	.measure = measure_count,
	.evaluate = evaluate_count,
};

static void measure_events(struct cpu_run *run)
{
	for_each_planned(expectation, run) {
		struct counter counter = counter_of(run, expectation, TRIAL_WINDOW);

		if (event_is_unknown(&expectation->event)) {
			unknown_event_take(run, expectation, true);
		} else if (counter_start_on(
				   &counter,
				   &(struct os_run){ .probe = expectation->first_probe })) {
			probes_take(&counter, expectation, expectation->first_probe, false,
				    WINDOWS);
			counter_close(&counter);
			probes_look_into(run, expectation);
		}
	}
	generic_events_take(run);
}

static void evaluate_events(struct evaluation *evaluation)
{
	if (check_probes(evaluation, true) && !event_is_unknown(evaluation->cell->event))
		check_points(evaluation);
}

static struct use_advice advise_counting(const struct evidence *evidence, const struct grid *grid)
{
	return generic_events_advise(evidence, grid, CHECK_EVENTS);
}

const struct check_info events_check = {
	.summary = "calls, returns, loads, stores, FLOPs, and perf's generic events",
	.level = LEVEL_FULL,
	.roles = FURTHER_ROLE_BITS,
	.measure = measure_events,
	.evaluate = evaluate_events,
	.row = generic_rows,
	.row_count = GENERIC_ROWS,
	.evaluate_row = generic_event_evaluate,
	.advise = advise_counting,
};
