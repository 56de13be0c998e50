/* baseline: which events open and count, on the first probe; and if none does, why. */
#include <errno.h>
#include <linux/perf_event.h>

#include "arch/arch.h"
#include "measure/point.h"
#include "results/evaluation.h"
#include "tables/generic.h"

#define TRY_ITERATIONS 100
/* Every other series of an event is held against the line that these give. */
#define BASELINE_WINDOWS 16

static void try_once(struct counter *counter)
{
	struct os_run probe = { .probe = counter->run->evidence->probes,
				.iterations = TRY_ITERATIONS };

	counter_take_once(counter, &probe, 1);
}

static void try_other_pmus(struct cpu_run *run, const struct event *event)
{
	const struct machine *machine = &run->evidence->machine;

	/* The kernel has offered a generic event to them all. */
	if (generic_name(event->encoding.config))
		return;
	for (size_t i = 0; run->cpu->pmu && i < machine->pmu_count; i++) {
		struct counter counter =
			counter_raw(run, event->role, event->encoding, TRIAL_OTHER_PMU);

		counter.attr.type = counter.label.slot = machine->pmus[i].type;
		counter.waiting = WAIT_NEVER;
		if (&machine->pmus[i] != run->cpu->pmu)
			try_once(&counter);
	}
}

static void try_simpler_attributes(struct cpu_run *run, const struct event *event)
{
	for (enum trial trial = TRIAL_WITHOUT_PINNED; trial != TRIAL_WITHOUT_CPU + 1; trial++) {
		struct counter counter = counter_raw(run, event->role, event->encoding, trial);

		counter.attr.pinned = trial != TRIAL_WITHOUT_PINNED;
		counter.attr.exclude_guest = trial != TRIAL_WITHOUT_EXCLUDE_GUEST;
		counter.attr.exclude_hv = trial != TRIAL_WITHOUT_EXCLUDE_HV;
		counter.attr.cpu = trial != TRIAL_WITHOUT_CPU ? counter.attr.cpu : -1;
		counter.waiting = WAIT_NEVER;
		try_once(&counter);
	}
}

static void look_into(struct cpu_run *run, struct series halted, bool none_ran)
{
	const struct event *event = core_event(&run->core, halted.role);

	/* An event that firmware does not know gets none of them, however many are free. */
	if ((halted.halt == HALT_SHORT_READ || halted.halt == HALT_NOT_RUNNING) &&
	    (none_ran || !arch_info[run->evidence->machine.arch]->firmware_picks_counters))
		count_free_counters(run, event);
	if (none_ran && (halted.halt == HALT_NOT_RUNNING || halted.error == ENOENT))
		try_other_pmus(run, event);
	if (none_ran && run->cpu->pmu && (halted.error == EINVAL || halted.error == EOPNOTSUPP))
		try_simpler_attributes(run, event);
}

/* With no encoding to try, a generic event still tells an absent PMU from a forbidden one. */
static void try_generic(struct cpu_run *run)
{
	struct encoding generic = { .config = PERF_COUNT_HW_INSTRUCTIONS };
	struct counter counter = counter_raw(run, ROLE_NONE, generic, TRIAL_WINDOW);

	counter.attr.type = PERF_TYPE_HARDWARE;
	try_once(&counter);
}

static void measure(struct cpu_run *run)
{
	struct series halted = { .halt = HALT_NONE };
	bool none_ran = true;

	for (size_t i = 0; i < run->core.count && role_is_basic(run->core.events[i].role); i++) {
		struct expectation *expectation = &run->expected[i];
		struct counter counter = counter_of(run, expectation, TRIAL_WINDOW);

		if (!expectation->event.id ||
		    !counter_start_on(&counter,
				      &(struct os_run){ .probe = expectation->first_probe }))
			continue;
		probes_take(&counter, expectation, expectation->first_probe, true,
			    BASELINE_WINDOWS);
		counter_close(&counter);
	}
	cpu_run_plan(run);
	for_each_series(series, run->record) {
		none_ran &= !series->bin_count;
		if (series->halt && (!halted.halt || halted.halt == HALT_OPEN))
			halted = *series;
	}
	if (halted.halt)
		look_into(run, halted, none_ran);
	else if (none_ran)
		try_generic(run);
}

