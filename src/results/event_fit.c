#include "results/event_fit.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "evidence/evidence.h"
#include "expect/expectation.h"

/* A basic event's first probe belongs to the baseline, which sorts just before `count`. */
static struct record readings_of(const struct event *event, const struct record *record)
{
	if (!role_is_basic(event->role))
		return record_of_event(record, CHECK_EVENTS, event);
	return (struct record){ record->series,
				record_of_check(record, CHECK_BASELINE).count +
					record_of_check(record, CHECK_COUNT).count };
}

static int64_t excess(const struct event *event, const struct series *series)
{
	return series_min(series) - computed_count(event, series->probe, series->iterations).high;
}

/* The kernel's read() adds the same large amount to a window of any length, and each call more. */
static bool includes_kernel(const struct event *event, const struct series *shortest,
			    const struct series *longest, const struct series *calling)
{
	int64_t small = excess(event, shortest), large = excess(event, longest);

	return MIN(small, large) > tolerance.system_call.offset &&
	       llabs(large - small) < (longest->iterations - shortest->iterations) / 2 &&
	       (!calling || excess(event, calling) > large + tolerance.system_call.offset);
}

static void note_mismatch(struct event_fit *fit, const struct comparison *comparison)
{
	const struct series *series = comparison->series;
	struct comparison *shown = &fit->mismatch;

	fit->far_above |= comparison->fit == FIT_FAR_ABOVE;
	if (comparison->fit < FIT_NEEDS_MORE)
		return;
	fit->varies |= is_miscount(comparison->fit) && series->bin_count > 1 &&
		       (!(fit->by_row.event.inflated || fit->by_row.event.speculative) ||
			comparison->wrong_windows < series_times(series));
	/* The first probe that is wrong, at its longest. */
	if (!is_miscount(shown->fit) ||
	    (is_miscount(comparison->fit) && shown->series->probe == series->probe))
		*shown = *comparison;
}

static bool fits_everywhere(const struct expectation *expectation, const struct record *readings)
{
	for_each_series(series, readings)
		if (series_is_plain(series, &expectation->event) && series->bin_count &&
		    compare_series(expectation, series).fit >= FIT_NEEDS_MORE)
			return false;
	return true;
}

static bool is_complete(const struct event *event, const struct record *readings,
			const struct probe *probes)
{
	size_t lengths[MAX_PROBES] = { 0 };

	for_each_series(series, readings)
		if (series_is_plain(series, event) && series_done(series))
			lengths[series->probe - probes]++;
	for_each_probe_of(probe, event, probes)
		if (lengths[probe - probes] < PROBE_LENGTHS)
			return false;
	return true;
}

static void solve(struct event_fit *fit, const struct probe *probes)
{
	fit->solved = solve_weights(&fit->by_row.event, &fit->readings, probes, fit->weights);
	if (!fit->solved)
		return;
	struct expectation solved =
		with_solved_weights(&fit->by_row.event, fit->weights, &fit->readings, probes);

	fit->steady = fits_everywhere(&solved, &fit->readings);
}

/* The runner has tried the role's other encodings. Each one's series lie together. */
static void find_alternative(struct event_fit *fit, const struct record *record,
			     const struct probe *probes)
{
	struct event other = fit->by_row.event;
	struct record all = record_of_event(record, CHECK_COUNT, &other);

	for (size_t first = 0, end = 0; first < all.count && !fit->has_alternative; first = end) {
		struct expectation expectation;

		other.encoding = fit->alternative = all.series[first].encoding;
		while (end < all.count &&
		       !encoding_compare(all.series[end].encoding, other.encoding))
			end++;
		struct record own = { all.series + first, end - first };

		expectation_init(&expectation, &other, &own, probes);
		fit->has_alternative = is_complete(&other, &own, probes) && !expectation.offset &&
				       fits_everywhere(&expectation, &own);
	}
}

static bool counts_on_another_counter(const struct event *event, const struct record *record)
{
	for_each_series(series, record)
		if (series->role == event->role &&
		    !encoding_compare(series->encoding, event->encoding) &&
		    series->conditions & WITH(EACH_COUNTER) && series_moved(series))
			return true;
	return false;
}

bool event_fit_differs(const struct event_fit *fit)
{
	const struct event *event = &fit->by_row.event;

	return fit->mismatch.fit != FIT_EXACT ||
	       (event_lacks_weights(event) && !event->speculative);
}

