/* each-counter: copies of one event, one on every counter that can count it. */
#include <inttypes.h>
#include <sys/param.h>

#include "judge/inquiry.h"

#define X86_FIXED_COUNTERS 0x40000000

static const char *ordinal_suffix(int64_t number)
{
	static const char *const suffixes[] = { "th", "st", "nd", "rd" };

	return number % 10 > 3 || number % 100 / 10 == 1 ? "th" : suffixes[number % 10];
}

/* A slot is the kernel's index, the counter plus one; or else the place in the opening order. */
static const char *counter_words(const struct inquiry *inquiry, const struct series *series)
{
	int64_t slot = series->slot;

	if (!series_is(series, "by-index"))
		return phrase(inquiry, "on the counter opened %" PRId64 "%s", slot,
			      ordinal_suffix(slot));
	if (slot > X86_FIXED_COUNTERS)
		return phrase(inquiry, "on fixed counter %" PRId64, slot - X86_FIXED_COUNTERS - 1);
	return phrase(inquiry, "on counter %" PRId64, slot - 1);
}

static bool is_copy(const struct series *series, const struct gauge *gauge)
{
	return series->check == CHECK_EACH_COUNTER && series->role == gauge->event.role &&
	       series->probe;
}

static void judge_copies(struct inquiry *inquiry, const struct gauge *gauge)
{
	struct cpu_verdict *subject = inquiry->subject;
	int copies = 0, exact = 0;

	for_each_series(series, inquiry->record) {
		if (is_copy(series, gauge) && series_done(series)) {
			struct comparison comparison = gauge_compare(gauge, series, MANNER_SHORT);

			copies++;
			exact += comparison.fit == FIT_EXACT || gauge_forgives(gauge, &comparison);
		}
	}
	/* Silent on every counter, the event is what is missing. */
	if (!exact && gauge->state != GAUGE_LIVE)
		return;
	subject->counters = MAX(subject->counters, copies);
	for_each_series(series, inquiry->record) {
		if (!is_copy(series, gauge) || !inquiry_has(inquiry, series))
			continue;
		struct comparison comparison =
			inquiry_compare(inquiry, gauge, series, MANNER_SHORT);

		/* Beside a counter that is exact, this is news, even of an event known to be wrong.
		 */
		if (exact && is_miscount(comparison.fit) && !gauge_forgives(gauge, &comparison))
			report_miscount(inquiry, gauge, &comparison, counter_words(inquiry, series),
					"one-counter");
		else
			judge_series(inquiry, series, MANNER_SHORT, "with every counter in use");
	}
}

void judge_each_counter(struct inquiry *inquiry)
{
	for_each_role(role)
		if (inquiry->subject->gauges.of[role].state >= GAUGE_SILENT)
			judge_copies(inquiry, &inquiry->subject->gauges.of[role]);
	if (!inquiry->subject->counters)
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
}
