#include "cli/command.h"

static enum status run_reproduce(struct invocation *invocation)
{
	struct saved saved;

	return saved_load(&saved, invocation, invocation->operands[0], &invocation->error)
		       ? STATUS_PASS
		       : STATUS_USAGE;
}

const struct command reproduce_command = {
	.name = "reproduce",
	.operands = "REPORT",
	.summary = "write a C program that repeats a fault in a report",
	.description = "",
	.example = "pmucheck reproduce node7.json -o fault.c",
	.options = TAKES(CPUS) | TAKES(PROBE) | TAKES(TABLES) | TAKES(OUTPUT) | TAKES(HELP) |
		   TAKES(VERSION),
	.least_operands = 1,
	.most_operands = 1,
	.reads_reports = true,
	.run = run_reproduce,
};
