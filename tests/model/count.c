/* The counters at work: what a stretch of execution adds to each event, rightly or not. */
#include "model.h"

#include <math.h>
#include <string.h>

/* Pieces of typical code in the rest of a window's two reads, which take a microsecond. */
#define READ_WORK 50

int64_t meaning_count(const struct meaning *meaning, const int64_t happened[])
{
	int64_t count = 0;

	if (!meaning)
		return 0;
#pragma GCC unroll 64
	for (int i = 0; i < OCCURRENCES; i++)
		count += meaning->weights[i] * happened[i];
	return count;
}

static int64_t true_count(const struct tally *tally, const struct stretch *stretch)
{
	if (tally->code == BREAKPOINT_CODE)
		return (int64_t)stretch->breakpoint_hits;
	return meaning_count(tally->meaning, stretch->happened);
}

static int64_t up_to(int64_t most)
{
	return most > 0 ? (int64_t)cpu_random(this_thread()->cpu, (uint64_t)most + 1) : 0;
}

/* From 0 up to, but not including, 1. */
static double random_fraction(void)
{
	return (double)cpu_random(this_thread()->cpu, BIT(53)) * 0x1p-53;
}

static double up_to_share(double whole, int64_t parts_per_million)
{
	return parts_per_million ? whole * (double)parts_per_million / MILLION * random_fraction()
				 : 0;
}

/* Keeps the mean, so that a share of less than one count still strikes now and then. */
static int64_t round_at_random(double amount)
{
	return amount ? (int64_t)floor(amount + random_fraction()) : 0;
}

/* An event that varies does so more on some CPUs than on others. */
static double shares(const struct tally *tally, const struct stretch *stretch, int cpu)
{
	const struct meaning *meaning = tally->meaning;
	double count = (double)true_count(tally, stretch);
	double exposed =
		(double)(stretch_instructions(stretch) * (1 + (tally->code + 3 * cpu) % 8)) / 8;
	double amount = -count * (double)meaning->shortfall / MILLION;

	amount -= up_to_share(count + amount, meaning->deficit);
	amount += up_to_share(count, meaning->excess);
	return amount + up_to_share(exposed, meaning->varies);
}

/* How far a healthy counter is from its weights. */
static int64_t noise(const struct tally *tally, const struct stretch *stretch, int cpu)
{
	const struct meaning *meaning = tally->meaning;

	if (!meaning || stretch->fringe)
		return 0;

	int64_t gain =
		up_to(meaning->jitter + meaning->interrupt_jitter * stretch->happened[INTERRUPT]);

	if (meaning->excess || meaning->varies || meaning->shortfall || meaning->deficit)
		gain += round_at_random(shares(tally, stretch, cpu));
	return gain;
}

/* Copies in a group see the same accidents. Only cycles pass while one is read after the other. */
static void draw_noise(struct event *event, const struct stretch *stretch, int cpu)
{
	for (size_t i = 0; i < event->tally_count; i++) {
		struct tally *tally = &event->tallies[i];
		const struct tally *copy = event->tallies;

		while (copy->code != tally->code)
			copy++;
		if (copy == tally || !tally->meaning || strstr(tally->meaning->role, "cycles"))
			tally->noise = noise(tally, stretch, cpu);
		else
			tally->noise = copy->noise;
	}
}

/* The kernel's paths differ a little from trip to trip. */
static int64_t leaked(const struct fault *fault, const struct stretch *stretch)
{
	int64_t count = fault->amount * stretch_trips(stretch);

	return count ? count + up_to(3) : 0;
}

static int64_t distort(int64_t count, const struct fault *fault, const struct tally *tally,
		       const struct stretch *stretch)
{
	int64_t weight =
		tally->meaning && fault->class != UNSET ? tally->meaning->weights[fault->class] : 0;

	switch (fault->kind) {
	case FAULT_ADD:
		return count + fault->amount;
	case FAULT_ADD_EACH:
		return count + fault->amount * (int64_t)stretch->iterations;
	case FAULT_INSTRUCTION:
		return count +
		       round_at_random((double)(fault->amount * stretch_runs(stretch, fault)) /
				       MILLION);
	case FAULT_SCALE:
		return count * fault->amount / MILLION;
	case FAULT_WEIGHT:
		return count + (fault->amount - weight) * stretch->happened[fault->class];
	case FAULT_KERNEL_LEAK:
		return count + leaked(fault, stretch);
	default:
		return 0;
	}
}

