#include "cli/command.h"

static enum status run_show(struct invocation *invocation)
{
	struct saved saved;

	if (!saved_load(&saved, invocation, invocation->operands[0], &invocation->error))
		return STATUS_USAGE;
	return saved.evidence.discovery ? show_discovery(invocation, &saved)
					: deliver_verdict(invocation, &saved.verdict);
}

const struct command show_command = {
	.name = "show",
	.operands = "FILE",
	.summary = "print the results in a saved report, on any machine",
	.description = "Works out the results again from the readings in a saved report, ignoring "
		       "the verdicts stored in it, and exits as `pmucheck check` would. FILE may "
		       "be - for standard input.",
	.example = "pmucheck show node7.json --verbose",
	.options = TAKES(CPUS) | TAKES(REQUIRE) | TAKES(STRICT) | TAKES(TABLES) |
		   TAKES(RR_VERSION) | TAKES_VERDICT | TAKES(WRONG),
	.least_operands = 1,
	.most_operands = 1,
	.reads_reports = true,
	.run = run_show,
};
