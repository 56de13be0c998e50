#include "results/kind.h"
#include "results/grid.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define COUNTED CONDITION_BIT(CONDITION_TOTAL)

struct least_wrong {
	const struct series *series;
	int64_t distance;
	int cpu;
};

static bool counts_only_system_calls(const struct event_fit *fit)
{
	if (!fit->steady)
		return false;
	for_each_feature(feature)
		if (feature != CLASS_SYSTEM_CALL && fit->weights[feature] > 0)
			return false;
	return true;
}

/* A CPU whose count means nothing is no witness against the others, and has no vote. */
static bool is_credible(const struct event_fit *fit)
{
	return fit && fit->state >= EVENT_MATCHES && fit->mostly_counts &&
	       !counts_only_system_calls(fit) &&
	       (!is_miscount(fit->mismatch.fit) ||
		(fit->steady && weights_are_plausible(&fit->by_row.event, fit->weights)));
}

/* A majority vote: weights that over half of the CPUs share outlast all the others. */
static const int *commonest_weights(const struct kind *kind, size_t event, bool *differ)
{
	const int *weights = NULL;
	int lead = 0;

	for_each_in(grid, kind->members, kind->member_count) {
		const struct event_fit *fit = (*grid)->fits[event];

		if (!is_credible(fit) || !fit->steady)
			continue;
		weights = lead ? weights : fit->weights;
		lead += event_fit_solves_to(fit, weights) ? 1 : -1;
		*differ |= !event_fit_solves_to(fit, weights);
	}
	return weights;
}

static struct peers peers_in(const struct kind *kind, size_t event)
{
	struct peers peers = { .witness = -1 };
	const int *weights = commonest_weights(kind, event, &peers.weights_differ);
	int sharing = 0, solvable = 0;

	for_each_in(grid, kind->members, kind->member_count) {
		const struct event_fit *fit = (*grid)->fits[event];

		peers.silent += fit && fit->state == EVENT_READS_ZERO;
		peers.counting += fit && fit->state >= EVENT_MATCHES;
		if (!is_credible(fit))
			continue;
		bool matches = !event_fit_differs(fit) && fit->complete && !fit->far_above;
		bool shares = event_fit_solves_to(fit, weights);

		if (peers.witness < 0 || (!peers.matching && (matches || (shares && !sharing))))
			peers.witness = (*grid)->cpu->number;
		peers.credible++;
		peers.matching += matches;
		solvable += fit->complete;
		sharing += shares;
	}
	peers.weights = 2 * sharing > solvable ? weights : NULL;
	return peers;
}

static int64_t gap_between(struct range a, struct range b)
{
	return MAX(MAX(a.low - b.high, b.low - a.high), 0);
}

/* Interrupts widen a range upwards, so its top says little about the erratum. */
static struct range usual_range_of(const struct series *series)
{
	return (struct range){ series_min(series), series_quantile(series, 750) };
}

static int compare_experiments(const void *a, const void *b)
{
	return series_compare(((const struct least_wrong *)a)->series,
			      ((const struct least_wrong *)b)->series);
}

static int compare_distances(const void *left, const void *right)
{
	const struct least_wrong *a = left, *b = right;
	int order = compare_experiments(a, b);

	if (!order)
		order = COMPARE(a->distance, b->distance);
	return order ? order : a->cpu - b->cpu;
}

static void add_candidates(struct kind *kind, const struct grid *grid, const struct event *event)
{
	for_each_check(check) {
		struct record readings = record_of_event(grid->record, check, event);

		for_each_series(series, &readings) {
			if (!series->probe || !series_done(series) || series->trial == TRIAL_GAP)
				continue;
			struct range computed = computed_for(event, series);

			APPEND(kind->least_wrong, kind->least_wrong_count,
			       (struct least_wrong){ series,
						     gap_between(usual_range_of(series), computed),
						     grid->cpu->number });
		}
	}
}

/* Of three or more, the second: one CPU's fault could make it look the least wrong. */
static void keep_least_wrong(struct kind *kind)
{
	struct least_wrong *all = kind->least_wrong;
	size_t kept = 0;

	SORT(all, kind->least_wrong_count, compare_distances);
	for (size_t first = 0, end = 0; first < kind->least_wrong_count; first = end) {
		while (end < kind->least_wrong_count &&
		       !compare_experiments(&all[first], &all[end]))
			end++;
		all[kept++] = all[first + (end - first > 2)];
	}
	kind->least_wrong_count = kept;
}

