#include <pthread.h>
#include <setjmp.h>

#include "base/memory.h"
#include "os/internal.h"

static sigset_t only(int number)
{
	sigset_t set;

	sigemptyset(&set);
	sigaddset(&set, number);
	return set;
}

void signal_handle(int number, void (*handler)(int), int flags)
{
	struct sigaction action = { .sa_handler = handler, .sa_flags = flags };
	sigset_t set = only(number);

	sigaction(number, &action, NULL);
	/* The program may have been started with it blocked. */
	pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

void signal_block(int number)
{
	sigset_t set = only(number);

	pthread_sigmask(SIG_BLOCK, &set, NULL);
}

bool signal_take(int number)
{
	sigset_t set = only(number);

	return sigtimedwait(&set, NULL, &(struct timespec){ 0 }) == number;
}

static _Thread_local sigjmp_buf *escape;

static void leave_trap(int number)
{
	if (escape)
		siglongjmp(*escape, 1);
	/* Not ours, so it ends the program as it should. */
	signal(number, SIG_DFL);
	raise(number);
}

int signal_guard(void (*run)(struct window *window), struct window *window)
{
	static const int traps[] = { SIGILL, SIGSEGV, SIGBUS, SIGFPE };
	static _Thread_local bool handled;
	sigjmp_buf here;

	for (size_t i = 0; !handled && i < ARRAY_SIZE(traps); i++)
		signal_handle(traps[i], leave_trap, SA_NODEFER);
	handled = true;
	if (sigsetjmp(here, 0)) {
		escape = NULL;
		return -EFAULT;
	}
	escape = &here;
	run(window);
	escape = NULL;
	return 0;
}
