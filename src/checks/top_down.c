/* top-down: the parts add up to the slots, and a loop that retires or waits shows as such. */
#include "checks/top_down.h"

#include <errno.h>
#include <math.h>

#include "measure/point.h"

#define ITERATIONS 20000
#define THOUSAND 1000.0

#define INTEL_PARTS "topdown-retiring", "topdown-be-bound", "topdown-fe-bound", "topdown-bad-spec"

/* Linux: tools/perf/Documentation/topdown.txt */
static const struct formula intel_slots = { { "slots", INTEL_PARTS },
					    { { 0, 1 }, { 0, 0, 1 }, { 0, 1, 1, 1, 1 } } };
/* The rest are from perf's metrics in tools/perf/pmu-events/arch: x86/alderlaken and sierraforest,
 */
static const struct formula intel_atom = { { "cpu-cycles", INTEL_PARTS },
					   { { 0, 1 }, { 0, 0, 1 }, { 0, 1, 1, 1, 1 } } };
/* x86/skylake, */
static const struct formula older_intel = { { "cpu-cycles", "topdown-slots-retired",
					      "topdown-slots-issued", "topdown-fetch-bubbles" },
					    { { 0, 1 }, { 1, 0, -1, -1 } } };
/* x86/amdzen4 and amdzen5, where slots that an SMT sibling took count as waiting, */
static const struct formula zen = { { "r76", "rc1", "r100001ea0", "r1000001a0", "r1000060a0",
				      "r7aa" },
				    { { 0, 1 }, { 0, 0, 1, 0, 1 }, { 0, 0, 1, 1, 1, 1 } } };
/* and arm64/sbsa.json. An erratum of Neoverse N2 adds to the first and the last stall alike. */
static const struct formula arm = { { "cpu_cycles", "op_retired", "stall_slot",
				      "stall_slot_backend", "stall_slot_frontend" },
				    { { 0, 1 }, { 0, 0, 0, 1 }, { 1, 0, -1, 1, 1 } } };

/* The first that fits a core is used. */
static const struct choice {
	const char *core; /* NULL: any whose PMU lists the events */
	int width;	  /* 0: that of caps/slots, or else as many as the parts add up to */
	const struct formula *formula;
} choices[] = {
	{ NULL, 1, &intel_slots },
	{ "gracemont", 5, &intel_atom },
	{ "crestmont", 6, &intel_atom },
	{ NULL, 0, &intel_atom },
	{ "sandy-bridge", 4, &older_intel },
	{ "ivy-bridge", 4, &older_intel },
	{ "haswell", 4, &older_intel },
	{ "broadwell", 4, &older_intel },
	{ "skylake", 4, &older_intel },
	{ "zen4", 6, &zen },
	{ "zen5", 8, &zen },
	{ NULL, 0, &arm },
};

/* docs/perf-margins.md gives the source of each margin. */
static const struct law much = { { 0.25, 1.15 }, { 0.1, 1.5 } },
			most = { { 0.4, 1.15 }, { 0.2, 1.5 } },
			little = { { -0.15, 0.15 }, { -0.5, 0.3 } },
			not_all = { { -0.15, 0.75 }, { -0.5, 0.9 } },
			all = { { 0.85, 1.15 }, { 0.75, 1.25 } };

static const struct loop {
	enum trial trial;
	enum working_set set;
	const char *probe, *where;
	const struct law *laws[QUANTITIES];
} loops[] = {
	{ TRIAL_RETIRING,
	  NO_SET,
	  "lone-branch",
	  "in a loop of independent additions",
	  { &much, &not_all, &all } },
	{ TRIAL_WAITING,
	  BEYOND_CACHES,
	  "pointer-chase",
	  "in a loop that waits for memory",
	  { &little, &most, &all } },
};

static const struct event slots_row = { .name = "slots", .role = ROLE_NONE, .optional = true };

