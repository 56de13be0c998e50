/* Windows between two read() calls, quiet or disturbed, and overflow trials. */
#include "model.h"

#include <errno.h>
#include <signal.h>

#define READ_NS 500
#define SLEEP_NS 50000
#define TIMER_NS 40000
#define COPIED_PAGES 2

/* A coarse clock moves only at the ticks. */
static uint64_t time_shown(const struct event *event, uint64_t time)
{
	return machine.coarse_clock ? (event->opened_at % TICK_NS + time) / TICK_NS * TICK_NS
				    : time;
}

int read_event(const struct event *event, struct os_reading *reading)
{
	uint64_t enabled = time_shown(event, event->time_enabled);
	uint64_t missed = time_shown(event, event->time_enabled - event->time_running);

	if (event->failed)
		return -ENODATA;
	*reading = (struct os_reading){ .enabled = enabled, .running = enabled - missed };
	for (size_t i = 0; i < event->tally_count; i++)
		reading->values[i] = event->tallies[i].value;
	return 0;
}

/* The caller's own code runs too, so that an enabled event never reads as if it were disabled. */
int os_event_read(const struct os_event *handle, struct os_reading *reading)
{
	struct event *event = event_of(handle);

	this_thread()->clock += READ_NS;
	if (event->enabled && !event->failed && event->attr.pid <= 0) {
		event->time_enabled += READ_NS;
		event->time_running += event->running ? READ_NS : 0;
	}
	return read_event(event, reading);
}

static void work_out_stretch(struct stretch *stretch, const struct trace *trace,
			     uint64_t iterations)
{
	if (trace->needs & ~(uint64_t)machine.extensions)
		die("illegal instruction: %s needs an extension that the CPU lacks", trace->name);
	*stretch = (struct stretch){
		.trace = trace,
		.iterations = iterations,
		.breakpoint_hits = trace->hits_breakpoint ? iterations : 0,
	};
	trace_extrapolate(trace, iterations, stretch->happened);
	if (trace->has_cpuid)
		stretch->when |= BIT(WHEN_CPUID);
	if (stretch->happened[LOCKED])
		stretch->when |= BIT(WHEN_LOCKED);
}

/* The share of a chase that is beyond so many bytes misses them. */
static int64_t misses(const struct os_run *run, size_t reach)
{
	return run->bytes > reach ? (int64_t)(run->iterations * (run->bytes - reach) / run->bytes)
				  : 0;
}

static void add_misses(struct stretch *stretch, const struct os_run *run)
{
	stretch->happened[MISPREDICTION] = run->seed ? (int64_t)run->iterations / 2 : 0;
	stretch->happened[FIRST_LEVEL_MISS] = misses(run, 32 << 10);
	stretch->happened[LAST_LEVEL_MISS] = misses(run, 8 << 20);
	stretch->happened[TLB_MISS] = misses(run, 6 << 20);
}

/* A series repeats one run, so the last is kept. */
void stretch_of_run(struct stretch *stretch, const struct os_run *run)
{
	static _Thread_local struct stretch last;
	if (probe_is_unproven(run->probe)) {
		stretch_of_unproven(stretch, run);
		return;
	}

	const struct trace *trace = trace_find(run->probe->name);

	if (trace != last.trace || run->iterations != last.iterations)
		work_out_stretch(&last, trace, run->iterations);
	*stretch = last;
	add_misses(stretch, run);
}

