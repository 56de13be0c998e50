/* quirks: the traps that this core's row lists. Only a measured miscount is a fault. */
#include <inttypes.h>
#include <string.h>

#include "judge/inquiry.h"

/* The quirks that concern ticks are tried only where ticks work. */
static const struct gauge *working_ticks(const struct inquiry *inquiry)
{
	const struct cpu_verdict *subject = inquiry->subject;
	const struct gauge *lead = subject->gauges.lead;

	if (!lead || lead->event.role != subject->plan.ticks || is_discredited(subject, lead))
		return NULL;
	return lead;
}

/* FIT_EXACT also where the trial does not apply or could not be made. */
static struct comparison compare_ticks(struct inquiry *inquiry, const char *trial)
{
	const struct series *series = inquiry_find(inquiry, trial);
	const struct gauge *ticks = working_ticks(inquiry);

	if (!ticks || is_unsupported(inquiry, series) || !inquiry_has(inquiry, series) ||
	    !series->probe)
		return (struct comparison){ .fit = FIT_EXACT };
	inquiry_conclude(inquiry, OUTCOME_PASS);
	return inquiry_compare(inquiry, ticks, series, MANNER_LONG);
}

static void report_quirk(struct inquiry *inquiry, const char *cause, const char *headline,
			 const struct comparison *comparison)
{
	CLAIM(inquiry, .cause = cause, .headline = headline,
	      .detail = comparison_words(inquiry, comparison));
}

static void judge_spec_lock_map(struct inquiry *inquiry)
{
	const struct series *commits = inquiry_find(inquiry, "spec-lock-map");
	const char *bypass = property_get(&inquiry->machine->settings, "spec_store_bypass");
	const struct gauge *lead = inquiry->subject->gauges.lead;

	/* The kernel's own locks would be counted too. */
	if (lead && inquiry->subject->grades[lead->event.role].leaks) {
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
		return;
	}
	struct comparison ticks = compare_ticks(inquiry, "locked");
	bool measured = !is_unsupported(inquiry, commits) && inquiry_has(inquiry, commits);

	if (measured)
		inquiry_conclude(inquiry, OUTCOME_PASS);
	if (!measured || series_max(commits) <= 0) {
		if (is_miscount(ticks.fit))
			report_miscount(inquiry, working_ticks(inquiry), &ticks,
					"around locked instructions", NULL);
		return;
	}
	/* On Zen and Zen+, the per-process store-bypass mitigation rewrites the same register. */
	bool undone = inquiry->subject->plan.quirks.of[QUIRK_BYPASS_CLEARS_LOCK_MAP] && bypass &&
		      strstr(bypass, "prctl");

	CLAIM(inquiry, .cause = "spec-lock-map",
	      .headline = "SpecLockMap is on, so ticks can overcount near locked instructions",
	      .detail = is_miscount(ticks.fit) ? comparison_words(inquiry, &ticks) : NULL,
	      .tags = undone ? "undone" : NULL,
	      .rr = is_miscount(ticks.fit) ? CLAIM_BLOCKS_RR : CLAIM_BY_CAUSE);
}

static void judge_in_txcp(struct inquiry *inquiry)
{
	const struct series *first = inquiry_find(inquiry, "in-txcp");

	/* Refused, or silent from the start, it is unsupported, which rr copes with. */
	if (!series_done(first) || !series_max(first))
		return;
	struct comparison again = compare_ticks(inquiry, "in-txcp-reenabled");

	if (again.fit == FIT_UNDER)
		report_quirk(
			inquiry, "in-txcp-undercount",
			"with IN_TXCP, a counter that is disabled and enabled again loses counts",
			&again);
}

static void judge_cpuid_pair(struct inquiry *inquiry)
{
	struct comparison ticks = compare_ticks(inquiry, "cpuid-pair");

	if (ticks.fit == FIT_UNDER)
		report_quirk(inquiry, "cpuid-branch-lost",
			     "a branch between two CPUID instructions is not counted", &ticks);
	else if (ticks.fit == FIT_OVER)
		report_miscount(inquiry, working_ticks(inquiry), &ticks, "around CPUID", NULL);
}

void judge_overflowing_window(struct inquiry *inquiry)
{
	struct comparison ticks = compare_ticks(inquiry, "overflowing");

	/* A shortfall is not this quirk: the kernel may throttle an event that overflows. */
	if (ticks.fit == FIT_OVER)
		report_quirk(inquiry, "interrupt-overcount",
			     "the overflow interrupt itself adds ticks", &ticks);
}

static void judge_freeze_on_smi(struct inquiry *inquiry)
{
	const struct pmu *pmu = inquiry->cpu->pmu;

	if (!pmu || !text_equal(property_get(&pmu->sysfs, "freeze_on_smi"), "0"))
		return;
	/* rr looks for the setting under the name "cpu" only, and so misses it on a hybrid. */
	CLAIM(inquiry, .cause = "freeze-on-smi",
	      .headline = "freeze_on_smi is 0, so firmware code may be counted now and then",
	      .rr = text_equal(pmu->name, "cpu") ? CLAIM_BY_CAUSE : CLAIM_SPARES_RR);
}

static void judge_lse(struct inquiry *inquiry)
{
	inquiry_conclude(inquiry, OUTCOME_PASS);
	if (!inquiry->machine->environment.lse)
		CLAIM(inquiry, .cause = "no-lse", .headline = "this CPU has no LSE atomics",
		      .machine_wide = true);
}

void judge_quirks(struct inquiry *inquiry)
{
	static void (*const judges[QUIRK_COUNT])(struct inquiry *) = {
		[QUIRK_SPEC_LOCK_MAP] = judge_spec_lock_map,
		[QUIRK_IN_TXCP] = judge_in_txcp,
		[QUIRK_CPUID_PAIR] = judge_cpuid_pair,
		[QUIRK_XEN_INTERRUPT] = judge_overflowing_window,
		[QUIRK_FREEZE_ON_SMI] = judge_freeze_on_smi,
		[QUIRK_LSE] = judge_lse,
	};

	inquiry_lead(inquiry);
	for (size_t quirk = 0; quirk < QUIRK_COUNT; quirk++)
		if (inquiry->subject->plan.quirks.of[quirk] && judges[quirk])
			judges[quirk](inquiry);
}
