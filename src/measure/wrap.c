/* wrap: one window that counts past 2^32. */
#include "measure/visit.h"

#define BEYOND_32_BITS ((INT64_C(1) << 32) + (1 << 20))

static int64_t per_iteration(const struct event *event, const struct probe *probe)
{
	return event_expect(event, probe, 2).low - event_expect(event, probe, 1).low;
}

void measure_wrap(struct visit *visit)
{
	if (!visit->gauges.lead)
		return;
	struct counter counter = counter_of(visit, visit->gauges.lead, "long");
	const struct event *event = &counter.gauge->event;
	/* The quickest way there: for branches, the loop with the most that are cheap. */
	const char *probe = event->role == ROLE_INSTRUCTIONS ? "arithmetic"
			    : event->role == ROLE_TAKEN	     ? "countdown"
							     : "not-taken";
	int64_t step = per_iteration(event, visit_probe(visit, probe));
	struct os_run run =
		visit_run(visit, probe, (uint64_t)(BEYOND_32_BITS / (step > 0 ? step : 1) + 1));

	counter.manner = MANNER_LONG;
	counter_take_once(&counter, &run, 1);
}
