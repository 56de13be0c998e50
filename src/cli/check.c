#include "cli/command.h"

static enum status run_check(struct invocation *invocation)
{
	if (!choose_checks(invocation) || !sweep_and_judge(invocation))
		return STATUS_USAGE;
	return deliver_verdict(invocation, &invocation->verdict);
}

const struct command check_command = {
	.name = "check",
	.summary = "sweep the CPUs, with a verdict for each CPU and PMU (the default)",
	.description =
		"Tells whether this machine's performance counters count exactly, on every CPU. "
		"Exits 0 if all pass, 1 on a fault, 2 on bad usage, input or output, and 3 if some "
		"CPU could not be measured.",
	.example = "pmucheck check --cpus 0 --skip single-step",
	.options = TAKES_SWEEP | TAKES_CHECKS | TAKES_OUTPUT,
	.run = run_check,
};
