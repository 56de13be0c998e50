#include "expect/expectation.h"

#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "evidence/evidence.h"

#define EPSILON 1e-6

struct equation {
	const struct probe *probe;
	int64_t slope;
};

/* The whole slope of the line through a probe's typical readings, give or take a little noise. */
static bool find_slope(const struct event *event, const struct series *const *lengths, size_t count,
		       int64_t *slope)
{
	if (count < 2 || lengths[count - 1]->iterations == lengths[0]->iterations)
		return false;
	int64_t first = typical_reading(event, lengths[0]);
	double estimate = (double)(typical_reading(event, lengths[count - 1]) - first) /
			  (double)(lengths[count - 1]->iterations - lengths[0]->iterations);

	if (estimate < -0.5 || estimate > MAX_MIX * MAX_WEIGHT)
		return false;
	*slope = llround(estimate);
	/* Speculation bends the line. The solved weights are held to their floors afterwards. */
	for (size_t i = 1; i < count && !event->speculative; i++)
		if (llabs(typical_reading(event, lengths[i]) - first -
			  *slope * (lengths[i]->iterations - lengths[0]->iterations)) >
		    tolerance.system_call.offset)
			return false;
	return true;
}

static size_t gather(const struct event *event, const struct record *record,
		     const struct probe *probes, struct equation *equations)
{
	const struct series *lengths[MAX_PROBES][PROBE_LENGTHS];
	size_t found[MAX_PROBES] = { 0 }, count = 0;

	for_each_series(series, record)
		if (series_is_plain(series, event) && series_done(series) &&
		    found[series->probe - probes] < PROBE_LENGTHS)
			lengths[series->probe - probes][found[series->probe - probes]++] = series;
	for_each_probe_of(probe, event, probes) {
		equations[count].probe = probe;
		if (!find_slope(event, lengths[probe - probes], found[probe - probes],
				&equations[count++].slope))
			return 0;
	}
	return count;
}

/* Gauss-Jordan on the normal equations, which are positive definite and need no pivoting. */
static void eliminate(double rows[FEATURE_COUNT][FEATURE_COUNT + 1])
{
	for_each_feature(pivot) {
		/* Most features are in no probe of this event, and their rows are empty. */
		if (rows[pivot][pivot] < EPSILON)
			continue;
		for_each_feature(row) {
			if (row == pivot || rows[row][pivot] == 0)
				continue;
			double factor = rows[row][pivot] / rows[pivot][pivot];

			for (size_t column = 0; column <= FEATURE_COUNT; column++)
				rows[row][column] -= factor * rows[pivot][column];
		}
	}
}

static void least_squares(const struct event *event, const struct equation *equations, size_t count,
			  int *weights)
{
	double rows[FEATURE_COUNT][FEATURE_COUNT + 1] = { 0 };
	/* Plain instructions are always among them, to show an event that counts everything. */
	uint64_t unknowns = role_info(event->role)->possible | FEATURE_BIT(CLASS_PLAIN);

	for (size_t i = 0; i < count; i++) {
		const int32_t *each = equations[i].probe->mix.each;

		for_each_feature(row) {
			if (!each[row] || !(unknowns & FEATURE_BIT(row)))
				continue;
			for_each_feature(column)
				if (each[column] && unknowns & FEATURE_BIT(column))
					rows[row][column] += (double)each[row] * each[column];
			rows[row][FEATURE_COUNT] += each[row] * (double)equations[i].slope;
		}
	}
	eliminate(rows);
	for_each_feature(feature) {
		bool present = rows[feature][feature] >= EPSILON;
		double weight =
			present ? rows[feature][FEATURE_COUNT] / rows[feature][feature] : -1;

		if (!(unknowns & FEATURE_BIT(feature)))
			weight = 0;
		weights[feature] =
			weight > -0.5 && weight < MAX_MIX ? (int)lround(weight) : WEIGHT_UNKNOWN;
	}
}

static bool satisfies(const int *weights, const struct equation *equation)
{
	int64_t slope = 0;

	for_each_feature(feature) {
		if (equation->probe->mix.each[feature] && weights[feature] == WEIGHT_UNKNOWN)
			return false;
		slope += (int64_t)equation->probe->mix.each[feature] * weights[feature];
	}
	return slope == equation->slope;
}

bool solve_weights(const struct event *event, const struct record *record,
		   const struct probe *probes, int weights[FEATURE_COUNT])
{
	struct equation equations[MAX_PROBES];
	size_t count = gather(event, record, probes, equations);

	least_squares(event, equations, count, weights);
	for (size_t i = 0; i < count; i++)
		if (!satisfies(weights, &equations[i]))
			return false;
	return count > 0;
}

bool weights_agree(const int *a, const int *b)
{
	for_each_feature(feature)
		if (a[feature] != b[feature] && a[feature] != WEIGHT_UNKNOWN &&
		    b[feature] != WEIGHT_UNKNOWN)
			return false;
	return true;
}

/* What a system call adds is measured anyway, and what no probe has stays as the row says. */
struct expectation with_solved_weights(const struct event *row, const int *weights,
				       const struct record *record, const struct probe *probes)
{
	struct event event = *row;
	struct expectation solved;

	for_each_feature(feature)
		if (weights[feature] != WEIGHT_UNKNOWN || event.weights[feature] < 0)
			event.weights[feature] = MAX(weights[feature], 0);
	event.weights[CLASS_SYSTEM_CALL] = WEIGHT_UNKNOWN;
	expectation_init(&solved, &event, record, probes);
	return solved;
}
