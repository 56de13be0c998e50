/*
 * Times the probes whose effect shows without a PMU. Each line has a name, the working set in
 * bytes, and the nanoseconds of an iteration in the quickest window. docs/perf-margins.md has the
 * method.
 */
#include <err.h>
#include <linux/perf_event.h>
#include <math.h>
#include <string.h>

#include "machine/machine.h"

/* As in the checks. */
#define ITERATIONS 20000
#define SEED UINT64_C(0x9e3779b97f4a7c15)
#define WINDOWS 25

static const struct workload {
	const char *name, *probe;
	enum working_set set;
	uint64_t seed, seed_step;
} workloads[] = {
	{ "first-level", "pointer-chase", WITHIN_FIRST_LEVEL, 0, 0 },
	{ "last-level", "pointer-chase", WITHIN_LAST_LEVEL, 0, 0 },
	{ "beyond-caches", "pointer-chase", BEYOND_CACHES, 0, 0 },
	{ "no-seed", "random-branch", NO_SET, 0, 0 },
	{ "new-seeds", "random-branch", NO_SET, 2 * SEED, SEED },
	{ "one-seed", "random-branch", NO_SET, SEED, 0 },
};

static void must_work(int error, const char *what)
{
	if (error)
		errx(1, "%s: %s", what, strerror(-error));
}

int main(void)
{
	BLOCK_ARENA(arena);
	/* Any event will do, since its time is what is read. */
	struct os_attr attr = { .type = PERF_TYPE_SOFTWARE,
				.members = { { PERF_COUNT_SW_DUMMY, OS_USER } },
				.member_count = 1,
				.cpu = -1 };
	struct os_system system;
	struct os_event event;
	int cpu = os_current_cpu();

	os_describe(&system);
	must_work(os_pin(cpu), "cannot stay on one CPU");
	must_work(os_event_open(&attr, &event), "cannot open a software event");
	must_work(os_event_enable(&event), "cannot enable it");
	for_each_of(workload, workloads) {
		struct os_run run = { .probe = probe_find(system.arch, workload->probe),
				      .iterations = ITERATIONS,
				      .seed = workload->seed,
				      .bytes = working_set_bytes(cpu, workload->set) };
		struct os_window window;
		double best = INFINITY;

		if (workload->set && !run.bytes)
			errx(1, "%s: it would take too much memory", workload->name);
		for (int i = 0; i < WINDOWS; i++, run.seed += workload->seed_step) {
			must_work(os_window(&event, &run, &window), workload->name);
			best = fmin(best, (double)(window.after.enabled - window.before.enabled));
		}
		printf("%s %zu %.2f\n", workload->name, run.bytes, best / ITERATIONS);
	}
	return 0;
}
