/* branch-records: the records of LBR, BRS or BRBE are the branches of a ring, in their order. */
#include "checks/sampler.h"
#include "probes/sets.h"

#define PROBE "branch-ring"
/* Iterations between two samples. */
#define INTERVAL 5003
/* Zen 3 records branches only for this event, which counts the taken ones. */
#define BRS_EVENT "branch-brs"

static const struct event records_row = { .name = "records", .role = ROLE_NONE, .optional = true };

static void measure(struct cpu_run *run)
{
	const struct expectation *primary = cpu_run_primary(run);
	struct counter counter = counter_of(run, primary, TRIAL_BRANCH_STACK);
	struct sampler sampler = {
		{ OS_BRANCH_STACK, .type = counter.attr.type,
		  .config = counter.attr.members[0].config },
		TRIAL_BRANCH_STACK,
		.probe = PROBE,
		.rate = computed_rate(&primary->event, cpu_run_probe(run, PROBE, 1).probe),
	};

	if (pmu_named_event(run->cpu->pmu, "events/" BRS_EVENT, &sampler.os.config))
		sampler.rate = PROBE_RING_BLOCKS;
	sampler.os.period = (uint64_t)(MAX(sampler.rate, 1) * INTERVAL) | 1;
	if (primary->liveness == COUNTS)
		sampler_take(run, sampler, true);
}

static void evaluate(struct evaluation *evaluation)
{
	static const struct sampler_words words = {
		"branch records", "the share of samples whose branch records are right",
		"in a ring of branches", "branch-records", CAUSE_BRANCH_RECORD_ERROR
	};

	sampler_evaluate(evaluation, &words);
}

static struct use_advice advise(const struct evidence *evidence, const struct grid *grid)
{
	struct record readings = record_of_check(grid->record, CHECK_BRANCH_RECORDS);
	const struct pmu *pmu = grid->cpu->pmu;
	const char *event = EVENT_TO_ADVISE(ROLE_CYCLES, ROLE_INSTRUCTIONS);

	if (!series_done(sampler_series(&readings)))
		return (struct use_advice){ 0 };
	if (pmu_file(pmu, "events/" BRS_EVENT))
		return (struct use_advice){ "perf record -j any,u -c 1000003 -e cpu/" BRS_EVENT
					    "/u",
					    "They come only with the " BRS_EVENT
					    " event, at a fixed period." };
	return (struct use_advice){ .command = event ? textf("perf record -j any,u -e %s", event)
						     : NULL };
}

const struct check_info branch_records_check = {
	.summary = "branch records (LBR, BRS or BRBE) are the branches that ran",
	.level = LEVEL_FULL,
	.row = &records_row,
	.measure = measure,
	.evaluate_row = evaluate,
	.advise = advise,
};
