/* A thread that competes for a CPU. */
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/host.h"
#include "os/internal.h"

#define BUSY_NS 500000
#define NAP_NS 10000
#define START_NAPS 10000

struct os_load {
	pthread_t thread;
	pid_t id;
	int cpu;
	atomic_bool running, stop;
	volatile uint8_t memory[1 << 18];
};

/* Unpredictable branches over more memory than a first-level cache holds, and atomics. */
static void churn(struct os_load *load, uint32_t *random)
{
	for (int i = 0; i < 1000; i++) {
		*random = *random * 1664525 + 1013904223;
		if (*random >> 31)
			load->memory[(*random >> 8) % sizeof(load->memory)]++;
		else if (i % 16 == 0)
			__atomic_fetch_add(contended_word, 1, __ATOMIC_RELAXED);
	}
}

static void *run_load(void *argument)
{
	struct os_load *load = argument;
	uint32_t random = 1;

	load->id = (pid_t)syscall(SYS_gettid);
	if (os_pin(load->cpu))
		return NULL;
	while (!load->stop) {
		load->running = true;
		for (uint64_t end = os_now() + BUSY_NS; os_now() < end;)
			churn(load, &random);
		/* Each wake-up preempts whoever else is on this CPU. */
		os_sleep(NAP_NS);
	}
	return NULL;
}

struct os_load *os_load_start(int cpu)
{
	struct os_load *load = must(calloc(1, sizeof(*load)));

	load->cpu = cpu;
	if (pthread_create(&load->thread, NULL, run_load, load)) {
		free(load);
		return NULL;
	}
	for (int naps = 0; naps < START_NAPS && !load->running; naps++)
		os_sleep(NAP_NS);
	if (load->running)
		return load;
	os_load_stop(load);
	return NULL;
}

void os_load_stop(struct os_load *load)
{
	struct cpuset here;

	if (!load)
		return;
	load->stop = true;
	/* Its own CPU may have no time for it; this one evidently has. */
	if (!os_allowed_cpus(&here))
		pthread_setaffinity_np(load->thread, sizeof(here), (cpu_set_t *)&here);
	pthread_join(load->thread, NULL);
	host_await_release(load->id);
	free(load);
}
