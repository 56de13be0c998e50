/* The mapped page, and reads from user space. */
#include "model.h"

#include <errno.h>

#define X86_FIXED_INDEX 0x40000001
#define INTERRUPTS_PER_SWITCH 4

/* What window_run_user adds to a stepped window, before, between and after its two user reads. */
static const struct {
	int64_t before[CLASS_COUNT], between[CLASS_COUNT], after[CLASS_COUNT];
} extras[ARCH_COUNT] = {
	[ARCH_X86_64] = {
		.before = { [CLASS_PLAIN] = 3 },
		.between = { [CLASS_PLAIN] = 1, [CLASS_SYSTEM_CALL] = -1 },
		.after = { [CLASS_PLAIN] = 8, [CLASS_SYSTEM_CALL] = 1 },
	},
	[ARCH_AARCH64] = {
		.before = { [CLASS_PLAIN] = 6, [CLASS_CALL] = 1, [CLASS_INDIRECT_JUMP] = 1 },
		.between = { [CLASS_PLAIN] = 2, [CLASS_CALL] = 1, [CLASS_INDIRECT_JUMP] = 1,
			     [CLASS_RETURN] = 1, [CLASS_SYSTEM_CALL] = -1 },
		.after = { [CLASS_PLAIN] = 6, [CLASS_RETURN] = 1, [CLASS_SYSTEM_CALL] = 1 },
	},
	[ARCH_RISCV64] = {
		.before = { [CLASS_PLAIN] = 7, [CLASS_CALL] = 1, [CLASS_INDIRECT_JUMP] = 1 },
		.between = { [CLASS_PLAIN] = 3, [CLASS_CALL] = 1, [CLASS_INDIRECT_JUMP] = 1,
			     [CLASS_RETURN] = 1, [CLASS_SYSTEM_CALL] = -1 },
		.after = { [CLASS_PLAIN] = 6, [CLASS_RETURN] = 1, [CLASS_SYSTEM_CALL] = 1 },
	},
};

/* cap_user_rdpmc. Arm's echoes the request, even where the sysctl denies it. */
static bool offers_user_reads(const struct event *event)
{
	if (!(event->attr.mapped || event->attr.ring) || !event->pmu ||
	    event->pmu->driver == DRIVER_APPLE)
		return false;
	if (event->pmu->driver == DRIVER_SBI)
		return sbi_offers_user_reads(event);
	if (event->pmu->driver == DRIVER_PMUV3)
		return event->attr.config1 & ARM_RDPMC;
	return machine.rdpmc;
}

static uint32_t index_of(const struct event *event)
{
	int counter = event->tallies[0].counter;

	if (!offers_user_reads(event) || counter == NO_COUNTER)
		return 0;
	if (machine.arch == ARCH_AARCH64 && !machine.user_access)
		return 0;
	return (uint32_t)(counter >= FIXED_COUNTER ? X86_FIXED_INDEX + counter - FIXED_COUNTER
						   : counter + 1);
}

uint32_t os_event_index(const struct os_event *handle)
{
	return index_of(event_of(handle));
}

static int user_read(const struct thread *thread, const struct event *event,
		     const struct stretch *after, uint64_t *count)
{
	struct occasion occasion = occasion_of(thread, event);

	if (after) {
		occasion.when |= after->when;
		occasion.trace = after->trace;
	}
	if (!event->attr.pinned && event->time_running != event->time_enabled)
		occasion.when |= BIT(WHEN_MULTIPLEXED);
	if (index_of(event) && fault_find(FAULT_USER_TRAP, &occasion))
		return -EFAULT;
	if (fault_find(FAULT_PAGE_CHANGES, &occasion))
		return -EAGAIN;

	const struct fault *wrong = fault_find(FAULT_USER_ADD, &occasion);

	*count = event->running && !index_of(event) ? event->saved : event->tallies[0].value;
	*count += wrong ? (uint64_t)wrong->amount : 0;
	return 0;
}

int os_user_read(const struct os_event *handle, uint64_t *count)
{
	const struct event *event = event_of(handle);

	return offers_user_reads(event) ? user_read(this_thread(), event, NULL, count) : -EACCES;
}

static void execute_with(struct thread *thread, struct stretch *stretch, const int64_t extra[])
{
	for_each_class(c)
		stretch->happened[c] += extra[c];
	stretch_execute(thread, stretch);
}

int os_user_window(const struct os_event *handle, const struct os_run *run,
		   struct os_window *window)
{
	struct thread *thread = this_thread();
	struct event *event = event_of(handle);
	struct stretch probe;

	*window = (struct os_window){ 0 };
	if (!offers_user_reads(event))
		return -EACCES;
	if (!index_of(event))
		return -ENXIO;
	read_event(event, &window->before);
	execute_with(thread, &(struct stretch){ .fringe = true }, extras[machine.arch].before);

	int result = user_read(thread, event, NULL, &window->user_before);

	if (result)
		return result;
	stretch_of_run(&probe, run);
	result = stretch_disturb(thread, run, &probe, window);
	if (result)
		return result;
	execute_with(thread, &probe, extras[machine.arch].between);
	result = user_read(thread, event, &probe, &window->user_after);
	if (result)
		return result;
	execute_with(thread, &(struct stretch){ .fringe = true }, extras[machine.arch].after);
	/* A context switch rewrites the page. */
	if (probe.happened[INTERRUPT] && !cpu_random(thread->cpu, INTERRUPTS_PER_SWITCH))
		return -EAGAIN;
	return read_event(event, &window->after);
}
