/* breakpoint: a debug register counts the stores of `volatile-match`. It needs no PMU. */
#include <errno.h>
#include <linux/perf_event.h>

#include "arch/arch.h"
#include "measure/point.h"
#include "results/evaluation.h"

static void measure(struct cpu_run *run)
{
	/* Every hit is an exception, which takes microseconds. */
	static const uint64_t lengths[PROBE_LENGTHS] = { 3, 10, 20 };
	struct counter counter = counter_raw(run, ROLE_NONE, (struct encoding){ 0 }, TRIAL_STORES);

	counter.attr.type = PERF_TYPE_BREAKPOINT;
	if (!counter_start(&counter))
		return;
	for (size_t i = 0; i < PROBE_LENGTHS; i++) {
		struct os_run probe = cpu_run_probe(run, "volatile-match", lengths[i]);

		if (!counter_take(&counter, &probe, 1))
			break;
	}
	counter_close(&counter);
}

static void evaluate(struct evaluation *evaluation)
{
	const struct series *last = record_find(&evaluation->readings, TRIAL_STORES);

	if (evaluation->machine->environment.survey.killed)
		add_draft(evaluation, killed_draft(evaluation));
	/* ENOSPC is the answer both where all are taken and where there are none. */
	if (open_was_unsupported(evaluation->machine, last) || (last && last->error == ENOSPC)) {
		if (arch_info[evaluation->machine->arch]->cannot_step)
			conclude(evaluation, RESULT_NOT_APPLICABLE);
		else
			FOUND(UNAVAILABLE, BREAKPOINT_UNAVAILABLE,
			      textf("no hardware watchpoint is available (%s)", ERROR_WORDS(last)),
			      .machine_wide = true);
		return;
	}
	for_each_series(series, &evaluation->readings) {
		struct range stores = { series->iterations, series->iterations };

		if (!require_series(evaluation, series))
			continue;
		struct comparison comparison = compare_bounds(evaluation, series, stores);

		conclude(evaluation, series->probe ? RESULT_EXACT : RESULT_UNMEASURED);
		if (series->probe && is_miscount(comparison.fit))
			FOUND(WRONG, BREAKPOINT_MISCOUNT,
			      "a hardware watchpoint miscounts the stores to a word",
			      SHOWN_BY(comparison), .machine_wide = true);
	}
	if (evaluation->readings.count < PROBE_LENGTHS)
		conclude(evaluation, RESULT_UNMEASURED);
}

const struct check_info breakpoint_check = {
	.summary = "a hardware watchpoint counts stores; needs no PMU",
	.bears_on_rr = true,
	.row = &watchpoint_row,
	.evaluate_row = evaluate,
	.measure = measure,
};
