/* Which events get a counter: pinned ones first, oldest first, then flexible ones in rotation. */
#include "model.h"

#define APPLE_GENERAL_COUNTERS 0x3fc
#define TXCP_COUNTER 2
#define EVEN_COUNTERS UINT64_C(0x55555555)

int event_cpu(const struct thread *thread, const struct event *event)
{
	return event->attr.pid == CPU_WIDE ? event->attr.cpu : thread->cpu;
}

bool event_watches(const struct event *event, int pid, int cpu)
{
	return event->attr.pid == CPU_WIDE ? event->attr.cpu == cpu : event->attr.pid == pid;
}

bool event_counts_on(const struct event *event, int cpu)
{
	return (event->attr.cpu < 0 || event->attr.cpu == cpu) &&
	       (!event->pmu || event->pmu == machine.cpus[cpu].pmu);
}

void event_deschedule(struct event *event)
{
	event->running = false;
	for (size_t i = 0; i < event->tally_count; i++)
		event->tallies[i].counter = NO_COUNTER;
}

static bool wants_to_run(const struct event *event, int pid, int cpu)
{
	return event_watches(event, pid, cpu) && event->enabled && !event->failed &&
	       event_counts_on(event, cpu);
}

static int64_t held_by_others(const struct thread *thread, const struct cpu *cpu)
{
	bool released =
		cpu->held_for && thread->clock - thread->waiting_since >= (uint64_t)cpu->held_for;

	return released ? 0 : cpu->held;
}

static uint64_t all_counters(const struct pmu *pmu)
{
	uint64_t counters = BIT(pmu->counters) - 1;

	if (pmu->driver == DRIVER_SBI)
		return sbi_counters(pmu);
	if (pmu->driver == DRIVER_INTEL)
		counters |= BIT(FIXED_COUNTER) | BIT(FIXED_COUNTER + 1) | BIT(FIXED_COUNTER + 2);
	return pmu->driver == DRIVER_PMUV3 ? counters | BIT(CYCLE_COUNTER) : counters;
}

/* Others take the general counters from the lowest up, and then the special ones. */
static uint64_t counters_on_offer(const struct thread *thread, const struct cpu *cpu)
{
	if (!cpu->pmu)
		return 0;

	uint64_t counters = all_counters(cpu->pmu);
	int64_t held = held_by_others(thread, cpu);

	/* RISC-V has no NMI, so its watchdog takes no counter. */
	if (machine.watchdog && machine.arch != ARCH_RISCV64) {
		counters &= ~(BIT(FIXED_COUNTER + 1) | BIT(CYCLE_COUNTER));
		held += cpu->pmu->driver == DRIVER_AMD;
	}
	for (; held > 0 && counters; held--) {
		uint64_t first = machine.arch == ARCH_RISCV64 ? sbi_programmable(counters) : 0;

		counters &= ~BIT(__builtin_ctzll(first ? first : counters));
	}
	return counters;
}

static uint64_t counters_taken(const struct tally *tally)
{
	if (tally->counter == NO_COUNTER)
		return 0;
	return (tally->meaning && tally->meaning->pair ? UINT64_C(3) : 1) << tally->counter;
}

static uint64_t counters_of(const struct event *event)
{
	uint64_t counters = 0;

	for (size_t i = 0; i < event->tally_count; i++)
		counters |= counters_taken(&event->tallies[i]);
	return counters;
}

static uint64_t fitting_counters(const struct event *event, const struct tally *tally,
				 uint64_t free)
{
	const struct meaning *meaning = tally->meaning;

	if (event->pmu->driver == DRIVER_SBI)
		return sbi_fitting_counters(event, (size_t)(tally - event->tallies), free);
	if (event->when & BIT(WHEN_TXCP))
		return free & BIT(TXCP_COUNTER);
	if (meaning)
		return free & meaning->counters &
		       (meaning->pair ? free >> 1 & EVEN_COUNTERS : UINT64_MAX);
	return free &
	       (event->pmu->driver == DRIVER_APPLE ? APPLE_GENERAL_COUNTERS : GENERAL_COUNTERS);
}

/* x86 serves the member with the least choice first; the other drivers serve them in order. */
static struct tally *next_member(struct event *event, uint64_t free)
{
	struct tally *next = NULL;
	int least = 0;

