/* child-tasks: an inherited event counts threads and children exactly, running or gone. */
#include "measure/point.h"
#include "os/tasks.h"
#include "results/evaluation.h"
#include "tables/generic.h"

#define WINDOWS 4
/* Far more than it takes to wait for a child, so that a count that goes with it is missed. */
#define ITERATIONS 2000

static const struct child {
	enum trial trial;
	bool is_thread, is_running;
} children[] = {
	{ TRIAL_WINDOW, false, false },
	{ TRIAL_EXITED_THREAD, true, false },
	{ TRIAL_RUNNING_CHILD, false, true },
	{ TRIAL_RUNNING_THREAD, true, true },
};

/* As perf stat opens it; but pinned, so that another profiler cannot make it take turns. */
static void take(struct cpu_run *run, const struct expectation *expectation)
{
	struct counter counter = counter_of(run, expectation, TRIAL_WINDOW);
	struct os_run probe = { expectation->first_probe, ITERATIONS, .in_child = true };
	struct os_reading left;
	bool done = true;

	counter.label.conditions = WITH(INHERITED);
	counter.attr.inherit = true;
	/* A generic event finds its PMU by its CPU. */
	if (!generic_name(expectation->event.encoding.config))
		counter.attr.cpu = -1;
	counter.confirms = true;
	if (!counter_start_on(&counter, &probe))
		return;
	for_each_of(child, children) {
		counter.label.trial = child->trial;
		probe.as_thread = child->is_thread;
		probe.child_reads = child->is_running;
		done = done && counter_take(&counter, &probe, WINDOWS);
	}
	if (done && expectation == cpu_run_primary(run) && !os_event_reset(&counter.event, &left))
		record_number(run, &counter.label, TRIAL_AFTER_RESET, (int64_t)left.values[0]);
	counter_close(&counter);
}

static void measure(struct cpu_run *run)
{
	/* `ulimit -u` may leave no room for a child beside the traced one. */
	os_tracee_stop(&run->tracee);
	for_each_planned(expectation, run)
		take(run, expectation);
}

static void evaluate(struct evaluation *evaluation)
{
	for_each_of(child, children) {
		const struct series *series = record_find(&evaluation->readings, child->trial);

		if (kind_lacks(evaluation, series)) {
			found_absent(evaluation,
				     "the kernel does not let children inherit an event",
				     "refused");
			return;
		}
		check_windows(evaluation, series);
		if (!series_done(series))
			return;
	}
}

static struct use_advice advise(const struct evidence *evidence, const struct grid *grid)
{
	struct record readings = record_of_check(grid->record, CHECK_CHILD_TASKS);
	const char *event = EVENT_TO_ADVISE(ROLE_INSTRUCTIONS, ROLE_BRANCHES);

	return (struct use_advice){
		event ? textf("perf stat -e %s", event) : NULL,
		series_moved(record_find(&readings, TRIAL_AFTER_RESET))
			? "A reset does not clear the counts of exited children."
			: NULL
	};
}

const struct check_info child_tasks_check = {
	.summary = "an inherited event counts threads and children, running or gone",
	.level = LEVEL_FULL,
	.runs_alone = true, /* or parallel jobs could use up `ulimit -u` */
	.roles = BASIC_ROLE_BITS,
	.measure = measure,
	.evaluate = evaluate,
	.advise = advise,
};
