/* Measuring at the points of the space of experiments, and what the checks share besides. */
#ifndef PMUCHECK_MEASURE_POINT_H
#define PMUCHECK_MEASURE_POINT_H

#include "expect/compare.h"
#include "measure/windows.h"
#include "plan/points.h"

/* point.c */

/* At an instruction a nanosecond, a few timer interrupts fall into such a window. */
#define LONG_INSTRUCTIONS 125000
/* An event that is wrong at more points than this is wrong too widely to need a closer look. */
#define MOST_RETAKES 48

/* Sets the point up, records so many windows or overflow trials, and says whether any was wrong. */
bool point_take(struct cpu_run *run, const struct expectation *expectation, struct point point,
		int repeats);

/* Calls `read` for each free counter, with an event that will get that counter when it is opened.
 */
void each_counter_take(struct cpu_run *run, const struct expectation *expectation,
		       void (*read)(struct counter *counter));
/* point_take with one condition and the first probe, for each event that has a cell in this check.
 */
void condition_take(struct cpu_run *run, enum condition condition, int repeats);
/* The CPU to migrate to, or the sibling to keep busy; or -1. */
int other_cpu_for(const struct cpu_run *run, uint32_t conditions);
/* Labels run->steps. If that is still empty, steps through a window without an event. */
int steps_take(struct cpu_run *run);

/* explore.c */

/* The event has moved in plain windows, and something says what it counts. */
bool counts_have_meaning(const struct cpu_run *run, const struct expectation *expectation);
/* The part of the space that this run may try for an event. False if its counts mean nothing. */
bool space_for(struct space *space, const struct cpu_run *run,
	       const struct expectation *expectation);
/* Takes each point; and where one is wrong, simpler ones, to show which values matter. */
bool points_explore(struct cpu_run *run, const struct expectation *expectation,
		    const struct point *points, size_t count);

/* overflows.c and user_reads.c: two ways of reading, each with a counter that is not yet open. */

/* `before` may be NULL. The period is that of the counter's label. True if a trial went wrong. */
bool overflows_take(struct counter *counter, struct os_run probe, const struct os_run *before,
		    int trials);
/* An overflow trial's counter, on this thread and under no condition. */
struct counter overflow_counter(struct cpu_run *run, const struct expectation *expectation,
				int64_t period);
/* The most skid that `overflow` saw; if it did not run, rr's margin; or else -1. */
int64_t known_skid(const struct cpu_run *run, const struct event *event);
/* The shortest period at which that skid cannot make a late interrupt look like a lost one. */
int64_t period_for_skid(const struct cpu_run *run, const struct event *event);
#define LONG_PERIOD 100003
#define SHORT_PERIOD 5003
/* At one length; or, if `shorter` is not 0, at that too. */
void user_reads_take(struct counter *counter, struct os_run probe, uint64_t shorter, int rounds);

/* probes.c */

/*
 * An event under no condition on its probes from `first` on, or on that one only, at every length.
 * The counter must have been started. `expectation` is renewed from these windows.
 */
bool probes_take(struct counter *counter, struct expectation *expectation,
		 const struct probe *first, bool only_first, int repeats);
/* Then tries it on each counter, if it read 0 or miscounted. True if it miscounted. */
bool probes_look_into(struct cpu_run *run, struct expectation *expectation);
/* Windows under the timer, made longer until each eight of them hold so many interrupts. */
#define WANTED_INTERRUPTS 20
void interrupts_take(struct cpu_run *run, const struct expectation *expectation, size_t repeats);
/* All that, for an event of which nothing is known. Only a `thorough` look can show a fault. */
void unknown_event_take(struct cpu_run *run, struct expectation *expectation, bool thorough);

/* If it has weights now, the user's probe and the catalogue: all of that, if the event is `named`.
 */
void unknown_event_take_further(struct cpu_run *run, struct expectation *expectation, bool named);

/* catalogue.c */

/* The forms that suit the event; or all of them, and then each odd one is named. */
void catalogue_take(struct cpu_run *run, const struct expectation *expectation, bool every_form);
/* The atomic ones, for each planned event, while another CPU works on the same word. */
void contended_atomics_take(struct cpu_run *run);
/* Halves a batch that is wrong at this point. */
void batch_narrow(struct cpu_run *run, const struct expectation *expectation, struct point point);
/* Those that were right in plain windows. */
void space_add_batches(struct space *space, const struct cpu_run *run,
		       const struct expectation *expectation);
/* The count of speculated locks, not yet recorded. It is empty on a core without that quirk. */
struct series spec_lock_map_take(struct cpu_run *run);

/* own_probe.c: its plain windows, from which the event learns what the body counts. */
void own_probe_take(struct cpu_run *run, struct expectation *expectation);

/* copies.c */

/* Starts pinned copies of a counter until one finds no room. Returns how many did. */
size_t copies_start(const struct counter *model, struct counter copies[OS_MAX_COUNTERS]);
/* Would firmware put the last copy that runs on a fixed counter, which may count every mode? */
bool last_copy_is_unfiltered(const struct evidence *evidence, struct encoding encoding);
/* Counts them, unless `run->free` already has them for this event. */
void know_free_counters(struct cpu_run *run, const struct event *event);
/* False, with that recorded, if a second event would leave this one only such a counter. */
bool has_room_for_second(const struct counter *counter);
void copies_close(struct counter *copies, size_t count);
/* Fills in run->free. The first answer on a CPU is recorded. */
size_t count_free_counters(struct cpu_run *run, const struct event *event);

#endif