static void note_counted(struct kind *kind, const struct grid *grid)
{
	for_each_part(part, grid->record) {
		for (size_t event = 0; event < kind->core.count; event++) {
			const struct event_fit *fit = grid->fits[event];

			/* Its twin has shown the same. */
			if (!part_concerns(&part, &kind->core.events[event]) ||
			    (fit && fit->twin && part.series->check <= CHECK_COUNT) ||
			    (fit && !is_credible(fit)))
				continue;
			for_each_series(series, &part) {
				if (!series_moved(series))
					continue;
				kind->counted[event][series->trial] |= series->conditions | COUNTED;
				/* Cycles have no probes of their own, to choose a witness by. */
				if (!fit)
					kind->peers[event].witness = grid->cpu->number;
			}
		}
	}
}

bool kind_counted(const struct kind *kind, const struct event *event, const struct series *series)
{
	return !((series->conditions | COUNTED) &
		 ~kind->counted[event - kind->core.events][series->trial]);
}

static int compare_series_labels(const void *a, const void *b)
{
	return series_compare(a, b);
}

size_t same_series_on_like_cpus(const struct grid *grid, const struct series *series,
				const struct series *found[MAX_COMPARED],
				const struct grid *grids[MAX_COMPARED])
{
	const struct kind *kind = grid->kind;
	size_t own = grid->place, count = 0;

	for (size_t i = 1; i < kind->member_count && i <= MAX_COMPARED; i++) {
		grids[count] = kind->members[(own + i) % kind->member_count];
		const struct record *other = grids[count]->record;

		found[count] = other->count ? bsearch(series, other->series, other->count,
						      sizeof(*series), compare_series_labels)
					    : NULL;
		count += series_done(found[count]);
	}
	return count;
}

/* May this CPU show how far the event's erratum goes, for the others to be held to? */
static bool sets_standard(const struct event *event, const struct event_fit *fit, size_t cpus)
{
	if (event->standing == STANDING_INEXACT && event->erratum != ERRATUM_OLD_KERNEL)
		return true;
	/* These two add as much as happened to run meanwhile. */
	if (!event->erratum || event->erratum == ERRATUM_INTERRUPTS ||
	    event->erratum == ERRATUM_OTHER_CPUS)
		return false;
	/* Of two CPUs that are both off, a fault may be what brings one nearer. */
	return cpus > 2 || (is_credible(fit) && !event_fit_differs(fit));
}

void kind_compare(struct kind *kind)
{
	for (size_t event = 0; event < kind->core.count; event++) {
		const struct event *row = &kind->core.events[event];

		kind->peers[event] = peers_in(kind, event);
		for_each_in(grid, kind->members, kind->member_count)
			if (sets_standard(row, (*grid)->fits[event], kind->member_count))
				add_candidates(kind, *grid, row);
	}
	for_each_in(grid, kind->members, kind->member_count)
		note_counted(kind, *grid);
	keep_least_wrong(kind);
}

const struct series *kind_contradicts(const struct kind *kind, const struct series *series,
				      struct range expected, int *cpu)
{
	const struct least_wrong *best =
		kind->least_wrong
			? bsearch(&(struct least_wrong){ .series = series }, kind->least_wrong,
				  kind->least_wrong_count, sizeof(*best), compare_experiments)
			: NULL;

	if (!best || expected.low < tolerance.erratum.shortest_compared ||
	    gap_between(usual_range_of(series), expected) < best->distance)
		return NULL;
	struct range other = range_of(best->series);
	int64_t gap = gap_between(usual_range_of(series), other);

	*cpu = best->cpu;
	/* A few windows may lie apart by chance, as far as the erratum's noise goes. */
	if (gap * 100 <= MAX(expected.low, other.low) * tolerance.erratum.apart_percent ||
	    (series_times(series) < ENOUGH_WINDOWS && gap <= tolerance.erratum.noise))
		return NULL;
	return best->series;
}
