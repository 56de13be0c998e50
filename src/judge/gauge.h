/*
 * Expected values, and how a series compares with them. The runner asks the same questions as the
 * judge, to learn whether the judge will want more windows.
 */
#ifndef PMUCHECK_GAUGE_H
#define PMUCHECK_GAUGE_H

#include "evidence/evidence.h"

/* The largest constant offset that is still a note. */
#define MAX_OFFSET 16
/* An event that interrupts inflate reads high only if it does so in this many windows out of as
 * many. */
#define ENOUGH_WINDOWS 64
/* Each probe of the grid runs at this many lengths. */
#define GRID_LENGTHS 3

/* The trial in which an event runs a probe with nothing else going on. */
#define TRIAL_ALONE "alone"

struct range {
	int64_t low, high;
};

/* "7" or "7 to 9" */
const char *range_words(struct arena *arena, struct range range);

enum gauge_state {
	GAUGE_ABSENT,  /* never tried */
	GAUGE_BLOCKED, /* tried, without a reading */
	GAUGE_SILENT,  /* read 0 */
	GAUGE_LIVE,
};

/* An event, and what `volatile-match` showed of it on one CPU. */
struct gauge {
	struct event event;
	enum gauge_state state;
	double rate; /* counts per iteration, as read */
	/*
	 * The slope was right. `bias` is then what a window adds beyond its sourced weights, and
	 * `offset` the part of that which its `unknowns`, the unsourced ones, cannot explain.
	 */
	bool settled;
	int64_t bias, offset, unknowns;
};

/* The events of one CPU. */
struct gauges {
	struct gauge of[ROLE_COUNT];
	const struct gauge *lead;   /* for most checks: ticks, or else instructions; or NULL */
	const struct gauge *single; /* the same, where a difference of two events will not do */
};

void gauge_read(struct gauge *gauge, const struct event *event, const struct record *record,
		const struct probe *probes);
void gauges_read(struct gauges *gauges, const struct plan *plan, const struct record *record,
		 const struct probe *probes);
/* Is this a series of the gauge's event, alone on a probe of the grid? */
bool gauge_owns(const struct gauge *gauge, const struct series *series);

/* How a window is held against its expected value. The flags matter only where they say. */
enum manner {
	MANNER_SHORT = 0,
	/* Long or disturbed: an inflated event fails only by reading low or by a gross excess. */
	MANNER_LONG = 1,
	/* The kernel returns by another path than in a plain window, so `bias` does not apply. */
	MANNER_DETOUR = 2,
};

/* The minimum, where interrupts can only add; else the median, which no stray reading moves. */
int64_t typical_reading(const struct event *event, const struct series *series);

/* Mix times weights, with unsourced weights anywhere from 0 to MAX_WEIGHT. */
struct range event_expect(const struct event *event, const struct probe *probe, int64_t iterations);
struct range gauge_expect(const struct gauge *gauge, const struct series *series,
			  unsigned int manner);

enum fit {
	FIT_EXACT,
	FIT_WANTS_MORE,
	FIT_OVER,
	FIT_UNDER,
};

struct comparison {
	enum fit fit;
	const struct series *series;
	struct range expected;
	struct range wrong; /* the wrong readings */
	int64_t wrong_times;
	bool gross; /* beyond anything that interrupts explain */
};

/* The series needs a probe and at least one reading. */
struct comparison gauge_compare(const struct gauge *gauge, const struct series *series,
				unsigned int manner);
/* A known erratum excuses a wrong count, but not one that is off by more than a factor of two. */
bool gauge_forgives(const struct gauge *gauge, const struct comparison *comparison);
bool gauge_wants_more(const struct gauge *gauge, const struct series *series, unsigned int manner);

static inline bool is_miscount(enum fit fit)
{
	return fit == FIT_OVER || fit == FIT_UNDER;
}

#endif
