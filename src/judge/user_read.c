/* user-read: RDPMC or its Arm twin, against read() and against the expected count. */
#include <errno.h>
#include <inttypes.h>

#include "judge/inquiry.h"
#include "judge/wants.h"

/* Between read() and the user-space read next to it lie a few instructions and a system call. */
#define MAX_GAP (2 * MAX_OFFSET + MAX_WEIGHT)

/* The highest reading that counts against an event: interrupts excuse all but the lowest. */
static int64_t highest(const struct gauge *gauge, const struct series *series)
{
	return gauge->event.inflated ? series_min(series) : series_max(series);
}

static struct range expected_of(const struct gauge *gauge, const struct series *series)
{
	if (!series->probe)
		return (struct range){ 0, MAX_GAP };
	/* The code around the probe is not the plain window's, so only the slope is exact. */
	struct range range = event_expect(&gauge->event, series->probe, series->iterations);

	return (struct range){ range.low - MAX_OFFSET, range.high + MAX_OFFSET };
}

static int64_t remainder_of(const struct gauge *gauge, const struct series *span)
{
	return series_min(span) - expected_of(gauge, span).low;
}

const struct series *user_reads_disagree(const struct gauge *gauge, const struct user_reads *reads)
{
	const struct series *all[] = { reads->gaps[0], reads->gaps[1], reads->spans[0],
				       reads->spans[1] };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++) {
		struct range expected = expected_of(gauge, all[i]);

		if (series_min(all[i]) < expected.low || highest(gauge, all[i]) > expected.high)
			return all[i];
	}
	if (gauge->settled &&
	    remainder_of(gauge, reads->spans[0]) != remainder_of(gauge, reads->spans[1]))
		return reads->spans[1];
	return NULL;
}

static bool access_is_off(const struct inquiry *inquiry, const struct series *series)
{
	return is_unsupported(inquiry, series) ||
	       (series->halt == HALT_ERROR &&
		(series->error == EACCES || series->error == ENXIO || series->error == EFAULT));
}

static void note_disabled(struct inquiry *inquiry)
{
	bool has_switch =
		inquiry->machine->arch == ARCH_X86_64 || pmu_user_access(inquiry->cpu->pmu);

	CLAIM(inquiry, .cause = "user-read-disabled",
	      .headline = has_switch ? "reading counters from user space is turned off"
				     : "this PMU's driver offers no reading from user space",
	      .tags = has_switch ? "switch" : NULL, .machine_wide = true);
}

static void report_mismatch(struct inquiry *inquiry, const struct gauge *gauge,
			    const struct series *wrong)
{
	const char *detail =
		wrong->probe
			? phrase(inquiry,
				 "%s x %" PRId64 ": expected %" PRId64 " and a small constant, got",
				 wrong->probe->name, wrong->iterations,
				 expected_of(gauge, wrong).low + MAX_OFFSET)
			: phrase(inquiry, "distance from read(): expected 0 to %d, got", MAX_GAP);

	CLAIM(inquiry, .cause = "user-read-mismatch",
	      .headline = phrase(inquiry, "%s read differently from user space",
				 gauge_words(inquiry, gauge)),
	      .detail = phrase(inquiry, "%s %" PRId64 " to %" PRId64, detail, series_min(wrong),
			       series_max(wrong)),
	      .gauge = gauge);
}

/* False if there is nothing to judge. */
static bool gather(struct inquiry *inquiry, struct user_reads *reads)
{
	for_each_series(series, inquiry->record) {
		if (series->check != CHECK_USER_READ || series->slot > 1)
			continue;
		if (access_is_off(inquiry, series)) {
			note_disabled(inquiry);
			return false;
		}
		if (!inquiry_has(inquiry, series))
			return false;
		if (series_is(series, "span") && series->probe)
			reads->spans[series->slot] = series;
		else if (series_is(series, "gap"))
			reads->gaps[series->slot] = series;
	}
	if (reads->spans[0] && reads->spans[1] && reads->gaps[0] && reads->gaps[1])
		return true;
	inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
	return false;
}

void judge_user_read(struct inquiry *inquiry)
{
	const struct cpu_verdict *subject = inquiry->subject;
	struct user_reads reads = { 0 };

	if (!inquiry_lead(inquiry) || !subject->gauges.single || !gather(inquiry, &reads))
		return;
	const struct gauge *gauge = inquiry_gauge(inquiry, reads.spans[0]);
	const struct series *wrong = gauge ? user_reads_disagree(gauge, &reads) : NULL;

	for (size_t i = 0; gauge && i < 2; i++) {
		inquiry_expect(inquiry, reads.spans[i], expected_of(gauge, reads.spans[i]));
		inquiry_expect(inquiry, reads.gaps[i], expected_of(gauge, reads.gaps[i]));
	}
	if (gauge && !wrong)
		inquiry_conclude(inquiry, OUTCOME_PASS);
	/* If read() itself is wrong, the expected count cannot tell who is to blame. */
	else if (!gauge || is_discredited(subject, gauge) || series_times(wrong) < ENOUGH_WINDOWS)
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
	else
		report_mismatch(inquiry, gauge, wrong);
}
