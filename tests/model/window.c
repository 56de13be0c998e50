/* Windows between two read() calls, quiet or disturbed, and overflow trials. */
#include "model.h"

#include <errno.h>

#define READ_NS 500
#define SLEEP_NS 50000
#define TIMER_NS 40000
#define COPIED_PAGES 2

int read_event(const struct event *event, struct os_reading *reading)
{
	if (event->failed)
		return -ENODATA;
	*reading = (struct os_reading){
		.value = event->tallies[0].value,
		.minus = event->tallies[1].value,
		.enabled = event->time_enabled,
		.running = event->time_running,
	};
	return 0;
}

/* The caller's own code runs too, so that an enabled event never reads as if it were disabled. */
int os_event_read(const struct os_event *handle, struct os_reading *reading)
{
	struct event *event = event_of(handle);

	this_thread()->clock += READ_NS;
	if (event->enabled && !event->failed && !event->attr.pid) {
		event->time_enabled += READ_NS;
		event->time_running += event->running ? READ_NS : 0;
	}
	return read_event(event, reading);
}

void stretch_of_run(struct stretch *stretch, const struct os_run *run)
{
	const struct trace *trace = trace_find(run->probe->name);

	*stretch = (struct stretch){
		.iterations = run->iterations,
		.breakpoint_hits = trace->hits_breakpoint ? run->iterations : 0,
	};
	trace_extrapolate(trace, run->iterations, stretch->happened);
	if (trace->has_cpuid)
		stretch->when |= BIT(WHEN_CPUID);
	if (stretch->happened[LOCKED])
		stretch->when |= BIT(WHEN_LOCKED);
}

void window_mishaps(struct thread *thread, struct event *event)
{
	struct occasion occasion = occasion_of(thread, event);
	const struct fault *stray = fault_find(FAULT_STRAY, &occasion);

	if (fault_find(FAULT_UNPLUG, &occasion)) {
		machine.cpus[thread->cpu].unplugged = true;
		thread_move(thread, -1);
	} else if (stray) {
		thread_move(thread, (int)stray->amount);
	} else if (event && event->running && event->attr.pinned &&
		   fault_find(FAULT_EVICT, &occasion)) {
		event_deschedule(event);
		event->failed = true;
	}
}

static int disturb(struct thread *thread, const struct os_run *run, struct stretch *stretch,
		   struct os_window *window)
{
	int64_t iterations = (int64_t)run->iterations;

	switch (run->disturbance) {
	case OS_QUIET:
		break;
	case OS_INTERRUPTS:
		window->interrupts = stretch_nanoseconds(stretch) / TIMER_NS;
		window->page_faults = 1;
		stretch->happened[INTERRUPT] = (int64_t)window->interrupts;
		stretch->happened[EXCEPTION] = 1;
		stretch->when |= BIT(WHEN_PAGE_FAULT);
		break;
	case OS_SIGNALS:
		/* window_signal_handler */
		stretch->happened[CLASS_PLAIN] +=
			iterations * (machine.arch == ARCH_X86_64 ? 2 : 1);
		stretch->happened[CLASS_SYSTEM_CALL] += iterations;
		stretch->when |= BIT(WHEN_SIGNAL);
		break;
	case OS_SLEEP:
		thread->clock += run->iterations * SLEEP_NS;
		stretch->when |= BIT(WHEN_SLEEP);
		break;
	case OS_MIGRATE:
		stretch->other_cpu = run->other_cpu;
		stretch->when |= BIT(WHEN_MIGRATE);
		return cpu_usable(run->other_cpu) ? 0 : -EINVAL;
	case OS_FORK:
		stretch->happened[EXCEPTION] = COPIED_PAGES;
		stretch->when |= BIT(WHEN_FORK);
		break;
	}
	return 0;
}

int os_window(const struct os_event *handle, const struct os_run *run, struct os_window *window)
{
	struct thread *thread = this_thread();
	struct event *event = event_of(handle);
	struct stretch stretch;

	*window = (struct os_window){ 0 };
	stretch_of_run(&stretch, run);

	int result = disturb(thread, run, &stretch, window);

	/* Between windows the caller's own code is counted, so one never starts where one ended. */
	if (event->running && event->counted && event->pmu)
		event->tallies[0].value += 16 + random_below(thread->cpu, 16);
	if (!result)
		result = read_event(event, &window->before);
	thread->clock += 2 * READ_NS;
	if (result)
		return result;
	window_mishaps(thread, event);
	stretch_execute(thread, &stretch);
	return read_event(event, &window->after);
}

/* The count at which the interrupt stops the event, from now. */
static uint64_t interrupt_due(const struct thread *thread, const struct event *event)
{
	struct occasion occasion = occasion_of(thread, event);
	const struct fault *lost = fault_find(FAULT_LOST_INTERRUPT, &occasion);
	const struct fault *early = fault_find(FAULT_EARLY_INTERRUPT, &occasion);
	const struct fault *late = fault_find(FAULT_LATE_INTERRUPT, &occasion);
	uint64_t skid = (uint64_t)machine.cpus[thread->cpu].skid;
	uint64_t due = event->left;

	if (early)
		return due > (uint64_t)early->amount ? due - (uint64_t)early->amount : 1;
	if (lost && !lost->amount)
		return UINT64_MAX;
	if (lost)
		due += (uint64_t)lost->amount * event->period;
	if (late)
		due += (uint64_t)late->amount;
	return event->pmu ? due + random_below(thread->cpu, skid + 1) : due;
}

int os_overflow(const struct os_event *handle, const struct os_run *run, uint64_t limit,
		struct os_overflow *overflow)
{
	struct thread *thread = this_thread();
	struct event *event = event_of(handle);
	struct os_run burst = *run;

	*overflow = (struct os_overflow){ 0 };
	if (!event->period)
		return -EINVAL;
	os_event_enable(handle);

	uint64_t start = event->tallies[0].value, due = interrupt_due(thread, event);

	window_mishaps(thread, event);
	for (uint64_t done = 0; done < limit && !overflow->signalled; burst.iterations *= 2) {
		struct stretch stretch;

		stretch_of_run(&stretch, &burst);
		stretch_execute(thread, &stretch);
		done += burst.iterations;
		overflow->signalled = event->tallies[0].value - start >= due;
	}
	if (overflow->signalled)
		event->tallies[0].value = start + due;
	os_event_disable(handle);
	return read_event(event, &overflow->reading);
}
