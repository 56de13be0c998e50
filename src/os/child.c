/* Child processes that never outlive us and are never waited for without a bound. */
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "os/internal.h"

#define PATIENCE_SECONDS 10

static _Thread_local timer_t watch;

pid_t child_start(void)
{
	pid_t parent = getpid();

	/* If SIGCHLD came to us ignored, children would vanish before they are waited for. */
	signal(SIGCHLD, SIG_DFL);
	pid_t pid = or_errno(fork());

	if (pid)
		return pid;
	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent)
		_exit(1);
	/* Ctrl-C reaches the whole process group, but what it means is for the parent to say. */
	signal_block(SIGINT);
	signal_block(SIGTERM);
	return 0;
}

static void interrupt_wait(int number)
{
	(void)number;
}

/* waitpid has no time-out, and SIGCHLD goes to any thread. A timer of the thread's own serves. */
int child_watch(bool on)
{
	const struct itimerspec every_second = { { .tv_sec = 1 }, { .tv_sec = 1 } };
	struct sigevent wake = { .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGNAL_DEADLINE };

	if (!on)
		return or_errno(timer_delete(watch));
	wake._sigev_un._tid = (pid_t)syscall(SYS_gettid);
	signal_handle(SIGNAL_DEADLINE, interrupt_wait, 0);
	if (timer_create(CLOCK_MONOTONIC, &wake, &watch))
		return -errno;
	return or_errno(timer_settime(watch, 0, &every_second, NULL));
}

int child_wait(pid_t pid, int also, siginfo_t *change)
{
	/* Counted in wake-ups, not in time, so that being suspended uses up no patience. */
	for (int wakeups = 0; wakeups < PATIENCE_SECONDS; wakeups++) {
		if (!waitid(P_PID, (id_t)pid, change, WEXITED | WNOWAIT | __WALL | also))
			return 0;
		if (errno != EINTR)
			return -errno;
	}
	return -ETIMEDOUT;
}

void child_kill(pid_t pid)
{
	siginfo_t change;

	kill(pid, SIGKILL);
	if (!child_wait(pid, 0, &change))
		waitpid(pid, NULL, __WALL | WNOHANG);
}

int child_finish(pid_t pid)
{
	bool watched = !child_watch(true);
	siginfo_t end = { .si_code = CLD_KILLED, .si_status = SIGKILL };

	if (watched)
		child_wait(pid, 0, &end);
	child_kill(pid);
	if (watched)
		child_watch(false);
	return end.si_code == CLD_EXITED ? 0 : end.si_status;
}
