#include "checks/sampler.h"

#include <errno.h>
#include <sys/param.h>

#define THOUSAND 1000
#define WANTED 20
#define FEWEST 8
/* Not a whole number, so that no sample keeps falling between two runs. */
#define PERIODS_IN_RUN 4.3
/* Enough even if the kernel throttles each run after its first sample. */
#define MOST_RUNS 32
/* IBS and SPE pick the branch about once in 18 samples, so they cannot miss it in so many. */
#define MOST_RUNS_OF_ANY_OPERATION 256

/* perf's record_lbr.sh allows 2% of empty branch stacks, and has met 3%. This is one in WANTED. */
static const struct law nearly_all = { { 0.95, 1 }, { 0.5, 1 } };

uint64_t sampler_most_runs(enum os_mechanism mechanism)
{
	return mechanism == OS_IBS || mechanism == OS_SPE ? MOST_RUNS_OF_ANY_OPERATION : MOST_RUNS;
}

/* A host may take the branch records from its guest at any time. */
static bool may_be_emptied(const struct cpu_run *run, const struct os_sampler *os)
{
	return os->mechanism == OS_BRANCH_STACK && run->at_start->environment.guest;
}

static void add_attempt(struct series *series, const struct os_tally *tally, bool skips_empty)
{
	uint64_t whole = skips_empty ? tally->delivered : tally->telling;

	if (MIN(tally->delivered, tally->telling) >= FEWEST)
		series_add(series, (int64_t)(THOUSAND * tally->right / whole));
	/* The first sample of each run may fall on the same instruction. */
	else if (!tally->throttled && !tally->telling &&
		 tally->delivered >= MOST_RUNS_OF_ANY_OPERATION)
		series_add(series, 0);
}

static struct failed_open describe(const struct os_sampler *sampler)
{
	return (struct failed_open){ .type = sampler->type,
				     .flags = 1U << OPEN_PINNED | 1U << OPEN_ONE_CPU |
					      (uint32_t)(sampler->scope != OS_THREAD_USER)
						      << OPEN_KERNEL_MODE |
					      (uint32_t)(sampler->scope == OS_WHOLE_CPU)
						      << OPEN_CPU_WIDE };
}

bool sampler_take(struct cpu_run *run, struct sampler sampler, bool records_refusal)
{
	struct os_sampler *os = &sampler.os;
	struct os_run probe = cpu_run_probe(
		run, sampler.probe,
		(uint64_t)(PERIODS_IN_RUN * (double)os->period / (double)MAX(sampler.rate, 1)));
	struct series series = { .check = run->check,
				 .role = ROLE_NONE,
				 .encoding = { .config = os->config },
				 .trial = sampler.trial,
				 .slot = sampler.slot,
				 .probe = probe.probe,
				 .iterations = (int64_t)probe.iterations,
				 .period = (int64_t)os->period };
	enum halt hindrance = HALT_NONE;
	uint64_t delivered = 0;

	os->cpu = run->cpu->number;
	os->wanted = WANTED;
	os->most_runs = sampler_most_runs(os->mechanism);
	for (int attempt = 0;
	     attempt < LAW_ATTEMPTS && !series.halt && !law_is_kept(&nearly_all, &series, THOUSAND);
	     attempt++) {
		struct os_tally tally;

		series.error = -os_sample(os, &probe, &tally);
		if (!cpu_run_stayed(run))
			hindrance = HALT_MOVED;
		else if (tally.lost_counter || tally.throttled)
			hindrance = tally.lost_counter ? HALT_SHORT_READ : HALT_THROTTLED;
		if (series.error)
			series.halt = tally.opened ? HALT_ERROR : HALT_OPEN;
		add_attempt(&series, &tally, may_be_emptied(run, os));
		delivered += tally.delivered;
	}
	if (series.halt == HALT_OPEN) {
		series.open = describe(os);
		if (!records_refusal && !series.bin_count)
			return false;
	}
	/* A throttle is no reason why none of the samples held anything. */
	if (!series.halt && !series.bin_count && (delivered || hindrance != HALT_THROTTLED))
		series.halt = hindrance;
	if (!series.halt)
		record_number(run, &series, TRIAL_DELIVERED, (int64_t)delivered);
	if (series.halt || series.bin_count)
		record_add(run->record, &series);
	return series.halt != HALT_OPEN;
}

const struct series *sampler_series(const struct record *readings)
{
	for_each_series(series, readings)
		if (series->trial >= TRIAL_PEBS && series->trial <= TRIAL_BRANCH_STACK)
			return series;
	return NULL;
}

/* No attempt had enough samples. A guest cannot see its host take the hardware away. */
static void check_delivery(struct evaluation *evaluation, const struct sampler_words *words)
{
	const struct series *delivered = require_trial(evaluation, TRIAL_DELIVERED);
	const struct series *others[MAX_COMPARED];
	const struct grid *grids[MAX_COMPARED];
	bool guest = evaluation->machine->environment.guest;
	int witness = -1;

	if (!delivered)
		return;
	for (size_t i = same_series_on_like_cpus(evaluation->grid, delivered, others, grids); i--;)
		witness = series_min(others[i]) >= FEWEST ? grids[i]->cpu->number : witness;
	if (witness < 0 && !series_moved(delivered))
		found_absent(evaluation,
			     textf("the kernel offers %s, but none arrive", words->name),
			     "reads-zero");
	else if (guest || series_moved(delivered))
		FOUND(UNMEASURED, INCONCLUSIVE, textf("too few %s arrive to judge", words->name),
		      .when = { guest ? "host-may-throttle" : NULL }, .series = delivered,
		      .follows_miscount = true);
	else
		add_draft(evaluation,
			  (struct draft){ RESULT_WRONG, words->cause,
					  textf("no %s arrive", words->name),
					  textf("On CPU %d they do.", witness), .series = delivered,
					  .allowed = law_near_range(&nearly_all, THOUSAND),
					  .needs_witness = true, .follows_miscount = true });
}

static struct draft permission_draft(const struct evaluation *evaluation,
				     const struct series *series)
{
	struct draft draft = not_permitted_draft(evaluation);

	if (series->open.flags & 1U << OPEN_CPU_WIDE) {
		draft.headline = "{checks} could not run without permission to count a whole CPU";
		draft.value = "0";
	}
	return draft;
}

void sampler_evaluate(struct evaluation *evaluation, const struct sampler_words *words)
{
	const struct series *series = sampler_series(&evaluation->readings);
	const struct series *others[MAX_COMPARED];
	const struct grid *grids[MAX_COMPARED];
	const struct grid *grid = evaluation->grid;

	if (grid_event_fit(grid, grid->primary)->by_row.liveness != COUNTS)
		return;
	if (!series)
		check_delivery(evaluation, words);
	else if (open_was_denied(evaluation->machine, series))
		add_draft(evaluation, permission_draft(evaluation, series));
	else if (open_was_unsupported(evaluation->machine, series) &&
		 !same_series_on_like_cpus(grid, series, others, grids))
		found_absent(evaluation, textf("the kernel offers no %s here", words->name),
			     words->condition);
	else if (series->halt == HALT_ERROR && (series->error == EPERM || series->error == ENOMEM))
		FOUND(UNAVAILABLE, RING_BUFFER_REFUSED,
		      textf("the check %s could not map a ring buffer (%s)",
			    check_names[evaluation->cell->check], ERROR_WORDS(series)),
		      .machine_wide = true);
	else if (require_feature(evaluation, series, words->name))
		check_law(evaluation, series,
			  (struct law_claim){ &nearly_all, THOUSAND, words->subject, words->where,
					      "the samples", words->cause, .is_event = false });
}
