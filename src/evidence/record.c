#include "evidence/record.h"

#include <stdlib.h>

void record_add(struct record *record, const struct series *series)
{
	record->series = grow(record->series, record->count, sizeof(*series));
	record->series[record->count++] = *series;
}

void record_clear(struct record *record)
{
	for_each_series(series, record)
		free(series->bins);
	free(record->series);
	*record = (struct record){ 0 };
}

/* Another event may have stood in for one that did not open, and is no longer wanted. */
static bool stands(const struct series *old, const struct record *record)
{
	if (!old->bin_count || !old->probe ||
	    (old->trial != TRIAL_WINDOW && !(old->conditions & WITH(OVERFLOW))))
		return false;
	for_each_series(series, record)
		if (series->check == old->check && series->role == old->role)
			return true;
	return false;
}

void record_restore(struct record *record, struct record *earlier)
{
	for_each_series(old, earlier) {
		struct series *repeat = NULL;

		if (!stands(old, record))
			continue;
		for_each_series(series, record)
			repeat = series_compare(old, series) ? repeat : series;
		old->halt = HALT_NONE;
		old->error = 0;
		/* Only a counter may have two series for one experiment. */
		if (repeat && !(old->conditions & WITH(EACH_COUNTER))) {
			struct series displaced = *repeat;

			*repeat = *old;
			*old = displaced;
		} else {
			record_add(record, old);
			old->bins = NULL;
		}
	}
	record_clear(earlier);
}

static int compare_series(const void *a, const void *b)
{
	return series_compare_whole(a, b);
}

void record_sort(struct record *record)
{
	SORT(record->series, record->count, compare_series);
}

void record_finish(struct record *record)
{
	size_t kept = 0;

	record_sort(record);
	for_each_series(series, record) {
		if (series->bins)
			arena_adopt(series->bins);
		/* A report has one result for series that are the same in every respect. */
		if (!kept || compare_series(&record->series[kept - 1], series))
			record->series[kept++] = *series;
	}
	record->count = kept;
	if (record->series)
		arena_adopt(record->series);
}

static inline int compare_with_part(const struct series *series, enum check check,
				    const struct event *event)
{
	if (series->check != check || !event)
		return (int)series->check - (int)check;
	if (series->role != event->role || !role_has_several_events(event->role))
		return (int)series->role - (int)event->role;
	return encoding_compare(series->encoding, event->encoding);
}

/* How many series compare below `order`: 0 finds the start of a part, and 1 its end. */
static size_t count_below(const struct record *record, enum check check, const struct event *event,
			  int order)
{
	size_t low = 0, high = record->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (compare_with_part(&record->series[middle], check, event) < order)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct record record_of_event(const struct record *record, enum check check,
			      const struct event *event)
{
	size_t first = count_below(record, check, event, 0);

	if (first == record->count || compare_with_part(&record->series[first], check, event))
		return (struct record){ 0 };
	return (struct record){ record->series + first,
				count_below(record, check, event, 1) - first };
}

struct record record_next_part(const struct record *record, struct record before)
{
	size_t first = before.count ? (size_t)(before.series - record->series) + before.count : 0;

	if (first == record->count)
		return (struct record){ 0 };
	struct record part = { record->series + first, 1 };
	const struct series *own = part.series;

	while (first + part.count < record->count && own[part.count].check == own->check &&
	       own[part.count].role == own->role &&
	       (!role_has_several_events(own->role) ||
		!encoding_compare(own[part.count].encoding, own->encoding)))
		part.count++;
	return part;
}

bool records_equal(struct record a, struct record b)
{
	if (a.count != b.count)
		return false;
	/* The CPUs that share a result in a saved report also share its bins. */
	for (size_t i = 0; i < a.count; i++)
		if ((!a.series[i].bin_count || a.series[i].bins != b.series[i].bins) &&
		    series_compare_whole(&a.series[i], &b.series[i]))
			return false;
	return true;
}

struct record record_of_check(const struct record *record, enum check check)
{
	return record_of_event(record, check, NULL);
}

const struct series *record_find(const struct record *record, enum trial trial)
{
	for (size_t i = record->count; i--;)
		if (record->series[i].trial == trial)
			return &record->series[i];
	return NULL;
}
