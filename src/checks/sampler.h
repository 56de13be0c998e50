/* What precise-sampling and branch-records share: nearly all of a few samples must be right. */
#ifndef PMUCHECK_CHECKS_SAMPLER_H
#define PMUCHECK_CHECKS_SAMPLER_H

#include "measure/point.h"
#include "os/sampling.h"
#include "results/evaluation.h"

struct sampler {
	struct os_sampler os; /* sampler_take fills in the CPU and the limits */
	enum trial trial;
	uint32_t slot;
	const char *probe;
	int64_t rate; /* how much of the period one iteration uses */
};

/* How often its probe may have to run before there are enough samples. */
uint64_t sampler_most_runs(enum os_mechanism mechanism);
/* Returns false if the event does not open, which leaves a series only with `records_refusal`. */
bool sampler_take(struct cpu_run *run, struct sampler sampler, bool records_refusal);

struct sampler_words {
	const char *name; /* "precise samples" */
	const char *subject, *where;
	const char *condition; /* for found_absent */
	enum cause_id cause;
};

/* The series of the mechanism that was tried, or NULL. */
const struct series *sampler_series(const struct record *readings);
void sampler_evaluate(struct evaluation *evaluation, const struct sampler_words *words);

#endif
