/* multiplex: with more events than counters, all get a turn, scale sanely and read rightly. */
#include <inttypes.h>
#include <stdlib.h>

#include "judge/inquiry.h"
#include "judge/wants.h"

/* Scaling assumes an even pace, which a change of clock speed or a busy sibling upsets. */
#define TOLERANCE_DIVISOR 4
#define SLOWEST_TICK_MS 10

bool estimates_are_sane(const struct gauge *gauge, const struct series *estimates)
{
	if (!series_done(estimates) || !estimates->probe)
		return false;
	struct range whole = event_expect(&gauge->event, estimates->probe, estimates->iterations);

	return series_min(estimates) >= whole.low - whole.low / TOLERANCE_DIVISOR &&
	       series_max(estimates) <= whole.high + whole.high / TOLERANCE_DIVISOR;
}

/* Had the events time for two full turns each? */
static bool ran_long_enough(const struct inquiry *inquiry, const struct series *estimates)
{
	const struct series *enabled = inquiry_find(inquiry, "enabled-ms");
	const struct pmu *pmu = inquiry->cpu->pmu;
	const char *setting = pmu ? property_get(&pmu->sysfs, "perf_event_mux_interval_ms") : NULL;
	double interval = setting ? strtod(setting, NULL) : 0;

	return series_done(enabled) &&
	       (double)series_max(enabled) >= 2.0 * (double)series_times(estimates) *
						      (interval > 0 ? interval : SLOWEST_TICK_MS);
}

static void judge_estimates(struct inquiry *inquiry, const struct gauge *gauge,
			    const struct series *estimates)
{
	const struct series *unserved = inquiry_find(inquiry, "never-ran");
	struct claim claim = { .cause = "multiplex-error", .gauge = gauge };

	if (estimates_are_sane(gauge, estimates)) {
		inquiry_conclude(inquiry, OUTCOME_PASS);
		return;
	}
	if (is_discredited(inquiry->subject, gauge) || !ran_long_enough(inquiry, estimates)) {
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
		return;
	}
	if (series_done(unserved) && series_max(unserved) > 0) {
		claim.headline = "with more events than counters, some never get a turn";
		claim.detail = phrase(inquiry, "%" PRId64 " of %" PRId64 " events never ran",
				      series_max(unserved), series_times(estimates));
	} else {
		claim.headline =
			"the counts of events that share counters do not scale to the whole";
		claim.detail = phrase(
			inquiry,
			"expected about %" PRId64 ", scaled to between %" PRId64 " and %" PRId64,
			event_expect(&gauge->event, estimates->probe, estimates->iterations).low,
			series_min(estimates), series_max(estimates));
	}
	inquiry_report(inquiry, claim);
}

static void judge_user_errors(struct inquiry *inquiry, const struct gauge *gauge)
{
	const struct series *errors = inquiry_find(inquiry, "user-error");

	if (series_done(errors) && (series_min(errors) || series_max(errors)))
		CLAIM(inquiry, .cause = "user-read-mismatch",
		      .headline = "events that share counters read differently from user space",
		      .detail = phrase(inquiry,
				       "distance from read(): expected 0, got %" PRId64
				       " to %" PRId64,
				       series_min(errors), series_max(errors)),
		      .gauge = gauge);
}

void judge_multiplex(struct inquiry *inquiry)
{
	const struct series *estimates = inquiry_find(inquiry, "scaled");

	if (!inquiry_lead(inquiry) || !inquiry->subject->gauges.single ||
	    !inquiry_has(inquiry, estimates))
		return;
	const struct gauge *gauge = inquiry_gauge(inquiry, estimates);

	if (!gauge || !estimates->probe) {
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
		return;
	}
	judge_estimates(inquiry, gauge, estimates);
	judge_user_errors(inquiry, gauge);
}
