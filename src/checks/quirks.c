/* quirks: the known bugs that this core's row lists, each with a probe that provokes it. */
#include "measure/point.h"
#include "results/evaluation.h"
#include "tables/generic.h"

#define CPUID_ITERATIONS 8
#define IN_TXCP_ITERATIONS 500
#define WINDOWS 4

/* The probes for quirks are x86 code, and a user's table may name quirks for any core. */
static bool has_quirk_probes(const struct machine *machine)
{
	return probe_find(machine->arch, "locked-add");
}

/* With SpecLockMap on, a few windows may all be exact by luck. */
static void take_locked(struct cpu_run *run)
{
	struct series locks = spec_lock_map_take(run);
	struct os_run probe = { .probe = locks.probe, .iterations = (uint64_t)locks.iterations };
	int windows = series_moved(&locks) ? ENOUGH_WINDOWS : WINDOWS;

	cpu_run_record(run, &locks, 0);

	for_each_planned(expectation, run) {
		struct counter counter = counter_of(run, expectation, TRIAL_LOCKED);

		if (role_is_basic(expectation->event.role))
			counter_take_once(&counter, &probe, windows);
	}
}

static void take_in_txcp(struct cpu_run *run, const struct expectation *expectation, uint64_t bit)
{
	struct encoding encoding = expectation->event.encoding;
	struct os_run probe = { .probe = expectation->first_probe,
				.iterations = IN_TXCP_ITERATIONS };

	/* Without transactions the kernel ignores the bit, and there is nothing to learn. */
	if (pmu_dropped_bits(run->cpu->pmu, run->evidence->machine.arch, bit))
		return;
	/* Only a raw event has the bit. */
	if (generic_name(encoding.config))
		return;
	encoding.config |= bit;
	struct counter counter = counter_raw(run, expectation->event.role, encoding, TRIAL_IN_TXCP);

	counter.expectation = expectation;
	/* Only one counter can do it, and somebody may have that one. */
	counter.waiting = WAIT_NEVER;
	if (!counter_start_on(&counter, &probe))
		return;
	if (counter_take(&counter, &probe, 1)) {
		os_event_disable(&counter.event);
		os_event_enable(&counter.event);
		counter.label.trial = TRIAL_IN_TXCP_REENABLED;
		counter_take(&counter, &probe, WINDOWS);
	}
	counter_close(&counter);
}

static void measure(struct cpu_run *run)
{
	const uint64_t *quirks = run->core.quirks.of;

	if (!has_quirk_probes(run->at_start) || !cpu_run_next(run, NULL))
		return;
	if (quirks[QUIRK_SPEC_LOCK_MAP])
		take_locked(run);
	for_each_planned(expectation, run) {
		struct counter counter = counter_of(run, expectation, TRIAL_CPUID_PAIR);
		struct os_run probe = cpu_run_probe(run, "cpuid-pair", CPUID_ITERATIONS);

		if (!role_is_basic(expectation->event.role))
			continue;
		if (quirks[QUIRK_IN_TXCP])
			take_in_txcp(run, expectation, quirks[QUIRK_IN_TXCP]);
		if (quirks[QUIRK_CPUID_PAIR])
			counter_take_once(&counter, &probe, WINDOWS);
		if (quirks[QUIRK_XEN_INTERRUPT] && run->check == CHECK_QUIRKS)
			point_take(run, expectation,
				   (struct point){ WITH(RING), expectation->first_probe }, 1);
	}
}

static struct comparison compare_trial(struct evaluation *evaluation, enum trial trial)
{
	return compare_windows(evaluation, &evaluation->fit->in_use,
			       record_find(&evaluation->readings, trial));
}

static bool is_high_within_erratum(const struct comparison *comparison)
{
	return comparison->fit == FIT_HIGH &&
	       comparison->got.high <= tolerance.erratum.factor * comparison->expected.high +
					       tolerance.erratum.noise;
}

