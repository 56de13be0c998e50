/* Worker threads, watched by the thread that started them. */
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/cpuset.h"
#include "os/host.h"

#define TICK_NS 200000000
#define STARVED_TICKS 50
#define STACK_SIZE (1 << 20)
#define RELEASE_NAPS 1000
#define RELEASE_NAP_NS 20000

struct worker {
	const struct host_workers *workers;
	pthread_t thread;
	pid_t id;
	struct timespec cpu_time;
	unsigned int idle_ticks;
};

static void *run_worker(void *argument)
{
	struct worker *worker = argument;

	worker->id = (pid_t)syscall(SYS_gettid);
	worker->workers->work(worker->workers->context);
	return NULL;
}

/*
 * A thread pinned under a real-time hog may never run again. After ten seconds it is moved to the
 * watcher's CPU; it then finds itself on the wrong CPU, and after a few such times gives its own
 * up. A wider affinity would not do, since the scheduler never takes a thread off an isolated CPU.
 */
static void move_if_starved(struct worker *worker)
{
	struct timespec now;
	struct cpuset here = { 0 };
	clockid_t clock;

	if (pthread_getcpuclockid(worker->thread, &clock) || clock_gettime(clock, &now))
		return;
	if (now.tv_sec != worker->cpu_time.tv_sec || now.tv_nsec != worker->cpu_time.tv_nsec)
		worker->idle_ticks = 0;
	worker->cpu_time = now;
	if (++worker->idle_ticks != STARVED_TICKS)
		return;
	int cpu = sched_getcpu();

	if (cpu < 0 || cpu >= MAX_CPUS)
		return;
	cpuset_add(&here, cpu);
	pthread_setaffinity_np(worker->thread, sizeof(here), (cpu_set_t *)&here);
}

static bool joins_within_tick(const struct worker *worker)
{
	struct timespec deadline;

	clock_gettime(CLOCK_REALTIME, &deadline);
	deadline.tv_nsec += TICK_NS;
	deadline.tv_sec += deadline.tv_nsec / 1000000000;
	deadline.tv_nsec %= 1000000000;
	return pthread_timedjoin_np(worker->thread, NULL, &deadline) != ETIMEDOUT;
}

/* The kernel releases a thread before it gives up the thread's id. */
void host_await_release(pid_t thread_id)
{
	for (int naps = 0; naps < RELEASE_NAPS && !syscall(SYS_tgkill, getpid(), thread_id, 0);
	     naps++)
		nanosleep(&(struct timespec){ .tv_nsec = RELEASE_NAP_NS }, NULL);
}

size_t host_cpu_count(void)
{
	struct cpuset allowed = { 0 };

	sched_getaffinity(0, sizeof(allowed), (cpu_set_t *)&allowed);
	return (size_t)cpuset_count(&allowed);
}

int host_run_workers(const struct host_workers *workers)
{
	struct worker *crew = must(calloc(workers->count, sizeof(*crew)));
	pthread_attr_t attributes;
	sigset_t ours, before;
	size_t started = 0;
	int error = 0;

	/* A handler that ran inside a window would be counted there. */
	host_ending_signals(&ours);
	pthread_sigmask(SIG_BLOCK, &ours, &before);
	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	while (started < workers->count && !error) {
		struct worker *worker = &crew[started];

		worker->workers = workers;
		error = pthread_create(&worker->thread, &attributes, run_worker, worker);
		started += !error;
	}
	pthread_attr_destroy(&attributes);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	for (size_t i = 0; i < started; i++) {
		while (!joins_within_tick(&crew[i])) {
			if (workers->tick)
				workers->tick(workers->context);
			for (size_t j = i; j < started; j++)
				move_if_starved(&crew[j]);
		}
		host_await_release(crew[i].id);
	}
	free(crew);
	return started ? 0 : -error;
}
