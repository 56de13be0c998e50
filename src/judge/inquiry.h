/* The judging of one check on one CPU, and what all checks have in common. */
#ifndef PMUCHECK_INQUIRY_H
#define PMUCHECK_INQUIRY_H

#include "judge/verdict.h"

/* How the like CPUs, those with the same PMU and the same core, did in one role. */
struct peers {
	int right, wrong;
	int witness;	    /* one that counts: a right one if there is any; or -1 */
	uint64_t signature; /* the commonest among the wrong, if over half share one */
	int sharing;
};

static inline bool peers_count(const struct peers *peers)
{
	return peers->right || peers->wrong;
}

struct inquiry {
	struct verdict *verdict;
	const struct evidence *evidence;
	const struct machine *machine;
	struct cpu_verdict *subject;
	const struct cpu *cpu;
	const struct record *record;
	const struct peers *peers; /* for each role */
	enum check check;
	struct arena *scratch; /* lasts until the next CPU */
};

/* What a check has found on one CPU. Claims with the same cause, PMU and headline are merged. */
struct claim {
	const char *cause, *headline, *detail;
	const struct gauge *gauge; /* the event concerned, if one is */
	const char *tags, *value;  /* for the remedies of data/causes.json */
	bool machine_wide;	   /* about no PMU in particular */
	enum {
		CLAIM_BY_CAUSE,
		CLAIM_BLOCKS_RR,
		CLAIM_SPARES_RR
	} rr;
	bool needs_witness; /* it shows only beside a like CPU */
};

#define JUDGE_FUNCTION(id, suffix, ...) void judge_##suffix(struct inquiry *inquiry);
CHECKS(JUDGE_FUNCTION)
void judge_rr(struct inquiry *inquiry);
void judge_rr_core(struct inquiry *inquiry);
void judge_rr_machine(struct verdict *verdict);
void judge_rr_version(struct verdict *verdict);
/* The perf_event_paranoid at which the assumed rr works here. */
int rr_paranoid_needed(const struct verdict *verdict);

/* Nothing further can be concluded from how far this event's readings are off. */
static inline bool is_discredited(const struct cpu_verdict *subject, const struct gauge *gauge)
{
	return subject->miscounts[gauge->event.role] || subject->unexplained[gauge->event.role] ||
	       gauge->event.standing == STANDING_INEXACT;
}

/* findings.c */
void inquiry_report(struct inquiry *inquiry, struct claim claim);
#define CLAIM(inquiry, ...) inquiry_report(inquiry, (struct claim){ __VA_ARGS__ })
/* The check's outcome can only get worse. */
void inquiry_conclude(struct inquiry *inquiry, enum outcome outcome);
char *phrase(const struct inquiry *inquiry, const char *format, ...) PRINTF(2, 3);
/* Sorts the findings, and gives them their last lines. */
void findings_finish(struct verdict *verdict);

/* remedy.c */
const char *finding_remedy(struct verdict *verdict, const struct finding *finding);
const char *finding_reproduce(struct verdict *verdict, const struct finding *finding);

/* blocked.c */
/* True if the series has its readings. If not, the check is unmeasured, and the reason reported. */
bool inquiry_has(struct inquiry *inquiry, const struct series *series);
void report_no_pmu(struct inquiry *inquiry);
void report_denied(struct inquiry *inquiry, int error);
/* The kernel knows no such event or mode, as opposed to forbidding it or lacking resources. */
bool is_unsupported(const struct inquiry *inquiry, const struct series *series);

/* miscount.c */
const struct series *inquiry_find(const struct inquiry *inquiry, const char *trial);
/* The event that most checks use. Without one, the check is unmeasured. */
const struct gauge *inquiry_lead(struct inquiry *inquiry);
/* The event that a series ran, or NULL if the tables no longer describe it. */
const struct gauge *inquiry_gauge(const struct inquiry *inquiry, const struct series *series);
/* Keeps, for those who ask to see it, what a series was held against. */
void inquiry_expect(struct inquiry *inquiry, const struct series *series, struct range range);
/* gauge_compare, with the same. */
struct comparison inquiry_compare(struct inquiry *inquiry, const struct gauge *gauge,
				  const struct series *series, unsigned int manner);
/* "conditional branches (0x11c4)" */
const char *gauge_words(const struct inquiry *inquiry, const struct gauge *gauge);
/* "volatile-match x 1000: expected 1000, got 1001 to 1003 in 4 of 16 windows" */
const char *comparison_words(const struct inquiry *inquiry, const struct comparison *comparison);
/* `when` ends the headline: "across 2^32", say. */
void report_miscount(struct inquiry *inquiry, const struct gauge *gauge,
		     const struct comparison *comparison, const char *when, const char *tags);
/* Holds a series, which may be NULL, against its expected value, and reports what is wrong. */
void judge_series(struct inquiry *inquiry, const struct series *series, unsigned int manner,
		  const char *when);
/* The same for all the lead event's series of a trial, of which there must be one. */
void judge_trial(struct inquiry *inquiry, const char *trial, unsigned int manner, const char *when);

/* baseline.c */
bool counts_anything(const struct cpu_verdict *subject);

/* explain.c */
/* Adds what the event does count, if that can be solved. True if it is a sound other meaning. */
bool explain(const struct inquiry *inquiry, struct claim *claim);
void report_with_alternative(struct inquiry *inquiry, struct claim claim);
void excuse(struct inquiry *inquiry, enum role role);

/* roles.c */
void judge_role(struct inquiry *inquiry, enum role role);

/* quirks.c */
void judge_overflowing_window(struct inquiry *inquiry);

/* overflow.c */
void judge_interrupts_of(struct inquiry *inquiry, struct overflows *overflows);

/* peers.c */
struct peer_groups {
	struct peer_group *groups;
	size_t count;
};
void peers_gather(struct peer_groups *groups, const struct verdict *verdict);
const struct peers *peers_of(const struct peer_groups *groups, const struct cpu_verdict *cpu);

/* Does this model pair large cores with small ones? */
bool is_hybrid_model(const struct tables *tables, const struct identity *identity);

#endif