static bool find_config(const struct pmu *pmu, const char *name, uint64_t *config)
{
	struct encoding raw;

	if (!encoding_parse(name, &raw))
		return pmu_named_event(pmu, textf("events/%s", name), config);
	*config = raw.config;
	return pmu;
}

struct method top_down_method(const struct cpu *cpu, const struct core_events *core)
{
	BLOCK_ARENA(scratch);
	const char *slots = pmu_file(cpu->pmu, "caps/slots");

	for_each_of(choice, choices) {
		struct method method = { choice->formula, .width = choice->width };

		if (choice->core && !(core->core && text_equal(choice->core, core->core->name)))
			continue;
		while (method.count < MOST_EVENTS && method.formula->events[method.count] &&
		       find_config(cpu->pmu, method.formula->events[method.count],
				   &method.configs[method.count]))
			method.count++;
		if (!method.width && slots)
			method.width = (double)(strtoul(slots, NULL, 0) % 256);
		if ((method.count == MOST_EVENTS || !method.formula->events[method.count]) &&
		    (method.width || !method.formula->weights[ALL_PARTS][0]))
			return method;
	}
	return (struct method){ 0 };
}

/* Only independent events, against a known width, can fail to add up. */
static bool has_quantity(const struct method *method, enum quantity quantity)
{
	return quantity != ALL_PARTS || (method->width && method->formula != &older_intel);
}

/* Each event runs beside the first alone, so that two free counters are enough. */
static bool take_attempt(struct cpu_run *run, const struct method *method,
			 const struct os_run *probe, struct series found[QUANTITIES])
{
	double sums[QUANTITIES] = { 0 };
	struct taken taken;

	for (size_t i = 1; i < method->count; i++) {
		struct counter counter = counter_raw(
			run, ROLE_NONE,
			(struct encoding){ method->configs[0], method->configs[i], true },
			found->trial);

		if (!counter_open(&counter, found))
			return false;
		os_event_enable(&counter.event);

		bool done = counter_window(&counter, probe, found, &taken);

		counter_close(&counter);
		if (!done)
			return false;
		for (size_t q = 0; q < QUANTITIES; q++)
			sums[q] += method->formula->weights[q][i] *
				   (double)member_count(&taken.window, 1) /
				   fmax((double)member_count(&taken.window, 0), 1);
	}

	double width = method->width ? method->width : fmax(sums[ALL_PARTS], 1e-9);

	for (size_t q = 0; q < QUANTITIES; q++)
		series_add(&found[q],
			   llround(THOUSAND *
				   fmin(method->formula->weights[q][0] + sums[q] / width, 1e6)));
	return true;
}

static void take_loop(struct cpu_run *run, const struct method *method, const struct loop *loop)
{
	struct os_run probe = cpu_run_probe(run, loop->probe, ITERATIONS);
	struct series found[QUANTITIES];
	bool kept = false;

	probe.bytes = working_set_bytes(run->cpu->number, loop->set);
	for (uint32_t q = 0; q < QUANTITIES; q++)
		found[q] = (struct series){ .check = run->check,
					    .role = ROLE_NONE,
					    .trial = loop->trial,
					    .slot = q,
					    .probe = probe.probe,
					    .iterations = ITERATIONS,
					    .period = (int64_t)probe.bytes };
	if (loop->set && !probe.bytes) {
		found->halt = HALT_ERROR;
		found->error = ENOMEM;
	}
	for (int attempt = 0; !found->halt && !kept && attempt < LAW_ATTEMPTS &&
			      take_attempt(run, method, &probe, found);
	     attempt++) {
		kept = true;
		for (enum quantity q = 0; q < QUANTITIES; q++)
			kept &= !has_quantity(method, q) ||
				law_is_kept(loop->laws[q], &found[q], THOUSAND);
	}
	for (size_t q = 0; q < QUANTITIES; q++)
		record_add(run->record, &found[q]);
}

