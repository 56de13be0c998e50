/* single-step: a short probe in a traced child, an instruction at a time. */
#include "measure/visit.h"

#define ITERATIONS 4

struct stepper {
	struct os_tracee tracee;
	struct series steps;
};

static int step(struct stepper *stepper, const struct os_event *event, struct os_window *window)
{
	struct os_steps steps;
	int error = os_tracee_step(&stepper->tracee, event, window, &steps);

	if (!error)
		series_add(&stepper->steps, (int64_t)steps.count);
	return error;
}

static int stepped_round(const struct counter *counter, const struct os_run *run,
			 struct os_window *window)
{
	(void)run; /* The child was started with it. */
	return step(counter->context, &counter->event, window);
}

void measure_single_step(struct visit *visit)
{
	struct os_run run = visit_run(visit, "volatile-match", ITERATIONS);
	struct stepper stepper = { .steps = { .check = visit->check,
					      .role = ROLE_NONE,
					      .trial = "steps",
					      .probe = run.probe,
					      .iterations = ITERATIONS } };
	struct os_window window;

	if (!tracee_start(visit, &run, &stepper.tracee))
		return;
	if (visit->gauges.lead) {
		struct counter counter = counter_of(visit, visit->gauges.lead, "stepped");

		counter.attr.pid = stepper.tracee.pid;
		counter.manner = MANNER_LONG | MANNER_DETOUR;
		counter.experiment = stepped_round;
		counter.context = &stepper;
		counter_take_once(&counter, &run, 1);
	}
	/* The steps can be counted without a counter. */
	if (!stepper.steps.bin_count)
		stepper.steps.error = -step(&stepper, NULL, &window);
	stepper.steps.halt = stepper.steps.error ? HALT_ERROR : HALT_NONE;
	os_tracee_stop(&stepper.tracee);
	record_add(visit->record, &stepper.steps);
}
