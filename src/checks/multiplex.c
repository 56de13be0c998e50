/* multiplex: twice as many events as counters all get a turn, scale sanely and read rightly. */
#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "measure/point.h"
#include "results/evaluation.h"

/* Fewer would end before the kernel has given every event a turn. */
#define FIRST_ITERATIONS (UINT64_C(1) << 23)
#define LAST_ITERATIONS (UINT64_C(1) << 33)
#define LONG_ENOUGH_MS 2000
#define USER_READS 16

/* The events that share the counters: copies of the kinds that are checked, one of each in turn. */
struct sharers {
	struct counter events[OS_MAX_COUNTERS], models[BASIC_ROLES];
	size_t count, kinds;
	struct series user_errors[BASIC_ROLES];
};

/* How far the user-space count lies outside the read() calls on either side of it. */
static void take_user_read(const struct os_event *event, struct series *errors)
{
	struct os_reading before, after;
	uint64_t count = 0;
	int error = -EAGAIN;

	if (os_event_read(event, &before))
		return;
	for (int i = 0; i < MAX_PAGE_CHANGES && error == -EAGAIN; i++)
		error = os_user_read(event, &count);
	if (!error && !os_event_read(event, &after))
		series_add(errors, MIN((int64_t)(count - before.values[0]), 0) +
					   MAX((int64_t)(count - after.values[0]), 0));
}

/* With access off, every index is 0 and the saved count of a running event is stale. */
static void take_user_reads(struct sharers *sharers, bool have_run)
{
	bool access = false;

	for (size_t i = 0; i < sharers->count; i++)
		access |= os_event_index(&sharers->events[i].event) != 0;
	for (size_t i = 0; i < sharers->count && (access || !have_run); i++)
		for (int read = 0; read < USER_READS; read++)
			take_user_read(&sharers->events[i].event,
				       &sharers->user_errors[i % sharers->kinds]);
}

static void open_sharers(struct sharers *sharers, size_t count)
{
	for (; sharers->count < count; sharers->count++) {
		const struct counter *model = &sharers->models[sharers->count % sharers->kinds];
		struct series failure = model->label;

		sharers->events[sharers->count] = *model;
		if (!counter_open(&sharers->events[sharers->count], &failure)) {
			record_add(model->run->record, &failure);
			break;
		}
	}
	take_user_reads(sharers, false);
	for (size_t i = 0; i < sharers->count; i++)
		os_event_enable(&sharers->events[i].event);
}

static int64_t scaled(const struct os_window *window)
{
	double running = (double)(window->after.running - window->before.running);
	double enabled = (double)(window->after.enabled - window->before.enabled);

	return running > 0 ? (int64_t)MIN((double)member_count(window, 0) * enabled / running,
					  (double)MAX_READING)
			   : 0;
}

/* Records what the copies of one kind counted. True if there is no need to go on. */
static bool record_attempt(const struct sharers *sharers, size_t kind, const struct os_run *probe,
			   const struct os_window *windows, enum halt halt)
{
	const struct counter *model = &sharers->models[kind];
	struct series estimates = series_for(model, probe);
	int64_t never_ran = 0, highest = 0;
	int64_t ms = (int64_t)((windows[0].after.enabled - windows[0].before.enabled) / 1000000);

	for (size_t i = kind; i < sharers->count; i += sharers->kinds) {
		series_add(&estimates, scaled(&windows[i]));
		highest = MAX(highest, member_count(&windows[i], 0));
		never_ran += windows[i].after.running == windows[i].before.running;
	}
	estimates.halt = halt;
	estimates.slot = (uint32_t)sharers->count;
	record_add(model->run->record, &estimates);
	if (estimates_are_near(model->expectation, &estimates))
		return true;
	record_number(model->run, &estimates, TRIAL_NEVER_RAN, never_ran);
	record_number(model->run, &estimates, TRIAL_ENABLED_MS, ms);
	record_number(model->run, &estimates, TRIAL_UNSCALED, highest);
	return ms >= LONG_ENOUGH_MS || cpu_run_is_over(model->run);
}

static bool take_attempt(struct sharers *sharers, const struct os_run *probe)
{
	struct os_window windows[OS_MAX_COUNTERS] = { 0 }, unused;
	bool any_ran = false, done = true;

	for (size_t i = 0; i < sharers->count; i++)
		os_event_read(&sharers->events[i].event, &windows[i].before);
	os_window(&sharers->events->event, probe, &unused);
	for (size_t i = 0; i < sharers->count; i++) {
		os_event_read(&sharers->events[i].event, &windows[i].after);
		any_ran |= windows[i].after.running != windows[i].before.running;
	}

	enum halt halt = !cpu_run_stayed(sharers->events->run) ? HALT_MOVED
			 : any_ran			       ? HALT_NONE
							       : HALT_NOT_RUNNING;

	/* All in the same attempt, since a bad counter may fall to another kind each time. */
	for (size_t kind = 0; kind < MIN(sharers->kinds, sharers->count); kind++)
		done &= record_attempt(sharers, kind, probe, windows, halt);
	return done;
}

