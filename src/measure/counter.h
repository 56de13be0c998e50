/* A perf event with what is to be done with it, and the taking of windows. */
#ifndef PMUCHECK_COUNTER_H
#define PMUCHECK_COUNTER_H

#include "expect/compare.h"
#include "measure/cpu_run.h"

/* An event's page changes whenever the PMU is reprogrammed: often, but not all the time. */
#define MAX_PAGE_CHANGES 100

/* So many tell an error that is always there from one that struck by chance. */
#define CONFIRMING_WINDOWS 16

enum waiting {
	WAIT_FOR_ANY,	     /* a counter that is busy or not running may come */
	WAIT_FOR_SHORT_READ, /* not running is an answer */
	WAIT_NEVER,
};

struct counter;
/* Takes one window, with the results of os_window. */
typedef int experiment(const struct counter *counter, const struct os_run *probe,
		       struct os_window *window);

/* Callers adjust it between making and opening it. */
struct counter {
	struct cpu_run *run;
	const struct expectation *expectation; /* NULL if its windows have no expected count */
	struct series label;		       /* what every series of it starts as */
	struct os_attr attr;
	struct os_event event;
	enum waiting waiting;
	size_t copies; /* if set, it is a group of so many copies, one on each free counter */
	bool confirms; /* a series that is wrong gets CONFIRMING_WINDOWS */
	uint64_t retried_at;
	experiment *experiment;
	void *context;
};

/* A valid window. */
struct taken {
	struct os_window window;
	uint64_t nanoseconds;
};

/* A pinned event of this CPU's own PMU, on this CPU only, that counts user mode. */
struct counter counter_raw(struct cpu_run *run, enum role role, struct encoding encoding,
			   enum trial trial);
struct counter counter_of(struct cpu_run *run, const struct expectation *expectation,
			  enum trial trial);
/* A series' slot for a free counter. If the kernel does not name that, adds BY_ORDER. */
uint32_t free_counter_slot(const struct free_counters *free, size_t place, uint32_t *conditions);
/* Asks for its page, with the counter's index and access from user space. */
void counter_map(struct counter *counter);
/* An experiment that tries a few times for a window without a context switch. */
experiment window_without_switch;

/* Opens it disabled. A failure goes into `series`. */
bool counter_open(struct counter *counter, struct series *series);
/* Adds the probe to its label, so that a failed open belongs to that. Then the same as below. */
bool counter_start_on(struct counter *counter, const struct os_run *probe);
/* Opens and enables it. A failure is recorded as a series of its own. */
bool counter_start(struct counter *counter);
void counter_close(struct counter *counter);
/* Has it got a counter? */
bool counter_is_running(const struct counter *counter);

/* One valid window; void ones are retaken. False, with the reason in `series`, if there is none. */
bool counter_window(struct counter *counter, const struct os_run *probe, struct series *series,
		    struct taken *taken);
/* After a reading for which `error` was returned: is it void, and may it be taken again? */
enum halt counter_void(struct counter *counter, int error, const struct os_window *window);
bool counter_retry(struct counter *counter, enum halt halt, int attempt);

/* What one member of the group counted in a window. */
int64_t member_count(const struct os_window *window, size_t member);
/* The same for an event that starts at that member, and may be a difference of two. */
int64_t window_count(const struct os_window *window, size_t member, struct encoding encoding);

#endif
