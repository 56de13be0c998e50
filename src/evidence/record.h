/* A record: the series of one CPU, or a run of neighbours among them. */
#ifndef PMUCHECK_RECORD_H
#define PMUCHECK_RECORD_H

#include "evidence/series.h"

struct record {
	struct series *series;
	size_t count;
};

#define for_each_series(item, record) for_each_in(item, (record)->series, (record)->count)

static inline bool role_has_several_events(enum role role)
{
	return !role_is_basic(role) && role != ROLE_NONE;
}

/* Takes over the series and its bins. */
void record_add(struct record *record, const struct series *series);
/* Empties one that is being measured. */
void record_clear(struct record *record);

/*
 * Puts back the counts of an earlier attempt, in place of their repeats, so that measuring again
 * cannot erase a miscount. Clears `earlier`.
 */
void record_restore(struct record *record, struct record *earlier);
/* Into the order of series_compare. A record is sorted once its CPU has been measured. */
void record_sort(struct record *record);
/* Sorts a record that was measured, and hands it to the current arena. */
void record_finish(struct record *record);

/* The part of a sorted record that one check made. */
struct record record_of_check(const struct record *record, enum check check);
/*
 * The part of it that concerns one event. A basic role has only one event, so its part includes
 * the trials that changed the encoding; otherwise the encoding has to match too.
 */
struct record record_of_event(const struct record *record, enum check check,
			      const struct event *event);
/* Each of those parts in turn, and whether it is an event's. */
#define for_each_part(part, whole)                                                                 \
	for (struct record part = { 0 }; ((part) = record_next_part(whole, part)).count;)
struct record record_next_part(const struct record *record, struct record before);

static inline bool part_concerns(const struct record *part, const struct event *event)
{
	return part->series->role == event->role &&
	       (!role_has_several_events(event->role) ||
		!encoding_compare(part->series->encoding, event->encoding));
}

bool records_equal(struct record a, struct record b);
/* The last series of a trial, which has the latest probe and the most iterations; or NULL. */
const struct series *record_find(const struct record *record, enum trial trial);

#endif