static void measure(struct cpu_run *run)
{
	struct sharers sharers = { .count = 0 };
	struct os_run probe = { .probe = run->evidence->probes, .iterations = FIRST_ITERATIONS };
	size_t counters = 0;

	for_each_planned(expectation, run) {
		struct counter *model = &sharers.models[sharers.kinds];

		*model = counter_of(run, expectation, TRIAL_SCALED);
		sharers.user_errors[sharers.kinds] = model->label;
		sharers.user_errors[sharers.kinds++].trial = TRIAL_USER_ERROR;
		model->attr.pinned = false;
		counter_map(model);

		size_t free = count_free_counters(run, &expectation->event);

		counters = MAX(counters, free);
	}
	if (!sharers.kinds)
		return;
	open_sharers(&sharers, MIN(2 * MAX(counters, sharers.kinds), OS_MAX_COUNTERS));
	for (bool done = !sharers.count; !done && probe.iterations <= LAST_ITERATIONS;
	     probe.iterations *= 4) {
		/* First while some have yet to run, then when some are off the PMU. */
		take_user_reads(&sharers, true);
		done = take_attempt(&sharers, &probe);
		take_user_reads(&sharers, true);
	}
	copies_close(sharers.events, sharers.count);
	for_each_in(errors, sharers.user_errors, sharers.kinds)
		record_add(run->record, errors);
}

#define SLOWEST_TICK_MS 10

static double turn_milliseconds(const struct pmu *pmu)
{
	const char *setting = pmu_file(pmu, "perf_event_mux_interval_ms");
	double interval = setting ? strtod(setting, NULL) : 0;

	return interval > 0 ? interval : SLOWEST_TICK_MS;
}

/* Had the events time for two full turns each? */
static bool ran_long_enough(const struct evaluation *evaluation, const struct series *estimates)
{
	const struct series *enabled = recorded_with(evaluation, estimates, TRIAL_ENABLED_MS);

	return enabled && (double)series_max(enabled) >=
				  2.0 * (double)MAX(estimates->slot, series_times(estimates)) *
					  turn_milliseconds(evaluation->grid->cpu->pmu);
}

static void check_estimates(struct evaluation *evaluation, const struct series *estimates)
{
	const struct expectation *expectation = &evaluation->fit->in_use;
	const struct series *unserved = recorded_with(evaluation, estimates, TRIAL_NEVER_RAN);

	if (estimates_are_near(expectation, estimates))
		conclude_right(evaluation, RESULT_WITHIN_BOUNDS);
	else if (!unserved || !ran_long_enough(evaluation, estimates) ||
		 evaluation->fit->state == EVENT_UNDECIDED)
		conclude(evaluation, RESULT_UNMEASURED);
	else if (series_max(unserved) > 0)
		FOUND(WRONG, MULTIPLEX_ERROR,
		      "with more events than counters, some events are never scheduled",
		      textf("%" PRId64 " of %" PRId64 " events never ran", series_max(unserved),
			    series_times(estimates)),
		      .series = estimates);
	else
		FOUND(WRONG, MULTIPLEX_ERROR,
		      "multiplexed counts are far from the true count, even when scaled",
		      textf("%s: expected about %" PRId64 ", scaled to between %" PRId64
			    " and %" PRId64,
			    EVENT_WORDS, computed_for(&expectation->event, estimates).low,
			    series_min(estimates), series_max(estimates)),
		      .series = estimates, .follows_miscount = true);
}

/* A longer attempt follows one whose turns were too uneven to scale, but excuses no excess. */
static void check_unscaled(struct evaluation *evaluation)
{
	const struct expectation *expectation = &evaluation->fit->in_use;
	struct record highest = readings_of_trial(evaluation, TRIAL_UNSCALED);

	for_each_series(series, &highest) {
		if (!series_done(series) || !expectation->first_probe ||
		    evaluation->fit->state == EVENT_UNDECIDED)
			continue;
		struct comparison comparison = compare_bounds(
			evaluation, series, unscaled_bounds(expectation, series->iterations));

		if (comparison.fit == FIT_HIGH &&
		    !cell_draft(evaluation->cell, CAUSE_MULTIPLEX_ERROR))
			FOUND(WRONG, MULTIPLEX_ERROR,
			      "a multiplexed event counts more in its turns than the whole probe "
			      "holds",
			      textf("%s, before scaling: expected at most %" PRId64
				    ", got %" PRId64,
				    EVENT_WORDS, comparison.expected.high, comparison.got.high),
			      .comparison = &comparison, .follows_miscount = true);
	}
}

static void evaluate(struct evaluation *evaluation)
{
	const struct series *estimates = require_trial(evaluation, TRIAL_SCALED);
	const struct series *errors = record_find(&evaluation->readings, TRIAL_USER_ERROR);

	if (estimates && estimates->probe)
		check_estimates(evaluation, estimates);
	check_unscaled(evaluation);
	/* It has no readings where user-space reads are off. */
	if (!errors)
		conclude(evaluation, RESULT_UNMEASURED);
	else if (series_moved(errors))
		FOUND(WRONG, USER_READ_MISMATCH,
		      "multiplexed events read differently from user space than through read()",
		      textf("%s, difference from read(): expected 0, got %" PRId64 " to %" PRId64,
			    EVENT_WORDS, series_min(errors), series_max(errors)),
		      .follows_miscount = true);
}

/* At each turn the kernel moves the list of events on by one. */
static struct use_advice advise(const struct evidence *evidence, const struct grid *grid)
{
	(void)evidence;
	return (struct use_advice){ "perf stat -dd",
				    textf("For all to run, allow %.10g ms for each event.",
					  turn_milliseconds(grid->cpu->pmu)) };
}

const struct check_info multiplex_check = {
	.summary = "more events than counters take turns and scale",
	.level = LEVEL_FULL,
	.roles = BASIC_ROLE_BITS,
	.one_counter = true,
	.measure = measure,
	.evaluate = evaluate,
	.advise = advise,
};
