/* What each iteration counts beyond its mix: on a batch an oddity, on the user's probe its body. */
#include <math.h>

#include "expect/compare.h"

struct comparison compare_with_excess(const struct expectation *expectation,
				      const struct series *series, double excess)
{
	struct expectation shifted = *expectation;
	struct probe probe = *series->probe;
	struct series copy = *series;

	shifted.event.body_weight = excess;
	probe.body_size |= 1;
	copy.probe = &probe;
	/* Where all windows read the same, how long they lasted decides nothing. */
	copy.timed |= copy.bin_count == 1;

	struct comparison comparison = compare_series(&shifted, &copy);

	comparison.series = series;
	return comparison;
}

bool has_excess(const struct expectation *expectation, const struct series *series, double excess)
{
	return !isnan(excess) &&
	       compare_with_excess(expectation, series, excess).fit <= FIT_ERRATUM;
}

/* A form does the same each time. The user's body may take turns, as long as its windows agree. */
double steady_excess(const struct expectation *expectation, const struct series *series)
{
	int64_t total = typical_reading(&expectation->event, series) -
			compare_with_excess(expectation, series, 0).expected.low;
	double excess = (double)total / (double)MAX(series->iterations, 1);

	if (fabs(excess) > MAX_BODY_COUNT)
		return NAN;
	if (has_excess(expectation, series, round(excess)))
		return round(excess) + 0.0;
	return series->probe->body_size && has_excess(expectation, series, excess) ? excess : NAN;
}

void expectation_learn_body(struct expectation *expectation, const struct record *record)
{
	struct event *event = &expectation->event;
	double weight = NAN;
	int lengths = 0;

	for_each_series(series, record) {
		if (series->check != CHECK_PROBE || series->role != event->role ||
		    encoding_compare(series->encoding, event->encoding) || !series_done(series) ||
		    !series->probe)
			continue;

		double own = steady_excess(expectation, series);

		lengths += !lengths || own == weight ? 1 : -PROBE_LENGTHS;
		weight = own;
	}
	expectation->knows_body =
		lengths == PROBE_LENGTHS && weight >= 0 && weight == round(weight);
	event->body_weight = expectation->knows_body ? weight : 0;
}
