/*
 * caches, branch-misses, and the rows of `events` for perf's default events: each of the kernel's
 * generic events on a probe that must move it, and on one that must not.
 */
#include <errno.h>
#include <string.h>

#include "arch/arch.h"
#include "measure/point.h"
#include "results/evaluation.h"
#include "tables/generic.h"

#define ITERATIONS 20000
#define SEED_MIXER 0x9e3779b97f4a7c15

/* docs/perf-margins.md gives the source of each margin. */
static const struct law whole_count = { { 0.99, 1.01 }, { 0.95, 1.05 } },
			few_cycles_each = { { 1, 32 }, { 0.5, 64 } },
			few_mispredicted = { { 0, 0.02 }, { 0, 0.1 } },
			half_mispredicted = { { 0.25, 0.75 }, { 0.125, 1.5 } },
			few_misses = { { 0, 0.1 }, { 0, 0.5 } },
			/* A miss may also be counted for each step of its page walk. */
	mostly_misses = { { 0.5, 6 }, { 0.125, 12 } };

static const struct workload {
	enum trial trial;
	enum working_set set;
	const char *probe;
	const struct law *law;
	const char *where, *of;
} counted = { TRIAL_GENERIC,   NO_SET, "mixed", &whole_count, "for what its name says",
	      "the true count" },
  timed = { TRIAL_GENERIC,
	    NO_SET,
	    "multiply-chain",
	    &few_cycles_each,
	    "for what its name says",
	    "the number of dependent multiplications" },
  predictable = { TRIAL_PREDICTABLE,	     NO_SET,	      "random-branch", &few_mispredicted,
		  "on predictable branches", "those branches" },
  unpredictable = { TRIAL_RANDOM,	  NO_SET,	   "random-branch", &half_mispredicted,
		    "on random branches", "those branches" },
  in_first_level = { TRIAL_FITS,
		     WITHIN_FIRST_LEVEL,
		     "pointer-chase",
		     &few_misses,
		     "in a pointer chase that fits the first-level cache",
		     "the loads" },
  in_last_level = { TRIAL_FITS,
		    WITHIN_LAST_LEVEL,
		    "pointer-chase",
		    &few_misses,
		    "in a pointer chase that fits the last-level cache",
		    "the loads" },
  beyond_caches = { TRIAL_EXCEEDS,
		    BEYOND_CACHES,
		    "pointer-chase",
		    &mostly_misses,
		    "in a pointer chase far beyond the caches",
		    "the loads" };

#define ROW(row_name, perf_name)                                                                   \
	{                                                                                          \
		.name = (row_name), .vendor_name = (perf_name), .role = ROLE_NONE,                 \
		.optional = true                                                                   \
	}

const struct event generic_rows[GENERIC_ROWS] = { ROW("generic.instructions", "instructions"),
						  ROW("generic.branches", "branches"),
						  ROW("generic.cycles", "cycles") };
static const struct event branch_rows[] = { ROW("generic.branch-misses", "branch-misses") };
/* `cache-misses` is of the first level on Arm, the second on AMD and the last on Intel. */
static const struct event cache_rows[] = { ROW("cache.misses", "cache-misses"),
					   ROW("cache.l1d", "L1-dcache-load-misses"),
					   ROW("cache.llc", "LLC-load-misses"),
					   ROW("cache.dtlb", "dTLB-load-misses") };

static const struct test {
	const struct event *row;
	const struct workload *workload;
	enum role role; /* whose count in the probe is the whole; or else the iterations are */
} tests[] = {
	{ &generic_rows[0], &counted, ROLE_INSTRUCTIONS },
	{ &generic_rows[1], &counted, ROLE_BRANCHES },
	{ &generic_rows[2], &timed, ROLE_CYCLES },
	{ &branch_rows[0], &predictable, ROLE_NONE },
	{ &branch_rows[0], &unpredictable, ROLE_NONE },
	{ &cache_rows[0], &in_first_level, ROLE_NONE },
	{ &cache_rows[0], &beyond_caches, ROLE_NONE },
	{ &cache_rows[1], &in_first_level, ROLE_NONE },
	{ &cache_rows[1], &beyond_caches, ROLE_NONE },
	{ &cache_rows[2], &in_last_level, ROLE_NONE },
	{ &cache_rows[2], &beyond_caches, ROLE_NONE },
	{ &cache_rows[3], &in_first_level, ROLE_NONE },
	{ &cache_rows[3], &beyond_caches, ROLE_NONE },
};

static struct encoding encoding_of(const struct event *row)
{
	return (struct encoding){ .config = generic_config(row->vendor_name) };
}

static double whole_as(const struct test *test, enum role role, const struct series *series)
{
	struct event promised = event_for_role(role, series->encoding);
	int64_t each = role_is_basic(test->role)   ? computed_rate(&promised, series->probe)
		       : test->role == ROLE_CYCLES ? PROBE_CHAIN_LENGTH
						   : 1;

	return (double)each * (double)MAX(series->iterations, 1);
}

/* Firmware maps `branches` as it likes, and most boards give it only the conditional ones. */
static double whole_of(const struct test *test, const struct series *series, enum arch arch)
{
	double all = whole_as(test, test->role, series);

	if (test->role != ROLE_BRANCHES || !arch_info[arch]->firmware_picks_counters ||
	    !series->bin_count)
		return all;

	double conditional = whole_as(test, ROLE_CONDITIONAL, series);

	return (double)series_min(series) < (all + conditional) / 2 ? conditional : all;
}

