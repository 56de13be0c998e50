/*
 * A traced child. It runs the ordinary window with no descriptor to read, so that the window's
 * two failing read() calls are the stops at which the tracer resets and reads the counter.
 */
#include <elf.h>
#include <sched.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/internal.h"

#define MAX_STOPS 4096

/* Memory that the tracer and the child share. Only one of them runs at a time. */
struct os_mailbox {
	struct os_run run; /* what the next window runs */
	int outcome;	   /* how the last disturbance went */
};

/* The stop spares the tracer two for each system call that has set the disturbance up. */
static int stop_and_run(struct window *window, const struct os_event *event,
			struct os_window *result)
{
	syscall(SYS_kill, getpid(), SIGSTOP);
	return window_between_reads(window, event, result);
}

static _Noreturn void run_child(struct os_mailbox *mailbox)
{
	sigset_t all;

	/* A resized terminal or the like must not add stops. SIGTRAP cannot be held back. */
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	if (ptrace(PTRACE_TRACEME, 0, NULL, NULL))
		_exit(errno);
	syscall(SYS_kill, getpid(), SIGSTOP);
	for (struct os_window unused;;) {
		const struct os_run next = mailbox->run;

		/* The tracer reads it in mid-run too, where 0 says that the setup worked. */
		mailbox->outcome = 0;
		mailbox->outcome = disturb_run(
			NULL, &next, next.disturbance ? stop_and_run : window_between_reads,
			&unused);
		if (next.disturbance)
			syscall(SYS_kill, getpid(), SIGSTOP);
	}
}

static void interrupt_wait(int number)
{
	(void)number;
}

/* A stop must be seen at once, and waitid has no time-out. So a timer interrupts it. */
static int set_in_use(struct os_tracee *tracee, bool in_use)
{
	static _Thread_local timer_t timer;
	const struct itimerspec every_second = { { .tv_sec = 1 }, { .tv_sec = 1 } };
	struct sigevent wake = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGNAL_DEADLINE };

	if (tracee->in_use == in_use)
		return 0;
	tracee->in_use = false;
	if (!in_use)
		return or_errno(timer_delete(timer));
	wake._sigev_un._tid = (pid_t)syscall(SYS_gettid);
	signal_handle(SIGNAL_DEADLINE, interrupt_wait, 0);
	if (timer_create(CLOCK_MONOTONIC, &wake, &timer))
		return -errno;
	tracee->in_use = true;
	return or_errno(timer_settime(timer, 0, &every_second, NULL));
}

/* Returns the signal of the stop. Nothing is reaped, so the pid stays ours to kill. */
static int await_stop(const struct os_tracee *tracee)
{
	siginfo_t change;

	for (int seconds = 1;
	     waitid(P_PID, (id_t)tracee->pid, &change, WEXITED | WSTOPPED | WNOWAIT | __WALL);
	     seconds++)
		if (errno != EINTR || seconds == CHILD_PATIENCE_MS / 1000)
			return errno == EINTR ? -ETIMEDOUT : -errno;
	if (change.si_code == CLD_TRAPPED)
		return change.si_status;
	if (change.si_code == CLD_EXITED)
		return -change.si_status;
	return change.si_status == SIGSYS ? -EPERM : -ESRCH;
}

int os_tracee_start(const struct os_run *run, struct os_tracee *tracee)
{
	*tracee = (struct os_tracee){ .disturbed = run->disturbance };
	int error = set_in_use(tracee, true);

	if (error)
		return error;
	tracee->mailbox = child_share(sizeof(*tracee->mailbox));
	tracee->mailbox->run = *run;
	tracee->pid = child_start(SIGKILL);
	if (!tracee->pid)
		run_child(tracee->mailbox);
	error = tracee->pid < 0 ? tracee->pid : await_stop(tracee);
	if (error >= 0)
		error = or_errno(ptrace(PTRACE_SETOPTIONS, tracee->pid, NULL,
					PTRACE_O_EXITKILL | PTRACE_O_TRACESYSGOOD));
	if (error)
		os_tracee_stop(tracee);
	return error;
}

void os_tracee_set_aside(struct os_tracee *tracee)
{
	set_in_use(tracee, false);
}

int os_tracee_assign(struct os_tracee *tracee, const struct os_run *run)
{
	struct cpuset ours;
	uintptr_t unused;
	/* This fails if the child has died meanwhile. */
	int error = native_program_counter(tracee->pid, &unused);

	/* The child has to prepare its next window itself. */
	tracee->at_window_end = false;
	tracee->disturbed = run->disturbance;
	tracee->mailbox->run = *run;
	if (!error)
		error = os_allowed_cpus(&ours);
	if (!error)
		error = or_errno(sched_setaffinity(tracee->pid, sizeof(ours), (cpu_set_t *)&ours));
	return error ? error : set_in_use(tracee, true);
}

