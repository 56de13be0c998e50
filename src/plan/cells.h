/* Which checks run on which events of one CPU: the cells of its grid. */
#ifndef PMUCHECK_PLAN_CELLS_H
#define PMUCHECK_PLAN_CELLS_H

#include "expect/expectation.h"
#include "plan/core_events.h"

struct cells {
	uint32_t checks[MAX_EVENTS]; /* for each of the core's events */
	/* What the quick level runs its checks on: ticks, or else the most exact event. */
	const struct event *primary;
};

/* What a check is told when it is asked whether an event gets a cell. */
struct cell_choice {
	const struct evidence *evidence;
	const struct cpu *cpu;
	const struct core_events *core;
	const struct event *event;
	enum liveness liveness; /* NOT_TRIED unless its role is basic */
	const struct expectation *primary;
	/* The primary event among those that are no difference of two; or NULL. */
	const struct expectation *single;
	bool every; /* the run is to try this event in every check */
	/* That, if the event counts; or else it is the primary one, as far as the check can use
	 * that. */
	bool usual;
};

/*
 * The plan depends on which events count at all, so it is made after the baseline. `basic` has an
 * expectation for each of the core's events that has a basic role.
 */
void cells_plan(struct cells *cells, const struct evidence *evidence, const struct cpu *cpu,
		const struct core_events *core, const struct expectation *const *basic);
/* Where ticks are a difference of two events, another has to show what one counter does. */
bool usual_or_single_event(const struct cell_choice *choice);
/* Those of the checks that can have a cell for this event in any plan. */
uint32_t checks_possible_for(const struct event *event, uint32_t checks);

/* The next usable CPU after this one, among `cpus` if those are given; or -1. */
int next_usable_cpu(const struct machine *machine, const struct cpu *own,
		    const struct cpuset *cpus);
/* The CPUs that share its core. */
struct cpuset smt_siblings(const struct cpu *cpu);

#endif