void event_fit_read(struct event_fit *fit, const struct event *event, const struct record *record,
		    const struct probe *probes)
{
	const struct series *shortest = NULL, *longest = NULL, *calling = NULL;

	*fit = (struct event_fit){ .readings = readings_of(event, record) };
	expectation_init(&fit->by_row, event, &fit->readings, probes);
	fit->in_use = fit->by_row;
	fit->complete = is_complete(event, &fit->readings, probes);
	for_each_series(series, &fit->readings) {
		if (!series_is_plain(series, event) || !series->bin_count)
			continue;
		struct comparison comparison = compare_series(&fit->by_row, series);

		note_mismatch(fit, &comparison);
		fit->mostly_counts |= series_quantile(series, 500) != 0;
		fit->state =
			MAX(fit->state, series_moved(series) ? EVENT_MATCHES : EVENT_READS_ZERO);
		calling = series->probe->mix.each[CLASS_SYSTEM_CALL] ? series : calling;
		if (series->probe == fit->by_row.first_probe) {
			shortest = shortest ? shortest : series;
			longest = series;
		}
	}
	if (fit->state == EVENT_READS_ZERO && counts_on_another_counter(event, record))
		fit->state = EVENT_MATCHES;
	if (fit->state == EVENT_UNREAD || !event_fit_differs(fit))
		return;
	fit->includes_kernel = shortest && includes_kernel(event, shortest, longest, calling);
	solve(fit, probes);
	if (role_is_basic(event->role))
		find_alternative(fit, record, probes);
}

void event_fit_copy(struct event_fit *fit, const struct event_fit *model,
		    const struct record *record)
{
	*fit = *model;
	fit->readings = readings_of(&model->by_row.event, record);
}

bool event_fit_solves_to(const struct event_fit *fit, const int *weights)
{
	return fit && fit->steady && weights &&
	       !memcmp(fit->weights, weights, sizeof(fit->weights));
}

static enum event_state decide_without_weights(const struct event_fit *fit,
					       const struct peers *peers)
{
	if (fit->mismatch.fit == FIT_NEEDS_MORE)
		return EVENT_UNDECIDED;
	if (fit->complete &&
	    (peers->weights ? !event_fit_solves_to(fit, peers->weights) : peers->weights_differ))
		return EVENT_UNLIKE_PEERS;
	return EVENT_NO_WEIGHTS;
}

static enum event_state decide_mismatch(const struct event_fit *fit, const struct peers *peers)
{
	const struct event *event = &fit->by_row.event;
	bool row_in_doubt = event->standing == STANDING_DOCUMENTED &&
			    event->role != ROLE_INSTRUCTIONS && !peers->matching && !fit->varies &&
			    !fit->includes_kernel && fit->mostly_counts;

	if (row_in_doubt && event_fit_solves_to(fit, peers->weights) &&
	    weights_are_plausible(event, fit->weights))
		return EVENT_OTHER_WEIGHTS;
	/* Only with all of its probes can the readings be solved for another meaning. */
	if (fit->mismatch.fit == FIT_NEEDS_MORE || (row_in_doubt && !fit->complete))
		return EVENT_UNDECIDED;
	return EVENT_WRONG;
}

void event_fit_decide(struct event_fit *fit, const struct peers *peers, bool dropped_bits,
		      const struct probe *probes)
{
	const struct event *event = &fit->by_row.event;

	if (fit->state == EVENT_UNREAD || !event_fit_differs(fit))
		return;
	if (dropped_bits)
		fit->state = EVENT_BITS_DROPPED;
	else if (fit->state == EVENT_READS_ZERO)
		return;
	else if (event_lacks_weights(event) && !event->speculative &&
		 !is_miscount(fit->mismatch.fit))
		fit->state = decide_without_weights(fit, peers);
	else
		fit->state = decide_mismatch(fit, peers);
	if (fit->steady && fit->state >= EVENT_BITS_DROPPED && fit->state <= EVENT_NO_WEIGHTS)
		fit->in_use = with_solved_weights(&fit->by_row.event, fit->weights, &fit->readings,
						  probes);
}

bool event_fit_has_meaning(const struct event_fit *fit)
{
	return fit->state > EVENT_READS_ZERO &&
	       (fit->steady ||
		(fit->state != EVENT_BITS_DROPPED && !event_is_unknown(&fit->by_row.event)));
}
