/* The causes that a finding can name, with their remedies (data/causes.json). */
#ifndef PMUCHECK_CAUSES_H
#define PMUCHECK_CAUSES_H

#include "base/fields.h"

enum severity {
	SEVERITY_FAULT,
	SEVERITY_BLOCKED,
	SEVERITY_NOTE,
	SEVERITY_COUNT
};

enum rr_effect {
	RR_NEVER,
	RR_ALWAYS,
	RR_IF_TICKS,   /* when the finding is about the event that rr counts */
	RR_IF_REFUSED, /* when the release of rr lists the cause */
	RR_EFFECT_COUNT
};

struct remedy {
	/* Tags between spaces, all of which must hold: "guest !container". */
	const char *when;
	const char *text;
};

struct cause {
	const char *id;
	enum severity severity;
	enum rr_effect blocks_rr;
	struct remedy *remedies;
	size_t remedy_count;
};

struct causes {
	struct cause *items;
	size_t count;
};

extern const char *const severity_names[SEVERITY_COUNT];

void causes_read(struct field field, struct causes *causes);
/* The id is one that the program spells out, so it is always there. */
const struct cause *cause_find(const struct causes *causes, const char *id);

#endif
