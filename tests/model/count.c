/* The counters at work: what a stretch of execution adds to each event, rightly or not. */
#include "model.h"

/* An instruction takes a nanosecond, and a trip through the kernel this many. */
#define KERNEL_TRIP_NS 100
#define MAX_REPLAYS 3

int64_t stretch_instructions(const struct stretch *stretch)
{
	int64_t total = 0;

	for_each_class(c)
		total += stretch->happened[c];
	return total;
}

static int64_t kernel_trips(const struct stretch *stretch)
{
	return stretch->happened[CLASS_SYSTEM_CALL] + stretch->happened[EXCEPTION] +
	       stretch->happened[INTERRUPT];
}

uint64_t stretch_nanoseconds(const struct stretch *stretch)
{
	return (uint64_t)(stretch_instructions(stretch) + KERNEL_TRIP_NS * kernel_trips(stretch));
}

static int64_t true_count(const struct tally *tally, const struct stretch *stretch)
{
	int64_t count = 0;

	if (tally->code == BREAKPOINT_CODE)
		return (int64_t)stretch->breakpoint_hits;
	for (int i = 0; tally->meaning && i < OCCURRENCES; i++)
		count += tally->meaning->weights[i] * stretch->happened[i];
	return count;
}

/* The kernel's paths differ a little from trip to trip. */
static int64_t leaked(const struct fault *fault, const struct stretch *stretch, int cpu)
{
	int64_t count = fault->amount * kernel_trips(stretch);

	return count ? count + (int64_t)random_below(cpu, 4) : 0;
}

static int64_t distort(int64_t count, const struct fault *fault, const struct tally *tally,
		       const struct stretch *stretch, int cpu)
{
	int64_t weight = tally->meaning ? tally->meaning->weights[fault->class] : 0;

	switch (fault->kind) {
	case FAULT_ADD:
		return count + fault->amount;
	case FAULT_ADD_EACH:
		return count + fault->amount * (int64_t)stretch->iterations;
	case FAULT_SCALE:
		return count * fault->amount / 1000000;
	case FAULT_WEIGHT:
		return count + (fault->amount - weight) * stretch->happened[fault->class];
	case FAULT_KERNEL_LEAK:
		return count + leaked(fault, stretch, cpu);
	default:
		return 0;
	}
}

static bool distorts(const struct fault *fault, const struct stretch *stretch)
{
	return fault->kind <= FAULT_KERNEL_LEAK && !(fault->kind == FAULT_ADD && stretch->fringe);
}

static uint64_t shown_count(int cpu, const struct event *event, const struct tally *tally,
			    const struct stretch *stretch)
{
	struct occasion occasion = { cpu, tally->code, tally->counter,
				     stretch->when | event->when };
	int64_t count = true_count(tally, stretch);

	if (tally->meaning && tally->meaning->jitter && !stretch->fringe)
		count += (int64_t)random_below(cpu, (uint64_t)tally->meaning->jitter + 1);
	if ((tally->value + (uint64_t)count) >> 32 != tally->value >> 32)
		occasion.when |= BIT(WHEN_WRAP);
	for (size_t i = 0; i < machine.fault_count; i++) {
		const struct fault *fault = &machine.faults[i];

		if (distorts(fault, stretch) && fault_strikes(fault, &occasion))
			count = distort(count, fault, tally, stretch, cpu);
	}
	/* Only the loss of a carry makes a counter go backwards. */
	return count < 0 && !(occasion.when & BIT(WHEN_WRAP)) ? 0 : (uint64_t)count;
}

static bool keeps_counting(const struct thread *thread, const struct event *event)
{
	struct occasion occasion = occasion_of(thread, event);

	return !event->enabled && event->was_enabled && fault_find(FAULT_NEVER_STOPS, &occasion);
}

static void account(const struct thread *thread, struct event *event, const struct stretch *stretch,
		    uint64_t nanoseconds)
{
	uint64_t share = event->share;

	if (stretch->when & BIT(WHEN_MIGRATE) && !event_counts_on(event, stretch->other_cpu))
		share /= 2;
	if (event->enabled && !event->failed)
		event->time_enabled += nanoseconds;
	event->time_running += share;
	if (keeps_counting(thread, event))
		share = nanoseconds;
	event->counted = false;
	for (size_t i = 0; share && i < event->tally_count; i++) {
		uint64_t count = shown_count(thread->cpu, event, &event->tallies[i], stretch);

		if (share != nanoseconds)
			count = (uint64_t)((double)count * (double)share / (double)nanoseconds);
		event->tallies[i].value += count;
		event->counted |= count != 0;
	}
}

/* A sampling event's own interrupts disturb the task like any others. */
static void raise_overflows(struct event *event, struct stretch *stretch)
{
	uint64_t count = (uint64_t)true_count(&event->tallies[0], stretch);

	if (count < event->left) {
		event->left -= count;
		return;
	}
	count -= event->left;
	event->left = event->period - count % event->period;
	stretch->happened[INTERRUPT] += (int64_t)(1 + count / event->period);
	stretch->when |= BIT(WHEN_OVERFLOW);
}

/* Work after a speculated lock can be rolled back and done again, while the counters are not. */
static void speculate_locks(int cpu, struct stretch *stretch)
{
	int64_t replays = (int64_t)random_below(cpu, MAX_REPLAYS + 1);

	stretch->happened[SPECULATED] = stretch->happened[LOCKED];
	stretch->happened[CLASS_PLAIN] += replays;
	stretch->happened[CLASS_COND_BACK] += replays;
}

static void add_surroundings(int number, struct stretch *stretch)
{
	const struct cpu *cpu = &machine.cpus[number];
	uint64_t gap = (uint64_t)cpu->interrupt_gap;

	stretch->happened[INTERRUPT] +=
		(int64_t)((stretch_nanoseconds(stretch) + random_below(number, gap)) / gap);
	if (cpu->spec_lock_map && stretch->happened[LOCKED])
		speculate_locks(number, stretch);
	if (cpu->smt && machine.cpus[number ^ 1].loads)
		stretch->when |= BIT(WHEN_SIBLING);
}

void stretch_execute(struct thread *thread, struct stretch *stretch)
{
	add_surroundings(thread->cpu, stretch);

	uint64_t nanoseconds = stretch_nanoseconds(stretch);

	stretch->when |= schedule_shares(thread, stretch->pid, nanoseconds);
	for (size_t i = 0; i < thread->event_count; i++)
		if (thread->events[i]->share && thread->events[i]->period)
			raise_overflows(thread->events[i], stretch);
	if (stretch->happened[INTERRUPT])
		stretch->when |= BIT(WHEN_INTERRUPT);
	for (size_t i = 0; i < thread->event_count; i++)
		if (thread->events[i]->attr.pid == stretch->pid)
			account(thread, thread->events[i], stretch, nanoseconds);
	thread->clock += nanoseconds;
}
