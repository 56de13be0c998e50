#include "cli/command.h"
#include "os/host.h"
#include "report/summary.h"

#define DEFAULT_DURATION_MS 60000

/* Minutes of waiting should not end in silence. */
static void say_where_saved(struct invocation *invocation)
{
	enum outcome outcome = invocation->verdict.outcome;
	const char *report = output_in(invocation, FORMAT_json);

	fprintf(stderr, "%s\npmucheck: %s%s; the result is in %s\n",
		answer_counters(&invocation->verdict), outcome_names[outcome],
		invocation->evidence.request.strict ? " (strict)" : "",
		text_clean(report ? report : invocation->outputs->path));
	if (outcome != OUTCOME_PASS && report)
		fputs("Give that file to `pmucheck show` to see why.\n", stderr);
}

static enum status run_soak(struct invocation *invocation)
{
	struct request *request = &invocation->evidence.request;

	if (!choose_checks(invocation))
		return STATUS_USAGE;
	request->checks |= CHECK_BIT(CHECK_BASELINE) | CHECK_BIT(CHECK_SOAK);
	request->load = GIVEN(invocation, LOAD);
	if (!GIVEN(invocation, DURATION))
		request->soak_ms = DEFAULT_DURATION_MS;
	if (!GIVEN(invocation, SEED))
		request->seed = 1 + os_wall_time() % 1000000;
	if (!GIVEN(invocation, JOBS))
		request->jobs = MAX_CPUS;
	protect_long_run(invocation);
	if (!sweep_and_judge(invocation))
		return STATUS_USAGE;
	enum status status = deliver_verdict(invocation, &invocation->verdict);

	/* A full disk may have refused the rescued report too. */
	if (status == STATUS_USAGE && !stream_has_output(invocation, stdout))
		write_to(invocation,
			 (struct output){ STANDARD_OUTPUT, invocation->outputs->format },
			 write_verdict, &invocation->verdict);
	if (status != STATUS_USAGE && GIVEN(invocation, OUTPUT) && !GIVEN(invocation, QUIET) &&
	    !stream_has_output(invocation, stderr))
		say_where_saved(invocation);
	return status;
}

const struct command soak_command = {
	.name = "soak",
	.summary = "test for minutes or hours, to catch rare errors",
	.description = "Runs the checks, then counts loops and triggers overflow interrupts over "
		       "and over on all CPUs at once, to catch a rare miscount or lost interrupt. "
		       "It reports error rates, and how late the interrupts came (their skid). "
		       "Ctrl-C or a hang-up ends it early, with the results so far.",
	.example = "pmucheck soak --duration 10m --load -o soak.json",
	.options = TAKES_SWEEP | TAKES_CHECKS | TAKES(DURATION) | TAKES(LOAD) | TAKES(SEED) |
		   TAKES_VERDICT | TAKES(WRONG),
	.run = run_soak,
};
