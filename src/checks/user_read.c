/* user-read: RDPMC or its Arm counterpart, against read() and against the computed count. */
#include "arch/arch.h"
#include "measure/point.h"
#include "results/evaluation.h"

#define ROUNDS 8

static void measure(struct cpu_run *run)
{
	condition_take(run, CONDITION_USER_READ, ROUNDS);
}

static struct draft access_off_draft(const struct evaluation *evaluation)
{
	const struct pmu *pmu = evaluation->grid->cpu->pmu;
	bool has_switch =
		arch_info[evaluation->machine->arch]->user_read_switch || pmu_user_access(pmu);
	const char *rdpmc = pmu_file(pmu, "rdpmc");
	bool allowed = machine_setting(evaluation->machine, "perf_user_access", 0) > 0 ||
		       (rdpmc && !text_equal(rdpmc, "0"));
	struct draft draft = { RESULT_UNAVAILABLE, CAUSE_USER_READ_DISABLED, .machine_wide = true };

	if (evaluation->machine->environment.survey.ring_error) {
		draft.cause = CAUSE_RING_BUFFER_REFUSED;
		draft.headline = "a read from user space needs the event's page, which this "
				 "process may not map";
	} else if (has_switch && allowed) {
		draft.headline = "a program that reads a counter directly traps, although the "
				 "kernel's setting allows it";
		draft.when[0] = "allowed";
	} else {
		draft.headline =
			textf("%s, so a program that reads a counter directly traps",
			      has_switch ? "user-space access to the counters is turned off"
					 : "this PMU's driver offers no user-space access");
		draft.when[0] = has_switch ? "switch" : NULL;
	}
	return draft;
}

static void evaluate(struct evaluation *evaluation)
{
	const struct expectation *expectation = &evaluation->fit->in_use;
	struct record spans = readings_of_trial(evaluation, TRIAL_SPAN);
	const struct series *shorter = spans.series, *longer = record_find(&spans, TRIAL_SPAN);

	if (user_reads_are_off(evaluation, longer) || user_reads_are_off(evaluation, shorter)) {
		add_draft(evaluation, access_off_draft(evaluation));
		return;
	}
	check_points(evaluation);
	if (evaluation->cell->result == RESULT_WRONG || !series_done(shorter) ||
	    !series_done(longer) || !shorter->probe || !longer->probe ||
	    spans_have_slope(expectation, shorter, longer))
		return;
	if (series_times(longer) < ENOUGH_WINDOWS)
		conclude(evaluation, RESULT_UNMEASURED);
	else
		FOUND(WRONG, USER_READ_MISMATCH,
		      textf("%s read differently from user space than through read()", EVENT_WORDS),
		      "A longer run of the probe does not add as much to the count as it should.",
		      .follows_miscount = true);
}

/* No command of perf reads this way. */
static struct use_advice advise(const struct evidence *evidence, const struct grid *grid)
{
	(void)evidence;
	return (struct use_advice){
		.fact = pmu_user_access(grid->cpu->pmu)
				? "libperf's perf_evsel__mmap(), with the term rdpmc"
				: "libperf's perf_evsel__mmap()"
	};
}

const struct check_info user_read_check = {
	.summary = "reading from user space agrees with read()",
	.roles = BASIC_ROLE_BITS,
	.one_counter = true,
	.measure = measure,
	.advise = advise,
	.evaluate = evaluate,
};