/* Work after a speculated lock is rolled back and done again, which can only add to a count. */
static void check_locked(struct evaluation *evaluation)
{
	const char *headline =
		"SpecLockMap is on, so branches near locked instructions can be overcounted";
	/* The event that shows SpecLockMap is read once in a check, for all the others. */
	const struct series *locks = shared_series(evaluation, TRIAL_SPEC_LOCK_MAP);
	/* If the kernel is counted too, so are its own locks. */
	bool tells = !evaluation->fit->includes_kernel &&
		     !open_was_unsupported(evaluation->machine, locks);
	bool unknown = tells && !require_series(evaluation, locks);
	bool on = tells && !unknown && series_max(locks) > 0;
	struct comparison comparison = compare_trial(evaluation, TRIAL_LOCKED);
	/* An excess that SpecLockMap may have caused is no fault while its state is unknown. */
	bool explained = (on || unknown) && is_high_within_erratum(&comparison);

	if (evaluation->fit->includes_kernel)
		conclude(evaluation, RESULT_UNMEASURED);
	if (on && explained)
		FOUND(EXPLAINED, SPEC_LOCK_MAP, headline, SHOWN_BY(comparison),
		      .follows_miscount = true);
	else if (on)
		FOUND(NOT_APPLICABLE, SPEC_LOCK_MAP, headline);
	if (!explained && is_miscount(comparison.fit))
		add_wrong_point(evaluation, (struct wrong_point){ .comparison = comparison });
}

static void check_in_txcp(struct evaluation *evaluation)
{
	const struct series *first = record_find(&evaluation->readings, TRIAL_IN_TXCP);

	/* Refused, without its one counter, or silent from the start: rr does without it then. */
	if (first && !series_moved(first) &&
	    (found_no_counter(first) || ((first->halt == HALT_OPEN || !first->halt) &&
					 !only_this_cpu_lacks(evaluation, first))))
		return;
	for (enum trial trial = TRIAL_IN_TXCP;
	     trial <= TRIAL_IN_TXCP_REENABLED &&
	     !cell_draft(evaluation->cell, CAUSE_IN_TXCP_UNDERCOUNT);
	     trial++) {
		struct comparison comparison = compare_trial(evaluation, trial);

		if (comparison.fit == FIT_LOW)
			FOUND(WRONG, IN_TXCP_UNDERCOUNT,
			      textf("an event with the IN_TXCP bit set loses counts%s",
				    trial == TRIAL_IN_TXCP
					    ? ""
					    : " once it has been disabled and enabled again"),
			      SHOWN_BY(comparison),
			      .needs_witness = !series_moved(comparison.series),
			      .follows_miscount = true);
		/* Healthy cores do that, and rr then takes the plain counter's value. */
		else if (is_high_within_erratum(&comparison))
			FOUND(EXPLAINED, IN_TXCP_OVERCOUNT,
			      "an event with the IN_TXCP bit set reads high, which rr allows for",
			      SHOWN_BY(comparison), .follows_miscount = true,
			      .comes_and_goes = true);
		else if (comparison.fit == FIT_HIGH)
			add_wrong_point(evaluation,
					(struct wrong_point){ .comparison = comparison });
	}
}

/* Before Linux 5.17, KVM counted no instruction that it emulated. The probe has two CPUIDs. */
static bool lacks_only_cpuids(const struct evaluation *evaluation,
			      const struct comparison *comparison)
{
	int64_t iterations = comparison->series->iterations;

	/* Both are lost every time, though interrupts may give a few back. */
	return evaluation->machine->environment.guest &&
	       evaluation->cell->event->role == ROLE_INSTRUCTIONS &&
	       comparison->got.low >= comparison->expected.low - 2 * iterations &&
	       comparison->got.low < comparison->expected.high - iterations;
}