void os_tracee_stop(struct os_tracee *tracee)
{
	struct cpuset ours;

	if (tracee->pid > 0) {
		/* It may have moved to a CPU that has no time for it, not even to end. */
		if (tracee->disturbed && !os_allowed_cpus(&ours))
			sched_setaffinity(tracee->pid, sizeof(ours), (cpu_set_t *)&ours);
		kill(tracee->pid, SIGKILL);
		child_reap(tracee->pid, CHILD_PATIENCE_MS, NULL);
	}
	if (tracee->mailbox)
		munmap(tracee->mailbox, sizeof(*tracee->mailbox));
	tracee->mailbox = NULL;
	tracee->pid = 0;
	set_in_use(tracee, false);
}

/* Resumes the child until its next stop, and returns the signal of that. */
static int resume(struct os_tracee *tracee, int request)
{
	if (ptrace(request, tracee->pid, NULL, (long)tracee->signal))
		return -errno;

	int stop = await_stop(tracee);

	tracee->signal = stop == SIGNAL_DISTURB ? stop : 0;
	return stop;
}

/* The child stops itself when it has set a disturbance up or failed to, and when it has tidied up.
 */
static int run_to_own_stop(struct os_tracee *tracee)
{
	int stop = tracee->disturbed ? resume(tracee, PTRACE_CONT) : 0;

	return stop > 0 ? tracee->mailbox->outcome : stop;
}

static int finish_window(struct os_tracee *tracee)
{
	tracee->at_window_end = !tracee->disturbed;
	return run_to_own_stop(tracee);
}

static int advance_to(struct os_tracee *tracee, const char *target)
{
	for (int stops = 0; stops < MAX_STOPS; stops++) {
		uintptr_t address = 0;
		int stop = resume(tracee, PTRACE_SYSCALL);

		/* It may have failed to set its disturbance up. */
		if (stop == SIGSTOP && tracee->mailbox->outcome)
			return tracee->mailbox->outcome;

		int error = stop < 0 ? stop : native_program_counter(tracee->pid, &address);

		if (error || address == (uintptr_t)target)
			return error;
	}
	return -ETIMEDOUT;
}

static int copy_opening_registers(struct os_tracee *tracee, bool restore)
{
	struct iovec buffer = { tracee->opening_registers, sizeof(tracee->opening_registers) };

	return or_errno(ptrace(restore ? PTRACE_SETREGSET : PTRACE_GETREGSET, tracee->pid,
			       NT_PRSTATUS, &buffer));
}

/* Stops the child on its way into the first read(), then on its way out of it. */
static int run_to_opening(struct os_tracee *tracee)
{
	int error = run_to_own_stop(tracee);

	for (int stops = 0; stops < 2 && !error; stops++)
		error = advance_to(tracee, window_opened);
	return error ? error : copy_opening_registers(tracee, false);
}

/* Turns the way out of the last read() into the way out of the first, which saves two stops. */
static int rewind_to_opening(struct os_tracee *tracee)
{
	int error = advance_to(tracee, window_closed);

	if (!error)
		error = or_errno(
			ptrace(PTRACE_POKEDATA, tracee->pid, &window_of_thread()->word, NULL));
	return error ? error : copy_opening_registers(tracee, true);
}

static int open_window(struct os_tracee *tracee, const struct os_event *event,
		       struct os_window *window)
{
	int error = tracee->at_window_end ? rewind_to_opening(tracee) : run_to_opening(tracee);

	tracee->at_window_end = false;
	*window = (struct os_window){ 0 };
	if (error || !event)
		return error;
	if (os_event_disable(event) || ioctl(event->fd, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP))
		return -errno;
	/* An event that only counts refuses this, harmlessly. */
	os_event_set_period(event, event->period);
	if (os_event_enable(event))
		return -errno;
	error = os_event_read(event, &window->before);
	/* Only the times are wanted: a reset that did not work must show in the count. */
	memset(window->before.values, 0, sizeof(window->before.values));
	return error;
}

int os_tracee_round(struct os_tracee *tracee, const struct os_event *event,
		    struct os_window *window)
{
	int error = open_window(tracee, event, window);

	if (!error)
		error = advance_to(tracee, window_closed);
	if (error)
		return error;
	error = event ? os_event_read(event, &window->after) : 0;

	int finished = finish_window(tracee);

	return error ? error : finished;
}

int os_tracee_step(struct os_tracee *tracee, const struct os_event *event, struct os_window *window,
		   struct os_steps *steps)
{
	uintptr_t address = (uintptr_t)window_opened;
	int error = open_window(tracee, event, window);

	steps->count = 0;
	for (int stops = 0; !error && address != (uintptr_t)window_closing; stops++) {
		uintptr_t from = address;

		/* Stepping that went astray is a result, which the count shows. */
		if (stops == MAX_STOPS || steps->count == OS_MAX_STEPS)
			break;
		error = resume(tracee, PTRACE_SINGLESTEP);
		error = error < 0 ? error : native_program_counter(tracee->pid, &address);
		/* A step over a system call may stop twice. No probe branches to itself. */
		if (address != from)
			steps->addresses[steps->count++] =
				window_opened + (ptrdiff_t)(from - (uintptr_t)window_opened);
	}
	if (error)
		return error;
	error = event ? os_event_read(event, &window->after) : 0;

	int finished = run_to_own_stop(tracee);

	return error ? error : finished;
}
