/* Windows on the calling thread, and overflow trials. */
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/internal.h"

#define THREAD_NAP_NS 20000

/* Nothing reaps a thread, but it can be signalled until it has gone. */
static void await_child(const struct window *window)
{
	int64_t naps = CHILD_PATIENCE_MS * INT64_C(1000000) / THREAD_NAP_NS;

	if (!(window->clone_flags & CLONE_THREAD))
		child_finish((pid_t)window->child, CHILD_PATIENCE_MS);
	else
		while (naps-- && !syscall(SYS_tgkill, getpid(), window->child, 0))
			os_sleep(THREAD_NAP_NS);
}

static int window_in_child(struct window *window, const struct os_event *event,
			   struct os_window *result)
{
	struct os_reading later;

	window_run_in_child(window);
	if (window->child < 0)
		return (int)window->child;
	await_child(window);

	int error = window_finish(window, result);

	/* The second read may come while the child is exiting. Its count must outlast it. */
	if (!error && !os_event_read(event, &later) && later.values[0] < result->after.values[0])
		result->after = later;
	return error;
}

static int window_as_child(struct window *window, const struct os_event *event,
			   struct os_window *result)
{
	(void)event;
	/* They stay so if the child is killed. */
	window->sizes[0] = window->sizes[1] = 0;
	window_run_as_child(window);
	if (window->child < 0)
		return (int)window->child;
	await_child(window);
	return window_finish(window, result);
}

int os_window(const struct os_event *event, const struct os_run *run, struct os_window *result)
{
	if (!run->in_child)
		return disturb_run(event, run, window_between_reads, result);
	window_of_thread()->clone_flags =
		CLONE_VM | CLONE_VFORK |
		(run->as_thread ? CLONE_THREAD | CLONE_SIGHAND | CLONE_FILES | CLONE_FS : 0);
	return disturb_run(event, run, run->child_reads ? window_as_child : window_in_child,
			   result);
}

static int bare_probe(struct window *window, const struct os_event *event, struct os_window *result)
{
	(void)event, (void)result;
	window_run_bare(window);
	return 0;
}

static int run_unread(struct os_tracee *tracee, const struct os_run *run)
{
	struct os_window unused;

	if (!tracee)
		return disturb_run(NULL, run, bare_probe, &unused);

	int error = os_tracee_assign(tracee, run);

	return error ? error : os_tracee_round(tracee, NULL, &unused);
}

/*
 * The signal stays blocked and is only looked for: no handler adds to the count. The counter is
 * not read until the end, because an emulator may raise a due interrupt only when it is read.
 * A fresh event that stops at its first interrupt cannot be throttled before it.
 */
int os_overflow(const struct os_event *event, const struct os_run *run, uint64_t limit,
		struct os_overflow *overflow)
{
	struct os_run stretch = *run;
	int error = event_signal_thread(event->fd);

	overflow->signalled = false;
	if (error)
		return error;
	/* One left over from an earlier trial, which came after that had given up. */
	signal_take(SIGNAL_OVERFLOW);
	if (ioctl(event->fd, PERF_EVENT_IOC_REFRESH, 1))
		return -errno;
	error = overflow->before ? run_unread(overflow->tracee, overflow->before) : 0;
	for (uint64_t done = 0; done < limit && !overflow->signalled && !error;
	     stretch.iterations *= 2) {
		if (stretch.iterations > limit - done)
			stretch.iterations = limit - done;
		error = run_unread(overflow->tracee, &stretch);
		done += stretch.iterations;
		overflow->signalled = signal_take(SIGNAL_OVERFLOW);
	}
	return error ? error : os_event_read(event, &overflow->reading);
}
