/* context-switch: rounds in a traced child, with the tracer at work on the same CPU in between. */
#include "measure/visit.h"

#define ROUNDS 8

bool tracee_start(struct visit *visit, const struct os_run *run, struct os_tracee *tracee)
{
	int error = os_tracee_start(run, tracee);

	if (error)
		record_add(visit->record, &(struct series){ .check = visit->check,
							    .role = ROLE_NONE,
							    .trial = "ptrace",
							    .halt = HALT_ERROR,
							    .error = -error });
	return !error;
}

static int traced_round(const struct counter *counter, const struct os_run *run,
			struct os_window *window)
{
	(void)run; /* The child was started with it. */
	return os_tracee_round(counter->context, &counter->event, window);
}

/* rr always counts with a sampling event, which hypervisors and drivers program differently. */
static void sample_if_possible(struct counter *counter)
{
	struct counter sampling = *counter;

	sampling.attr.period = OS_DISTANT_PERIOD;
	sampling.label.trial = "sampling";
	if (!counter_start(&sampling))
		return;
	counter_close(&sampling);
	counter->attr.period = OS_DISTANT_PERIOD;
}

static bool take_rounds(struct visit *visit, struct os_run run)
{
	struct counter counter = counter_of(visit, visit->gauges.lead, "traced");
	struct os_tracee tracee;

	if (!tracee_start(visit, &run, &tracee))
		return false;
	counter.attr.pid = tracee.pid;
	counter.manner = MANNER_DETOUR;
	counter.experiment = traced_round;
	counter.context = &tracee;
	sample_if_possible(&counter);
	bool done = counter_take_once(&counter, &run, ROUNDS);

	os_tracee_stop(&tracee);
	return done;
}

void measure_context_switch(struct visit *visit)
{
	if (visit->gauges.lead && take_rounds(visit, visit_run(visit, "volatile-match", 1000)))
		take_rounds(visit, visit_run(visit, "system-call", 2));
}
