#include "arch/arch.h"
#include "cli/command.h"
#include "os/host.h"
#include "rr/fitness.h"

/* Tries rr on one CPU of each kind that the first verdict cleared, and judges again. */
static void confirm(struct invocation *invocation)
{
	struct evidence *evidence = &invocation->evidence;
	struct confirmation *confirmation = &evidence->machine.confirmation;

	rr_plan_trials(&evidence->machine, &invocation->verdict.rr.cpus);
	for (size_t i = 0; i < confirmation->count; i++)
		os_rr_try(&confirmation->trials[i]);
	confirmation->state = CONFIRMATION_DONE;
	judge(&invocation->verdict, evidence, invocation->tables, NULL);
}

static bool rr_could_not_be_tried(const struct confirmation *confirmation)
{
	for (size_t i = 0; i < confirmation->count; i++)
		if (confirmation->trials[i].run.end == OS_RR_NOT_RUN)
			return true;
	return false;
}

static void write_answer(const struct view *view, enum format format, const void *result)
{
	const struct verdict *verdict = result;

	if (format != FORMAT_text)
		renderers[format](view, verdict);
	else if (cpuset_count(&verdict->rr.cpus))
		fprintf(view->out, "%s\n", text_cpu_list(&verdict->rr.cpus));
}

static enum status run_preflight(struct invocation *invocation)
{
	struct request *request = &invocation->evidence.request;
	struct confirmation *confirmation = &invocation->evidence.machine.confirmation;
	const struct verdict *verdict = &invocation->verdict;

	request->checks = request->required;
	for_each_check(check)
		request->checks |= check_info[check]->bears_on_rr ? CHECK_BIT(check) : 0;
	request->ticks_only = true;
	if (!measure_machine(invocation))
		return STATUS_USAGE;
	confirmation->state =
		GIVEN(invocation, CONFIRM) ? CONFIRMATION_PENDING : CONFIRMATION_NOT_ASKED;
	judge(&invocation->verdict, &invocation->evidence, invocation->tables, NULL);
	if (GIVEN(invocation, CONFIRM))
		confirm(invocation);
	bool ready = cpuset_count(&verdict->rr.cpus);

	if (!GIVEN(invocation, QUIET) && stream_is_free(invocation, stderr))
		render_preflight(&(struct view){ .out = stderr,
						 .verbose = GIVEN(invocation, VERBOSE),
						 .colour = host_wants_colour(stderr) },
				 verdict);
	/* The list of CPUs is the answer, which --quiet does not silence. */
	invocation->given &= ~TAKES(QUIET);
	if (!deliver(invocation, write_answer, verdict))
		return STATUS_USAGE;
	if (ready)
		return STATUS_PASS;
	if (!arch_has_rr(invocation->evidence.machine.arch))
		return STATUS_FAULT;
	return verdict->outcome == OUTCOME_UNMEASURED || rr_could_not_be_tried(confirmation)
		       ? STATUS_UNMEASURED
		       : STATUS_FAULT;
}

const struct command preflight_command = {
	.name = "preflight",
	.summary = "can rr record here, and on which CPUs?",
	.description = "Prints the CPUs on which rr can record and exits 0; or prints nothing and "
		       "exits 1, or 3 if it could not measure. The reasons and their fixes go to "
		       "standard error.",
	.example = "cpus=$(pmucheck preflight) && taskset -c \"$cpus\" rr record /bin/true",
	.options = TAKES_SWEEP | TAKES(CONFIRM) | TAKES_OUTPUT,
	.run = run_preflight,
};
