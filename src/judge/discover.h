/* discover: what raw events count, for each kind of core, and which is best for each role. */
#ifndef PMUCHECK_DISCOVER_H
#define PMUCHECK_DISCOVER_H

#include "judge/verdict.h"

/* From best to worst. */
enum steadiness {
	STEADY,	     /* the same in every window, through interrupts too */
	INFLATED,    /* its minimum is on the line, and some windows read more */
	UNEVEN,	     /* the CPUs of one kind disagree */
	UNEXPLAINED, /* no whole weights fit */
	UNREAD,
	STEADINESS_COUNT
};

struct discovered {
	struct event event;
	enum steadiness steadiness;
	const char *problem; /* why it is UNREAD */
};

/* The CPUs with one PMU and one identity. */
struct discovery {
	const struct cpu_verdict *first;
	struct cpuset cpus;
	struct discovered events[MAX_CANDIDATES];
	size_t event_count;
	const struct discovered *best[ROLE_COUNT];
	enum role ticks;
};

/* The array belongs to the verdict. */
struct discovery *discover(struct verdict *verdict, size_t *count);

#endif
