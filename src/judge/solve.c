#include "judge/solve.h"

#include <math.h>
#include <stdlib.h>

#define EPSILON 1e-6

struct equation {
	const struct probe *probe;
	int64_t slope;
};

/* The whole slope of the line through a probe's minima, give or take a little noise. */
static bool find_slope(const struct series *const *cells, size_t count, int64_t *slope)
{
	if (count < 2 || cells[count - 1]->iterations == cells[0]->iterations)
		return false;
	double rise = (double)(series_min(cells[count - 1]) - series_min(cells[0]));
	double estimate = rise / (double)(cells[count - 1]->iterations - cells[0]->iterations);

	if (estimate < -0.5 || estimate > MAX_MIX * MAX_WEIGHT)
		return false;
	*slope = llround(estimate);
	for (size_t i = 1; i < count; i++)
		if (llabs(series_min(cells[i]) - series_min(cells[0]) -
			  *slope * (cells[i]->iterations - cells[0]->iterations)) > MAX_OFFSET)
			return false;
	return true;
}

static size_t gather(const struct gauge *gauge, const struct record *record,
		     const struct probe *probes, struct equation *equations)
{
	size_t count = 0;

	for (const struct probe *probe = probes; probe->name; probe++) {
		const struct series *cells[GRID_LENGTHS];
		size_t lengths = 0;

		if (probe->special)
			continue;
		for_each_series(series, record)
			if (series->probe == probe && gauge_owns(gauge, series) &&
			    series_done(series) && lengths < GRID_LENGTHS)
				cells[lengths++] = series;
		equations[count].probe = probe;
		if (!find_slope(cells, lengths, &equations[count++].slope))
			return 0;
	}
	return count;
}

/* Gauss-Jordan on the normal equations, which are positive definite and need no pivoting. */
static void least_squares(const struct equation *equations, size_t count, int *weights)
{
	double rows[CLASS_COUNT][CLASS_COUNT + 1] = { 0 };

	for (size_t i = 0; i < count; i++) {
		const int32_t *each = equations[i].probe->mix.each;

		for_each_class(row) {
			for_each_class(column)
				rows[row][column] += (double)each[row] * each[column];
			rows[row][CLASS_COUNT] += each[row] * (double)equations[i].slope;
		}
	}
	for_each_class(pivot) {
		for_each_class(row) {
			if (row == pivot || rows[pivot][pivot] < EPSILON)
				continue;
			double factor = rows[row][pivot] / rows[pivot][pivot];

			for (size_t column = 0; column <= CLASS_COUNT; column++)
				rows[row][column] -= factor * rows[pivot][column];
		}
	}
	for_each_class(class) {
		bool present = rows[class][class] >= EPSILON;
		double weight = present ? rows[class][CLASS_COUNT] / rows[class][class] : -1;

		weights[class] =
			weight > -0.5 && weight < MAX_MIX ? (int)lround(weight) : WEIGHT_UNKNOWN;
	}
}

static bool satisfies(const int *weights, const struct equation *equation)
{
	int64_t slope = 0;

	for_each_class(class) {
		if (equation->probe->mix.each[class] && weights[class] == WEIGHT_UNKNOWN)
			return false;
		slope += (int64_t)equation->probe->mix.each[class] * weights[class];
	}
	return slope == equation->slope;
}

bool solve_weights(const struct gauge *gauge, const struct record *record,
		   const struct probe *probes, int weights[CLASS_COUNT])
{
	struct equation equations[MAX_PROBES];
	size_t count = gather(gauge, record, probes, equations);

	least_squares(equations, count, weights);
	for (size_t i = 0; i < count; i++)
		if (!satisfies(weights, &equations[i]))
			return false;
	return count > 0;
}

bool weights_agree(const int *a, const int *b)
{
	for_each_class(class)
		if (a[class] != b[class] && a[class] != WEIGHT_UNKNOWN &&
		    b[class] != WEIGHT_UNKNOWN)
			return false;
	return true;
}
