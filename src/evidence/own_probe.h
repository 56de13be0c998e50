/* The loop body of --probe, and the counts that its file states. */
#ifndef PMUCHECK_EVIDENCE_OWN_PROBE_H
#define PMUCHECK_EVIDENCE_OWN_PROBE_H

#include "evidence/series.h"

#define MAX_STATED 32

struct stated_count {
	const char *event; /* its name in the grid, or "ticks" */
	int64_t count;	   /* in one iteration */
};

struct own_probe {
	const char *name; /* of its file, without the folder; NULL if there is none */
	const char *text; /* NULL in a report, which has only the checksum of it */
	uint32_t checksum;
	struct probe assembled; /* only while measuring */
	struct stated_count stated[MAX_STATED];
	size_t stated_count;
};

bool own_probe_state(struct own_probe *probe, const char *event, int64_t count,
		     struct error *error);
/* `ticks` is the role that rr counts on the event's core. */
bool count_is_stated_for(const struct stated_count *stated, const struct event *event,
			 enum role ticks);
/* NULL if there is no such probe. */
json_t *own_probe_write(const struct own_probe *probe);
void own_probe_read(struct field field, struct own_probe *probe);

#endif
