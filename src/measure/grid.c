/* The grid: every ordinary probe at three lengths. */
#include "measure/visit.h"

uint64_t grid_length(const struct event *event, const struct probe *probe, int length)
{
	static const uint64_t usual[GRID_LENGTHS] = { 10, 100, 1000 };
	/* Short enough that most windows escape interrupts. */
	static const uint64_t inflated[GRID_LENGTHS] = { 10, 50, 200 };
	/* A system call takes as long as hundreds of other iterations. */
	static const uint64_t system_calls[GRID_LENGTHS] = { 4, 8, 16 };

	if (probe->mix.each[CLASS_SYSTEM_CALL])
		return system_calls[length];
	return event->inflated ? inflated[length] : usual[length];
}

bool grid_take(struct counter *counter, const struct probe *first, int repeats)
{
	for (const struct probe *probe = first; probe->name; probe++) {
		struct os_run run = { .probe = probe, .iterations = 1 };
		struct os_window warm_up;

		if (probe->special)
			continue;
		/* Faults the probe's page in. Were this window void, the next would say so. */
		os_window(&counter->event, &run, &warm_up);
		for (int length = 0; length < GRID_LENGTHS; length++) {
			run.iterations = grid_length(&counter->gauge->event, probe, length);
			if (!counter_take(counter, &run, repeats))
				return false;
		}
	}
	return true;
}
