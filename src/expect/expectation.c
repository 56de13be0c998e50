#include "expect/expectation.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

/* Periods are derived from the rate, so one that is absurd must not make them overflow. */
#define MAX_RATE 128.0

const struct probe *next_probe_of(const struct event *event, const struct probe *from)
{
	while (from->name && !event_runs_probe(event, from))
		from++;
	return from->name ? from : NULL;
}

/* Each form runs often enough to show an error that it makes only now and then. */
static uint64_t longest_unproven(const struct event *event, const struct probe *probe)
{
	bool brief = needs_short_windows(event);
	int64_t fitting = (brief ? 4000 : 32000) / MAX(probe_instructions(probe), 1);
	int64_t least = probe->body_size || (brief && probe->count > SHORT_BATCH) ? 4 : 32;
	int64_t most = brief || probe->flags & UNDEFINED_BRANCHES ? 200 : 1000;

	return (uint64_t)MIN(MAX(fitting, least), most);
}

uint64_t probe_length(const struct event *event, const struct probe *probe, int length)
{
	static const uint64_t usual[PROBE_LENGTHS] = { 10, 100, 1000 };
	/* Short enough that most windows escape interrupts. */
	static const uint64_t inflated[PROBE_LENGTHS] = { 10, 50, 200 };
	/* Long enough that mispredictions at the two ends of the loop add little. */
	static const uint64_t speculative[PROBE_LENGTHS] = { 2000, 8000, 32000 };
	/* A system call takes as long as hundreds of other iterations. */
	static const uint64_t system_calls[PROBE_LENGTHS] = { 4, 8, 16 };

	if (probe_is_unproven(probe))
		return longest_unproven(event, probe) >> (PROBE_LENGTHS - 1 - length);
	if (probe->mix.each[CLASS_SYSTEM_CALL])
		return system_calls[length];
	if (event->speculative)
		return speculative[length];
	return event->inflated ? inflated[length] : usual[length];
}

int64_t typical_reading(const struct event *event, const struct series *series)
{
	bool only_gains =
		event->inflated || event->speculative || event->erratum == ERRATUM_OVERCOUNTS;

	return only_gains && !event->encoding.subtract && event->erratum != ERRATUM_UNDERCOUNTS
		       ? series_min(series)
		       : series_quantile(series, 500);
}

static int64_t retired(const struct probe *probe, int64_t iterations, enum feature feature)
{
	return probe->mix.once[feature] + iterations * probe->mix.each[feature];
}

static struct range count_without_system_calls(const struct event *event, const struct probe *probe,
					       int64_t iterations)
{
	int64_t body = probe->body_size ? llround((double)iterations * event->body_weight) : 0;
	struct range range = { body, body };
	int64_t unweighted = 0;

	/* Most weights are 0, and this runs a thousand times for each CPU. */
#pragma GCC unroll 32
	for_each_feature(feature) {
		if (!event->weights[feature] || feature == CLASS_SYSTEM_CALL)
			continue;
		int64_t count = retired(probe, iterations, feature);

		if (event->weights[feature] == WEIGHT_UNKNOWN) {
			unweighted += MAX(count, 0);
		} else {
			range.low += count * event->weights[feature];
			range.high += count * event->weights[feature];
		}
	}
	range.high += unweighted ? unweighted * largest_unknown_weight(event) : 0;
	return range;
}

/* A row's weight for a system call binds only if the row is proven. */
static struct range system_call_weights(const struct event *event)
{
	int weight = event->weights[CLASS_SYSTEM_CALL];

	if (weight != WEIGHT_UNKNOWN && event->standing == STANDING_PROVEN)
		return (struct range){ weight, weight };
	return (struct range){ 0, tolerance.system_call.weight };
}

static struct range add_times(struct range range, int64_t times, struct range each)
{
	return (struct range){ range.low + times * each.low, range.high + times * each.high };
}

struct range computed_count(const struct event *event, const struct probe *probe,
			    int64_t iterations)
{
	return add_times(count_without_system_calls(event, probe, iterations),
			 MAX(retired(probe, iterations, CLASS_SYSTEM_CALL), 0),
			 system_call_weights(event));
}

