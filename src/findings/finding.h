/* A finding: one problem, on all the CPUs that have it. */
#ifndef PMUCHECK_FINDING_H
#define PMUCHECK_FINDING_H

#include "findings/drafts.h"
#include "findings/forms.h"

struct finding {
	const struct cause *cause;
	enum check check; /* CHECK_NONE if it comes of no check */
	struct cpuset cpus;
	const struct pmu *pmu; /* NULL if it is not about one */
	const char *event;     /* its name in the grid; NULL if it is not about one */
	uint32_t roles;	       /* a ROLE_BIT for each of its events */
	const char *where; /* "sleep traced | counter=3": what its wrong points share; or NULL */
	const struct forms *forms; /* on which its example is wrong; or NULL */
	bool blocks_rr;
	enum fit fit;	      /* of the count that shows it, if one does */
	bool intermittent;    /* like windows were right */
	uint64_t counters;    /* a bit for each, if only some are wrong */
	const char *headline; /* what holds for all of its CPUs */
	const char *detail;   /* lines of evidence; may be empty */
	const char *remedy;   /* lines; those that start with a space are commands */
	const char *reproduce;
	/* What the last three are made from. */
	const char *conditions; /* that hold for all of its CPUs */
	const char *symptoms;	/* more conditions, from the CPU that is its example */
	const char *value;
	const struct grid *example;
	const struct series *series; /* of the example: the one that shows it; may be NULL */
	struct range allowed;	     /* as in its draft */
	bool needs_other_cpus;	     /* to migrate to, or as busy siblings */
	struct cpuset witnesses;     /* like CPUs beside which it shows */
	int witnesses_wanted;
	bool needs_full_level; /* the quick level does not run this check on this event */
};

struct findings {
	struct finding *items;
	size_t count;
};

#define for_each_finding(item, findings) for_each_in(item, (findings)->items, (findings)->count)

/* It says no more than the line on rr that every summary has. */
static inline bool finding_is_the_rr_line(const struct finding *finding)
{
	return finding->cause->code == CAUSE_RR_NOT_CHECKED ||
	       finding->cause->code == CAUSE_RR_ARCHITECTURE;
}

/* A note that stops nothing. */
static inline bool finding_is_minor(const struct finding *finding)
{
	return finding->cause->severity == SEVERITY_NOTE && !finding->blocks_rr;
}

static inline bool finding_is_cured_by_upgrade(const struct finding *finding)
{
	return conditions_hold(finding->conditions, "upgrade");
}

/* A minor note, of something that healthy machines have. */
static inline bool finding_is_normal(const struct finding *finding)
{
	return finding_is_minor(finding) && finding->cause->normal;
}

/* Adds a CPU's drafts. Those with the same cause, PMU and headline become one finding. */
void findings_merge(struct findings *findings, struct drafts *drafts);
/* Faults, then what is blocked, then notes that stop rr, then the other notes. */
void findings_sort(struct findings *findings);

/* One problem gets one finding, although several checks may have run into it. */

/* Removes each draft that another draft of the same CPU accounts for. */
void drafts_drop_repeats(struct drafts *drafts);
/* The same across CPUs, once their drafts have been merged. */
void findings_drop_repeats(struct findings *findings);

/* The conditions that hold for a finding, as words for conditions_hold(). */

/* Which event was wrong, where and how: what a known bug is recognised by. */
const char *symptoms_of(const struct draft *draft);
/* The finding's own, and those of the machine, the run and who is asking. */
const char *circumstances_of(const struct finding *finding, const struct evidence *evidence);

/* The remedies that fit this machine, and the command that shows a fault again. */

/* What all the remedies of one report must agree on. */
struct advice {
	struct cpuset passed;
	const struct cpuset *fit; /* for rr */
	int paranoid;		  /* the highest perf_event_paranoid at which rr works */
	const char *rr_version;
	const char *upgrade; /* the release of rr to advise, or "" */
};

const char *finding_remedy(const struct finding *finding, const struct evidence *evidence,
			   const struct advice *advice);
/* The command that saves a report with this fault in it. */
const char *finding_report_command(const struct finding *finding, const struct request *request);
const char *finding_reproduce(const struct finding *finding, const struct request *request);

#endif