static bool distorts(const struct fault *fault, const struct stretch *stretch, enum os_mode mode)
{
	switch (fault->kind) {
	case FAULT_ADD:
		return !stretch->fringe;
	case FAULT_ADD_EACH:
	case FAULT_INSTRUCTION:
	case FAULT_WEIGHT:
		return mode != OS_KERNEL;
	case FAULT_KERNEL_LEAK:
		return mode == OS_USER;
	default:
		return fault->kind == FAULT_SCALE || fault->kind == FAULT_ZERO;
	}
}

static struct occasion member_occasion(const struct event *event, size_t member,
				       const struct stretch *stretch)
{
	const struct tally *tally = &event->tallies[member];
	struct occasion occasion = { event_cpu(this_thread(), event), tally->code, tally->counter,
				     stretch->when | event->when, stretch->trace };

	occasion.when &= ~BIT(WHEN_KERNEL);
	if (event->attr.members[member].mode != OS_USER)
		occasion.when |= BIT(WHEN_KERNEL);
	return occasion;
}

static bool is_unfiltered(const struct event *event, size_t member)
{
	return machine.arch == ARCH_RISCV64 && event->pmu && !sbi_filters(event, member);
}

static bool counts_kernel(const struct event *event)
{
	for (size_t i = 0; i < event->tally_count; i++)
		if (is_unfiltered(event, i))
			return true;
	return event->when & BIT(WHEN_KERNEL);
}

static uint64_t shown_count(const struct event *event, size_t member, const struct stretch *stretch,
			    int64_t kernel_work)
{
	const struct tally *tally = &event->tallies[member];
	enum os_mode mode = is_unfiltered(event, member) ? OS_USER_AND_KERNEL
							 : event->attr.members[member].mode;
	struct occasion occasion = member_occasion(event, member, stretch);
	int64_t count = 0;

	if (mode != OS_KERNEL || fault_find(FAULT_USER_AS_KERNEL, &occasion))
		count = true_count(tally, stretch) + tally->noise;
	/* The kernel reads, stops and starts a group's members one after another. */
	if (mode != OS_USER && kernel_work && !fault_find(FAULT_MUTE_KERNEL, &occasion))
		count += typical_count(tally->meaning) *
			 (kernel_work + (int64_t)(member * (1 + stretch->switches)));
	if (is_unfiltered(event, member) && stretch->trace)
		count += typical_count(tally->meaning) * READ_WORK;
	if ((tally->value + (uint64_t)count) >> 32 != tally->value >> 32)
		occasion.when |= BIT(WHEN_WRAP);
	for (size_t i = 0; i < machine.fault_count; i++) {
		const struct fault *fault = &machine.faults[i];

		if (distorts(fault, stretch, mode) && fault_strikes(fault, &occasion))
			count = distort(count, fault, tally, stretch);
	}
	/* Only the loss of a carry makes a counter go backwards. */
	return count < 0 && !(occasion.when & BIT(WHEN_WRAP)) ? 0 : (uint64_t)count;
}

bool event_interrupts(const struct event *event)
{
	return machine.arch != ARCH_RISCV64 || sbi_interrupts(event->tallies[0].counter);
}

/* Adds a stretch of which the event was on the PMU for this fraction. */
static void add_counts(struct event *event, const struct stretch *stretch, double fraction)
{
	const struct thread *thread = this_thread();
	int64_t kernel_work = counts_kernel(event) ? stretch_kernel_work(stretch, thread->cpu) : 0;

	draw_noise(event, stretch, event_cpu(thread, event));
	for (size_t i = 0; i < event->tally_count; i++) {
		uint64_t count = shown_count(event, i, stretch, kernel_work);

		if (fraction < 1)
			count = (uint64_t)((double)count * fraction);
		if (!i && event->period && event->pmu && event->share && !event->one_shot &&
		    event_interrupts(event)) {
			struct occasion occasion = member_occasion(event, 0, stretch);

			/* The loss of a carry is no reason to sample for ever. */
			if ((int64_t)count > 0)
				count = ring_pass(event, &occasion, stretch, count);
		}
		event->tallies[i].value += count;
		event->counted |= count != 0;
	}
}