/* What the series' windows retire on the CPU under test: its probe, or a changed `copy` of it. */
static const struct probe *probe_as_run(const struct series *series, struct probe *copy)
{
	if (!(series->conditions & (WITH(MIGRATION) | WITH(INHERITED))))
		return series->probe;
	*copy = *series->probe;
	/* The first system call leaves the CPU, and the second returns. */
	if (series->conditions & WITH(MIGRATION))
		for_each_feature(feature)
			copy->mix.each[feature] -= copy->mix.each[feature] / 2;
	/* A running child makes both reads itself, so its start and its end lie outside. */
	if (series->conditions & WITH(INHERITED) && series->trial != TRIAL_RUNNING_CHILD &&
	    series->trial != TRIAL_RUNNING_THREAD)
		probe_in_child(copy);
	return copy;
}

struct range computed_for(const struct event *event, const struct series *series)
{
	struct probe copy;

	return computed_count(event, probe_as_run(series, &copy), series->iterations);
}

/*
 * If the system call of a plain window added nothing to an event that interrupts leave alone, none
 * may: rr cannot use a count that depends on how the kernel returns.
 */
bool ignores_system_calls(const struct expectation *expectation)
{
	return !expectation->overhead && expectation->system_call_weight <= 0 &&
	       !expectation->event.inflated;
}

static struct range expected_by_user_reads(const struct event *event, const struct series *series)
{
	int64_t offset = tolerance.system_call.offset;

	/* Between read() and the user-space read next to it lie a few instructions. */
	if (series->trial == TRIAL_GAP)
		return (struct range){ 0, 2 * offset + tolerance.system_call.weight };
	/* The code around the probe is not that of the plain window, for which `once` holds. */
	return add_times(computed_for(event, series), 1, (struct range){ -offset, offset });
}

struct range expected_count(const struct expectation *expectation, const struct series *series)
{
	const struct event *event = &expectation->event;

	if (series->conditions & WITH(USER_READ))
		return expected_by_user_reads(event, series);

	struct probe copy;
	const struct probe *probe = probe_as_run(series, &copy);
	struct range known = count_without_system_calls(event, probe, series->iterations);
	int64_t calls = MAX(retired(probe, series->iterations, CLASS_SYSTEM_CALL), 0);
	struct range computed = add_times(known, calls, system_call_weights(event));
	int64_t weight = expectation->system_call_weight, offset = expectation->offset;

	if (!expectation->slope_is_right && !expectation->interrupted)
		return computed;
	if (ignores_system_calls(expectation))
		return known;
	if (trial_info[series->trial].other_counter || expectation->interrupted ||
	    (series->conditions & ON_ANY_COUNTER && series->conditions & ~ON_ANY_COUNTER)) {
		struct range wide = add_times(computed, 1,
					      (struct range){ -tolerance.system_call.offset,
							      tolerance.system_call.offset });

		/* Otherwise a dead counter would pass in a window as short as a stepped one. */
		if (offset >= 0 && !event->encoding.subtract && computed.low >= 4)
			wide.low = MAX(wide.low, 1);
		return wide;
	}
	if (trial_info[series->trial].other_path || series->conditions & BY_ANOTHER_PATH)
		return add_times(computed, 1, (struct range){ MIN(offset, 0), MAX(offset, 0) });
	known = add_times(known, 1, (struct range){ expectation->overhead, expectation->overhead });
	return add_times(known, MAX(calls - 1, 0),
			 weight == WEIGHT_UNKNOWN ? system_call_weights(event)
						  : (struct range){ weight, weight });
}

/* What a series reads beyond its computed count; false if that count is not one number. */
static bool remainder_of(const struct event *event, const struct series *series, int64_t *remainder)
{
	if (!series_done(series) || !series->probe)
		return false;
	struct range known = count_without_system_calls(event, series->probe, series->iterations);

	/* An offset is in every window, so one exact window shows that there is none. */
	*remainder = !event->erratum && series_min(series) == known.low
			     ? 0
			     : typical_reading(event, series) - known.low;
	return known.low == known.high;
}

/* Takes a remainder for the overhead, if a system call and an offset can add up to it. */
static bool adopt_overhead(struct expectation *expectation, int64_t overhead)
{
	struct range weights = system_call_weights(&expectation->event);
	int64_t weight = expectation->system_call_weight;

	if (weight == WEIGHT_UNKNOWN)
		weight = MAX(weights.low, MIN(overhead, weights.high));
	if (llabs(overhead - weight) > tolerance.system_call.offset)
		return false;
	expectation->slope_is_right = true;
	expectation->overhead = overhead;
	expectation->offset = overhead - weight;
	return true;
}