static void take(struct cpu_run *run, const struct test *test)
{
	const struct workload *workload = test->workload;
	struct counter counter =
		counter_raw(run, ROLE_NONE, encoding_of(test->row), workload->trial);
	struct os_run probe = cpu_run_probe(run, workload->probe, ITERATIONS);
	struct taken taken;

	probe.bytes = working_set_bytes(run->cpu->number, workload->set);
	counter.label.period = (int64_t)probe.bytes;
	if (!counter_start_on(&counter, &probe))
		return;

	struct series series = series_for(&counter, &probe);

	if (workload->set && !probe.bytes) {
		series.halt = HALT_ERROR;
		series.error = ENOMEM;
	}
	while (!series.halt && series_times(&series) < LAW_ATTEMPTS &&
	       !law_is_kept(workload->law, &series,
			    whole_of(test, &series, run->evidence->machine.arch))) {
		/* A real predictor learns all the outcomes of a seed that it has met before. */
		probe.seed = workload == &unpredictable ? os_now() * SEED_MIXER | 1 : 0;
		if (counter_window(&counter, &probe, &series, &taken))
			series_add(&series, member_count(&taken.window, 0));
	}
	counter_close(&counter);
	record_add(run->record, &series);
}

void generic_events_take(struct cpu_run *run)
{
	const struct check_info *check = check_info[run->check];

	for_each_of(test, tests)
		for_each_in(row, check->row, check->row_count)
			if (test->row == row && cpu_run_primary(run)->liveness == COUNTS)
				take(run, test);
}

void generic_event_evaluate(struct evaluation *evaluation)
{
	const struct event *row = evaluation->cell->event;

	for_each_of(test, tests) {
		const struct workload *workload = test->workload;
		const struct series *found = NULL;

		if (test->row != row)
			continue;
		for_each_series(series, &evaluation->readings)
			if (series->trial == workload->trial && series->probe &&
			    !encoding_compare(series->encoding, encoding_of(row)))
				found = series;
		if (found && found->halt == HALT_ERROR && found->error == ENOMEM)
			found_absent(evaluation,
				     "no pointer chase far beyond the caches fits the memory that "
				     "pmucheck may use",
				     "memory");
		else if (require_feature(evaluation, found, row->vendor_name) && found)
			check_law(evaluation, found,
				  (struct law_claim){
					  workload->law,
					  whole_of(test, found, evaluation->machine->arch),
					  row->vendor_name, workload->where, workload->of,
					  CAUSE_LAW_BROKEN, .is_event = true,
					  .roles = ROLE_BIT(test->role) & ~ROLE_BIT(ROLE_NONE) });
	}
	/* That it hardly moves where it should not says nothing for an event that never moves. */
	if (evaluation->cell->result == RESULT_UNAVAILABLE)
		evaluation->cell->counted = RESULT_NOT_APPLICABLE;
}

const char *generic_event_to_advise(const struct evidence *evidence, const struct grid *grid,
				    const enum role *roles)
{
	for (; *roles != ROLE_NONE; roles++) {
		bool is_good = false, is_spoilt = false;

		for_each_cell(cell, grid) {
			is_good |= cell->check == CHECK_EVENTS &&
				   cell->result == RESULT_WITHIN_BOUNDS &&
				   text_equal(cell->event->vendor_name, role_names[*roles]) &&
				   cell->event->role == ROLE_NONE;
			is_spoilt |= cell->event->role == *roles && cell->result == RESULT_WRONG;
		}
		if (is_good && !is_spoilt)
			return perf_event_words(&evidence->machine, grid->cpu->pmu,
						role_names[*roles], "u");
	}
	return NULL;
}

/* With the events that can be trusted. */
struct use_advice generic_events_advise(const struct evidence *evidence, const struct grid *grid,
					enum check check)
{
	const struct machine *machine = &evidence->machine;
	const char *events = check == CHECK_BRANCH_MISSES
				     ? perf_event_words(machine, grid->cpu->pmu, "branches", "u")
				     : "";

	for_each_cell(cell, grid) {
		if (cell->check != check || cell->event->role != ROLE_NONE ||
		    cell->result != RESULT_WITHIN_BOUNDS)
			continue;

		const char *name =
			perf_event_words(machine, grid->cpu->pmu, cell->event->vendor_name, "u");

		events = strstr(events, name) ? events : text_join(events, ",", name);
	}
	return (struct use_advice){ .command = *events ? textf("perf stat -e %s", events) : NULL };
}

static struct use_advice advise_branches(const struct evidence *evidence, const struct grid *grid)
{
	return generic_events_advise(evidence, grid, CHECK_BRANCH_MISSES);
}

static struct use_advice advise_caches(const struct evidence *evidence, const struct grid *grid)
{
	return generic_events_advise(evidence, grid, CHECK_CACHES);
}

const struct check_info branch_misses_check = {
	.summary = "random branches are mispredicted, and predictable ones are not",
	.level = LEVEL_FULL,
	.row = branch_rows,
	.row_count = ARRAY_SIZE(branch_rows),
	.measure = generic_events_take,
	.evaluate_row = generic_event_evaluate,
	.advise = advise_branches,
};

const struct check_info caches_check = {
	.summary = "a pointer chase misses the caches and the TLB that it outgrows",
	.level = LEVEL_FULL,
	.row = cache_rows,
	.row_count = ARRAY_SIZE(cache_rows),
	.measure = generic_events_take,
	.evaluate_row = generic_event_evaluate,
	.advise = advise_caches,
};
