/* The grid of one CPU: a cell for each event and check that was planned, each with one result. */
#ifndef PMUCHECK_GRID_H
#define PMUCHECK_GRID_H

#include "results/draft.h"
#include "results/kind.h"

/* The overflow trials of a cell. */
struct overflows {
	int64_t trials, lost, early, late; /* `late` is beyond the margin */
	int64_t most_skid;		   /* -1 if no interrupt came */
	int64_t margin; /* the skid that rr allows on this core, if the event is ticks; or 0 */
	const struct series *counts; /* at the interrupts of the last series; NULL if none came */
};

struct cell {
	const struct event *event; /* one of the core's, or one of the three below */
	enum check check;	   /* CHECK_NONE for whether the CPU could be used at all */
	enum result result;
	enum result counted; /* the same, leaving out whatever was unavailable */
	bool incomplete;     /* some reading is missing, whether or not another is wrong */
	bool inspected;	     /* nothing was to be counted, but a feature of the CPU was looked at */
	bool miscounted;     /* some point or other window read a wrong count */
	struct draft *drafts; /* for whatever is not a wrong point */
	size_t draft_count;
	int64_t windows, wrong_windows; /* of those that were compared */
	bool intermittent;		/* some series has both right and wrong windows */
	bool bounded;	    /* some window passed only by an allowance too wide for `exact` */
	bool inflated;	    /* some window passed only by the allowance for interrupts */
	struct range error; /* the least and the most by which wrong windows were off */
	double error_share; /* the larger of those two, as a share of its window's expected count */
	struct overflows overflows;
	double per_interrupt; /* of `interrupts`: what each interrupt or page fault added */
	int counters;	      /* how many `each-counter` reached */
};

static inline int64_t largest_error(struct range error)
{
	return -error.low > error.high ? -error.low : error.high;
}

/* Rows of the grid that are no event of the PMU. Their role is ROLE_NONE. */
extern const struct event watchpoint_row, steps_row, setup_row;

/* The ways in which a point can be wrong. findings/points.c says where each is. */
enum symptom {
	SYMPTOM_MISCOUNT,
	SYMPTOM_READ_MISMATCH,
	SYMPTOM_LOST_INTERRUPT,
	SYMPTOM_EARLY_INTERRUPT,
	SYMPTOM_TOTAL
};

struct wrong_point {
	enum symptom symptom;
	struct comparison comparison;
	/* The like CPU, if any, that makes it wrong by showing less of an erratum. */
	const struct series *other;
	int other_cpu;
};

/* What a series was compared with, and how it did. */
struct judged {
	struct range expected;
	const struct wrong_point *wrong; /* or NULL */
	bool known;
};

struct grid {
	const struct cpu *cpu;
	const struct kind *kind;
	size_t place; /* among the members of its kind */
	const struct record *record;
	const struct event *primary;
	/* For each of the kind's events; NULL if it has no probes or cells. */
	struct event_fit **fits;
	struct cell *cells; /* by check, and then by event */
	size_t cell_count;
	struct judged *judged; /* for each series of the record */
};

#define for_each_cell(item, grid) for_each_in(item, (grid)->cells, (grid)->cell_count)
#define for_each_draft_of(item, cell) for_each_in(item, (cell)->drafts, (cell)->draft_count)

/* Each gives NULL if there is none, and takes a NULL event or cell. */
const struct cell *grid_cell(const struct grid *grid, const struct event *event, enum check check);
const struct draft *cell_draft(const struct cell *cell, enum cause_id cause);
const struct event_fit *grid_event_fit(const struct grid *grid, const struct event *event);
const struct peers *grid_peers(const struct grid *grid, const struct event *event);

/* The cell of its plain windows: that of count, baseline or events. */
const struct cell *grid_first_cell(const struct grid *grid, const struct event *event);
/* The machine lacks the cell's event itself, and not merely a feature that its check needs. */
bool cell_lacks_event(const struct cell *cell);
/* The worst result among an event's cells, apart from features that the machine lacks. */
enum result grid_event_result(const struct grid *grid, const struct event *event);

/* How many counters others left free, and how many `each-counter` reached; 0 if not known. */
int64_t grid_free_counters(const struct grid *grid);
int grid_counters(const struct grid *grid);
/* The shortest sampling period that the kernel took for the event. */
int64_t grid_period_floor(const struct grid *grid, const struct event *event);
/* The most for the primary event; -1 if no interrupt was seen. */
int64_t grid_most_skid(const struct grid *grid);
/* The name of its core, or "unknown"; "-" if it could not be looked at. */
const char *grid_core_name(const struct grid *grid);

#endif
