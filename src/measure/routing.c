/* routing: the generic instructions event, opened as other tools do, for whatever CPU we are on. */
#include <linux/perf_event.h>

#include "measure/visit.h"

#define EXTENDED_TYPE_SHIFT 32

static bool take_generic(struct visit *visit, const char *trial, uint64_t type,
			 enum waiting waiting)
{
	struct encoding generic = { .config = type << EXTENDED_TYPE_SHIFT |
					      PERF_COUNT_HW_INSTRUCTIONS };
	struct counter counter = counter_raw(visit, ROLE_INSTRUCTIONS, generic, trial);
	struct os_run run = visit_run(visit, "volatile-match", 100);

	counter.attr.type = PERF_TYPE_HARDWARE;
	counter.attr.cpu = -1;
	counter.waiting = waiting;
	counter.gauge = &visit->gauges.of[ROLE_INSTRUCTIONS];
	counter.manner = MANNER_DETOUR;
	return counter_take_once(&counter, &run, 1);
}

void measure_routing(struct visit *visit)
{
	const struct pmu *pmu = visit->cpu->pmu;

	if (!visit->gauges.lead)
		return;
	if (pmu && !take_generic(visit, "extended", pmu->type, WAIT_FOR_ANY)) {
		/* If the PMU counts when named directly, the generic event went astray. */
		struct counter own = counter_raw(visit, visit->gauges.lead->event.role,
						 visit->gauges.lead->event.encoding, "own-pmu");
		struct os_run run = visit_run(visit, "volatile-match", 100);

		counter_take_once(&own, &run, 1);
	}
	take_generic(visit, "plain", 0, WAIT_FOR_SHORT_READ);
}
