/* Running a point of the space: its task, its disturbance, its counter, and then its reading. */
#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "measure/point.h"

#define STEPPED_ITERATIONS 2
#define TRACED_SYSTEM_CALLS 2
#define RING_PERIOD 12007
#define THROTTLED_TRIES 3

struct setup {
	struct cpu_run *run;
	const struct expectation *expectation;
	struct point point;
	struct os_run probe;  /* with the disturbance */
	struct os_run before; /* at an overflow: the disturbance, if it has a probe of its own */
	uint32_t slot;
	size_t copies; /* if set, the first so many free counters are read together */
	int repeats;
	void (*read)(struct counter *counter); /* in place of the usual readings; or NULL */
};

/* Only the full level and `disturbance` go to a CPU that was not selected. */
int other_cpu_for(const struct cpu_run *run, uint32_t conditions)
{
	const struct cpu *cpu = cpu_run_self(run);
	struct cpuset cpus =
		conditions & WITH(MIGRATION) && cpu->pmu ? cpu->pmu->cpus : smt_siblings(cpu);

	if (run->check != CHECK_DISTURBANCE && run->evidence->request.level != LEVEL_FULL)
		cpuset_intersect(&cpus, &run->evidence->request.cpus);
	return cpuset_next(&cpus, -1) < 0 ? -1 : next_usable_cpu(run->at_start, cpu, &cpus);
}

static uint64_t length_at(const struct setup *at, const struct probe *probe)
{
	const struct event *event = &at->expectation->event;
	uint32_t conditions = at->point.conditions;

	if (probe->mix.each[CLASS_SYSTEM_CALL])
		return conditions & WITH(TRACED) ? TRACED_SYSTEM_CALLS
						 : probe_length(event, probe, 1);
	/* Just short of two periods, so that one overflow falls inside. */
	if (conditions & WITH(RING) && computed_rate(event, probe))
		return (2 * RING_PERIOD - 100) / (uint64_t)computed_rate(event, probe);
	if (conditions & (WITH(TIMER) | WITH(SIBLING)))
		return LONG_INSTRUCTIONS / (uint64_t)probe_instructions(probe);
	return probe_length(event, probe, PROBE_LENGTHS - 1);
}

static void choose_run(struct setup *at)
{
	const struct probe *probe = at->point.probe;

	at->probe = (struct os_run){ .probe = probe, .iterations = MAX(length_at(at, probe), 1) };
	for_each_condition(condition, at->point.conditions) {
		const struct condition_info *info = &condition_info[condition];
		struct os_run *disturbed = info->probe && at->point.conditions & WITH(OVERFLOW)
						   ? &at->before
						   : &at->probe;

		if (info->probe)
			*disturbed = cpu_run_probe(at->run, info->probe, info->iterations);
		if (info->disturbance)
			disturbed->disturbance = info->disturbance;
	}
	/* Steps are slow, and further iterations add only the loop's taken branch. */
	if (at->point.conditions & WITH(STEPPED))
		at->probe.iterations =
			role_is_basic(at->expectation->event.role) ? STEPPED_ITERATIONS : 1;
	at->probe.in_child = at->point.conditions & WITH(INHERITED);
	if (at->point.conditions & (WITH(MIGRATION) | WITH(SIBLING)))
		at->before.other_cpu = at->probe.other_cpu =
			other_cpu_for(at->run, at->point.conditions);
}

/* A fork is slow, so a child that is still there and answers is used again. */
static bool give_to_child(struct cpu_run *run, const struct os_run *probe)
{
	struct series failure = {
		.check = run->check, .role = ROLE_NONE, .trial = TRIAL_PTRACE, .halt = HALT_ERROR
	};

	if (run->tracee.pid && !os_tracee_assign(&run->tracee, probe))
		return true;
	os_tracee_stop(&run->tracee);
	failure.error = -os_tracee_start(probe, &run->tracee);
	if (failure.error) {
		record_add(run->record, &failure);
		run->lacking |= IN_A_TRACED_CHILD;
	}
	return !failure.error;
}

static int traced_window(const struct counter *counter, const struct os_run *probe,
			 struct os_window *window)
{
	(void)probe; /* The child already has it. */
	return os_tracee_round(&counter->run->tracee, &counter->event, window);
}

static int step(struct cpu_run *run, const struct os_event *event, uint32_t body_size,
		struct os_window *window)
{
	struct os_steps steps;
	int error = os_tracee_step(&run->tracee, event, window, &steps);

	/* The user's probe may just be long. */
	if (!error && steps.count == OS_MAX_STEPS && body_size)
		return -E2BIG;
	if (!error && run->steps)
		series_add(run->steps, (int64_t)steps.count);
	return error;
}

static int stepped_window(const struct counter *counter, const struct os_run *probe,
			  struct os_window *window)
{
	return step(counter->run, &counter->event, probe->probe->body_size, window);
}

static struct counter in_task(const struct setup *at, struct counter counter)
{
	uint32_t conditions = at->point.conditions;

