/* A series: the readings of one experiment, repeated on one CPU, with equal ones folded. */
#ifndef PMUCHECK_SERIES_H
#define PMUCHECK_SERIES_H

#include "evidence/trials.h"
#include "tables/event.h"

/* Limits that keep every sum and product of the judge within 64 bits. */
#define MAX_READING (INT64_C(1) << 53)
#define MAX_TIMES (INT64_C(1) << 40)
#define MAX_ITERATIONS (INT64_C(1) << 36)
#define MAX_MIX 1024
#define MAX_UNPROVEN_ITERATIONS (INT64_C(1) << 24)
/* The most that one iteration of the user's own probe may count. */
#define MAX_BODY_COUNT (1 << 20)
#define MAX_BINS 1024

/* The longest that a window can be said to have lasted: a little over 19 hours. */
#define MAX_MICROSECONDS (INT64_C(1) << 36)

/* Equal readings. Only soaks and overflow trials make bins whose ends differ. */
struct bin {
	int64_t low, high, times;
	/* In a series that is `timed`: */
	int64_t microseconds; /* how long the shortest of these windows lasted, rounded down */
	int64_t fast;	      /* how many were among the fastest quarter of the series */
};

/* Why a series ended before it had all its readings. One byte, to keep a series small. */
enum __attribute__((packed)) halt {
	HALT_NONE,
	HALT_OPEN,	  /* perf_event_open failed */
	HALT_SHORT_READ,  /* a pinned event found no counter */
	HALT_NOT_RUNNING, /* time_running fell behind */
	HALT_MOVED,	  /* the thread could not stay on its CPU */
	HALT_ERROR,	  /* something else failed */
	HALT_THROTTLED,	  /* the kernel said that it throttled the event */
	HALT_COUNT
};

extern const char *const halt_names[HALT_COUNT];

enum open_flag {
	OPEN_PINNED,
	OPEN_EXCLUDE_GUEST,
	OPEN_EXCLUDE_HV,
	OPEN_ONE_CPU,
	OPEN_TRACEE,
	OPEN_CPU_WIDE,
	OPEN_KERNEL_MODE,
	OPEN_FLAG_COUNT
};

/* The attributes of a failed open, besides the encoding and period that the series has anyway. */
struct failed_open {
	uint64_t config1;
	uint32_t type;
	uint32_t flags; /* a bit for each open_flag */
};

struct series {
	/* What was done. */
	struct encoding encoding;
	const struct probe *probe; /* NULL where none ran */
	int64_t iterations, period;
	uint32_t conditions;
	uint32_t
		slot; /* a counter's `index` on the event's page, unless the trial says otherwise */
	enum role role;
	enum check check;
	enum trial trial;

	/* What came of it. */
	bool timed; /* the bins have durations, which are kept only where they decide something */
	enum halt halt;
	int error; /* the errno of HALT_OPEN and HALT_ERROR */
	uint32_t bin_count;
	int64_t interrupted; /* windows taken while the clock showed frequent interrupts */
	struct bin *bins;    /* in rising order */
	struct failed_open open;
};

#define for_each_bin(item, series) for_each_in(item, (series)->bins, (series)->bin_count)

/* Returns the reading's bin, which is valid until the next reading is added. */
struct bin *series_add(struct series *series, int64_t value);
/*
 * The same in bounded memory: values within 32 of `centre` are kept as they are, and farther ones
 * share a bin with those whose distance from it agrees to within an eighth.
 */
struct bin *series_add_near(struct series *series, int64_t value, int64_t centre);
/*
 * Moves the readings of `from` into a series that was filled with the same centre. Only the latest
 * halt stands, since a counter may be busy for a while; but a user-space read that trapped is kept.
 */
void series_merge(struct series *into, struct series *from, int64_t centre);
/* Notes how long the window lasted that has just been added to the bin. */
void series_time(struct series *series, struct bin *bin, uint64_t nanoseconds);
void series_forget_times(struct series *series);

int64_t series_times(const struct series *series);
/* These need at least one reading. */
int64_t series_min(const struct series *series);
int64_t series_max(const struct series *series);
/* No more than `thousandths` of the readings lie below it; from a wide bin, its upper end. */
int64_t series_quantile(const struct series *series, int thousandths);

/* Interrupts or exceptions may fall into every one of its windows. */
bool series_is_long(const struct series *series);
/* Some reading is not 0. NULL has none. */
bool series_moved(const struct series *series);
/* Finished, with readings to show. NULL is not. */
bool series_done(const struct series *series);
/* It is of a batch, in which some instruction trapped. */
bool form_trapped(const struct series *series);
/* Orders by what was done. The second goes on to what came of it. */
int series_compare(const struct series *a, const struct series *b);
int series_compare_whole(const struct series *a, const struct series *b);

/* "ENOENT" */
const char *errno_name(int error);

#endif
