#include "cli/command.h"

static enum status run_check(struct invocation *invocation)
{
	struct saved baseline;

	/* Read first, so that a bad file costs no sweep and -o may name the same file. */
	if (ARGUMENT(invocation, BASELINE) && !baseline_load(&baseline, invocation))
		return STATUS_USAGE;
	if (invocation->evidence.request.level == LEVEL_FULL && GIVEN(invocation, OUTPUT))
		protect_long_run(invocation);
	if (!choose_checks(invocation) || !sweep_and_judge(invocation))
		return STATUS_USAGE;
	return ARGUMENT(invocation, BASELINE) ? compare_sweep_with(invocation, &baseline.verdict)
					      : deliver_verdict(invocation, &invocation->verdict);
}

const struct command check_command = {
	.name = "check",
	.summary = "test the counters of every CPU (the default)",
	.description = "Tells whether this machine's performance counters count exactly. It sweeps "
		       "the CPUs: on each in turn it runs loops whose counts are known, and "
		       "compares. Exits 0 if every CPU passes, 1 if a counter is wrong, 2 on a bad "
		       "option or file, and 3 if some CPU could not be measured.",
	.example = "pmucheck check --cpus 0 --skip single-step",
	.options = TAKES_SWEEP | TAKES_CHECKS | TAKES(BASELINE) | TAKES_VERDICT | TAKES(WRONG),
	.run = run_check,
};