	counter.label.conditions = conditions;
	counter.label.slot = at->slot;
	counter.attr.inherit = conditions & WITH(INHERITED);
	counter.confirms = !at->run->expects_wrong &&
			   at->run->retakes[at->expectation - at->run->expected] < MOST_RETAKES;
	if (conditions & ON_ANY_COUNTER)
		counter.waiting = WAIT_NEVER;
	if (conditions & IN_A_TRACED_CHILD) {
		counter.attr.pid = at->run->tracee.pid;
		counter.experiment = conditions & WITH(TRACED) ? traced_window : stepped_window;
	}
	return counter;
}

/* Tries with a period or a ring first: the kernel may refuse those, and still count. */
static bool start_as_asked_or_plain(struct counter *counter)
{
	bool asks_more = counter->attr.ring || counter->attr.period == OS_DISTANT_PERIOD;

	if (asks_more && !cpu_run_is_over(counter->run) &&
	    !os_event_open(&counter->attr, &counter->event)) {
		os_event_enable(&counter->event);
		return true;
	}
	counter->attr.period = counter->attr.ring ? counter->attr.period : 0;
	counter->attr.ring = false;
	return counter_start(counter);
}

/* Through the ring the kernel also says if it throttled the event, which voids a low count. */
static void read_through_ring(const struct setup *at, struct counter *counter)
{
	struct series series = counter->label;
	bool throttled = true;

	counter->attr.period = counter->label.period = series.period = RING_PERIOD;
	counter->attr.ring = true;
	for (int tries = 0; throttled && tries < THROTTLED_TRIES; tries++) {
		struct os_samples samples;

		if (!start_as_asked_or_plain(counter))
			return;
		series = counter_repeat(counter, &at->probe, at->repeats);
		os_event_samples(&counter->event, at->probe.probe, &samples);
		counter_close(counter);
		throttled = samples.throttled && series.bin_count &&
			    compare_series(at->expectation, &series).fit == FIT_LOW;
		if (throttled) {
			free(series.bins);
			series = counter->label;
			series.halt = HALT_THROTTLED;
		}
	}
	cpu_run_record(at->run, &series, expected_count(at->expectation, &series).low);
}

static void read_windows(const struct setup *at, struct counter *counter)
{
	struct os_run probe = at->probe;

	/* rr counts with a sampling event, which drivers and hypervisors program differently. */
	if (at->point.conditions & WITH(TRACED))
		counter->attr.period = OS_DISTANT_PERIOD;
	for (; counter->copies < at->copies; counter->attr.member_count = ++counter->copies)
		counter->attr.members[counter->copies] = counter->attr.members[0];
	if (!start_as_asked_or_plain(counter))
		return;
	/* Two lengths tell a wrong slope from a counter's own overhead. */
	if (counter_take(counter, &probe, at->repeats) &&
	    (at->point.conditions || !probe.probe->count) &&
	    !(at->point.conditions & ~ON_ANY_COUNTER)) {
		probe.iterations /= 2;
		counter_take(counter, &probe, at->repeats);
	}
	counter_close(counter);
}

/* True if an overflow went wrong. Other readings are compared afterwards. */
static bool take_reading(const struct setup *at)
{
	const struct event *event = &at->expectation->event;
	uint32_t conditions = at->point.conditions;
	struct counter counter =
		in_task(at, conditions & WITH(OVERFLOW)
				    ? overflow_counter(at->run, at->expectation,
						       period_for_skid(at->run, event))
				    : counter_of(at->run, at->expectation, TRIAL_WINDOW));

	counter.label = series_for(&counter, &at->probe);
	if (conditions & WITH(OVERFLOW))
		return overflows_take(&counter, at->probe, at->before.probe ? &at->before : NULL,
				      at->repeats);
	if (at->read)
		at->read(&counter);
	else if (conditions & WITH(USER_READ))
		user_reads_take(
			&counter, at->probe,
			conditions == WITH(USER_READ) ? probe_length(event, at->probe.probe, 0) : 0,
			at->repeats);
	else if (conditions & WITH(RING))
		read_through_ring(at, &counter);
	else
		read_windows(at, &counter);
	return false;
}

/* rr keeps a second event open. Instructions come first, and often have a counter of their own. */
static bool take_paired(const struct setup *at)
{
	const struct expectation *other = at->run->expected, *end = other + at->run->core.count;

	while (other < end && (other == at->expectation || other->liveness != COUNTS ||
			       !role_is_basic(other->event.role) || other->event.encoding.subtract))
		other++;

	struct counter second = in_task(
		at, counter_of(at->run, other < end ? other : at->expectation, TRIAL_COPIES));

	second.label.role = at->expectation->event.role;
	second.label.encoding = at->expectation->event.encoding;
	struct counter own = in_task(at, counter_of(at->run, at->expectation, TRIAL_WINDOW));

	own.label = series_for(&own, &at->probe);
	if (!has_room_for_second(&own) || !counter_start(&second))
		return false;

	bool wrong = take_reading(at);

	counter_close(&second);
	return wrong;
}

