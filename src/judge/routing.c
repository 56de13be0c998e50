/* routing: where generic events count, with the extended type and without. */
#include "judge/inquiry.h"

static bool counts(const struct series *series)
{
	return series_done(series) && series_max(series) > 0;
}

static void judge_generic(struct inquiry *inquiry, const struct series *series)
{
	const struct gauge *instructions = &inquiry->subject->gauges.of[ROLE_INSTRUCTIONS];

	if (counts(series) && instructions->settled)
		judge_series(inquiry, series, MANNER_DETOUR, "when opened as the generic event");
	else if (counts(series))
		inquiry_conclude(inquiry, OUTCOME_PASS);
	else if (series && series->halt == HALT_NOT_RUNNING &&
		 counts(inquiry_find(inquiry, "own-pmu")))
		CLAIM(inquiry, .cause = "wrong-pmu",
		      .headline =
			      "a generic event for this PMU lands on another, and never runs here",
		      .gauge = instructions);
	else if (inquiry_has(inquiry, series) && instructions->state == GAUGE_LIVE)
		CLAIM(inquiry, .cause = "undercount",
		      .headline =
			      "the generic instructions event reads 0, although the raw one counts",
		      .gauge = instructions);
}

static bool has_rival_pmus(const struct machine *machine)
{
	size_t in_use = 0;

	for (size_t i = 0; i < machine->pmu_count; i++)
		in_use += cpuset_next(&machine->pmus[i].cpus, -1) >= 0;
	return in_use > 1;
}

void judge_routing(struct inquiry *inquiry)
{
	const struct series *extended = inquiry_find(inquiry, "extended");
	const struct series *plain = inquiry_find(inquiry, "plain");
	bool rivals = has_rival_pmus(inquiry->machine);

	if (!inquiry_lead(inquiry))
		return;
	if (extended && !is_unsupported(inquiry, extended))
		judge_generic(inquiry, extended);
	else if (rivals && plain && plain->halt == HALT_NOT_RUNNING)
		inquiry_conclude(inquiry,
				 OUTCOME_PASS); /* It is bound to another PMU, as it must be. */
	else if (!is_unsupported(inquiry, plain))
		judge_generic(inquiry, plain);
	if (rivals && extended && is_unsupported(inquiry, extended))
		CLAIM(inquiry, .cause = "no-extended-type",
		      .headline = phrase(inquiry,
					 "this kernel cannot aim a generic event at one PMU (%s)",
					 errno_name(inquiry->scratch, extended->error)),
		      .machine_wide = true);
	if (rivals && counts(plain))
		CLAIM(inquiry, .cause = "plain-event-one-pmu",
		      .headline = "a plain generic event counts here, and on no other PMU");
}
