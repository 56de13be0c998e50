/* A hardware event: its encoding, and what it counts for each class of instruction. */
#ifndef PMUCHECK_EVENT_H
#define PMUCHECK_EVENT_H

#include "base/fields.h"
#include "probes/probe.h"

enum role {
	ROLE_INSTRUCTIONS,
	ROLE_BRANCHES,
	ROLE_TAKEN,
	ROLE_CONDITIONAL,
	ROLE_COUNT,
	/* Where users name a role: whichever of the above rr counts on the core at hand. */
	ROLE_TICKS = ROLE_COUNT,
	ROLE_NONE,
};

#define for_each_role(r) for (enum role r = 0; (r) < ROLE_COUNT; (r)++)

enum standing {
	STANDING_PROVEN,
	STANDING_DOCUMENTED,
	STANDING_INEXACT,
	STANDING_COUNT
};

/* No source gives this weight: it is only taken to lie between 0 and MAX_WEIGHT. */
#define WEIGHT_UNKNOWN (-1)
#define MAX_WEIGHT 16

struct encoding {
	uint64_t config, minus;
	bool subtract;
};

struct event {
	const char *id;
	const char *note;
	enum role role;
	struct encoding encoding;
	int weights[CLASS_COUNT];
	bool inflated; /* interrupts may add to it */
	enum standing standing;
};

extern const char *const role_names[ROLE_TICKS + 1];
extern const char *const role_words[ROLE_COUNT];
extern const char *const standing_names[STANDING_COUNT];

/* What the role's name promises, for an encoding that no table describes. */
struct event event_for_role(enum role role, struct encoding encoding);
/* No source gives its weight for some ordinary instruction. */
bool event_is_only_bounded(const struct event *event);
void event_read(struct field field, struct event *event);

/* "0xc4" or "0xc4-0xc6"; also perf's "rc4". */
bool encoding_parse(const char *text, struct encoding *encoding);
struct encoding encoding_read(struct field field);
char *encoding_text(struct arena *arena, struct encoding encoding);
int encoding_compare(struct encoding a, struct encoding b);

#define ENCODING_EXPECTED "expected a hexadecimal encoding such as 0x11c4 or 0xc4-0xc6"
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#endif