void window_mishaps(struct thread *thread, struct event *event)
{
	struct occasion occasion = occasion_of(thread, event);
	const struct fault *stray = fault_find(FAULT_STRAY, &occasion);

	if (fault_find(FAULT_PAUSE, &occasion))
		raise(SIGSTOP);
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

int stretch_disturb(struct thread *thread, const struct os_run *run, struct stretch *stretch,
		    struct os_window *window)
{
	int64_t iterations = (int64_t)run->iterations;

	switch (run->disturbance) {
	case OS_QUIET:
		break;
	case OS_INTERRUPTS:
		if (machine.no_locked_memory)
			return -EPERM;
		window->interrupts = stretch_nanoseconds(stretch) / TIMER_NS;
		stretch->happened[INTERRUPT] = (int64_t)window->interrupts;
		stretch->when |= BIT(WHEN_TIMER);
		break;
	case OS_PAGE_FAULT:
		stretch->happened[EXCEPTION]++;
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
		stretch->switches = run->iterations;
		stretch->when |= BIT(WHEN_SLEEP);
		break;
	case OS_MIGRATE:
		stretch->switches = run->iterations;
		stretch->when |= BIT(WHEN_MIGRATE);
		return cpu_usable(run->other_cpu) ? 0 : -EINVAL;
	case OS_FORK:
		stretch->happened[EXCEPTION] = COPIED_PAGES;
		stretch->when |= BIT(WHEN_FORK);
		break;
	}
	return 0;
}

/* What lies between the probe's two system calls, which is half its loop, runs on the other CPU. */
static void visit(struct thread *thread, const struct os_run *run, struct stretch *home)
{
	struct stretch away = *home;

	for (int i = 0; i < OCCURRENCES; i++) {
		away.happened[i] = (home->trace->stepped[1][i] - home->trace->stepped[0][i]) / 2 *
				   (int64_t)run->iterations;
		home->happened[i] -= away.happened[i];
	}
	thread->home = thread->cpu;
	thread->visiting = true;
	thread_move(thread, run->other_cpu);
	stretch_execute(thread, &away);
	thread_move(thread, thread->home);
	thread->visiting = false;
}

void stretch_complete(struct thread *thread, const struct os_run *run, struct stretch *stretch)
{
	if (run->disturbance == OS_MIGRATE)
		visit(thread, run, stretch);
	stretch_execute(thread, stretch);
}

/* window_run_in_child: the clone, the test of its result by parent and child, and the exit. */
static void add_child(const struct event *event, const struct os_run *run, struct stretch *stretch)
{
	if (!event->attr.inherit)
		die("a child runs the probe, and does not inherit the event");
	stretch->when |= BIT(WHEN_INHERITED) | (run->as_thread ? BIT(WHEN_THREAD) : 0) |
			 (run->child_reads ? BIT(WHEN_RUNNING_CHILD) : 0);
	if (run->child_reads)
		return;
	stretch->happened[CLASS_PLAIN] += 3 + 2 * 2 + 1;
	stretch->happened[FEATURE_STORE] += 2;
	stretch->happened[CLASS_COND_FORWARD]++;
	stretch->happened[CLASS_COND_NOT_TAKEN]++;
	stretch->happened[CLASS_SYSTEM_CALL] += 2;
	stretch->switches += 2;
}

int os_window(const struct os_event *handle, const struct os_run *run, struct os_window *window)
{
	struct thread *thread = this_thread();
	struct event *event = event_of(handle);
	struct stretch stretch;

	if (thread->tracing)
		die("the timer for a traced child could signal inside this window");
	*window = (struct os_window){ 0 };
	stretch_of_run(&stretch, run);

	int result = stretch_disturb(thread, run, &stretch, window);

	if (!result && stretch_traps(&stretch))
		return -EFAULT;
	/* Between windows the caller's own code is counted, so one never starts where one ended. */
	if (event->running && event->counted && event->pmu && !event->attr.ring)
		event->tallies[0].value += 16 + cpu_random(thread->cpu, 16);
	if (!result)
		result = read_event(event, &window->before);
	thread->clock += 2 * READ_NS;
	if (result)
		return result;
	window_mishaps(thread, event);
	if (run->in_child)
		add_child(event, run, &stretch);
	stretch_complete(thread, run, &stretch);
	if (run->in_child)
		event->of_children += event->tallies[0].value - window->before.values[0];
	return read_event(event, &window->after);
}

/* The count at which the interrupt stops the event. It had `left` to go when it was armed. */
static uint64_t interrupt_due(const struct event *event, uint64_t left,
			      const struct occasion *occasion)
{
	const struct fault *lost = fault_find(FAULT_LOST_INTERRUPT, occasion);
	const struct fault *early = fault_find(FAULT_EARLY_INTERRUPT, occasion);
	const struct fault *late = fault_find(FAULT_LATE_INTERRUPT, occasion);
	uint64_t skid = (uint64_t)machine.cpus[occasion->cpu].skid;
	uint64_t due = left;

	if (!event_interrupts(event))
		return UINT64_MAX;
	if (early)
		return due > (uint64_t)early->amount ? due - (uint64_t)early->amount : 1;
	if (lost && !lost->amount)
		return UINT64_MAX;
	if (lost)
		due += (uint64_t)lost->amount * event->period;
	if (late)
		due += (uint64_t)late->amount;
	return event->pmu ? due + cpu_random(occasion->cpu, skid + 1) : due;
}

/* Runs without reading the event, and adds the circumstances to `when`. */
static int run_unread(struct os_tracee *tracee, const struct os_run *run, struct stretch *stretch,
		      uint64_t *when)
{
	struct thread *thread = this_thread();
	int result = tracee ? os_tracee_assign(tracee, run) : 0;

	if (thread->tracing != !!tracee)
		die("the timer for a traced child is not as this trial needs it");
	stretch_of_run(stretch, run);
	stretch->pid = tracee ? tracee->pid : 0;
	stretch->when |= tracee ? BIT(WHEN_TRACED) : 0;
	if (!result)
		result = stretch_disturb(thread, run, stretch, &(struct os_window){ 0 });
	if (!result)
		stretch_complete(thread, run, stretch);
	*when |= stretch->when;
	return result;
}

int os_overflow(const struct os_event *handle, const struct os_run *run, uint64_t limit,
		struct os_overflow *overflow)
{
	struct thread *thread = this_thread();
	struct event *event = event_of(handle);
	struct os_run burst = *run;
	struct stretch stretch;
	uint64_t start = event->tallies[0].value, left = event->left, due = 0, when = 0;

	overflow->signalled = false;
	if (!event->period || event->attr.inherit)
		return -EINVAL;
	event->one_shot = true;
	os_event_enable(handle);
	window_mishaps(thread, event);

	int result = overflow->before
			     ? run_unread(overflow->tracee, overflow->before, &stretch, &when)
			     : 0;

	for (uint64_t done = 0; !result && done < limit && !overflow->signalled;
	     burst.iterations *= 2) {
		result = run_unread(overflow->tracee, &burst, &stretch, &when);
		if (!done) {
			struct occasion occasion = occasion_of(thread, event);

			occasion.when |= when;
			occasion.trace = stretch.trace;
			due = interrupt_due(event, left, &occasion);

			/* Events go on retiring while the interrupt is on its way. */
			const struct fault *slow = fault_find(FAULT_SLOW_INTERRUPT, &occasion);

			if (slow && due != UINT64_MAX)
				due += (uint64_t)slow->amount * (event->tallies[0].value - start) /
				       stretch_nanoseconds(&stretch);
		}
		done += burst.iterations;
		overflow->signalled = event->tallies[0].value - start >= due;
	}
	if (overflow->signalled)
		event->tallies[0].value = start + due;
	os_event_disable(handle);
	return result ? result : read_event(event, &overflow->reading);
}
