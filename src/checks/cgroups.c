/* cgroups: a cgroup's event counts the probe inside it, and not one outside. */
#include <errno.h>

#include "measure/point.h"
#include "results/evaluation.h"

#define ITERATIONS 20000
#define WINDOWS 4
/* The other cgroup may have tasks of its own. One window without them is enough. */
#define OUTSIDE_TRIES 16
/* Of the system calls around a window. */
#define MOST_OVERHEAD 1000

static const struct event cgroups_row = { .name = "cgroups", .role = ROLE_NONE, .optional = true };

/* Its clock is the cgroup's, and may stand still. The loss of its counter is a short read. */
static int untimed_window(const struct counter *counter, const struct os_run *probe,
			  struct os_window *window)
{
	int error = window_without_switch(counter, probe, window);

	window->before.running = window->before.enabled;
	window->after.running = window->after.enabled;
	return error;
}

static bool take(struct cpu_run *run, const struct expectation *expectation, bool inside)
{
	const struct event *event = &expectation->event;
	struct counter counter = counter_raw(run, event->role, event->encoding,
					     inside ? TRIAL_OWN_CGROUP : TRIAL_OTHER_CGROUP);
	struct os_run probe = { .probe = expectation->first_probe, .iterations = ITERATIONS };
	struct series series = series_for(&counter, &probe);
	struct taken taken;

	counter.attr.pid = -1;
	counter.attr.cgroup = inside ? OS_OWN_CGROUP : OS_OTHER_CGROUP;
	counter.experiment = untimed_window;
	if (!counter_start_on(&counter, &probe))
		return false;
	while (series_times(&series) < (inside ? WINDOWS : OUTSIDE_TRIES) &&
	       counter_window(&counter, &probe, &series, &taken)) {
		series_add(&series, window_count(&taken.window, 0, event->encoding));
		if (!inside && cpu_was_quiet(event, &series))
			break;
	}
	counter_close(&counter);
	record_add(run->record, &series);
	return !series.halt;
}

static void measure(struct cpu_run *run)
{
	for_each_planned(expectation, run)
		if (take(run, expectation, true))
			take(run, expectation, false);
}

static bool found_no_cgroup(const struct series *series)
{
	return series && series->halt == HALT_OPEN && series->error == ESRCH;
}

/* The row has whatever the machine lacks, and the event's cell has the counts. */
static void evaluate_row(struct evaluation *evaluation)
{
	const struct grid *grid = evaluation->grid;
	struct record readings = record_of_check(grid->record, CHECK_CGROUPS);
	const struct series *own = record_find(&readings, TRIAL_OWN_CGROUP);
	const struct series *other = record_find(&readings, TRIAL_OTHER_CGROUP);

	conclude(evaluation, RESULT_NOT_APPLICABLE);
	if (found_no_cgroup(own))
		found_absent(evaluation, "no cgroup file system that perf can use is mounted",
			     "no-cgroups");
	else if (open_was_unsupported(evaluation->machine, own))
		found_absent(evaluation,
			     own->error == ENOENT ? "the kernel has not enabled the controller "
						    "perf_event for this cgroup"
						  : "this kernel cannot count by cgroup",
			     "no-cgroups");
	else if (!require_feature(evaluation, own, "events for a cgroup"))
		return;
	else if (found_no_cgroup(other))
		found_absent(evaluation,
			     "there is no second cgroup to try, so an event was not checked to "
			     "ignore other cgroups",
			     "one-cgroup");
	else
		require_feature(evaluation, other, "events for a cgroup");
}

/* The cgroup's other tasks add to its count, so the probe's count is only a floor. */
static void check_inside(struct evaluation *evaluation, const struct series *series)
{
	struct range bounds = { cpu_wide_floor(&evaluation->fit->in_use.event, series),
				MAX_READING };
	struct comparison comparison = compare_bounds(evaluation, series, bounds);

	conclude_right(evaluation, RESULT_WITHIN_BOUNDS);
	check_plausible(evaluation, series, bounds.low);
	/* No other task runs during the quickest window. */
	if (series_min(series) / 2 > bounds.low + MOST_OVERHEAD)
		FOUND(UNCONFIRMED, LAW_UNCONFIRMED,
		      "a cgroup's event counts far more than runs inside it",
		      textf("The probe causes %" PRId64 " events, and no window had under %" PRId64
			    ".",
			    bounds.low, series_min(series)),
		      .follows_miscount = true);
	if (is_miscount(comparison.fit))
		FOUND(WRONG, CGROUP_MISCOUNT, "a cgroup's event misses work that runs inside it",
		      textf("%s, %s", EVENT_WORDS, COMPARISON_WORDS(&comparison)),
		      .comparison = &comparison, .follows_miscount = true);
}

static void check_outside(struct evaluation *evaluation, const struct series *series)
{
	if (cpu_was_quiet(&evaluation->fit->in_use.event, series))
		return;
	if (series_times(series) < OUTSIDE_TRIES)
		conclude(evaluation, RESULT_UNMEASURED);
	else
		FOUND(WRONG, CGROUP_MISCOUNT, "a cgroup's event counts work that runs outside it",
		      textf("%s: while the probe ran in another cgroup, it read %s in each of "
			    "%" PRId64 " tries",
			    EVENT_WORDS, range_words(range_of(series)), series_times(series)),
		      .series = series);
}

static void evaluate(struct evaluation *evaluation)
{
	conclude(evaluation, RESULT_NOT_APPLICABLE);
	for_each_series(series, &evaluation->readings)
		if (series_done(series) && !series->probe)
			conclude(evaluation, RESULT_UNMEASURED);
		else if (series_done(series))
			(series->trial == TRIAL_OWN_CGROUP ? check_inside
							   : check_outside)(evaluation, series);
}

static bool has_cell(const struct cell_choice *choice)
{
	return choice->event->role == choice->primary->event.role;
}

/* Linux 6.12 may give an event no time until a task enters its cgroup, so the root is no example.
 */
static struct use_advice advise(const struct evidence *evidence, const struct grid *grid)
{
	struct record readings = record_of_check(grid->record, CHECK_CGROUPS);
	const char *event = EVENT_TO_ADVISE(ROLE_INSTRUCTIONS, ROLE_BRANCHES);

	if (!event || !series_done(record_find(&readings, TRIAL_OWN_CGROUP)))
		return (struct use_advice){ 0 };
	return (struct use_advice){ textf("perf stat -a -e %s -G CGROUP", event),
				    "CGROUP is a path below /sys/fs/cgroup." };
}

const struct check_info cgroups_check = {
	.summary = "a cgroup's event counts what runs inside it, and nothing else",
	.level = LEVEL_FULL,
	.runs_alone = true, /* the other jobs are in the same cgroup */
	.roles = BASIC_ROLE_BITS,
	.has_cell = has_cell,
	.row = &cgroups_row,
	.measure = measure,
	.evaluate = evaluate,
	.evaluate_row = evaluate_row,
	.advise = advise,
};
