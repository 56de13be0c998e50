/* How one event did on the whole grid of probes, on one CPU. */
#ifndef PMUCHECK_GRADE_H
#define PMUCHECK_GRADE_H

#include "judge/gauge.h"

enum mark {
	MARK_ABSENT,	  /* the core has no such event, or it was not tried */
	MARK_BLOCKED,	  /* it gave no reading */
	MARK_SILENT,	  /* it read 0 throughout */
	MARK_UNAVAILABLE, /* silent or refused, and the judge found the core not to blame */
	MARK_UNSURE,	  /* more windows were wanted than were taken */
	MARK_BOUNDED,	  /* within the bounds of weights that no source gives */
	MARK_EXACT,
	MARK_WRONG,
};

struct grade {
	enum mark mark;
	struct comparison example; /* of MARK_WRONG: the one that is best to show */
	struct range error;	   /* the least and the most by which readings were off */
	uint64_t signature;	   /* equal on CPUs that read alike */
	size_t cells;
	double first_probe_ratio; /* of reading to expectation, on the longest `volatile-match` */
	bool unsteady;		  /* wrong, and not by the same amount each time */
	bool leaks;		  /* a large excess that does not grow with the loop */
};

void grade_event(struct grade *grade, const struct gauge *gauge, const struct record *record,
		 const struct probe *probes);
/* What is asked even of an event with a known erratum. */
static inline bool still_counts(double ratio)
{
	return ratio >= 0.5 && ratio <= 2;
}

/* Widens `error` by a comparison that went wrong. */
void grade_note_error(struct grade *grade, const struct comparison *comparison);

#endif
