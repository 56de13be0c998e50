/* breakpoint: a watchpoint on the word that `volatile-match` stores to. */
#include <linux/perf_event.h>

#include "measure/visit.h"

void measure_breakpoint(struct visit *visit)
{
	/* Every hit is an exception, which takes microseconds. */
	static const uint64_t lengths[GRID_LENGTHS] = { 3, 10, 20 };
	struct counter counter = counter_raw(visit, ROLE_NONE, (struct encoding){ 0 }, "stores");

	counter.attr.type = PERF_TYPE_BREAKPOINT;
	if (!counter_start(&counter))
		return;
	for (size_t i = 0; i < GRID_LENGTHS; i++) {
		struct os_run run = visit_run(visit, "volatile-match", lengths[i]);

		if (!counter_take(&counter, &run, 1))
			break;
	}
	counter_close(&counter);
}
