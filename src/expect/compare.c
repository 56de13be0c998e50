#include "expect/compare.h"

#include <sys/param.h>

typedef struct range allowance(struct range expected, const struct event *event,
			       const struct bin *bin);

static void add_wrong_bin(struct comparison *result, const struct bin *bin, bool low)
{
	if (!result->wrong_windows) {
		result->got.low = bin->low;
		result->fit = low ? FIT_LOW : FIT_HIGH;
	}
	result->got.high = bin->high;
	result->wrong_windows += bin->times;
}

struct comparison compare_with_range(const struct series *series, struct range expected)
{
	struct comparison result = { .series = series, .expected = expected };

	for_each_bin(bin, series)
		if (bin->low < expected.low || bin->high > expected.high)
			add_wrong_bin(&result, bin, bin->low < expected.low);
	return result;
}

/* A wide bin has the duration of its shortest window, which may be the one nearest to expected. */
static struct comparison compare_allowing(const struct series *series, struct range expected,
					  const struct event *event, allowance *allow)
{
	struct comparison result = { .series = series, .expected = expected };

	for_each_bin(bin, series) {
		struct range allowed = allow(expected, event, bin);

		if (bin->high < allowed.low || bin->low > allowed.high)
			add_wrong_bin(&result, bin, bin->high < allowed.low);
	}
	result.beyond_interrupts = result.wrong_windows;
	return result;
}

/* A soak's series, whose windows are too many to be ranked by duration. */
static bool is_pooled(const struct series *series)
{
	return series->trial == TRIAL_REPEATED || series_times(series) > ENOUGH_WINDOWS;
}

static bool is_long(const struct series *series)
{
	return series_is_long(series) || is_pooled(series);
}

/* Nothing is published on what a further event counts as the kernel enters or leaves a task. */
bool gains_on_interrupts(const struct event *event, const struct series *series)
{
	return event->inflated || (!role_is_basic(event->role) &&
				   series->conditions & OFTEN_INTERRUPTED & ~WITH(TIMER));
}

static bool erratum_lowers(const struct event *event)
{
	return event->erratum == ERRATUM_UNDERCOUNTS || event->erratum == ERRATUM_OLD_KERNEL;
}

/* Otherwise the readings only have to lie in their range, and need not repeat. */
static bool must_repeat(const struct event *event, const struct series *series)
{
	return !(series->conditions & WITH(USER_READ)) && !event_lacks_weights(event) &&
	       !erratum_lowers(event);
}

static bool fastest_mostly_read(const struct series *series, struct range wanted)
{
	int64_t fast = 0, matching = 0;

	for_each_bin(bin, series) {
		fast += bin->fast;
		matching += range_has(wanted, bin->low) ? bin->fast : 0;
	}
	return 2 * matching > fast;
}

/* Most of the fastest quarter is at least an eighth of all. */
static bool an_eighth_read(const struct series *series, struct range wanted)
{
	int64_t all = series_times(series);

	return 8 * (all - compare_with_range(series, wanted).wrong_windows) > all;
}

/* Without durations, nothing says that interrupts had time to add more than a few. */
static struct comparison compare_untimed(const struct event *event, const struct series *series,
					 struct range expected)
{
	struct comparison result =
		series_is_long(series)
			? compare_allowing(series, expected, event, allow_for_interrupts)
			: compare_with_range(series, expected);

	if (result.fit == FIT_HIGH || (result.fit == FIT_LOW && event->encoding.subtract))
		result.fit = FIT_NEEDS_MORE;
	return result;
}

/* It keeps the allowance, but by so much that a real error of that size would too. */
static bool needs_wide_allowance(const struct series *series, struct range expected)
{
	for_each_bin(bin, series)
		if (MAX(bin->low - expected.high, expected.low - bin->high) >
		    tolerance.interrupts.usual +
			    bin->microseconds / tolerance.interrupts.usual_microseconds)
			return true;
	return false;
}

static struct comparison compare_inflated(const struct event *event, const struct series *series,
					  struct range expected)
{
	struct comparison result = compare_allowing(series, expected, event, allow_for_interrupts);
	int64_t typical = typical_reading(event, series);
	bool enough = series_times(series) >= ENOUGH_WINDOWS;

