/* Where a fault lies: the fewest values that its wrong points have in common. */
#ifndef PMUCHECK_FINDINGS_LOCATION_H
#define PMUCHECK_FINDINGS_LOCATION_H

#include "findings/forms.h"
#include "results/grid.h"

/* A set of values has a word for each of these. Of two that say as much, the earlier is named. */
enum value_kind {
	VALUE_CONDITION,
	VALUE_COUNTER, /* its index; for x86's fixed counters, 33 and up */
	VALUE_TRIAL,
	VALUE_FORM, /* only bit 0: the code has one of the location's forms */
	VALUE_PROBE,
	VALUE_FEATURE, /* of the instructions in the probe's loop */
	VALUE_KINDS
};

/* Among the conditions: the event has a period, as in a traced child or with a ring buffer. */
#define CONDITION_SAMPLING CONDITION_TOTAL
/* Among the counters, those from here on are known only by the order in which they were opened. */
#define FIRST_BY_ORDER 40

struct values {
	uint64_t of[VALUE_KINDS];
};

#define MAX_PLACES 4

struct location {
	const struct event *event;
	enum symptom symptom;
	/* Each wrong point has all the values of one place. With none, it strikes anywhere. */
	struct values places[MAX_PLACES];
	size_t count;
	const struct wrong_point *example; /* the simplest; NULL if no point is wrong */
	bool intermittent; /* some points at those places were right, or partly so */
	bool only_zero;	   /* the wrong windows all read 0 */
	bool only_soak;
	struct forms forms;
};

struct location locate(const struct grid *grid, const struct probe *probes,
		       const struct event *event, enum symptom symptom);
/* Could the event's wrong points all be at the places of another event's fault? */
bool location_covers(const struct location *location, const struct grid *grid,
		     const struct probe *probes, const struct event *event);

#endif
