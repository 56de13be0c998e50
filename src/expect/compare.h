/*
 * A series of windows against its expected count. The runner asks the same questions as the judge,
 * to learn whether more windows are needed.
 */
#ifndef PMUCHECK_COMPARE_H
#define PMUCHECK_COMPARE_H

#include "expect/expectation.h"

/* From best to worst. */
enum fit {
	FIT_EXACT,   /* or, where a weight is not known, within the range that this leaves */
	FIT_BOUNDED, /* a speculative event near its floor, or windows that were all interrupted */
	FIT_FAR_ABOVE,	/* a speculative event, far above it */
	FIT_ERRATUM,	/* wrong, as the event's erratum describes */
	FIT_NEEDS_MORE, /* off by what interrupts could add, in too few windows to tell */
	FIT_HIGH,
	FIT_LOW,
};

struct comparison {
	enum fit fit;
	const struct series *series;
	struct range expected;
	struct range got; /* the lowest and the highest of the wrong readings */
	int64_t wrong_windows;
	bool beyond_interrupts; /* some window is further off than interrupts could put it */
};

/* The series needs at least one reading, and a probe unless its trial is a user-space read. */
struct comparison compare_series(const struct expectation *expectation,
				 const struct series *series);
/* The same against a range, with no allowance for anything. */
struct comparison compare_with_range(const struct series *series, struct range expected);
/* Do its windows agree, interrupts aside? A weight that is not whole lets them differ by 1. */
bool series_repeats(const struct event *event, const struct series *series);

/* May interrupts add to the event in this series? */
bool gains_on_interrupts(const struct event *event, const struct series *series);
/* At its measured size, would the erratum leave nearly all of these windows alone? */
bool erratum_is_rare(const struct event *event, const struct series *series, struct range count);
bool needs_more_windows(const struct expectation *expectation, const struct series *series);
/* Could how long its windows lasted decide anything about this series? */
bool needs_durations(const struct expectation *expectation, const struct series *series);

/* Do the user-space reads around the probe at two lengths have the computed slope? */
bool spans_have_slope(const struct expectation *expectation, const struct series *shorter,
		      const struct series *longer);
/* The scaled counts of a multiplexed event that are near enough to the whole count. */
struct range scaled_bounds(const struct expectation *expectation, const struct series *estimates);
/* Does every estimate lie there? */
bool estimates_are_near(const struct expectation *expectation, const struct series *estimates);

/* What a multiplexed event may have counted in its own turns, however they fell. */
struct range unscaled_bounds(const struct expectation *expectation, int64_t iterations);

/* The least that a CPU-wide event may read while the probe runs on its CPU. */
int64_t cpu_wide_floor(const struct event *event, const struct series *series);
/* Just under half of the probe's count. */
int64_t quiet_ceiling(const struct event *event, const struct series *series);
/* Did it read no more than that in some try, while the probe ran elsewhere? */
bool cpu_was_quiet(const struct event *event, const struct series *series);
/* How many samples a window with a period should give. */
struct range samples_due(const struct expectation *expectation, const struct series *window);

/* excess.c. The series is of a batch or of the user's probe, and has readings. */

/* As if each iteration counted so much beyond its mix. */
struct comparison compare_with_excess(const struct expectation *expectation,
				      const struct series *series, double excess);
/* Does it then match? NAN is no excess at all. */
bool has_excess(const struct expectation *expectation, const struct series *series, double excess);
/* The excess that all its windows have; or NAN. */
double steady_excess(const struct expectation *expectation, const struct series *series);
/* From the plain windows of the user's probe. */
void expectation_learn_body(struct expectation *expectation, const struct record *record);

/* How far its nearest wrong window is from the expected count. */
static inline int64_t least_error(const struct comparison *wrong)
{
	return MAX(
		MAX(wrong->got.low - wrong->expected.high, wrong->expected.low - wrong->got.high),
		0);
}

static inline bool is_miscount(enum fit fit)
{
	return fit == FIT_HIGH || fit == FIT_LOW;
}

#endif
