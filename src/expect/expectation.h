/*
 * What the windows of one event should read on one CPU: the probe's mix times the event's weights,
 * plus two small constants that no vendor publishes and that are therefore measured.
 */
#ifndef PMUCHECK_EXPECTATION_H
#define PMUCHECK_EXPECTATION_H

#include "evidence/record.h"
#include "expect/tolerance.h"

/* Each probe of an event's set runs at this many lengths. */
#define PROBE_LENGTHS 3

/* The most forms in a batch whose window must be short. */
#define SHORT_BATCH 96

/* What the event did on the first probe of its set. */
enum liveness {
	NOT_TRIED,
	NO_READING,
	READS_ZERO,
	COUNTS,
};

struct expectation {
	struct event event;
	const struct probe *first_probe; /* NULL if the event has no probes */
	enum liveness liveness;
	double rate; /* counts in an iteration of the first probe, as read */
	/* Interrupts came in bursts, so even the windows of the baseline may hold one. */
	bool interrupted;
	/* The first probe has the computed slope. Otherwise both constants are unknown. */
	bool slope_is_right;
	int64_t overhead;	    /* what a window adds: its one system call, and the offset */
	int64_t offset;		    /* the part of that which the system call does not explain */
	int64_t system_call_weight; /* WEIGHT_UNKNOWN if neither proven nor measured */
	bool knows_body; /* every iteration of the user's probe has the event's body_weight */
};

#define for_each_probe_of(item, event, probes)                                                     \
	for (const struct probe *item = next_probe_of(event, probes); item;                        \
	     (item) = next_probe_of(event, (item) + 1))

/* What may excuse its count grows with the length of a window. */
static inline bool needs_short_windows(const struct event *event)
{
	return event->inflated || event->erratum;
}

/* The first probe at or after `from` that the event runs; or NULL. */
const struct probe *next_probe_of(const struct event *event, const struct probe *from);
uint64_t probe_length(const struct event *event, const struct probe *probe, int length);

/* Is this a series of the event's own encoding, on one of its probes, under no condition? */
static inline bool series_is_plain(const struct series *series, const struct event *event)
{
	return series->role == event->role && series->trial == TRIAL_WINDOW &&
	       !series->conditions && series->probe &&
	       !encoding_compare(series->encoding, event->encoding) &&
	       event_runs_probe(event, series->probe);
}

/* The minimum, where the event can only read high; else the median, which no outlier moves. */
int64_t typical_reading(const struct event *event, const struct series *series);

/* Mix times weights. Each weight that is not known widens the range. */
struct range computed_count(const struct event *event, const struct probe *probe,
			    int64_t iterations);

/* The same for the windows of a series, with what its conditions add or take away. */
struct range computed_for(const struct event *event, const struct series *series);
/* The least that one iteration adds. */
int64_t computed_rate(const struct event *event, const struct probe *probe);

/* From the series in which the event ran alone. The record need not be sorted. */
void expectation_init(struct expectation *expectation, const struct event *event,
		      const struct record *record, const struct probe *probes);
/* The same event on what may be another counter, from series that were all taken there. */
struct expectation expectation_for_counter(const struct expectation *expectation,
					   const struct record *taken);
/* No system call may add to the event. It holds only if the slope is right. */
bool ignores_system_calls(const struct expectation *expectation);
/* What a series of windows should read, in the way that its trial was made. */
struct range expected_count(const struct expectation *expectation, const struct series *series);

/* solve.c: from readings back to weights. */
/*
 * Finds the integer weights that give each of the event's probes its measured slope, with the spare
 * probes as a check. False if there are none. A feature that none of those probes has gets
 * WEIGHT_UNKNOWN, and one that an event of this role could not count gets 0.
 */
bool solve_weights(const struct event *event, const struct record *record,
		   const struct probe *probes, int weights[FEATURE_COUNT]);
/* What the event should read if its row is wrong, and these weights are right. */
struct expectation with_solved_weights(const struct event *row, const int *weights,
				       const struct record *record, const struct probe *probes);
/* Do they agree wherever both are known? */
bool weights_agree(const int *a, const int *b);

#endif
