/* How a core's events add up to the quantities of top-down. */
#ifndef PMUCHECK_CHECKS_TOP_DOWN_H
#define PMUCHECK_CHECKS_TOP_DOWN_H

#include "results/evaluation.h"

#define MOST_EVENTS 6

/* Each is a series' slot. */
enum quantity {
	RETIRING,
	BACK_END,
	ALL_PARTS,
	QUANTITIES
};

/* A quantity is its first weight, plus the other events' shares of the slots times theirs. */
struct formula {
	const char *events[MOST_EVENTS]; /* the first, times the width, gives the slots */
	int8_t weights[QUANTITIES][MOST_EVENTS];
};

/* A formula as it applies to one kind of core. */
struct method {
	const struct formula *formula;
	uint64_t configs[MOST_EVENTS];
	size_t count;
	double width;
};

/* Its formula is NULL if none fits. */
struct method top_down_method(const struct cpu *cpu, const struct core_events *core);

#endif
