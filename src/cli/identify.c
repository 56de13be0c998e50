#include "cli/command.h"

static enum status run_identify(struct invocation *invocation)
{
	struct page page;

	if (!measure_machine(invocation))
		return STATUS_USAGE;
	verdict_start(&invocation->verdict, &invocation->evidence, &invocation->tables);
	infer_format(invocation);
	renderer *render =
		invocation->format == FORMAT_json ? render_identity_json : render_identity_text;

	render(page_open(&page, invocation, invocation->output), &invocation->verdict);
	return page_deliver(&page, invocation) ? STATUS_PASS : STATUS_USAGE;
}

const struct command identify_command = {
	.name = "identify",
	.summary = "CPUs, PMUs and the table rows that apply; opens no event",
	.description = "Shows each kind of core, its PMU, and the events that a sweep would use on "
		       "it. Opens no event, and so needs no permission.",
	.example = "pmucheck identify --format json",
	.options = TAKES_MACHINE | TAKES_OUTPUT,
	.text_or_json = true,
	.run = run_identify,
};
