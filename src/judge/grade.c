#include "judge/grade.h"

#include <stdlib.h>
#include <sys/param.h>

static uint64_t mix_in(uint64_t hash, int64_t value)
{
	return (hash ^ (uint64_t)value) * UINT64_C(0x100000001b3);
}

static int64_t beyond(int64_t reading, struct range expected)
{
	return reading < expected.low ? reading - expected.low : MAX(reading - expected.high, 0);
}

void grade_note_error(struct grade *grade, const struct comparison *comparison)
{
	struct range error = { beyond(comparison->wrong.low, comparison->expected),
			       beyond(comparison->wrong.high, comparison->expected) };

	if (grade->mark == MARK_WRONG)
		error = (struct range){ MIN(error.low, grade->error.low),
					MAX(error.high, grade->error.high) };
	grade->error = error;
	grade->mark = MARK_WRONG;
}

/* What the cells of `volatile-match` say, from the shortest to the longest. */
struct first_probe {
	const struct series *shortest, *longest;
};

/* The kernel's read() adds the same large amount to a window of any length. */
static bool looks_like_leak(const struct event *event, struct first_probe first)
{
	const struct probe *probe = first.shortest->probe;
	int64_t small = beyond(series_min(first.shortest),
			       event_expect(event, probe, first.shortest->iterations));
	int64_t large = beyond(series_min(first.longest),
			       event_expect(event, probe, first.longest->iterations));

	return small > MAX_OFFSET && large > MAX_OFFSET &&
	       llabs(large - small) < (first.longest->iterations - first.shortest->iterations) / 2;
}

static double ratio_to_expected(const struct gauge *gauge, const struct series *series)
{
	struct range expected = gauge_expect(gauge, series, MANNER_SHORT);
	int64_t reading = typical_reading(&gauge->event, series);
	int64_t nearest = MAX(expected.low, MIN(reading, expected.high));

	return reading == nearest ? 1 : (double)reading / (double)MAX(nearest, 1);
}

static void grade_cell(struct grade *grade, const struct gauge *gauge, const struct series *series)
{
	struct comparison comparison = gauge_compare(gauge, series, MANNER_SHORT);

	grade->cells++;
	grade->signature = mix_in(grade->signature, typical_reading(&gauge->event, series));
	if (is_miscount(comparison.fit)) {
		grade->unsteady |=
			gauge->event.inflated
				? comparison.wrong_times < series_times(series) && comparison.gross
				: series->bin_count > 1;
		/* The first probe that is wrong, at its longest. */
		if (!grade->example.series || grade->example.series->probe == series->probe)
			grade->example = comparison;
		grade_note_error(grade, &comparison);
	} else if (comparison.fit == FIT_WANTS_MORE && grade->mark != MARK_WRONG) {
		grade->mark = MARK_UNSURE;
	}
}

void grade_event(struct grade *grade, const struct gauge *gauge, const struct record *record,
		 const struct probe *probes)
{
	struct first_probe first = { 0 };
	bool moved = false;

	*grade = (struct grade){ .mark = gauge->state ? MARK_BLOCKED : MARK_ABSENT };
	if (gauge->state < GAUGE_SILENT)
		return;
	grade->mark = event_is_only_bounded(&gauge->event) ? MARK_BOUNDED : MARK_EXACT;
	for_each_series(series, record) {
		if (!gauge_owns(gauge, series) || !series_done(series))
			continue;
		grade_cell(grade, gauge, series);
		moved |= series_min(series) || series_max(series);
		if (series->probe == probes)
			first = (struct first_probe){ first.shortest ? first.shortest : series,
						      series };
	}
	if (!moved || !first.shortest) {
		grade->mark = MARK_SILENT;
		return;
	}
	grade->first_probe_ratio = ratio_to_expected(gauge, first.longest);
	grade->leaks = looks_like_leak(&gauge->event, first);
}
