#include "cli/command.h"

static void write_identity(const struct view *view, enum format format, const void *subject)
{
	const struct verdict *verdict = subject;

	render_identity(view, format, verdict, machine_other_pmus(&verdict->evidence->machine));
}

static enum status run_identify(struct invocation *invocation)
{
	if (!measure_machine(invocation))
		return STATUS_USAGE;
	invocation->verdict.evidence = &invocation->evidence;
	results_identify(&invocation->verdict.results, &invocation->evidence, invocation->tables);
	return deliver(invocation, write_identity, &invocation->verdict) ? STATUS_PASS
									 : STATUS_USAGE;
}

const struct command identify_command = {
	.name = "identify",
	.summary = "show the CPUs, their PMUs and the events that would be tested",
	.description = "Shows each kind of core, its PMU, and the events that `pmucheck check` "
		       "would test on it, and lists the other PMUs. It measures nothing, and so "
		       "needs no permission.",
	.example = "pmucheck identify --format json",
	.options = (TAKES_MACHINE & ~TAKES(JOBS)) | TAKES_OUTPUT,
	.text_or_json = true,
	.run = run_identify,
};
