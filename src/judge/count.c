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
	      .headline = phrase(inquiry, "the counter of %s keeps counting when stopped",
				 gauge_words(inquiry, gauge)),
	      .detail = phrase(inquiry, "stopped: expected 0, got %" PRId64, series_max(series)),
	      .gauge = gauge);
}

/* On arm64 rr puts a second event, for exclusive stores, in the group of its ticks. */
static void note_few_counters(struct inquiry *inquiry)
{
	const struct series *free = record_find(inquiry->record, CHECK_BASELINE, "free-counters");

	if (!series_done(free))
		return;
	int64_t count = series_min(free);

	CLAIM(inquiry, .cause = "few-counters",
	      .headline = phrase(inquiry,
				 "a second event does not fit beside the first: %" PRId64
				 " counter%s free",
				 count, plural((uint64_t)count)),
	      .rr = count < 2 && inquiry->machine->arch == ARCH_AARCH64 ? CLAIM_BLOCKS_RR
									: CLAIM_SPARES_RR);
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
		else if (series_is(series, "paired") && series->halt != HALT_OPEN)
			note_few_counters(inquiry);
		else if (series_is(series, "paired") || series_is(series, "companion") ||
			 (gauge && gauge_owns(gauge, series)))
			inquiry_has(inquiry, series);
	}
}

void judge_count(struct inquiry *inquiry)
{
	struct cpu_verdict *subject = inquiry->subject;
	enum outcome baseline = subject->checks[CHECK_BASELINE];

	/* What stopped the baseline stopped this. */
	if (baseline != OUTCOME_PASS)
		inquiry_conclude(inquiry,
				 baseline == OUTCOME_FAIL ? OUTCOME_FAIL : OUTCOME_UNMEASURED);
	if (!counts_anything(subject))
		return;
	inquiry_conclude(inquiry, OUTCOME_PASS);
	for_each_role(role) {
		const struct grade *grade = &subject->grades[role];
		bool partial = grade->mark >= MARK_UNSURE &&
			       grade->cells < grid_size(inquiry->evidence->probes);

		if (!request_counts(&inquiry->evidence->request, &subject->plan, role))
			continue;
		if (partial)
			inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
		if (role == subject->plan.ticks &&
		    (partial || grade->mark == MARK_UNSURE || grade->mark == MARK_ABSENT)) {
			subject->ticks_unsure = true;
			inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
		}
		judge_role(inquiry, role);
	}
	judge_other_trials(inquiry);
}
