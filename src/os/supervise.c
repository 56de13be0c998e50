/* The user's probe may trap or never end, so all the work goes on in a child that is watched. */
#include <stdatomic.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/host.h"
#include "os/internal.h"

#define NAP_MS 100
#define STUCK_MS 5000

struct watch {
	_Atomic uint64_t entered, left; /* the user's probe, by any thread */
	_Atomic int cpu;
};

static struct watch *watch;
static pid_t watched;

/* A traced child has time-outs of its own, and may rest inside a window for long. */
void watch_probe(bool entering)
{
	if (!watch || getpid() != watched)
		return;
	if (entering)
		watch->cpu = os_current_cpu();
	++*(entering ? &watch->entered : &watch->left);
}

/* Passes signals on until the child ends. False if it was stuck, and had to be killed. */
static bool await_child(pid_t child, const sigset_t *signals, int *status)
{
	static const struct timespec nap = { .tv_nsec = NAP_MS * 1000000L };
	uint64_t left = 0;

	/* Time is counted in naps, so that being suspended uses up no patience. */
	for (int still = 0; still < STUCK_MS; left = watch->left) {
		int number = sigtimedwait(signals, NULL, &nap);

		if (number > 0 && number != SIGCHLD)
			kill(child, number);
		if (waitpid(child, status, WNOHANG))
			return true;
		still = watch->left == left && watch->entered != left ? still + NAP_MS : 0;
	}
	child_finish(child, 0);
	return false;
}

static bool is_trap(int number)
{
	return number == SIGILL || number == SIGSEGV || number == SIGBUS || number == SIGFPE ||
	       number == SIGTRAP || number == SIGSYS;
}

/* Ends as the child did, unless that was the probe's doing. */
static bool follow_child(int status, struct error *error)
{
	bool inside = watch->entered != watch->left;

	if (inside && WIFEXITED(status))
		return error_set(error, "it ended the process, on CPU %d", watch->cpu);
	if (WIFEXITED(status))
		_exit(WEXITSTATUS(status));
	if (inside && is_trap(WTERMSIG(status)))
		return error_set(error,
				 "it trapped on CPU %d: %s. It may use only what this CPU has, the "
				 "scratch memory, and the registers that the manual leaves to it",
				 watch->cpu, strsignal(WTERMSIG(status)));
	signal_handle(WTERMSIG(status), SIG_DFL, 0);
	raise(WTERMSIG(status));
	_exit(STATUS_USAGE);
}

bool os_continue_in_child(struct error *error)
{
	sigset_t signals, before;
	int status = 0;

	host_ending_signals(&signals);
	sigaddset(&signals, SIGCHLD);
	sigprocmask(SIG_BLOCK, &signals, &before);
	setrlimit(RLIMIT_CORE, &(struct rlimit){ 0, 0 });
	watch = child_share(sizeof(*watch));

	pid_t child = child_start(SIGKILL);
	bool ended = child > 0 && await_child(child, &signals, &status);

	sigprocmask(SIG_SETMASK, &before, NULL);
	watched = getpid();
	/* A trap must end the child, even if a sanitizer had a handler for it. */
	for (int number = 1; !child && number < NSIG; number++)
		if (is_trap(number))
			signal_handle(number, SIG_DFL, 0);
	if (child <= 0)
		return !child || error_set(error, "cannot start a child: %s", strerror(-child));
	return ended ? follow_child(status, error)
		     : error_set(error, "it never ends: it was still running after %d s, on CPU %d",
				 STUCK_MS / 1000, watch->cpu);
}