static void measure(struct cpu_run *run)
{
	struct method method = top_down_method(run->cpu, &run->core);

	for_each_of(loop, loops)
		if (method.formula && cpu_run_primary(run)->liveness == COUNTS)
			take_loop(run, &method, loop);
}

/* Were every event 0, each quantity would be its first weight. */
static bool reads_zero(const struct method *method, const struct record *readings)
{
	for_each_series(series, readings)
		if (!series_done(series) || series->slot >= QUANTITIES ||
		    compare_with_range(
			    series,
			    (struct range){
				    1000 * (int64_t)method->formula->weights[series->slot][0],
				    1000 * (int64_t)method->formula->weights[series->slot][0] })
			    .wrong_windows)
			return false;
	return readings->count;
}

static bool reads_zero_on_all(const struct method *method, const struct kind *kind)
{
	for (size_t i = 0; i < kind->member_count && i < MAX_COMPARED; i++) {
		struct record readings = record_of_check(kind->members[i]->record, CHECK_TOP_DOWN);

		if (readings.count && !reads_zero(method, &readings))
			return false;
	}
	return true;
}

static void evaluate(struct evaluation *evaluation)
{
	static const char *const subjects[QUANTITIES] = { "top-down's share of retiring slots",
							  "top-down's back-end share",
							  "the sum of top-down's parts" };
	const struct grid *grid = evaluation->grid;
	struct method method = top_down_method(grid->cpu, &grid->kind->core);

	if (!method.formula) {
		if (grid_event_fit(grid, grid->primary)->by_row.liveness == COUNTS)
			found_absent(evaluation,
				     "this PMU has no events for top-down that pmucheck knows",
				     "top-down");
		return;
	}
	if (reads_zero(&method, &evaluation->readings) && reads_zero_on_all(&method, grid->kind)) {
		found_absent(evaluation, "the events for top-down open, but read 0", "reads-zero");
		return;
	}
	for_each_of(loop, loops) {
		struct record taken = readings_of_trial(evaluation, loop->trial);

		if (taken.count == QUANTITIES && taken.series->error == ENOMEM) {
			found_absent(evaluation,
				     "no pointer chase far beyond the caches fits the memory that "
				     "pmucheck may use",
				     "memory");
			continue;
		}
		if (!require_feature(evaluation, taken.count == QUANTITIES ? taken.series : NULL,
				     "top-down"))
			continue;
		for (enum quantity q = 0; q < QUANTITIES; q++)
			if (has_quantity(&method, q) &&
			    require_series(evaluation, &taken.series[q]))
				check_law(evaluation, &taken.series[q],
					  (struct law_claim){ loop->laws[q], THOUSAND, subjects[q],
							      loop->where, "the slots",
							      CAUSE_LAW_BROKEN,
							      .roles = ROLE_BIT(ROLE_CYCLES) });
	}
}

static struct use_advice advise(const struct evidence *evidence, const struct grid *grid)
{
	struct method method = top_down_method(grid->cpu, &grid->kind->core);
	/* Six events are more than the NMI watchdog leaves counters for, so they take turns. */
	bool as_group = method.count < MOST_EVENTS;
	const char *events = NULL;

	for (size_t i = 0; i < method.count; i++)
		events = text_join(events, ",",
				   perf_event_words(&evidence->machine, grid->cpu->pmu,
						    method.formula->events[i], "u"));
	return (struct use_advice){
		events ? textf(as_group ? "perf stat -e '{%s}'" : "perf stat -e %s", events) : NULL,
		method.formula == &intel_slots ? "These open only in a group that slots leads."
					       : NULL
	};
}

const struct check_info top_down_check = {
	.summary = "the parts of top-down add up, and show what a loop waits for",
	.level = LEVEL_FULL,
	.row = &slots_row,
	.measure = measure,
	.evaluate_row = evaluate,
	.advise = advise,
};
