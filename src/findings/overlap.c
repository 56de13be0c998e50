#include "findings/finding.h"

/* Does `first` already say what `other` says, or give the reason for it? */
static bool accounts_for(const struct draft *first, const struct draft *other)
{
	switch (other->cause) {
	case CAUSE_SKID:
		return first->cause == CAUSE_SKID && first < other &&
		       first->cell->event == other->cell->event;
	case CAUSE_RARE_SKID:
		return first->cause == CAUSE_SKID ||
		       (first->cause == other->cause && first < other);
	case CAUSE_RR_ONLY_ROOT:
		return first->cause == CAUSE_NO_PMU || first->cause == CAUSE_RR_NOT_CHECKED;
	case CAUSE_FEW_COUNTERS:
		return (draft_has_condition(other, "only-watchdog") ||
			draft_has_condition(other, "group")) &&
		       ((first->cause == CAUSE_FEW_COUNTERS && first->series) ||
			first->cause == CAUSE_BUSY);
	case CAUSE_CGROUP_MISCOUNT:
		return first->cause == CAUSE_SYSTEM_WIDE_MISCOUNT;
	case CAUSE_BREAKPOINT_UNAVAILABLE:
		return draft_has_condition(first, "no-perf");
	case CAUSE_USER_READ_DISABLED:
		/* Only sysfs tells how to ask an Arm PMU for access. */
		return first->cause == CAUSE_NO_SYSFS && !draft_has_condition(other, "switch");
	case CAUSE_RING_BUFFER_REFUSED:
		return first->cause == CAUSE_NO_LOCKED_MEMORY;
	case CAUSE_RR_PARANOID:
		return draft_has_condition(first, "paranoid");
	case CAUSE_UNKNOWN_CPU:
	case CAUSE_UNCONFIRMED_EXPECTATION:
	case CAUSE_NO_TICKS:
	case CAUSE_RR_UNKNOWN_CPU:
		return first->cause == CAUSE_NO_SYSFS && draft_has_condition(first, "unidentified");
	default:
		return false;
	}
}

void drafts_drop_repeats(struct drafts *drafts)
{
	size_t kept = 0;

	for_each_draft(other, drafts) {
		for_each_draft(first, drafts) {
			if (other->headline && first->headline && accounts_for(first, other)) {
				first->blocks_rr |= other->blocks_rr;
				other->headline = NULL;
			}
		}
	}
	for_each_draft(draft, drafts)
		if (draft->headline)
			drafts->items[kept++] = *draft;
	drafts->count = kept;
}

/* The finding on the CPUs where a plain event counts also says that it reads 0 on the others. */
void findings_drop_repeats(struct findings *findings)
{
	bool said = false;
	size_t kept = 0;

	for_each_finding(finding, findings)
		said |= finding->cause->code == CAUSE_PLAIN_EVENT_ONE_PMU &&
			conditions_hold(finding->conditions, "!other-pmu");
	for_each_finding(finding, findings)
		if (!said || conditions_hold(finding->conditions, "!other-pmu"))
			findings->items[kept++] = *finding;
	findings->count = kept;
}
