/* The terminal, and Ctrl-C. */
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/text.h"
#include "os/host.h"

static atomic_bool interrupted;

bool host_is_terminal(FILE *stream)
{
	return isatty(fileno(stream)) && !text_equal(getenv("TERM"), "dumb");
}

bool host_wants_colour(FILE *stream)
{
	const char *no_colour = getenv("NO_COLOR");

	return host_is_terminal(stream) && !(no_colour && *no_colour);
}

static void note_interrupt(int number)
{
	(void)number;
	interrupted = true;
}

void host_catch_interrupt(void)
{
	struct sigaction action = { .sa_handler = note_interrupt, .sa_flags = SA_RESTART };

	sigaction(SIGINT, &action, NULL);
	sigaction(SIGTERM, &action, NULL);
}

bool host_interrupted(void)
{
	return interrupted;
}
