/* Traced children. Each belongs to the thread that started it, and shares its CPU. */
#include "model.h"

#include <errno.h>

#define FIRST_PID 1000
#define STOP_NS 5000
#define TIMEOUT_NS UINT64_C(1000000000)

static int ptrace_gate(void)
{
	if (machine.ptrace_error)
		return (int)machine.ptrace_error;
	if (machine.ptrace_scope == 2)
		return capable(CAP_SYS_PTRACE_BIT) ? 0 : EPERM;
	return machine.ptrace_scope > 2 ? EPERM : 0;
}

int os_tracee_start(const struct os_run *run, struct os_tracee *tracee)
{
	struct thread *thread = this_thread();

	tracee->pid = 0;
	if (ptrace_gate())
		return -ptrace_gate();
	for (int i = 0; i < MAX_TRACEES; i++) {
		if (!thread->tracees[i].probe) {
			thread->tracees[i] = *run;
			tracee->pid = FIRST_PID + i;
			thread->tracing = true;
			return 0;
		}
	}
	die("a thread has more than %d children", MAX_TRACEES);
}

static struct os_run *run_of(struct thread *thread, const struct os_tracee *tracee)
{
	int slot = tracee->pid - FIRST_PID;

	if (slot < 0 || slot >= MAX_TRACEES || !thread->tracees[slot].probe)
		die("%d is no child of this thread", tracee->pid);
	return &thread->tracees[slot];
}

void os_tracee_set_aside(struct os_tracee *tracee)
{
	(void)tracee;
	this_thread()->tracing = false;
}

int os_tracee_assign(struct os_tracee *tracee, const struct os_run *run)
{
	struct thread *thread = this_thread();
	struct occasion occasion = occasion_of(thread, NULL);

	if (!thread->tracing && fault_find(FAULT_TRACEE_KILLED, &occasion))
		return -ESRCH;
	*run_of(thread, tracee) = *run;
	thread->tracing = true;
	return 0;
}

void os_tracee_stop(struct os_tracee *tracee)
{
	if (tracee->pid > 0)
		run_of(this_thread(), tracee)->probe = NULL;
	tracee->pid = 0;
	os_tracee_set_aside(tracee);
}

static int restart(const struct os_event *handle, struct os_reading *reading)
{
	struct event *event = event_of(handle);

	os_event_disable(handle);
	for (size_t i = 0; i < event->tally_count; i++)
		event->tallies[i].value = 0;
	os_event_enable(handle);
	return read_event(event, reading);
}

static int trace(const struct os_tracee *tracee, const struct os_event *handle,
		 struct stretch *stretch, struct os_window *window)
{
	struct thread *thread = this_thread();
	struct event *event = handle ? event_of(handle) : NULL;
	struct occasion occasion = occasion_of(thread, event);
	struct os_window unwanted;

	if (!thread->tracing)
		die("a child that was set aside is waited for, without a time-out");
	if (!window)
		window = &unwanted;
	*window = (struct os_window){ 0 };
	if (fault_find(FAULT_TRACEE_HANGS, &occasion)) {
		thread->clock += TIMEOUT_NS;
		return -ETIMEDOUT;
	}

	const struct os_run *run = run_of(thread, tracee);
	int result = stretch_disturb(thread, run, stretch, window);

	if (!result && event)
		result = restart(handle, &window->before);

	if (result)
		return result;
	stretch->pid = tracee->pid;
	window_mishaps(thread, event);
	stretch_complete(thread, run, stretch);
	thread->switches++;
	thread->clock += STOP_NS * (uint64_t)(stretch->happened[CLASS_SYSTEM_CALL] +
					      stretch->happened[EXCEPTION]);
	return event ? read_event(event, &window->after) : 0;
}

int os_tracee_round(struct os_tracee *tracee, const struct os_event *handle,
		    struct os_window *window)
{
	struct stretch stretch;

	stretch_of_run(&stretch, run_of(this_thread(), tracee));
	stretch.when |= BIT(WHEN_TRACED);
	return trace(tracee, handle, &stretch, window);
}

int os_tracee_step(struct os_tracee *tracee, const struct os_event *handle,
		   struct os_window *window, struct os_steps *steps)
{
	struct thread *thread = this_thread();
	struct occasion occasion = occasion_of(thread, NULL);
	const struct fault *wrong = fault_find(FAULT_STEPS, &occasion);
	struct stretch stretch;

	if (machine.arch == ARCH_RISCV64)
		return -EIO;
	stretch_of_run(&stretch, run_of(thread, tracee));

	int64_t count = stretch_instructions(&stretch) - 1;

	count = count < OS_MAX_STEPS ? count : OS_MAX_STEPS;
	/* Each step ends in a debug exception. */
	stretch.happened[EXCEPTION] = count;
	stretch.when |= BIT(WHEN_STEPPED);
	*steps = (struct os_steps){ .count = (size_t)(count + (wrong ? wrong->amount : 0)) };
	return trace(tracee, handle, &stretch, window);
}
