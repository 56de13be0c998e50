/* The measuring of one CPU, by a thread that is pinned to it. */
#ifndef PMUCHECK_CPU_RUN_H
#define PMUCHECK_CPU_RUN_H

#include "plan/cells.h"

/* The counters that were free for an event when that was last looked at. */
struct free_counters {
	struct encoding encoding;
	size_t count;
	size_t counting; /* how many come before the first that read 0 */
	uint32_t indexes[OS_MAX_COUNTERS];
};

/* What a soak keeps of a CPU from one turn to the next. */
struct soak_state {
	uint64_t start, until;	 /* of the soak, and of this turn */
	uint64_t soaked;	 /* for how many nanoseconds it really ran */
	double owed[MAX_EVENTS]; /* the nanoseconds that are due to drawn points */
	uint64_t drawn[MAX_EVENTS];
};

struct cpu_run {
	const struct evidence *evidence;
	const struct tables *tables;
	/* The machine before any thread started, which is safe to read for other CPUs too. */
	const struct machine *at_start;
	struct cpu *cpu;
	struct record *record; /* not sorted until the sweep ends */
	struct core_events core;
	struct expectation expected[MAX_EVENTS]; /* for each of the core's events */
	struct cells cells;
	enum check check;
	/* The job's traced child, which goes with it from CPU to CPU; without one, its pid is 0. */
	struct os_tracee tracee;
	uint64_t patience; /* the nanoseconds left for waiting on busy counters */
	int strays;	   /* how often the thread was found on another CPU */
	uint32_t lacking;  /* the conditions that turned out not to be available */
	struct free_counters free;
	int retakes[MAX_EVENTS]; /* how many wrong points of each event have been looked into */
	bool expects_wrong;	 /* a wrong point is no news just now, and needs no confirming */
	struct series *steps;	 /* if set, it gets the number of steps in each stepped window */
	struct soak_state *soak;
	/* A bit for each PMU on which a CPU has taken the long count of `wrap`, or failed it. */
	uint64_t counted_long, failed_long;
};

/* Pins the thread and identifies the CPU. If that fails, the CPU is no longer usable. */
void cpu_run_pin(struct cpu_run *run);
/* Finds the CPU's events, and plans its cells from whatever the record holds so far. */
void cpu_run_plan(struct cpu_run *run);
/* Holds an event whose row is in doubt to the weights that it showed, as the judge will. */
void cpu_run_adopt_weights(struct cpu_run *run, struct expectation *expectation);
/* Is the thread still on its CPU? If not, it is put back, or else the CPU is given up. */
bool cpu_run_stayed(struct cpu_run *run);
bool cpu_run_is_over(const struct cpu_run *run);

/* The events that have a cell for the current check, if there is any point in measuring it. */
#define for_each_planned(item, run)                                                                \
	for (struct expectation *item = cpu_run_next(run, NULL); item;                             \
	     (item) = cpu_run_next(run, item))
struct expectation *cpu_run_next(struct cpu_run *run, const struct expectation *after);
/* Has it a cell for the current check, whether or not it counts? */
bool cpu_run_plans(const struct cpu_run *run, const struct expectation *expectation);
const struct expectation *cpu_run_primary(const struct cpu_run *run);

/* Takes over a series. In a soak, it is merged into an earlier one of the same experiment. */
void cpu_run_record(struct cpu_run *run, struct series *series, int64_t expected);

/* So many iterations of the probe with this name, undisturbed. */
struct os_run cpu_run_probe(const struct cpu_run *run, const char *name, uint64_t iterations);
/* This CPU as it is in `at_start`. */
const struct cpu *cpu_run_self(const struct cpu_run *run);

#endif