static void check_cpuid_pair(struct evaluation *evaluation)
{
	struct comparison comparison = compare_trial(evaluation, TRIAL_CPUID_PAIR);

	if (comparison.fit == FIT_LOW && lacks_only_cpuids(evaluation, &comparison))
		FOUND(EXPLAINED, KNOWN_ERRATUM,
		      textf("%s leave out CPUID, which the hypervisor emulates", EVENT_WORDS),
		      SHOWN_BY(comparison), .when = { "emulated" }, .follows_miscount = true);
	else if (comparison.fit == FIT_LOW)
		FOUND(WRONG, CPUID_BRANCH_LOST,
		      "a branch between two CPUID instructions is not counted",
		      SHOWN_BY(comparison), .follows_miscount = true);
	else if (comparison.fit == FIT_HIGH)
		add_wrong_point(evaluation, (struct wrong_point){ .comparison = comparison });
}

/* Ticks must have had every trial that the row lists. */
static bool is_due(const struct evaluation *evaluation, enum quirk quirk, enum trial trial)
{
	const struct core_events *core = &evaluation->grid->kind->core;

	return record_find(&evaluation->readings, trial) ||
	       (evaluation->cell->check == CHECK_QUIRKS &&
		evaluation->cell->event->role == core->ticks && core->quirks.of[quirk] &&
		!(quirk == QUIRK_IN_TXCP &&
		  pmu_dropped_bits(evaluation->grid->cpu->pmu, evaluation->machine->arch,
				   core->quirks.of[quirk])));
}

static void evaluate(struct evaluation *evaluation)
{
	conclude(evaluation, RESULT_NOT_APPLICABLE);
	if (is_due(evaluation, QUIRK_SPEC_LOCK_MAP, TRIAL_LOCKED))
		check_locked(evaluation);
	if (is_due(evaluation, QUIRK_IN_TXCP, TRIAL_IN_TXCP))
		check_in_txcp(evaluation);
	if (is_due(evaluation, QUIRK_CPUID_PAIR, TRIAL_CPUID_PAIR))
		check_cpuid_pair(evaluation);
	if (evaluation->cell->check != CHECK_QUIRKS)
		return;
	check_points(evaluation);
	if (is_due(evaluation, QUIRK_XEN_INTERRUPT, TRIAL_WINDOW) &&
	    !record_find(&evaluation->readings, TRIAL_WINDOW))
		conclude(evaluation, RESULT_UNMEASURED);
}

static void evaluate_settings(struct evaluation *evaluation)
{
	const uint64_t *quirks = evaluation->grid->kind->core.quirks.of;
	const struct pmu *pmu = evaluation->grid->cpu->pmu;

	conclude(evaluation, RESULT_NOT_APPLICABLE);
	if (quirks[QUIRK_FREEZE_ON_SMI] && text_equal(pmu_file(pmu, "freeze_on_smi"), "0"))
		FOUND(NOT_APPLICABLE, FREEZE_ON_SMI,
		      "freeze_on_smi is 0, so the firmware's SMI handler may be counted now and "
		      "then");
	evaluation->cell->inspected = quirks[QUIRK_LSE];
	if (quirks[QUIRK_LSE] && !evaluation->machine->environment.lse)
		FOUND(NOT_APPLICABLE, NO_LSE, "this CPU has no LSE atomics", .machine_wide = true);
}

static bool has_cell(const struct cell_choice *choice)
{
	const uint64_t *quirks = choice->core->quirks.of;

	return choice->usual && has_quirk_probes(&choice->evidence->machine) &&
	       (quirks[QUIRK_SPEC_LOCK_MAP] || quirks[QUIRK_IN_TXCP] || quirks[QUIRK_CPUID_PAIR] ||
		quirks[QUIRK_XEN_INTERRUPT]);
}

const struct check_info quirks_check = {
	.summary = "the known bugs of this kind of core and of hypervisors",
	.bears_on_rr = true,
	.roles = BASIC_ROLE_BITS,
	.has_cell = has_cell,
	.row = &setup_row,
	.evaluate_row = evaluate_settings,
	.measure = measure,
	.evaluate = evaluate,
};
