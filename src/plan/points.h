/* The ways of choosing points from the space of experiments, for one event. */
#ifndef PMUCHECK_PLAN_POINTS_H
#define PMUCHECK_PLAN_POINTS_H

#include "evidence/evidence.h"
#include "expect/expectation.h"

/* An event's part of the space, and the points that have been chosen from it. */
struct space {
	const struct event *event;
	/* The values of each axis. The first is the plain one, which has no bit. */
	uint32_t values[AXIS_TOTAL][CONDITIONS_ON_AXES];
	size_t value_counts[AXIS_TOTAL];
	const struct probe *probes[MAX_PROBES];
	size_t probe_count;
	struct point *points;
	size_t count;
};

/* Its disturbance has a probe of its own. At an overflow, the point's probe runs after that. */
bool point_ignores_probe(uint32_t conditions);
bool point_is_possible(const struct event *event, struct point point);

/* With only the `allowed` conditions. */
void space_init(struct space *space, const struct event *event, const struct probe *probes,
		uint32_t allowed);

/* One that is none of the event's own; or NULL. */
void space_add_probe(struct space *space, const struct probe *probe);

/* The quick level: each condition that its other checks lack, and rr's three together. */
void choose_each_value(struct space *space);
/* The pre-flight adds whatever else rr does, on every probe. */
void choose_what_rr_does(struct space *space);
/* The full level: every pair of values. */
void choose_each_pair(struct space *space);
/* A soak: the point after `*drawn`, in an order that the seed gives. All come before any repeats.
 */
struct point draw_point(const struct space *space, int64_t seed, uint64_t *drawn);

#endif