/* Remainders of one probe, or of several on one counter. */
struct remainders {
	int64_t values[2 * PROBE_LENGTHS], iterations[2 * PROBE_LENGTHS];
	size_t count;
};

static void add_remainder(struct remainders *remainders, const struct event *event,
			  const struct series *series)
{
	if (remainders->count < ARRAY_SIZE(remainders->values) &&
	    remainder_of(event, series, &remainders->values[remainders->count]))
		remainders->iterations[remainders->count++] = series->iterations;
}

/* Two lengths that leave the same remainder lie on a line of the computed slope. */
static void adopt_shared_remainder(struct expectation *expectation,
				   const struct remainders *remainders)
{
	for (size_t i = 0; i < remainders->count; i++)
		for (size_t j = 0; j < i; j++)
			if (remainders->values[i] == remainders->values[j] &&
			    adopt_overhead(expectation, remainders->values[i]))
				return;
}

/* The nearest allowed slope from the shortest length to the longest. All must then fit it. */
static int64_t system_call_slope(const struct event *event, const struct probe *probe,
				 const struct remainders *remainders)
{
	struct range weights = system_call_weights(event);

	if (weights.low == weights.high)
		return weights.low;
	if (remainders->count < 2)
		return WEIGHT_UNKNOWN;
	size_t last = remainders->count - 1;
	int64_t calls = (remainders->iterations[last] - remainders->iterations[0]) *
			probe->mix.each[CLASS_SYSTEM_CALL];
	int64_t rise = remainders->values[last] - remainders->values[0];

	return calls > 0 ? MAX(weights.low, MIN((rise + calls / 2) / calls, weights.high))
			 : WEIGHT_UNKNOWN;
}

static void note_liveness(struct expectation *expectation, const struct series *series)
{
	enum liveness shown = NO_READING;

	if (series_done(series)) {
		shown = series_moved(series) ? COUNTS : READS_ZERO;
		expectation->rate = (double)typical_reading(&expectation->event, series) /
				    (double)MAX(series->iterations, 1);
		expectation->rate = MIN(expectation->rate, MAX_RATE);
	}
	expectation->liveness = MAX(expectation->liveness, shown);
}

void expectation_init(struct expectation *expectation, const struct event *event,
		      const struct record *record, const struct probe *probes)
{
	struct remainders first = { 0 }, calling = { 0 };
	const struct probe *calling_probe = NULL;

	*expectation = (struct expectation){ .event = *event,
					     .first_probe = next_probe_of(event, probes) };
	for_each_series(series, record) {
		if (!series_is_plain(series, event))
			continue;
		expectation->interrupted |= event->inflated && series->interrupted;
		if (series->probe == expectation->first_probe) {
			note_liveness(expectation, series);
			add_remainder(&first, event, series);
		} else if (series->probe->mix.each[CLASS_SYSTEM_CALL]) {
			calling_probe = series->probe;
			add_remainder(&calling, event, series);
		}
	}
	if (expectation->interrupted)
		first.count = calling.count = 0;
	expectation->system_call_weight = system_call_slope(event, calling_probe, &calling);
	if (!event->speculative)
		adopt_shared_remainder(expectation, &first);
}

struct expectation expectation_for_counter(const struct expectation *expectation,
					   const struct record *taken)
{
	struct range weights = system_call_weights(&expectation->event);
	struct expectation other = *expectation;
	struct remainders remainders = { 0 };

	if (weights.low == weights.high || expectation->interrupted ||
	    (expectation->slope_is_right && ignores_system_calls(expectation)))
		return other;
	for_each_series(series, taken)
		if (series->probe && !series->probe->mix.each[CLASS_SYSTEM_CALL])
			add_remainder(&remainders, &expectation->event, series);
	for (size_t i = 0; i < remainders.count; i++)
		if (expectation->slope_is_right && remainders.values[i] == expectation->overhead)
			return other;
	other.system_call_weight = WEIGHT_UNKNOWN;
	adopt_shared_remainder(&other, &remainders);
	return other;
}

int64_t computed_rate(const struct event *event, const struct probe *probe)
{
	int64_t rate = computed_count(event, probe, 2).low - computed_count(event, probe, 1).low;

	/* A basic event without weights is taken to count at least the loop's branch. */
	return MAX(rate, role_is_basic(event->role));
}
