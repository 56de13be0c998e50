/* The reasons that go with `preflight`'s list of CPUs. */
#include "arch/arch.h"
#include "report/summary.h"

/* What stops rr, and the settings with which it runs, but not always reliably. */
static bool is_shown(const struct view *view, const struct verdict *verdict,
		     const struct finding *finding)
{
	(void)verdict;
	return finding->cause->code != CAUSE_RR_ARCHITECTURE &&
	       (view->verbose || finding->blocks_rr || finding->cause->blocks_rr == RR_IF_REFUSED ||
		finding->cause->blocks_rr == RR_WARNS ||
		finding->cause->severity == SEVERITY_FAULT);
}

/* Only here, for the person at the terminal: it may name their files or their host. */
static void print_rr_words(const struct view *view, const struct os_rr_run *run)
{
	if (*run->printed)
		PRINT_WRAPPED(view->out, "rr said: ", "%s\n", run->printed);
}

void render_preflight(const struct view *view, const struct verdict *verdict)
{
	const struct confirmation *confirmation = &verdict->evidence->machine.confirmation;

	print_wrapped(view->out, "", summary_rr(verdict));
	if (!cpuset_count(&verdict->rr.cpus) && arch_has_rr(verdict->evidence->machine.arch))
		print_next(view, verdict);
	print_findings(view, verdict, is_shown);
	print_rr_words(view, &verdict->evidence->machine.environment.survey.rr_query);
	for (size_t i = 0; i < confirmation->count; i++) {
		print_rr_words(view, &confirmation->trials[i].run);
		if (!confirmation->trials[i].run.end)
			fprintf(view->out, "rr recorded and replayed a test program on CPU %d.\n",
				confirmation->trials[i].cpu);
	}
	if (summary_other_cpus(verdict, false))
		PRINT_WRAPPED(view->out, "", "Not checked: %s.",
			      summary_other_cpus(verdict, false));
	if (view->wrong_only)
		print_readings(view, verdict);
}
