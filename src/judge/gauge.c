#include "judge/gauge.h"

#include <sys/param.h>

/* More than any storm of interrupts adds, and less than a counter that jumps by 2^31 does. */
#define GROSS_EXCESS (INT64_C(1) << 28)
/* No source sizes an erratum's excess, which in a short window may dwarf the count. */
#define ERRATUM_NOISE 1000

struct range event_expect(const struct event *event, const struct probe *probe, int64_t iterations)
{
	int64_t known = 0, unknowns = 0;

	for_each_class(class) {
		int64_t retired = probe->mix.once[class] + iterations * probe->mix.each[class];

		if (event->weights[class] == WEIGHT_UNKNOWN)
			unknowns += MAX(retired, 0);
		else
			known += retired * event->weights[class];
	}
	return (struct range){ known, known + unknowns * MAX_WEIGHT };
}

/*
 * No source says what a system call adds to Apple's ticks, for one. If the one in a plain window
 * added nothing, none may: rr could not live with a count that depends on how the kernel returns.
 */
static bool ignores_system_calls(const struct gauge *gauge)
{
	return !gauge->bias && !gauge->event.inflated && gauge->event.standing == STANDING_PROVEN &&
	       !event_is_only_bounded(&gauge->event);
}

struct range gauge_expect(const struct gauge *gauge, const struct series *series,
			  unsigned int manner)
{
	struct range range = event_expect(&gauge->event, series->probe, series->iterations);

	if (!gauge->settled)
		return range;
	if (ignores_system_calls(gauge))
		return (struct range){ range.low, range.low };
	if (manner & MANNER_DETOUR)
		return (struct range){ range.low + MIN(gauge->offset, 0),
				       range.high + MAX(gauge->offset, 0) };
	range.high = MAX(range.low, range.high - gauge->unknowns * MAX_WEIGHT);
	return (struct range){ range.low + gauge->bias, range.high + gauge->bias };
}

bool gauge_owns(const struct gauge *gauge, const struct series *series)
{
	return series->role == gauge->event.role && series->probe && !series->probe->special &&
	       !encoding_compare(series->encoding, gauge->event.encoding) &&
	       series_is(series, TRIAL_ALONE);
}

int64_t typical_reading(const struct event *event, const struct series *series)
{
	return event->inflated && !event->encoding.subtract ? series_min(series)
							    : series_quantile(series, 500);
}

/* Two lengths that leave the same remainder lie on a line of the expected slope. */
static void settle(struct gauge *gauge, const struct probe *probe, const int64_t *remainders,
		   size_t count)
{
	struct range one = event_expect(&gauge->event, probe, 1);
	struct range two = event_expect(&gauge->event, probe, 2);
	int64_t slack = one.high - one.low;

	if (two.high - two.low != slack)
		return;
	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < i; j++) {
			int64_t bias = remainders[i];

			if (bias != remainders[j] || bias < -MAX_OFFSET ||
			    bias > slack + MAX_OFFSET)
				continue;
			gauge->settled = true;
			gauge->bias = bias;
			gauge->offset = bias < 0 ? bias : MAX(bias - slack, 0);
			gauge->unknowns = slack / MAX_WEIGHT;
		}
	}
}

void gauge_read(struct gauge *gauge, const struct event *event, const struct record *record,
		const struct probe *probes)
{
	int64_t remainders[GRID_LENGTHS];
	size_t count = 0;

	*gauge = (struct gauge){ .event = *event };
	for_each_series(series, record) {
		if (!event->id || series->probe != probes || !gauge_owns(gauge, series))
			continue;
		gauge->state = MAX(gauge->state, GAUGE_BLOCKED);
		if (!series_done(series) || count == GRID_LENGTHS)
			continue;
		int64_t reading = typical_reading(event, series);
		bool moved = series_min(series) || series_max(series);

		gauge->state = MAX(gauge->state, moved ? GAUGE_LIVE : GAUGE_SILENT);
		gauge->rate = (double)reading / (double)MAX(series->iterations, 1);
		remainders[count++] = reading - event_expect(event, probes, series->iterations).low;
	}
	if (gauge->state == GAUGE_LIVE)
		settle(gauge, probes, remainders, count);
}

