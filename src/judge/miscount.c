/* Holding series against their expected values, and saying how they differ. */
#include <inttypes.h>
#include <stdlib.h>

#include "judge/inquiry.h"

#define FIRST_NOTABLE_POWER 16
#define LAST_NOTABLE_POWER 52

const struct series *inquiry_find(const struct inquiry *inquiry, const char *trial)
{
	return record_find(inquiry->record, inquiry->check, trial);
}

const struct gauge *inquiry_lead(struct inquiry *inquiry)
{
	if (!inquiry->subject->gauges.lead)
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
	return inquiry->subject->gauges.lead;
}

const struct gauge *inquiry_gauge(const struct inquiry *inquiry, const struct series *series)
{
	if (series->role >= ROLE_COUNT || !inquiry->subject->gauges.of[series->role].state)
		return NULL;
	return &inquiry->subject->gauges.of[series->role];
}

void inquiry_expect(struct inquiry *inquiry, const struct series *series, struct range range)
{
	inquiry->subject->expected[series - inquiry->record->series] =
		(struct expectation){ true, range };
}

struct comparison inquiry_compare(struct inquiry *inquiry, const struct gauge *gauge,
				  const struct series *series, unsigned int manner)
{
	struct comparison comparison = gauge_compare(gauge, series, manner);

	inquiry_expect(inquiry, series, comparison.expected);
	return comparison;
}

const char *gauge_words(const struct inquiry *inquiry, const struct gauge *gauge)
{
	return phrase(inquiry, "%s (%s)", role_words[gauge->event.role],
		      encoding_text(inquiry->scratch, gauge->event.encoding));
}

/* A jump by a power of two points at a counter's width, not at what it counts. */
static const char *power_words(const struct inquiry *inquiry, const struct comparison *comparison)
{
	int64_t error = comparison->fit == FIT_OVER
				? comparison->wrong.high - comparison->expected.low
				: comparison->expected.low - comparison->wrong.low;

	for (int power = FIRST_NOTABLE_POWER; power <= LAST_NOTABLE_POWER; power++)
		if (llabs(error - (INT64_C(1) << power)) <=
		    INT64_C(1) << (power - FIRST_NOTABLE_POWER))
			return phrase(inquiry,
				      "\nThat is off by 2^%d, as when a counter's upper "
				      "bits are mishandled.",
				      power);
	return "";
}

const char *comparison_words(const struct inquiry *inquiry, const struct comparison *comparison)
{
	const struct series *series = comparison->series;
	int64_t windows = series_times(series);

	return phrase(inquiry,
		      "%s x %" PRId64 ": expected %s, got %s in %" PRId64 " of %" PRId64
		      " window%s%s",
		      series->probe->name, series->iterations,
		      range_words(inquiry->scratch, comparison->expected),
		      range_words(inquiry->scratch, comparison->wrong), comparison->wrong_times,
		      windows, plural((uint64_t)windows), power_words(inquiry, comparison));
}

void report_miscount(struct inquiry *inquiry, const struct gauge *gauge,
		     const struct comparison *comparison, const char *when, const char *tags)
{
	bool over = comparison->fit == FIT_OVER;

	inquiry->subject->miscounts[gauge->event.role] = true;
	grade_note_error(&inquiry->subject->grades[gauge->event.role], comparison);
	CLAIM(inquiry, .cause = over ? "overcount" : "undercount",
	      .headline = phrase(inquiry, "%s %scounted %s", gauge_words(inquiry, gauge),
				 over ? "over" : "under", when),
	      .detail = comparison_words(inquiry, comparison), .gauge = gauge, .tags = tags);
}

void judge_series(struct inquiry *inquiry, const struct series *series, unsigned int manner,
		  const char *when)
{
	const struct gauge *gauge = series ? inquiry_gauge(inquiry, series) : NULL;
	bool complete = inquiry_has(inquiry, series);

	if (!gauge || !series->probe || !series->bin_count) {
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
		return;
	}
	struct comparison comparison = inquiry_compare(inquiry, gauge, series, manner);

	if (comparison.fit == FIT_EXACT || gauge_forgives(gauge, &comparison))
		inquiry_conclude(inquiry, complete ? OUTCOME_PASS : OUTCOME_UNMEASURED);
	else if (inquiry->subject->miscounts[series->role])
		inquiry_conclude(inquiry, OUTCOME_FAIL); /* One finding for one broken event. */
	else if (comparison.fit == FIT_WANTS_MORE || inquiry->subject->unexplained[series->role])
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
	else
		report_miscount(inquiry, gauge, &comparison, when, NULL);
}

void judge_trial(struct inquiry *inquiry, const char *trial, unsigned int manner, const char *when)
{
	const struct series *last = inquiry_find(inquiry, trial);

	/* Under other tables, another event may have led when this was measured. */
	if (!last || inquiry_gauge(inquiry, last) != inquiry->subject->gauges.lead)
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
	for_each_series(series, inquiry->record)
		if (series->check == inquiry->check && series_is(series, trial))
			judge_series(inquiry, series, manner, when);
}
