#include "judge/verdict.h"

#include <sys/param.h>

#include "findings/drafts.h"
#include "findings/finding.h"
#include "rr/fitness.h"

static void find_outcomes(struct verdict *verdict)
{
	const struct machine *machine = &verdict->evidence->machine;

	NEW_ARRAY(verdict->cpu_outcomes, verdict->results.count);
	for_each_grid(grid, verdict) {
		enum outcome outcome = grid_outcome(grid, &verdict->evidence->request);

		verdict->cpu_outcomes[grid - verdict->results.grids] = outcome;
		verdict->outcome = MAX(verdict->outcome, outcome);
		if (grid->cpu->pmu) {
			enum outcome *pmu = &verdict->pmus[grid->cpu->pmu - machine->pmus];

			*pmu = MAX(*pmu, outcome);
		}
	}
	/* A PMU on which nothing was counted has not passed, even if its CPUs' breakpoints have. */
	for (size_t i = 0; i < machine->pmu_count; i++)
		if (!verdict->pmus[i] || (verdict->pmus[i] == OUTCOME_PASS &&
					  !runs_check(&verdict->evidence->request, CHECK_BASELINE)))
			verdict->pmus[i] = OUTCOME_UNMEASURED;
}

static void add_findings_of(struct verdict *verdict, const struct grid *grid)
{
	struct drafts drafts = { .evidence = verdict->evidence,
				 .machine = &verdict->evidence->machine,
				 .grid = grid };

	describe_grid(&drafts);
	bool rr_needs_more = rr_assess(&verdict->rr, &drafts);

	describe_gaps(&drafts, rr_needs_more);
	rr_conclude(&verdict->rr, &drafts, rr_needs_more);
	drafts_drop_repeats(&drafts);
	findings_merge(&verdict->findings, &drafts);
}

/* CPUs that passed are the best. Failing those, any like CPUs will do for a vote. */
static void choose_witnesses(const struct verdict *verdict, struct finding *finding)
{
	struct cpuset chosen[2] = { 0 }; /* by whether they passed */
	int counts[2] = { 0 };

	for_each_grid(grid, verdict) {
		bool passed = verdict_of(verdict, grid) == OUTCOME_PASS;

		if (counts[passed] < finding->witnesses_wanted &&
		    grid->kind == finding->example->kind &&
		    !cpuset_has(&finding->cpus, grid->cpu->number)) {
			cpuset_add(&chosen[passed], grid->cpu->number);
			counts[passed]++;
		}
	}
	if (counts[true] || finding->witnesses_wanted > 1)
		finding->witnesses = chosen[counts[true] > 0];
}

/* Sets a fault beside the CPUs that passed. */
static void add_other_cpus(struct verdict *verdict, struct finding *finding)
{
	unsigned int others = 0;

	if (*finding->detail && cpuset_count(&finding->cpus) > 1)
		finding->detail =
			textf("On CPU %d: %s", finding->example->cpu->number, finding->detail);
	choose_witnesses(verdict, finding);
	for_each_grid(grid, verdict)
		others +=
			verdict_of(verdict, grid) == OUTCOME_PASS && grid->cpu->pmu == finding->pmu;
	if (finding->pmu && others)
		TEXT_ADD(finding->detail, "\n", "%u other CPU%s of this PMU passed.", others,
			 plural(others));
}

static void finish_findings(struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	struct advice advice = { .passed = verdict_cpus(verdict, OUTCOME_PASS),
				 .fit = &verdict->rr.cpus,
				 .paranoid = rr_highest_paranoid(&evidence->machine,
								 verdict->rr.release),
				 .rr_version = verdict->rr.release->name,
				 .upgrade = verdict->rr.upgrade };

	for_each_finding(finding, &verdict->findings) {
		finding->remedy = finding_remedy(finding, evidence, &advice);
		if (finding->cause->severity != SEVERITY_FAULT)
			continue;
		add_other_cpus(verdict, finding);
		finding->reproduce = finding_reproduce(finding, &evidence->request);
	}
}

void judge(struct verdict *verdict, const struct evidence *evidence, const struct tables *tables,
	   const struct cpuset *cpus)
{
	*verdict = (struct verdict){ .evidence = evidence };
	results_compute(&verdict->results, evidence, tables);
	rr_fitness_begin(&verdict->rr, evidence, tables, &verdict->results);
	if (cpus)
		results_narrow(&verdict->results, cpus);
	find_outcomes(verdict);
	for_each_grid(grid, verdict)
		add_findings_of(verdict, grid);
	findings_drop_repeats(&verdict->findings);
	rr_advise(&verdict->rr, &verdict->results, &evidence->request, &verdict->findings);
	findings_sort(&verdict->findings);
	finish_findings(verdict);
}

struct cpuset verdict_cpus(const struct verdict *verdict, enum outcome outcome)
{
	struct cpuset cpus = { 0 };

	for_each_grid(grid, verdict)
		if (verdict_of(verdict, grid) == outcome)
			cpuset_add(&cpus, grid->cpu->number);
	return cpus;
}