/* One window serves all counters, as a group. False, with nothing recorded, if that does not run.
 */
static bool take_on_all_counters(struct setup at, size_t count)
{
	struct record *record = at.run->record;
	size_t first = record->count;
	bool read = false;

	if (count < 2 || count > OS_MAX_GROUP)
		return false;
	at.copies = count;
	take_reading(&at);
	for (size_t i = first; i < record->count; i++)
		read |= record->series[i].bin_count;
	record->count = read ? record->count : first;
	return read;
}

/* No attribute chooses a counter. Pinned copies of the event fill those that come before it. */
static bool take_on_each_counter(struct setup at)
{
	struct cpu_run *run = at.run;
	const struct free_counters *free = &run->free;
	struct counter model = in_task(&at, counter_of(run, at.expectation, TRIAL_COPIES));
	struct counter copies[OS_MAX_COUNTERS];
	uint32_t conditions = at.point.conditions & ~WITH(PAIRED);
	size_t filled = 0;
	bool wrong = false;

	/* A host that is short of counters stops its guest's last. `each-counter` reports that. */
	size_t count = run->at_start->environment.guest &&
				       (run->check == CHECK_COMBINATIONS || at.read) &&
				       role_is_basic(model.label.role)
			       ? free->counting
			       : free->count;

	if (at.point.conditions & WITH(PAIRED) && take_on_all_counters(at, count))
		return false;
	for (; filled < count; filled++) {
		at.point.conditions = conditions | (filled ? WITH(PAIRED) : 0);
		at.slot = free_counter_slot(free, filled, &at.point.conditions);
		wrong |= take_reading(&at);
		copies[filled] = model;
		if (filled + 1 == count || !counter_start(&copies[filled]))
			break;
	}
	copies_close(copies, filled);
	return wrong;
}

void each_counter_take(struct cpu_run *run, const struct expectation *expectation,
		       void (*read)(struct counter *counter))
{
	know_free_counters(run, &expectation->event);
	take_on_each_counter(
		(struct setup){ run, expectation, { WITH(EACH_COUNTER), NULL }, .read = read });
}

static bool take_in_task(const struct setup *at)
{
	uint32_t conditions = at->point.conditions;
	struct os_load *load =
		conditions & WITH(SIBLING) ? os_load_start(at->probe.other_cpu) : NULL;
	bool wrong = false;

	if (conditions & WITH(SIBLING) && !load) {
		struct series failure =
			in_task(at, counter_of(at->run, at->expectation, TRIAL_WINDOW)).label;

		failure.halt = HALT_ERROR;
		failure.error = EAGAIN;
		record_add(at->run->record, &failure);
	} else if (conditions & WITH(EACH_COUNTER)) {
		wrong = take_on_each_counter(*at);
	} else {
		wrong = conditions & WITH(PAIRED) ? take_paired(at) : take_reading(at);
	}
	os_load_stop(load);
	return wrong;
}

bool point_take(struct cpu_run *run, const struct expectation *expectation, struct point point,
		int repeats)
{
	struct setup at = {
		.run = run, .expectation = expectation, .point = point, .repeats = repeats
	};
	bool traced = point.conditions & IN_A_TRACED_CHILD, failed = false;
	size_t first = run->record->count;

	choose_run(&at);
	if (point.conditions & WITH(EACH_COUNTER) ||
	    (point.conditions & WITH(PAIRED) &&
	     last_copy_is_unfiltered(run->evidence, expectation->event.encoding)))
		know_free_counters(run, &expectation->event);
	if (at.probe.other_cpu < 0 || cpu_run_is_over(run) ||
	    (traced && !give_to_child(run, &at.probe)))
		return false;

	bool wrong = take_in_task(&at);

	for (size_t i = first; i < run->record->count; i++) {
		const struct series *series = &run->record->series[i];

		failed |= series->halt == HALT_ERROR;
		wrong |= series->bin_count && series->probe &&
			 !(series->conditions & WITH(OVERFLOW)) &&
			 is_miscount(compare_series(expectation, series).fit);
	}
	/* After a failure the child may be stopped anywhere. */
	if (traced)
		(failed ? os_tracee_stop : os_tracee_set_aside)(&run->tracee);
	run->retakes[expectation - run->expected] += wrong;
	return wrong;
}

void condition_take(struct cpu_run *run, enum condition condition, int repeats)
{
	for_each_planned(expectation, run)
		point_take(run, expectation,
			   (struct point){ CONDITION_BIT(condition), expectation->first_probe },
			   repeats);
}

int steps_take(struct cpu_run *run)
{
	struct os_run probe = { .probe = run->evidence->probes, .iterations = STEPPED_ITERATIONS };
	struct os_window window;

	run->steps->probe = probe.probe;
	run->steps->iterations = STEPPED_ITERATIONS;
	if (run->steps->bin_count || !give_to_child(run, &probe))
		return 0;

	int error = step(run, NULL, 0, &window);

	(error ? os_tracee_stop : os_tracee_set_aside)(&run->tracee);
	return error;
}
