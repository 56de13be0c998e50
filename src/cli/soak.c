#include "cli/command.h"
#include "os/host.h"

#define DEFAULT_DURATION_MS 60000

static enum status run_soak(struct invocation *invocation)
{
	struct request *request = &invocation->evidence.request;
	struct page page;

	if (!choose_checks(invocation))
		return STATUS_USAGE;
	request->checks[CHECK_BASELINE] = request->checks[CHECK_SOAK] = true;
	request->load = GIVEN(invocation, LOAD);
	if (!GIVEN(invocation, DURATION))
		request->soak_ms = DEFAULT_DURATION_MS;
	if (!GIVEN(invocation, JOBS))
		request->jobs = MAX_CPUS;
	host_catch_interrupt();
	if (!sweep_and_judge(invocation))
		return STATUS_USAGE;
	enum status status = deliver_verdict(invocation, &invocation->verdict);

	/* Hours of evidence must not go down with a full disk. */
	if (status == STATUS_USAGE) {
		renderers[invocation->format](page_open(&page, invocation, NULL),
					      &invocation->verdict);
		page_save(&page, invocation, NULL);
	}
	return status;
}

const struct command soak_command = {
	.name = "soak",
	.summary = "repeat for a long time; error rates and the distribution of skid",
	.description = "Sweeps, then repeats windows and overflows on all CPUs at once, to catch a "
		       "rare miscount or lost interrupt. Ctrl-C ends it with the report so far.",
	.example = "pmucheck soak --duration 10m --load -o soak.json",
	.options = TAKES_SWEEP | TAKES_CHECKS | TAKES(DURATION) | TAKES(LOAD) | TAKES_OUTPUT,
	.run = run_soak,
};