static bool keeps_counting(const struct thread *thread, const struct event *event)
{
	struct occasion occasion = occasion_of(thread, event);

	return !event->enabled && event->was_enabled && fault_find(FAULT_NEVER_STOPS, &occasion);
}

static void account(const struct thread *thread, struct event *event, const struct stretch *stretch,
		    uint64_t nanoseconds)
{
	struct occasion occasion = occasion_of(thread, event);
	uint64_t share = event->share;

	/* That cgroup is empty, so not even its clock runs. */
	if (event->attr.cgroup == OS_OTHER_CGROUP && !fault_find(FAULT_CGROUP_LEAK, &occasion))
		return;
	if (event->enabled && !event->failed)
		event->time_enabled += nanoseconds;
	event->time_running += share;
	if (keeps_counting(thread, event))
		share = nanoseconds;
	event->counted = false;
	if (share)
		add_counts(event, stretch, (double)share / (double)nanoseconds);
}

/* A CPU-wide event, for a time in which the thread does not run on its CPU. */
static void account_others(const struct thread *thread, struct event *event, uint64_t nanoseconds)
{
	struct stretch others;

	stretch_of_others(&others, event->attr.cpu, thread->clock, nanoseconds);
	event->share = event->running ? nanoseconds : 0;
	account(thread, event, &others, nanoseconds);
}

void thread_wait(struct thread *thread, uint64_t nanoseconds)
{
	for (size_t i = 0; nanoseconds && i < thread->event_count; i++)
		if (thread->events[i]->attr.pid == CPU_WIDE)
			account_others(thread, thread->events[i], nanoseconds);
	thread->clock += nanoseconds;
}

static void account_from_afar(const struct thread *thread, struct event *event,
			      const struct stretch *stretch, uint64_t nanoseconds)
{
	struct occasion occasion = occasion_of(thread, event);

	account_others(thread, event, nanoseconds);
	if (event->running && fault_find(FAULT_CROSS_TALK, &occasion))
		add_counts(event, stretch, 1);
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

/* Interrupts that came to light after the shares were set make every share longer. */
static void stretch_shares(struct thread *thread, uint64_t from, uint64_t to)
{
	for (size_t i = 0; from != to && i < thread->event_count; i++) {
		uint64_t *share = &thread->events[i]->share;

		*share = *share == from ? to
					: (uint64_t)((double)*share * (double)to / (double)from);
	}
}

void stretch_execute(struct thread *thread, struct stretch *stretch)
{
	uint64_t switched_out = stretch_surround(thread, stretch);
	uint64_t planned = stretch_nanoseconds(stretch);

	stretch->when |= schedule_shares(thread, stretch->pid, planned);
	for (size_t i = 0; i < thread->event_count; i++)
		if (thread->events[i]->share && thread->events[i]->period &&
		    event_interrupts(thread->events[i]))
			raise_overflows(thread->events[i], stretch);
	if (stretch->happened[INTERRUPT])
		stretch->when |= BIT(WHEN_INTERRUPT);

	uint64_t nanoseconds = stretch_nanoseconds(stretch);

	stretch_shares(thread, planned, nanoseconds);
	for (size_t i = 0; i < thread->event_count; i++) {
		struct event *event = thread->events[i];

		if (event_watches(event, stretch->pid, thread->cpu))
			account(thread, event, stretch, nanoseconds);
		else if (event->attr.pid == CPU_WIDE)
			account_from_afar(thread, event, stretch, nanoseconds);
	}
	thread->clock += nanoseconds;
	thread->switches += stretch->switches;
	thread_wait(thread, switched_out);
}
