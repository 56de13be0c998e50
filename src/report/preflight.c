/* The reasons that go with `preflight`'s list of CPUs. */
#include "report/summary.h"

/* Settings with which this rr runs, but not always reliably. */
static bool is_warning(const struct finding *finding)
{
	return finding->cause->blocks_rr == RR_IF_REFUSED ||
	       finding->cause->blocks_rr == RR_WARNS || finding->cause->severity == SEVERITY_FAULT;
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
	const struct finding *above = NULL;

	for_each_finding(finding, &verdict->findings) {
		if (finding->cause->code != CAUSE_RR_ARCHITECTURE &&
		    (finding->blocks_rr || is_warning(finding) || view->verbose)) {
			print_finding(view, finding, depth_below(above, finding));
			above = finding;
			fputc('\n', view->out);
		}
	}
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
	print_wrapped(view->out, "", summary_rr(verdict));
}