static void evaluate(struct evaluation *evaluation)
{
	check_probes(evaluation, false);
}

/* Before Meteor Lake, CPUID gives all the cores of a hybrid what the smallest has. */
static bool counters_differ(const struct cpu *cpu)
{
	struct os_counters cpuid = cpu->pmu->advertised, kernel = cpu->pmu->driver;

	return kernel.number && (kernel.number < cpuid.number ||
				 (kernel.number > cpuid.number && !cpu->identity.hybrid) ||
				 (kernel.bits && cpuid.bits && kernel.bits != cpuid.bits));
}

static const char *pmu_of_type(const struct machine *machine, uint32_t type)
{
	for_each_pmu(pmu, machine)
		if (pmu->type == type)
			return pmu->name;
	return "another";
}

static void evaluate_pmu(struct evaluation *evaluation)
{
	const struct grid *grid = evaluation->grid;
	const struct pmu *pmu = grid->cpu->pmu;
	const struct plan *plan = evidence_plan(evaluation->evidence, grid->cpu);
	struct record baseline = record_of_check(grid->record, CHECK_BASELINE);
	const struct series *generic = record_find(&evaluation->readings, TRIAL_WINDOW);
	bool any_counted = false;

	conclude(evaluation, RESULT_NOT_APPLICABLE);
	if (grid->cpu->presence != CPU_USABLE)
		return;
	if (!grid->kind->core.core)
		FOUND(NOT_APPLICABLE, UNKNOWN_CPU,
		      textf("pmucheck has no table for this core (%s), so it checks only the "
			    "architectural events",
			    identity_text(&grid->cpu->identity)));
	if (pmu && counters_differ(grid->cpu))
		FOUND(NOT_APPLICABLE, COUNTERS_DIFFER,
		      textf("CPUID advertises %s, but the kernel uses %s",
			    counters_text(pmu->advertised), counters_text(pmu->driver)));
	if (evaluation->machine->environment.survey.killed)
		add_draft(evaluation, killed_draft(evaluation));
	if (generic && generic->halt)
		require_series(evaluation, generic);
	for_each_series(series, &baseline) {
		any_counted |= series->trial == TRIAL_WINDOW && series_moved(series);
		if (series->trial == TRIAL_OTHER_PMU && series_moved(series))
			FOUND(WRONG, WRONG_PMU,
			      textf("this PMU's events do not count here, but those of %s do",
				    pmu_of_type(evaluation->machine, series->slot)),
			      .series = series);
	}
	/* Tables may have changed since the evidence was taken. */
	for_each_in(planned, plan->events, plan->count)
		if (!core_event_named(&grid->kind->core, planned->name))
			found_table_changed(evaluation, role_of_event_name(planned->name), NULL);
	if (pmu_is_dead(grid))
		FOUND(WRONG, DEAD_COUNTER, "every event opens, runs and reads 0");
	/* Being denied hides whether there is a PMU; sysfs still tells of that next obstacle. */
	else if (!any_counted && !pmu && evaluation->machine->pmus_listed)
		add_draft(evaluation, no_pmu_draft(evaluation));
}

/* `count` continues the baseline, and takes its place in the grid. */
static bool has_cell(const struct cell_choice *choice)
{
	return !runs_check(&choice->evidence->request, CHECK_COUNT) ||
	       !count_check.has_cell(choice);
}

const struct check_info baseline_check = {
	.summary = "which events open and count at all",
	.level = LEVEL_COMMAND,
	.bears_on_rr = true,
	.roles = BASIC_ROLE_BITS,
	.has_cell = has_cell,
	.row = &setup_row,
	.evaluate_row = evaluate_pmu,
	.measure = measure,
	.evaluate = evaluate,
};