	if (!series->timed)
		return compare_untimed(event, series, expected);
	if (!result.wrong_windows && series_is_long(series) &&
	    needs_wide_allowance(series, expected))
		result.fit = FIT_BOUNDED;
	if (result.wrong_windows || series_is_long(series))
		return result;
	/* With an interrupt in every second window, too few are exact for the rules below. */
	if (2 * series->interrupted > series_times(series))
		return (struct comparison){ FIT_BOUNDED, series, expected, { 0, 0 }, 0, false };
	if (is_pooled(series))
		return !enough || an_eighth_read(series, expected)
			       ? result
			       : compare_with_range(series, expected);
	if (range_has(expected, typical)) {
		if (series_min(series) < series_max(series) && must_repeat(event, series))
			expected = (struct range){ typical, typical };
		if (fastest_mostly_read(series, expected))
			return result;
	}
	result = compare_with_range(series, expected);
	if (result.wrong_windows && !enough)
		result.fit = FIT_NEEDS_MORE;
	return result;
}

static struct comparison compare_exact(const struct event *event, const struct series *series,
				       struct range expected)
{
	struct comparison result = compare_with_range(series, expected);
	int64_t median = series_quantile(series, 500);

	if (!result.wrong_windows && series_min(series) < series_max(series) &&
	    must_repeat(event, series))
		result = compare_with_range(series, (struct range){ median, median });
	result.beyond_interrupts =
		result.wrong_windows &&
		compare_allowing(series, expected, event, allow_for_interrupts).wrong_windows;
	return result;
}

/* What retires once is left out of the floor, since it lies next to the system calls. */
static struct comparison compare_speculative(const struct event *event, const struct series *series)
{
	struct range once = computed_count(event, series->probe, 0);
	struct range whole = computed_for(event, series);
	struct range bounds = { whole.low - once.low, speculation_ceiling(whole.high, series) };
	struct comparison result = compare_with_range(series, bounds);

	if (result.fit != FIT_LOW)
		result.fit = series_min(series) > bounds.high && !series->conditions ? FIT_FAR_ABOVE
										     : FIT_BOUNDED;
	return result;
}

bool erratum_is_rare(const struct event *event, const struct series *series, struct range count)
{
	return event->erratum_ppm && event->erratum != ERRATUM_OLD_KERNEL && !is_long(series) &&
	       !series->interrupted && (double)count.high * 1e-6 * event->erratum_ppm < 0.1;
}

/* Returns FIT_ERRATUM if the erratum describes the mismatch, and otherwise what it does not. */
static struct comparison apply_erratum(const struct event *event, struct comparison mismatch)
{
	const struct series *series = mismatch.series;
	struct range loose = mismatch.expected;
	struct event inflated = *event;
	struct comparison rest;

	/* The two measured constants may have the erratum in them. */
	if (!(series->conditions & WITH(USER_READ)))
		loose = range_around(loose, computed_for(event, series));
	inflated.inflated = true;
	if (erratum_lowers(event))
		loose.low -= erratum_size(event, loose.low);
	if (erratum_lowers(event) && (!event->inflated || series_max(series) <= loose.high))
		rest = compare_with_range(series, loose);
	else if (erratum_lowers(event) || event->erratum == ERRATUM_INTERRUPTS)
		rest = compare_inflated(&inflated, series, loose);
	else
		rest = compare_allowing(series, loose, event, allow_for_erratum);
	if (!rest.wrong_windows && erratum_is_rare(event, series, loose) &&
	    4 * compare_with_range(series, mismatch.expected).wrong_windows >
		    3 * series_times(series))
		return mismatch;
	/* Other CPUs run during few of the short windows, since pmucheck runs one job there. */
	if (event->erratum == ERRATUM_OTHER_CPUS && !rest.wrong_windows && !is_long(series) &&
	    !range_has(mismatch.expected, series_quantile(series, 500)))
		return mismatch;
	if (rest.fit > FIT_BOUNDED) {
		rest.expected = mismatch.expected;
		return rest;
	}
	mismatch.fit = FIT_ERRATUM;
	return mismatch;
}

struct comparison compare_series(const struct expectation *expectation, const struct series *series)
{
	const struct event *event = &expectation->event;

	if (event->speculative && series->trial == TRIAL_GAP)
		return (struct comparison){ .fit = FIT_BOUNDED, .series = series };
	if (event->speculative)
		return compare_speculative(event, series);
	struct range expected = expected_count(expectation, series);

	/* Nearly every series of a healthy machine. */
	if (series->bin_count == 1 && !series->timed && !expectation->interrupted &&
	    series->bins->low == series->bins->high && range_has(expected, series->bins->low))
		return (struct comparison){ FIT_EXACT, series, .expected = expected };

	struct comparison result =
		(gains_on_interrupts(event, series) ? compare_inflated
						    : compare_exact)(event, series, expected);

