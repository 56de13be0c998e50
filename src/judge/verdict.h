/* The judge: a pure function of evidence and tables. */
#ifndef PMUCHECK_VERDICT_H
#define PMUCHECK_VERDICT_H

#include "judge/grade.h"

/* From best to worst. */
enum outcome {
	OUTCOME_SKIPPED, /* of a check that does not apply, or was not selected */
	OUTCOME_PASS,
	OUTCOME_UNMEASURED,
	OUTCOME_FAIL,
	OUTCOME_COUNT
};

struct finding {
	const struct cause *cause;
	enum check check; /* CHECK_NONE if it comes of no check */
	struct cpuset cpus;
	const struct pmu *pmu; /* NULL if it is not about one */
	enum role role;	       /* ROLE_NONE if it is about no one event */
	bool blocks_rr;
	const char *headline; /* what holds for all of its CPUs */
	const char *detail;   /* lines of evidence; may be empty */
	const char *remedy;   /* lines; those that start with a space are commands */
	const char *reproduce;

	/* What the last three are made from. */
	const char *tags, *value;
	int example_cpu, witness_cpu;
};

/* A note that stops nothing. */
static inline bool finding_is_minor(const struct finding *finding)
{
	return finding->cause->severity == SEVERITY_NOTE && !finding->blocks_rr;
}

/* The widest margin for skid that rr gives any core. It stands in where there is none. */
#define WIDEST_MARGIN 10000

struct overflows {
	const struct series *counts; /* at each interrupt; NULL if none came */
	int64_t trials, lost, early;
	int64_t most_skid; /* -1 if no interrupt came */
	int64_t margin;	   /* what rr allows, or 0 if that is not known for this event */
	bool refused, too_late;
};

/* What a series was held against. */
struct expectation {
	bool known;
	struct range range;
};

struct cpu_verdict {
	const struct cpu *cpu;
	struct plan plan;
	struct gauges gauges;
	struct grade grades[ROLE_COUNT];
	bool miscounts[ROLE_COUNT]; /* a fault in this role has been reported */
	bool excused[ROLE_COUNT];   /* its mismatch has been put down to the table or the kernel */
	struct expectation *expected; /* one for each series of its record */
	enum outcome outcome, checks[CHECK_TOTAL];
	bool unexplained[ROLE_COUNT]; /* excused, with no weights to hold its other windows to */
	bool ticks_unsure;
	struct overflows overflows, soak_overflows;
	int64_t windows, soak_windows, soak_errors;
	int counters; /* how many `each-counter` reached */
	bool fit_for_rr;
};

struct rr_verdict {
	const struct rr_release *release;
	const char *version;
	enum {
		RR_GIVEN,
		RR_INSTALLED,
		RR_ASSUMED
	} origin;
	const struct cpu *stranger, *offline; /* arm64: CPUs that keep rr from starting at all */
	bool uniform;			      /* arm64: rr can use every core, under one PMU name */
	struct cpuset cpus;
};

struct verdict {
	struct arena arena;
	const struct evidence *evidence;
	const struct tables *tables;
	enum outcome outcome, pmus[MAX_PMUS];
	struct cpu_verdict *cpus; /* the selected ones */
	size_t cpu_count;
	struct finding *findings; /* faults, then what is blocked, then notes */
	size_t finding_count;
	struct rr_verdict rr;
};

extern const char *const outcome_names[OUTCOME_COUNT];

void judge(struct verdict *verdict, const struct evidence *evidence, const struct tables *tables);
void verdict_free(struct verdict *verdict);
enum status outcome_status(enum outcome outcome);
/* The selected CPUs that have this outcome. */
void verdict_cpus(const struct verdict *verdict, enum outcome outcome, struct cpuset *cpus);

/* -1 if no interrupt was seen. */
int64_t cpu_most_skid(const struct cpu_verdict *cpu);
/* The name of its core, or "unknown"; "-" if it could not be looked at. */
const char *cpu_core_word(const struct cpu_verdict *cpu);

/* Fills in only what `identify` shows: each selected CPU and its plan. */
void verdict_start(struct verdict *verdict, const struct evidence *evidence,
		   const struct tables *tables);

#endif
