/* The reasons that go with `preflight`'s list of CPUs. */
#include "report/summary.h"

/* Settings with which this rr runs, but not always reliably. */
static bool is_warning(const struct finding *finding)
{
	return finding->cause->blocks_rr == RR_IF_REFUSED ||
	       finding->cause->severity == SEVERITY_FAULT;
}

void render_preflight(const struct view *view, const struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->finding_count; i++) {
		const struct finding *finding = &verdict->findings[i];

		if (finding->blocks_rr || is_warning(finding) || view->verbose) {
			print_finding(view, finding, DEPTH_REMEDY);
			fputc('\n', view->out);
		}
	}
	print_wrapped(view->out, "", summary_rr(view->arena, verdict));
}
