/*
 * Runs a command again and again, and signals it at a later point of its run each time. For each
 * point, prints whether it had a child just then, and whether any process outlasted it.
 */
#include <err.h>
#include <fcntl.h>
#include <glob.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define GRACE_MILLISECONDS 1000

static long microseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static pid_t start(char **command)
{
	pid_t pid = fork();

	if (pid < 0)
		err(1, "fork");
	if (pid)
		return pid;
	if (setpgid(0, 0) || dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO) < 0)
		err(1, "setting up %s", command[0]);
	execvp(command[0], command);
	err(1, "%s", command[0]);
}

static long time_run(char **command)
{
	long begun = microseconds();

	waitpid(start(command), NULL, 0);
	return microseconds() - begun;
}

static bool is_empty(const char *path)
{
	FILE *file = fopen(path, "r");
	bool empty = !file || fgetc(file) == EOF;

	if (file)
		fclose(file);
	return empty;
}

static bool has_child(pid_t pid)
{
	char pattern[64];
	glob_t threads = { 0 };
	bool found = false;

	snprintf(pattern, sizeof(pattern), "/proc/%d/task/*/children", pid);
	glob(pattern, 0, NULL, &threads);
	for (size_t i = 0; i < threads.gl_pathc; i++)
		found |= !is_empty(threads.gl_pathv[i]);
	globfree(&threads);
	return found;
}

/* Orphans become our children, so once we have none, nothing is left. */
static bool all_ended(void)
{
	for (int waited = 0; waited < GRACE_MILLISECONDS;) {
		pid_t ended = waitpid(-1, NULL, WNOHANG | __WALL);

		if (ended < 0)
			return true;
		if (!ended) {
			usleep(1000);
			waited++;
		}
	}
	return false;
}

static void signal_after(long delay, int number, char **command)
{
	pid_t pid = start(command);

	usleep((useconds_t)delay);
	bool parent = has_child(pid);

	/* To the process alone: its children get no signal from us. */
	kill(pid, number);
	bool clean = all_ended();

	printf("%s %s\n", parent ? "parent" : "childless", clean ? "clean" : "left");
	fflush(stdout);
	if (!clean) {
		kill(-pid, SIGKILL);
		all_ended();
	}
}

int main(int argc, char **argv)
{
	if (argc < 4)
		errx(2, "usage: interrupt SIGNAL-NUMBER POINTS COMMAND...");
	int number = (int)strtol(argv[1], NULL, 10);
	long points = strtol(argv[2], NULL, 10);

	/* On one CPU, the priority lets us wake on time and freezes the command while we look. */
	if (prctl(PR_SET_CHILD_SUBREAPER, 1) ||
	    sched_setscheduler(0, SCHED_FIFO | SCHED_RESET_ON_FORK,
			       &(struct sched_param){ .sched_priority = 1 }))
		err(1, "setting up");
	/* The first run pays for the kernel's slow first perf_event_open. */
	time_run(argv + 3);
	long duration = time_run(argv + 3);

	for (long point = 0; point < points; point++)
		signal_after(duration * (2 * point + 1) / (2 * points), number, argv + 3);
	return 0;
}
