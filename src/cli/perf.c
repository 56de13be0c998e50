#include "cli/command.h"
#include "results/uses.h"

/* It takes seconds for each PMU. */
#define LEFT_OUT CHECK_BIT(CHECK_WRAP)

static enum status run_perf(struct invocation *invocation)
{
	struct request *request = &invocation->evidence.request;

	request->level = LEVEL_FULL;
	request->for_perf = true;
	for_each_of(use, uses)
		invocation->only |= (CHECK_BIT(use->check) | use->others) & ~LEFT_OUT;
	invocation->given |= TAKES(ONLY);
	return check_command.run(invocation);
}

const struct command perf_command = {
	.name = "perf",
	.summary = "what can perf be trusted for on this machine?",
	.description = "Checks twelve uses of perf, from counting to caches, precise sampling and "
		       "top-down, on every CPU. For each it prints whether to trust it, a perf "
		       "command that works here, and the fix where none does. Exits as `pmucheck "
		       "check` does: a feature that the machine lacks is no fault.",
	.example = "pmucheck perf --cpus 0",
	.options = TAKES_MACHINE | TAKES(REQUIRE) | TAKES(STRICT) | TAKES(LABEL) | TAKES(BASELINE) |
		   TAKES_VERDICT | TAKES(WRONG),
	.run = run_perf,
};
