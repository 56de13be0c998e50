/* The line on rr. */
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
	const char *rr = textf("rr %s%s", verdict->rr.version, origins[verdict->rr.origin]);
	struct cpuset stopped = { 0 };
	bool in_doubt = false, by_fault = true;

	if (!arch_has_rr(verdict->evidence->machine.arch))
		return textf("rr does not run on %s.", arch_names[verdict->evidence->machine.arch]);
	if (cpuset_count(&verdict->rr.cpus))
		return textf("%s can record on %s%s.", rr, text_cpus(&verdict->rr.cpus),
			     rr_needs_privilege(&verdict->evidence->machine, verdict->rr.release)
				     ? ", but only as root"
				     : "");
	for_each_finding(finding, &verdict->findings) {
		enum cause_id code = finding->cause->code;

		if (!finding->blocks_rr || code == CAUSE_RR_NOT_CHECKED)
			continue;
		in_doubt = true;
		if (code == CAUSE_INCONCLUSIVE || code == CAUSE_RR_TOO_FEW_TRIALS ||
		    code == CAUSE_RR_NOT_CONFIRMED || code == CAUSE_CPU_UNAVAILABLE)
			continue;
		cpuset_unite(&stopped, &finding->cpus);
		by_fault &= finding->cause->severity == SEVERITY_FAULT;
	}
	if ((size_t)cpuset_count(&stopped) == verdict->results.count)
		return textf("%s CANNOT record%s here.", rr, by_fault ? " reliably" : "");
	return in_doubt ? textf("%s is not cleared to record here.", rr)
			: "Whether rr can record was not checked.";
}
