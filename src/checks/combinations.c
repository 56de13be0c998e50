/* combinations: points that have the conditions of several other checks at once. */
#include <stdlib.h>

#include "measure/point.h"
#include "results/evaluation.h"

static void measure(struct cpu_run *run)
{
	const struct request *request = &run->evidence->request;

	for_each_planned(expectation, run) {
		const struct event *event = &expectation->event;
		struct space space;
		BLOCK_ARENA(points);

		if (!space_for(&space, run, expectation))
			continue;
		bool thorough =
			request->level == LEVEL_FULL || event->overridden || event->required;

		choose_each_value(&space);
		if (request->ticks_only || (thorough && event->role == run->core.ticks))
			choose_what_rr_does(&space);
		if (thorough && !request->ticks_only)
			choose_each_pair(&space);
		points_explore(run, expectation, space.points, space.count);
	}
}

const struct check_info combinations_check = {
	.summary = "sleep, signals, each counter and more; every pair of them at the full level",
	.bears_on_rr = true,
	.roles = BASIC_ROLE_BITS | FURTHER_ROLE_BITS,
	.has_cell = usual_or_single_event,
	.measure = measure,
	.evaluate = check_points_if_meaningful,
};