	if (expectation->interrupted && (!result.wrong_windows || series->timed) &&
	    !result.beyond_interrupts)
		return (struct comparison){ FIT_BOUNDED, series, .expected = result.expected };
	return result.fit > FIT_BOUNDED && event->erratum ? apply_erratum(event, result) : result;
}

bool needs_durations(const struct expectation *expectation, const struct series *series)
{
	const struct event *event = &expectation->event;

	if (!(gains_on_interrupts(event, series) || event->erratum) || event->speculative ||
	    !series->bin_count)
		return false;

	struct range expected = expected_count(expectation, series);

	/* What even the shortest window may gain. */
	if (series_is_long(series) && !event->erratum)
		expected.high += tolerance.interrupts.per_microsecond;
	else if (series->bin_count > 1)
		return true;
	return compare_with_range(series, expected).wrong_windows;
}

/* Also where the verdict is already clear: like CPUs are compared by their true minima. */
bool needs_more_windows(const struct expectation *expectation, const struct series *series)
{
	return !is_long(series) && series_moved(series) && series_times(series) < ENOUGH_WINDOWS &&
	       needs_durations(expectation, series);
}

bool series_repeats(const struct event *event, const struct series *series)
{
	int64_t typical = typical_reading(event, series);

	return compare_inflated(event, series, (struct range){ typical, typical }).fit ==
		       FIT_EXACT ||
	       series_quantile(series, 900) - series_quantile(series, 100) <= 1;
}

bool spans_have_slope(const struct expectation *expectation, const struct series *shorter,
		      const struct series *longer)
{
	return !expectation->slope_is_right || expectation->event.standing == STANDING_INEXACT ||
	       series_min(longer) - series_min(shorter) ==
		       expected_count(expectation, longer).low -
			       expected_count(expectation, shorter).low;
}

/* The computed count of a long window, widened by all that an erratum may do to it. */
static struct range roughly_computed(const struct event *event, const struct series *series)
{
	struct range whole = computed_count(event, series->probe, series->iterations);

	if (event->standing == STANDING_INEXACT)
		whole.high *= tolerance.erratum.factor;
	if (event->erratum == ERRATUM_VARIES && !event->erratum_ppm)
		whole.low /= tolerance.erratum.factor;
	return whole;
}

struct range scaled_bounds(const struct expectation *expectation, const struct series *estimates)
{
	struct range whole = roughly_computed(&expectation->event, estimates);

	return (struct range){ whole.low - whole.low / 100 * tolerance.multiplex.percent,
			       whole.high + whole.high / 100 * tolerance.multiplex.percent };
}

bool estimates_are_near(const struct expectation *expectation, const struct series *estimates)
{
	return series_done(estimates) && estimates->probe &&
	       !compare_with_range(estimates, scaled_bounds(expectation, estimates)).wrong_windows;
}

struct range unscaled_bounds(const struct expectation *expectation, int64_t iterations)
{
	const struct event *event = &expectation->event;
	struct series window = { .probe = expectation->first_probe, .iterations = iterations };
	int64_t most = roughly_computed(event, &window).high;

	/* Other CPUs can add any amount. */
	if (event->erratum == ERRATUM_OTHER_CPUS)
		return (struct range){ -MAX_READING, MAX_READING };
	return (struct range){ 0, most + most / 100 * tolerance.multiplex.percent };
}

int64_t cpu_wide_floor(const struct event *event, const struct series *series)
{
	int64_t floor = roughly_computed(event, series).low - tolerance.system_call.offset;

	/* The second event of a difference also counts other tasks' interrupts and system calls. */
	return floor - (event->encoding.subtract ? floor * tolerance.cpu_wide.percent / 100 : 0);
}

int64_t quiet_ceiling(const struct event *event, const struct series *series)
{
	/* An event without weights is taken to count at least the loop's branch. */
	int64_t count = computed_count(event, series->probe, series->iterations).low;

	return (MAX(count, series->iterations) - 1) / 2;
}

bool cpu_was_quiet(const struct event *event, const struct series *series)
{
	return series_min(series) <= quiet_ceiling(event, series);
}

struct range samples_due(const struct expectation *expectation, const struct series *window)
{
	const struct event *event = &expectation->event;
	int64_t whole = computed_count(event, window->probe, window->iterations).low;
	/* An erratum excuses fewer samples only as far as it has lowered the count. */
	int64_t computed =
		MAX(roughly_computed(event, window).low, MIN(series_min(window), whole)) /
		window->period;

	return (struct range){ (computed * tolerance.sampling.percent + 99) / 100,
			       MAX(series_max(window) / window->period, computed) + 1 };
}
