/* A series: the readings of one experiment, repeated on one CPU, with equal ones folded. */
#ifndef PMUCHECK_SERIES_H
#define PMUCHECK_SERIES_H

#include "evidence/checks.h"
#include "tables/event.h"

/* Limits that keep every sum and product of the judge within 64 bits. */
#define MAX_READING (INT64_C(1) << 53)
#define MAX_TIMES (INT64_C(1) << 40)
#define MAX_ITERATIONS (INT64_C(1) << 36)
#define MAX_MIX 1024
#define MAX_BINS 1024

/* Only a soak makes bins whose ends differ. */
struct bin {
	int64_t low, high, times;
};

/* Why a series ended before it had all its readings. */
enum halt {
	HALT_NONE,
	HALT_OPEN,	  /* perf_event_open failed */
	HALT_SHORT_READ,  /* a pinned event found no counter */
	HALT_NOT_RUNNING, /* time_running fell behind */
	HALT_MOVED,	  /* the thread could not stay on its CPU */
	HALT_ERROR,	  /* something else failed */
	HALT_COUNT
};

extern const char *const halt_names[HALT_COUNT];

enum open_flag {
	OPEN_PINNED,
	OPEN_EXCLUDE_GUEST,
	OPEN_EXCLUDE_HV,
	OPEN_ONE_CPU,
	OPEN_TRACEE,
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
	enum check check;
	enum role role;
	struct encoding encoding;
	const char *trial;
	const struct probe *probe; /* NULL where none ran */
	int64_t iterations, period;
	int64_t slot; /* tells apart like trials: a counter, a PMU's type, an attempt */

	/* What came of it. */
	enum halt halt;
	int error; /* the errno of HALT_OPEN and HALT_ERROR */
	struct failed_open open;
	struct bin *bins; /* in rising order */
	size_t bin_count;
};

void series_add(struct series *series, int64_t value);
/*
 * The same in bounded memory: values within 32 of `centre` are kept as they are, and farther ones
 * share a bin with those whose distance from it agrees to within an eighth.
 */
void series_add_near(struct series *series, int64_t value, int64_t centre);

int64_t series_times(const struct series *series);
/* These need at least one reading. */
int64_t series_min(const struct series *series);
int64_t series_max(const struct series *series);
/* No more than `thousandths` of the readings lie below it; from a wide bin, its upper end. */
int64_t series_quantile(const struct series *series, int thousandths);

bool series_is(const struct series *series, const char *trial);
/* Finished, with readings to show. NULL is not. */
bool series_done(const struct series *series);
/* Orders by what was done; and by what came of it. */
int series_compare(const struct series *a, const struct series *b);
int series_compare_results(const struct series *a, const struct series *b);

/* "ENOENT" */
const char *errno_name(struct arena *arena, int error);

#endif