/*
 * Ticks matter most, even if they look wrong: it may be the table that is, and a corrected one can
 * only judge what was measured. But an event that hardly counts, or has no exact value, will not
 * do.
 */
static int fitness_to_lead(const struct gauge *gauge, const struct plan *plan)
{
	if (gauge->state != GAUGE_LIVE)
		return 0;
	bool sound = gauge->rate >= 0.5 && gauge->event.standing != STANDING_INEXACT &&
		     !event_is_only_bounded(&gauge->event);

	return 1 + 4 * sound + 2 * (gauge->event.role == plan->ticks) +
	       (gauge->event.role == ROLE_INSTRUCTIONS);
}

void gauges_read(struct gauges *gauges, const struct plan *plan, const struct record *record,
		 const struct probe *probes)
{
	int best = 0, best_single = 0;

	gauges->lead = gauges->single = NULL;
	for_each_role(role) {
		struct gauge *gauge = &gauges->of[role];

		gauge_read(gauge, &plan->events[role], record, probes);
		int fitness = fitness_to_lead(gauge, plan);

		if (fitness > best) {
			best = fitness;
			gauges->lead = gauge;
		}
		if (fitness > best_single && !gauge->event.encoding.subtract) {
			best_single = fitness;
			gauges->single = gauge;
		}
	}
}

static void collect_outside(struct comparison *result, struct range allowed)
{
	const struct series *series = result->series;

	for (size_t i = 0; i < series->bin_count; i++) {
		const struct bin *bin = &series->bins[i];

		if (bin->low >= allowed.low && bin->high <= allowed.high)
			continue;
		if (!result->wrong_times) {
			result->wrong.low = bin->low;
			result->fit = bin->low < allowed.low ? FIT_UNDER : FIT_OVER;
		}
		result->wrong.high = bin->high;
		result->wrong_times += bin->times;
	}
}

static int64_t gross_limit(struct range expected)
{
	return expected.high + expected.high / 16 + GROSS_EXCESS;
}

static void compare_inflated(struct comparison *result, const struct event *event,
			     unsigned int manner)
{
	struct range expected = result->expected;
	int64_t typical = typical_reading(event, result->series);
	/* What reaches only the second event of a difference takes away. */
	int64_t give = event->encoding.subtract ? MAX_OFFSET + expected.low / 16 : 0;

	collect_outside(result, (struct range){ expected.low - give, gross_limit(expected) });
	if (result->wrong_times || manner & MANNER_LONG ||
	    (typical >= expected.low && typical <= expected.high))
		return;
	collect_outside(result, expected);
	if (series_times(result->series) < ENOUGH_WINDOWS)
		result->fit = FIT_WANTS_MORE;
}

struct comparison gauge_compare(const struct gauge *gauge, const struct series *series,
				unsigned int manner)
{
	struct comparison result = { .series = series,
				     .expected = gauge_expect(gauge, series, manner) };

	result.gross = series_max(series) > gross_limit(result.expected);
	if (gauge->event.inflated) {
		compare_inflated(&result, &gauge->event, manner);
		return result;
	}
	collect_outside(&result, result.expected);
	/* Where sources only bound a count that rr relies on, it must at least repeat. */
	if (!result.wrong_times && gauge->event.standing == STANDING_PROVEN) {
		result.expected.low = result.expected.high = series_quantile(series, 500);
		collect_outside(&result, result.expected);
	}
	return result;
}

bool gauge_forgives(const struct gauge *gauge, const struct comparison *comparison)
{
	int64_t typical = typical_reading(&gauge->event, comparison->series);

	return gauge->event.standing == STANDING_INEXACT && !comparison->gross &&
	       2 * typical >= comparison->expected.low &&
	       typical <= 2 * comparison->expected.high + ERRATUM_NOISE;
}

bool gauge_wants_more(const struct gauge *gauge, const struct series *series, unsigned int manner)
{
	if (!gauge->event.inflated || manner & MANNER_LONG || !series_max(series) ||
	    series_times(series) >= ENOUGH_WINDOWS)
		return false;
	struct comparison comparison = gauge_compare(gauge, series, manner);

	/* Also when it reads low: like CPUs are compared by minima, which must be true ones. */
	return comparison.fit != FIT_EXACT && !gauge_forgives(gauge, &comparison);
}
