#include "cli/command.h"
#include "os/host.h"

static enum status run_preflight(struct invocation *invocation)
{
	struct request *request = &invocation->evidence.request;
	const struct verdict *verdict = &invocation->verdict;
	struct page page;

	for_each_check(check)
		request->checks[check] = check_info[check].bears_on_rr || request->required[check];
	request->ticks_only = true;
	if (!sweep_and_judge(invocation))
		return STATUS_USAGE;
	bool ready = cpuset_count(&verdict->rr.cpus);

	if (!GIVEN(invocation, QUIET))
		render_preflight(&(struct view){ .out = stderr,
						 .arena = &invocation->arena,
						 .verbose = GIVEN(invocation, VERBOSE),
						 .colour = host_wants_colour(stderr) },
				 verdict);
	infer_format(invocation);
	page_open(&page, invocation, invocation->output);
	if (invocation->format != FORMAT_text)
		renderers[invocation->format](&page.view, verdict);
	else if (ready)
		fprintf(page.view.out, "%s\n",
			text_cpu_list(&invocation->arena, &verdict->rr.cpus));
	if (!page_save(&page, invocation, invocation->output))
		return STATUS_USAGE;
	if (ready)
		return STATUS_PASS;
	return verdict->outcome == OUTCOME_UNMEASURED ? STATUS_UNMEASURED : STATUS_FAULT;
}

const struct command preflight_command = {
	.name = "preflight",
	.summary = "can rr record here, and on which CPUs?",
	.description = "Prints the CPUs on which rr can record and exits 0; or prints nothing and "
		       "exits 1, or 3 if it could not measure. The reasons and their fixes go to "
		       "standard error.",
	.example = "cpus=$(pmucheck preflight) && taskset -c \"$cpus\" rr record /bin/true",
	.options = TAKES_SWEEP | TAKES_OUTPUT,
	.run = run_preflight,
};
