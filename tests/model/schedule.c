/* Which events get a counter: pinned ones first, oldest first, then flexible ones in rotation. */
#include "model.h"

#define APPLE_GENERAL_COUNTERS 0x3fc
#define TXCP_COUNTER 2

bool event_counts_on(const struct event *event, int cpu)
{
	return (event->attr.cpu < 0 || event->attr.cpu == cpu) &&
	       (!event->pmu || event->pmu == machine.cpus[cpu].pmu);
}

void event_deschedule(struct event *event)
{
	event->running = false;
	event->tallies[0].counter = event->tallies[1].counter = NO_COUNTER;
}

static bool wants_to_run(const struct thread *thread, const struct event *event, int pid)
{
	return event->attr.pid == pid && event->enabled && !event->failed &&
	       event_counts_on(event, thread->cpu);
}

static int64_t held_by_others(const struct thread *thread)
{
	const struct cpu *cpu = &machine.cpus[thread->cpu];
	bool released =
		cpu->held_for && thread->clock - thread->waiting_since >= (uint64_t)cpu->held_for;

	return released ? 0 : cpu->held;
}

/* Others take the general counters from the lowest up, and then the special ones. */
static uint64_t counters_on_offer(const struct thread *thread)
{
	const struct pmu *pmu = machine.cpus[thread->cpu].pmu;

	if (!pmu)
		return 0;

	uint64_t counters = BIT(pmu->counters) - 1;
	int64_t held = held_by_others(thread);

	if (pmu->driver == DRIVER_INTEL)
		counters |= BIT(FIXED_COUNTER) | (machine.watchdog ? 0 : BIT(FIXED_COUNTER + 1));
	if (pmu->driver == DRIVER_PMUV3 && !machine.watchdog)
		counters |= BIT(CYCLE_COUNTER);
	if (pmu->driver == DRIVER_AMD && machine.watchdog)
		held++;
	for (; held > 0 && counters; held--)
		counters &= counters - 1;
	return counters;
}

static uint64_t counters_of(const struct event *event)
{
	uint64_t counters = 0;

	for (size_t i = 0; i < event->tally_count; i++)
		if (event->tallies[i].counter != NO_COUNTER)
			counters |= BIT(event->tallies[i].counter);
	return counters;
}

static uint64_t allowed_counters(const struct event *event, const struct tally *tally)
{
	if (event->when & BIT(WHEN_TXCP))
		return BIT(TXCP_COUNTER);
	if (tally->meaning)
		return tally->meaning->counters;
	return event->pmu->driver == DRIVER_APPLE ? APPLE_GENERAL_COUNTERS : GENERAL_COUNTERS;
}

/* A group goes on whole or not at all. */
static bool place(const struct thread *thread, struct event *event, uint64_t *free)
{
	const struct core *core = machine.cpus[thread->cpu].core;

	for (size_t i = 0; event->pmu && i < event->tally_count; i++) {
		struct tally *tally = &event->tallies[i];

		tally->meaning = tally->code == event->pmu->lacks
					 ? NULL
					 : meaning_of(core, (uint64_t)tally->code);

		uint64_t fitting = allowed_counters(event, tally) & *free & ~counters_of(event);
		uint64_t special = fitting & ~GENERAL_COUNTERS;

		if (!fitting) {
			event_deschedule(event);
			return false;
		}
		tally->counter = __builtin_ctzll(special ? special : fitting);
	}
	*free &= ~counters_of(event);
	event->running = true;
	event->saved = event->tallies[0].value;
	return true;
}

static bool stuck(const struct thread *thread, const struct event *event)
{
	struct occasion occasion = occasion_of(thread, event);

	return fault_find(FAULT_NEVER_RUNS, &occasion);
}

struct queue {
	struct event *events[MAX_EVENTS];
	size_t count;
	uint64_t free; /* the counters that pinned events leave */
};

/* Pinned events keep their places. Queues the flexible ones. */
static void place_pinned(struct thread *thread, int pid, struct queue *queue)
{
	queue->count = 0;
	queue->free = counters_on_offer(thread);
	for (size_t i = 0; i < thread->event_count; i++)
		if (thread->events[i]->attr.pid == pid && thread->events[i]->attr.pinned)
			queue->free &= ~counters_of(thread->events[i]);
	for (size_t i = 0; i < thread->event_count; i++) {
		struct event *event = thread->events[i];

		if (!wants_to_run(thread, event, pid) || (!event->running && stuck(thread, event)))
			continue;
		if (event->pmu && !event->attr.pinned)
			queue->events[queue->count++] = event;
		else if (!event->running)
			event->failed = !place(thread, event, &queue->free);
	}
}

/* After one flexible group fails, the later ones are not tried. Returns whether all fit. */
static bool place_flexible(const struct thread *thread, const struct queue *queue, uint64_t turn)
{
	uint64_t free = queue->free;

	for (size_t i = 0; i < queue->count; i++)
		event_deschedule(queue->events[i]);
	for (size_t i = 0; i < queue->count; i++)
		if (!place(thread, queue->events[(turn + i) % queue->count], &free))
			return false;
	return true;
}

static uint64_t turn_length(void)
{
	return (uint64_t)machine.mux_ms * 1000000;
}

void schedule(struct thread *thread, int pid)
{
	struct queue queue;

	place_pinned(thread, pid, &queue);
	place_flexible(thread, &queue, thread->rotation_time / turn_length());
}

/* How much of the time from 0 to `time` belongs to one of `turns` turns that go round. */
static uint64_t time_in_turn(uint64_t time, uint64_t turn, uint64_t turns)
{
	uint64_t length = turn_length(), start = turn * length, rest = time % (turns * length);
	uint64_t partial = rest > start ? rest - start : 0;

	return time / (turns * length) * length + (partial < length ? partial : length);
}

static void rotate(struct thread *thread, const struct queue *queue, uint64_t nanoseconds)
{
	uint64_t from = thread->rotation_time, to = from + nanoseconds;

	for (size_t i = 0; i < queue->count; i++)
		queue->events[i]->share = 0;
	for (uint64_t turn = 0; turn < queue->count; turn++) {
		uint64_t time = time_in_turn(to, turn, queue->count) -
				time_in_turn(from, turn, queue->count);

		if (!time)
			continue;
		place_flexible(thread, queue, turn);
		for (size_t i = 0; i < queue->count; i++)
			queue->events[i]->share += queue->events[i]->running ? time : 0;
	}
	thread->rotation_time = to;
	place_flexible(thread, queue, to / turn_length());
}

uint64_t schedule_shares(struct thread *thread, int pid, uint64_t nanoseconds)
{
	struct occasion occasion = occasion_of(thread, NULL);
	struct queue queue;
	int hardware = 0;

	place_pinned(thread, pid, &queue);

	bool all_fit = place_flexible(thread, &queue, thread->rotation_time / turn_length());

	for (size_t i = 0; i < thread->event_count; i++) {
		struct event *event = thread->events[i];

		event->share = event->running && event->attr.pid == pid ? nanoseconds : 0;
		hardware += event->share && event->pmu;
	}
	if (!all_fit && !fault_find(FAULT_NO_ROTATION, &occasion))
		rotate(thread, &queue, nanoseconds);
	return (hardware > 1 ? BIT(WHEN_COMPANY) : 0) | (all_fit ? 0 : BIT(WHEN_MULTIPLEXED));
}
