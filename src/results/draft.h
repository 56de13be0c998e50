/* A draft: a finding on one CPU, before it is merged with the same finding on other CPUs. */
#ifndef PMUCHECK_RESULTS_DRAFT_H
#define PMUCHECK_RESULTS_DRAFT_H

#include "expect/compare.h"
#include "tables/causes.h"

/* From best to worst. A cell has the worst that any of its readings gave. */
enum result {
	RESULT_NOT_APPLICABLE, /* there was nothing to count, so the cell is not shown */
	RESULT_EXACT,
	RESULT_WITHIN_BOUNDS,
	RESULT_UNCONFIRMED,
	RESULT_UNAVAILABLE,
	RESULT_EXPLAINED,
	RESULT_UNMEASURED,
	RESULT_WRONG,
	RESULT_COUNT
};

extern const char *const result_names[RESULT_COUNT];

#define MAX_DRAFT_CONDITIONS 5

struct draft {
	enum result result; /* that it gives its cell */
	enum cause_id cause;
	const char *headline;			/* what will hold for all of its CPUs */
	const char *detail;			/* lines of evidence from this CPU; may be NULL */
	const char *when[MAX_DRAFT_CONDITIONS]; /* for choosing among the remedies */
	const char *value;			/* for a remedy's {value}; may be NULL */
	bool machine_wide;			/* it is about no PMU in particular */
	bool needs_witness;			/* it shows only beside a like CPU */
	bool follows_miscount;	/* a wrong count of its event would bring it about */
	uint32_t follows_roles; /* and so would one of these events */
	bool comes_and_goes;	/* the next run may not show it */
	bool blocks_rr;

	const struct cell *cell;     /* NULL if it comes of no check */
	const struct series *series; /* the one that shows it, if one does */
	const struct comparison *comparison;
	struct range allowed; /* of a law: the readings that do not clearly break it */
	int64_t number;	      /* one more, where its cause needs it */

	/* Of wrong points: what they have in common, as in a report's "where"; and their events. */
	const char *where;
	const struct forms *forms; /* of the catalogue, if the fault lies in some; or NULL */
	uint64_t counters;
	uint32_t roles;
};

/* The fields of one that is about no PMU in particular, with a headline as for printf. */
#define MACHINE_DRAFT(name, ...)                                                                   \
	.cause = CAUSE_##name, .machine_wide = true, .headline = textf(__VA_ARGS__)
void draft_add_condition(struct draft *draft, const char *condition);
bool draft_has_condition(const struct draft *draft, const char *condition);
#define DRAFT_ADD_LINE(draft, ...) TEXT_ADD((draft)->detail, "\n", __VA_ARGS__)

#endif
