/* A visit to one CPU by a pinned thread, and the counters that the checks use there. */
#ifndef PMUCHECK_VISIT_H
#define PMUCHECK_VISIT_H

#include "judge/gauge.h"

/* More than any core PMU has. */
#define MAX_COUNTERS 40
/* How often a short window is repeated, unless the judge wants more. */
#define REPEATS 4
/* An event's page changes whenever the PMU is reprogrammed: often, but not all the time. */
#define MAX_PAGE_CHANGES 100

struct visit {
	const struct evidence *evidence;
	const struct tables *tables;
	const struct cpuset *usable; /* the CPUs that the process may run on */
	struct cpu *cpu;
	struct record *record;
	struct plan plan;
	struct gauges gauges;
	enum check check;
	uint64_t patience; /* the nanoseconds left for waiting on busy counters */
	int strays;	   /* how often the thread was found elsewhere */
	uint64_t until;	   /* when this turn of a soak ends */
};

enum waiting {
	WAIT_FOR_ANY,	     /* a counter that is busy or not running may come */
	WAIT_FOR_SHORT_READ, /* not running is an answer */
	WAIT_NEVER,
};

struct counter;
typedef int experiment(const struct counter *counter, const struct os_run *run,
		       struct os_window *window);

/* An event with what is to be done with it. Callers adjust it between making and opening it. */
struct counter {
	struct visit *visit;
	const struct gauge *gauge; /* if the judge has expectations of it */
	struct series label;	   /* what every series of it starts as */
	struct os_attr attr;
	struct os_event event;
	enum waiting waiting;
	uint64_t retried_at;
	unsigned int manner;
	experiment *experiment;
	void *context;
};

#define MEASURE_FUNCTION(id, suffix, ...) void measure_##suffix(struct visit *visit);
CHECKS(MEASURE_FUNCTION)

/* visit.c */
/* Pins the thread, and makes the plan. False if the CPU cannot be had. */
bool visit_begin(struct visit *visit);
/* Is the thread still on its CPU? If not, it is put back, or else the CPU is given up. */
bool visit_stayed(struct visit *visit);
bool visit_is_over(const struct visit *visit);
void visit_read_gauges(struct visit *visit);
const struct probe *visit_probe(const struct visit *visit, const char *name);
struct os_run visit_run(const struct visit *visit, const char *probe, uint64_t iterations);

/* counter.c */
/* A pinned event of this CPU's own PMU, on this CPU only. */
struct counter counter_raw(struct visit *visit, enum role role, struct encoding encoding,
			   const char *trial);
struct counter counter_of(struct visit *visit, const struct gauge *gauge, const char *trial);
/* Asks for its page, with the counter's index and access from user space. */
void counter_map(struct counter *counter);
/* Opens it disabled. A failure goes into `series`. */
bool counter_open(struct counter *counter, struct series *series);
/* Opens and enables it. A failure is recorded as a series of its own. */
bool counter_start(struct counter *counter);
void counter_close(struct counter *counter);
struct series counter_series(const struct counter *counter, const struct os_run *run);
/* One valid window; void ones are retaken. False, with the reason in `series`, if there is none. */
bool counter_window(struct counter *counter, const struct os_run *run, struct series *series,
		    struct os_window *window);
/* After a reading for which `error` was returned: is it void, and may it be taken again? */
enum halt counter_void(struct counter *counter, int error, const struct os_window *window);
bool counter_retry(struct counter *counter, enum halt halt, int attempt);
int64_t window_count(const struct os_window *window);
/* Adds one valid window to the series. */
bool counter_add(struct counter *counter, const struct os_run *run, struct series *series);
/* A series of `repeats` windows and as many more as the judge wants, not yet recorded. */
struct series counter_repeat(struct counter *counter, const struct os_run *run, int repeats);
/* The same, recorded. False if it was halted. */
bool counter_take(struct counter *counter, const struct os_run *run, int repeats);
/* Starts the counter, takes one series, and closes it. */
bool counter_take_once(struct counter *counter, const struct os_run *run, int repeats);
/* Records a number that goes with a counter's trial and is no window's reading. */
void counter_note(const struct counter *counter, const char *trial, int64_t iterations,
		  int64_t value);

/* baseline.c */
/* Starts the counter and takes `volatile-match` at every length. If true, it is left open. */
bool baseline_take(struct counter *counter, const struct event *event);

/* interrupts.c */
void interrupts_take(struct counter *counter);

/* grid.c */
uint64_t grid_length(const struct event *event, const struct probe *probe, int length);
/* Every probe of the grid from `first` on, at every length. */
bool grid_take(struct counter *counter, const struct probe *first, int repeats);

/* copies.c */
/* Starts pinned copies of a counter until one finds no room. Returns how many did. */
size_t copies_start(const struct counter *model, struct counter copies[MAX_COUNTERS]);
void copies_close(struct counter *copies, size_t count);
/* Records how many counters are free for this event, once in a visit. */
size_t count_free_counters(struct visit *visit, const struct gauge *gauge);

/* overflow.c */
#define OVERFLOW_PERIOD 100003
struct overflow_series {
	struct series signalled, unsignalled;
};
struct overflow_series overflow_series_for(struct visit *visit, int64_t period, bool changed);
/* A window of ticks with one overflow interrupt inside. */
void overflow_take_window(struct visit *visit);
/* False if the trial could not be made. */
bool overflow_trial(struct visit *visit, struct series *signalled, struct series *unsignalled);

/* context_switch.c */
/* A refusal is recorded. */
bool tracee_start(struct visit *visit, const struct os_run *run, struct os_tracee *tracee);

#endif
