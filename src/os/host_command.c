/* A command that takes the program's place, once a child has chosen its CPUs. */
#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/text.h"
#include "os/host.h"

/* As a shell has them. */
enum {
	CANNOT_RUN = 126,
	NOT_FOUND = 127,
	BY_SIGNAL = 128
};

struct cpuset *host_choose_cpus_for(char *const *command, struct error *error)
{
	struct cpuset *cpus = mmap(NULL, sizeof(*cpus), PROT_READ | PROT_WRITE,
				   MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	sighandler_t inherited = signal(SIGCHLD, SIG_DFL);
	pid_t child = cpus == MAP_FAILED ? -1 : fork();
	int status = 0;

	if (child < 0) {
		error_set(error, "cannot start a process: %s", strerror(errno));
		return NULL;
	}
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGKILL);
		return cpus;
	}
	waitpid(child, &status, 0);
	if (status)
		_exit(WIFEXITED(status) ? WEXITSTATUS(status) : BY_SIGNAL + WTERMSIG(status));
	signal(SIGCHLD, inherited);
	if (!sched_setaffinity(0, sizeof(*cpus), (cpu_set_t *)cpus))
		execvp(*command, command);

	int cause = errno;

	fprintf(stderr, "pmucheck: cannot run %.256s: %s\n", text_clean(*command), strerror(cause));
	_exit(cause == ENOENT ? NOT_FOUND : CANNOT_RUN);
}
