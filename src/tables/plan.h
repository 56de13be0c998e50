/* The events that apply to one CPU: its table row, with the user's overrides. */
#ifndef PMUCHECK_PLAN_H
#define PMUCHECK_PLAN_H

#include "tables/tables.h"

#define MAX_EVENT_OVERRIDES 32

struct event_override {
	const char *pmu; /* NULL for every PMU */
	enum role role;	 /* may be ROLE_TICKS */
	struct encoding encoding;
};

/* --core, --event, and the roles of --require. */
struct overrides {
	const char *core;
	struct event_override events[MAX_EVENT_OVERRIDES];
	size_t event_count;
	bool required[ROLE_TICKS + 1];
};

struct plan {
	const struct core *core;	 /* NULL if no table knows it */
	const struct core *row;		 /* whose events apply; NULL if nobody's */
	struct event events[ROLE_COUNT]; /* without an id where the role has no event */
	bool overridden[ROLE_COUNT];
	enum role ticks;
	struct quirks quirks;
};

/* "[PMU/]ROLE=CONFIG[-CONFIG]" */
bool overrides_add_event(struct overrides *overrides, const char *text, struct arena *arena,
			 struct error *error);
const char *event_override_text(struct arena *arena, const struct event_override *override);
bool event_override_applies(const struct event_override *override, const char *pmu);

/* `pmu` is the name of the CPU's PMU, or NULL. */
void plan_make(struct plan *plan, const struct tables *tables, const struct overrides *overrides,
	       const struct identity *identity, const char *pmu);
/* The role that rr counts on the cores of an architecture that have it. */
enum role plan_usual_ticks(enum arch arch);

#endif