	for (size_t i = 0; i < event->tally_count; i++) {
		struct tally *tally = &event->tallies[i];
		int choice = __builtin_popcountll(fitting_counters(event, tally, free));

		if (tally->counter == NO_COUNTER &&
		    (!next || (machine.arch == ARCH_X86_64 && choice < least))) {
			next = tally;
			least = choice;
		}
	}
	return next;
}

static void look_up_meanings(struct event *event, int cpu)
{
	for (size_t i = 0; i < event->tally_count; i++) {
		struct tally *tally = &event->tallies[i];

		if (tally->meaning_cpu != cpu &&
		    (tally->code != event->pmu->lacks || event->pmu->driver == DRIVER_SBI))
			tally->meaning = meaning_on(cpu, (uint64_t)tally->code);
		tally->meaning_cpu = cpu;
	}
}

/* A group goes on whole or not at all. */
static bool assign_counters(struct event *event, int cpu, uint64_t free)
{
	look_up_meanings(event, cpu);
	for (struct tally *tally; (tally = next_member(event, free));) {
		uint64_t fitting = fitting_counters(event, tally, free);
		uint64_t special = fitting & ~GENERAL_COUNTERS;

		if (!fitting) {
			event_deschedule(event);
			return false;
		}
		tally->counter = __builtin_ctzll(special ? special : fitting);
		free &= ~counters_taken(tally);
	}
	return true;
}

bool event_fits(const struct event *event)
{
	struct event trial = *event;
	int cpu = event->attr.cpu >= 0 ? event->attr.cpu : cpuset_next(&event->pmu->cpus, -1);

	/* The Arm drivers do not validate a disabled leader, so such a group may never run. */
	if (machine.arch == ARCH_AARCH64 && !event->attr.enable_on_exec)
		trial.tallies[0].counter = 0;
	return cpu < 0 || assign_counters(&trial, cpu, all_counters(event->pmu));
}

static bool place(const struct thread *thread, struct event *event, uint64_t *free)
{
	if (event->pmu && !assign_counters(event, event_cpu(thread, event), *free))
		return false;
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
static void place_pinned(struct thread *thread, int pid, int cpu, struct queue *queue)
{
	queue->count = 0;
	queue->free = counters_on_offer(thread, &machine.cpus[cpu]);
	for (size_t i = 0; i < thread->event_count; i++)
		if (event_watches(thread->events[i], pid, cpu) && thread->events[i]->attr.pinned)
			queue->free &= ~counters_of(thread->events[i]);
	for (size_t i = 0; i < thread->event_count; i++) {
		struct event *event = thread->events[i];

		if (!wants_to_run(event, pid, cpu) || (!event->running && stuck(thread, event)))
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

static void schedule_on(struct thread *thread, int pid, int cpu)
{
	struct queue queue;

	place_pinned(thread, pid, cpu, &queue);
	place_flexible(thread, &queue, thread->rotation_time / turn_length());
}

void schedule(struct thread *thread, int pid)
{
	schedule_on(thread, pid, thread->cpu);
}

void schedule_around(struct thread *thread, const struct event *event)
{
	int cpu = event_cpu(thread, event);
	bool with_thread = event->attr.pid == CPU_WIDE && cpu == thread->cpu;

	schedule_on(thread, with_thread ? 0 : event->attr.pid, cpu);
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

	place_pinned(thread, pid, thread->cpu, &queue);

	bool all_fit = place_flexible(thread, &queue, thread->rotation_time / turn_length());

	for (size_t i = 0; i < thread->event_count; i++) {
		struct event *event = thread->events[i];

		event->share =
			event->running && event_watches(event, pid, thread->cpu) ? nanoseconds : 0;
		/* The two events of a difference count as one. */
		for (size_t member = 0; event->share && event->pmu && member < event->tally_count;
		     member++)
			hardware +=
				!member || event->tallies[member].code == event->tallies[0].code;
	}
	if (!all_fit && !fault_find(FAULT_NO_ROTATION, &occasion))
		rotate(thread, &queue, nanoseconds);
	return (hardware > 1 ? BIT(WHEN_COMPANY) : 0) | (all_fit ? 0 : BIT(WHEN_MULTIPLEXED));
}
