/* The closing line on rr. */
#include "arch/arch.h"
#include "report/summary.h"

struct lines summary_blockers(const struct verdict *verdict)
{
	struct lines causes = { 0 };

	for_each_finding(finding, &verdict->findings)
		if (finding->blocks_rr &&
		    text_index(finding->cause->id, causes.items, causes.count) < 0)
			APPEND(causes.items, causes.count, finding->cause->id);
	return causes;
}

const char *summary_rr(const struct verdict *verdict)
{
	static const char *const origins[] = {
		[RR_GIVEN] = "",
		[RR_INSTALLED] = " (installed)",
		[RR_ASSUMED] = " (assumed; none on PATH)",
		[RR_BROKEN] = " (assumed; the one on PATH does not work)",
	};
	const char *rr = textf("rr %s%s", verdict->rr.version, origins[verdict->rr.origin]),
		   *list = "";
	const char *not_checked = all_causes[CAUSE_RR_NOT_CHECKED].id;
	struct lines causes = summary_blockers(verdict);

	if (!arch_has_rr(verdict->evidence->machine.arch))
		return textf("rr does not run on %s.", arch_names[verdict->evidence->machine.arch]);
	if (cpuset_count(&verdict->rr.cpus))
		return textf("%s can record on %s%s.", rr, text_cpus(&verdict->rr.cpus),
			     rr_needs_privilege(&verdict->evidence->machine, verdict->rr.release)
				     ? ", but only as root"
				     : "");
	for_each_in(cause, causes.items, causes.count)
		list = text_join(list, ", ", *cause == not_checked ? NULL : *cause);
	if (causes.count && !*list)
		return "Whether rr can record was not checked.";
	return textf("%s is not cleared to record here: %s.", rr, list);
}
