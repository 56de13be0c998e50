/* count: every event on every probe, alone and beside a second event; and stopped. */
#include <inttypes.h>

#include "judge/inquiry.h"

static size_t grid_size(const struct probe *probes)
{
	size_t cells = 0;

	for (; probes->name; probes++)
		cells += probes->special ? 0 : GRID_LENGTHS;
	return cells;
}

static void judge_stopped(struct inquiry *inquiry, const struct series *series)
{
	const struct gauge *gauge = inquiry_gauge(inquiry, series);

	inquiry_expect(inquiry, series, (struct range){ 0 });
	if (!inquiry_has(inquiry, series) || !gauge || (!series_min(series) && !series_max(series)))
		return;
	CLAIM(inquiry, .cause = "overcount",
	      .headline = inquiry_printf(inquiry, "the counter of %s keeps counting when stopped",
					 gauge_words(inquiry, gauge)),
	      .detail = inquiry_printf(inquiry, "stopped: expected 0, got %" PRId64,
				       series_max(series)),
	      .gauge = gauge);
}

static void note_few_counters(struct inquiry *inquiry)
{
	const struct series *free = record_find(inquiry->record, CHECK_BASELINE, "free-counters");

	if (series_done(free))
		CLAIM(inquiry, .cause = "few-counters",
		      .headline = inquiry_printf(
			      inquiry,
			      "a second event does not fit beside the first: %" PRId64
			      " counter%s free",
			      series_min(free), plural((uint64_t)series_min(free))));
}

static void judge_other_trials(struct inquiry *inquiry)
{
	for_each_series(series, inquiry->record) {
		if (series->check != CHECK_COUNT)
			continue;
		const struct gauge *gauge = inquiry_gauge(inquiry, series);

		if (series_is(series, "stopped"))
			judge_stopped(inquiry, series);
		else if (series_is(series, "paired") && !series->halt)
			judge_series(inquiry, series, MANNER_SHORT, "beside a second event");
		else if (series_is(series, "paired"))
			note_few_counters(inquiry);
		else if (gauge && gauge_owns(gauge, series))
			inquiry_has(inquiry, series);
	}
}

void judge_count(struct inquiry *inquiry)
{
	const struct cpu_verdict *subject = inquiry->subject;
	bool ticks_only = inquiry->evidence->request.ticks_only;

	/* What stopped the baseline stopped this. */
	if (subject->checks[CHECK_BASELINE] != OUTCOME_PASS)
		inquiry_conclude(inquiry, subject->checks[CHECK_BASELINE] == OUTCOME_FAIL
						  ? OUTCOME_FAIL
						  : OUTCOME_UNMEASURED);
	if (!counts_anything(subject))
		return;
	for_each_role(role) {
		const struct grade *grade = &subject->grades[role];

		if (ticks_only && role != subject->plan.ticks) {
			inquiry_conclude(inquiry, OUTCOME_PASS);
			continue;
		}
		if (grade->mark >= MARK_UNSURE &&
		    grade->cells < grid_size(inquiry->evidence->probes))
			inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
		judge_role(inquiry, role);
	}
	judge_other_trials(inquiry);
}
