#include <pthread.h>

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
