#include <limits.h>
#include <stdlib.h>
#include <string.h>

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

/* The rr to judge is the one that will run. */
static void put_rr_first_on_path(const char *program)
{
	const char *path = getenv("PATH"), *name = strrchr(program, '/');
	char folder[PATH_MAX];

	if (text_equal(name, "/rr") &&
	    realpath(textf("%.*s/", (int)(name - program), program), folder))
		setenv("PATH", text_join(folder, ":", path), true);
}

static enum status run_preflight(struct invocation *invocation)
{
	struct request *request = &invocation->evidence.request;
	struct confirmation *confirmation = &invocation->evidence.machine.confirmation;
	const struct verdict *verdict = &invocation->verdict;
	char **command = invocation->after_dashes;
	struct cpuset *chosen = NULL;

	for_each_in(event, request->overrides.events, request->overrides.event_count) {
		if (!role_is_basic(event->role) && event->role != ROLE_TICKS) {
			error_set(&invocation->error, "--event: the pre-flight does not count %s",
				  role_info(event->role)->words);
			return STATUS_USAGE;
		}
	}
	if (command && !*command) {
		error_set(&invocation->error, "expected a command after --");
		return STATUS_USAGE;
	}
	if (command) {
		if (GIVEN(invocation, FORMAT) && !GIVEN(invocation, OUTPUT)) {
			error_set(&invocation->error,
				  "standard output is the command's, so --format needs -o");
			return STATUS_USAGE;
		}
		if (!(chosen = host_choose_cpus_for(command, &invocation->error)))
			return STATUS_USAGE;
		put_rr_first_on_path(*command);
	}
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
						 .wrong_only = GIVEN(invocation, WRONG),
						 .colour = host_wants_colour(stderr) },
				 verdict);
	/* The list of CPUs is the answer, which --quiet does not silence. */
	invocation->given &= ~TAKES(QUIET);
	if ((!command || GIVEN(invocation, OUTPUT)) && !deliver(invocation, write_answer, verdict))
		return STATUS_USAGE;
	if (command)
		*chosen = verdict->rr.cpus;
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
	.operands = "[-- COMMAND...]",
	.summary = "can rr record here, and on which CPUs?",
	.description = "Runs COMMAND on the CPUs on which rr can record, and exits with its "
		       "status. Without a command, it prints those CPUs and exits 0. If there are "
		       "none, it runs and prints nothing, and exits 1, or 3 if it could not "
		       "measure. The reasons and their fixes go to standard error.",
	.example = "pmucheck preflight -- rr record /bin/true",
	.options = TAKES_SWEEP | TAKES(CONFIRM) | TAKES_VERDICT | TAKES(WRONG),
	.run = run_preflight,
};
