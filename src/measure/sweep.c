#include "measure/sweep.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/param.h>

#include "measure/visit.h"
#include "os/host.h"

#define NS_PER_MS 1000000
#define SOAK_TURN_NS 250000000
/* A visit holds at most this many descriptors; so many more are left for everything else. */
#define FILES_PER_JOB (MAX_COUNTERS + 2)
#define SPARE_FILES 16

#define MEASURE_POINTER(id, suffix, ...) measure_##suffix,
static void (*const measures[CHECK_TOTAL])(struct visit *) = { CHECKS(MEASURE_POINTER) };

struct sweep {
	struct evidence *evidence;
	const struct tables *tables;
	struct cpuset usable;
	struct cpu **cpus;
	size_t count, jobs;
	atomic_size_t next, done;
	uint64_t soak_start;
	bool soaking;
	void (*show_progress)(const struct progress *progress);
};

static struct visit visit_for(const struct sweep *sweep, size_t i)
{
	return (struct visit){ .evidence = sweep->evidence,
			       .tables = sweep->tables,
			       .usable = &sweep->usable,
			       .cpu = sweep->cpus[i] };
}

static void check_cpu(struct visit *visit)
{
	const struct evidence *evidence = visit->evidence;

	if (!visit_begin(visit) || evidence->machine.environment.survey.killed)
		return;
	for_each_check(check) {
		visit->check = check;
		if (evidence->request.checks[check] && check != CHECK_SOAK && !visit_is_over(visit))
			measures[check](visit);
	}
	visit_stayed(visit);
}

static void check_cpus(void *context)
{
	struct sweep *sweep = context;

	for (size_t i; !host_interrupted() && (i = sweep->next++) < sweep->count; sweep->done++) {
		struct visit visit = visit_for(sweep, i);

		check_cpu(&visit);
	}
}

/* Each worker has its own CPUs, and gives them turns until the time is up or none can count. */
static void soak_cpus(void *context)
{
	struct sweep *sweep = context;
	size_t first = sweep->next++;
	uint64_t duration = (uint64_t)sweep->evidence->request.soak_ms * NS_PER_MS;
	uint64_t turn = MIN(SOAK_TURN_NS, duration / howmany(sweep->count, sweep->jobs));
	uint64_t end = os_now() + duration;

	for (bool any = true; any;) {
		any = false;
		for (size_t i = first; i < sweep->count && !host_interrupted(); i += sweep->jobs) {
			struct visit visit = visit_for(sweep, i);

			if (!visit_begin(&visit) || !visit.gauges.lead)
				continue;
			visit.check = CHECK_SOAK;
			visit.until = MIN(os_now() + turn, end);
			measure_soak(&visit);
			/* A turn that ended early met trouble; there is no hurry to meet it again.
			 */
			if (os_now() < visit.until)
				os_sleep(SOAK_TURN_NS / 100);
			any = os_now() < end;
		}
	}
}

static void tick(void *context)
{
	const struct sweep *sweep = context;
	int64_t elapsed = (int64_t)((os_now() - sweep->soak_start) / NS_PER_MS);
	int64_t left = howmany(MAX(sweep->evidence->request.soak_ms - elapsed, 0), 1000);

	sweep->show_progress(
		&(struct progress){ sweep->done, sweep->count, sweep->soaking ? left : -1 });
}

static int run_phase(struct sweep *sweep, void (*work)(void *))
{
	sweep->next = 0;
	return host_run_workers(&(struct host_workers){ sweep->jobs, work, tick, sweep });
}

static size_t jobs_within_limits(size_t wanted, size_t cpus)
{
	uint64_t files = os_file_limit();
	uint64_t room = files > SPARE_FILES ? (files - SPARE_FILES) / FILES_PER_JOB : 0;

	return MAX(MIN(MIN(wanted, cpus), room), 1);
}

bool sweep_run(struct evidence *evidence, const struct tables *tables,
	       void (*show_progress)(const struct progress *progress), struct error *error)
{
	struct machine *machine = &evidence->machine;
	struct sweep sweep = { .evidence = evidence,
			       .tables = tables,
			       .show_progress = show_progress };

	evidence->probes = probe_catalogue(machine->arch);
	evidence->records =
		arena_array(&evidence->arena, machine->cpu_count, sizeof(struct record));
	sweep.cpus = arena_array(&evidence->arena, machine->cpu_count, sizeof(struct cpu *));
	cpuset_for_each(number, &evidence->request.cpus)
		sweep.cpus[sweep.count++] = machine_cpu(machine, number);
	machine_cpus_that_are(machine, CPU_USABLE, CPU_USABLE, &sweep.usable);
	sweep.jobs = jobs_within_limits((size_t)evidence->request.jobs, sweep.count);

	int result = run_phase(&sweep, check_cpus);

	if (!result && evidence->request.checks[CHECK_SOAK]) {
		sweep.soak_start = os_now();
		sweep.soaking = true;
		result = run_phase(&sweep, soak_cpus);
		evidence->soaked_ms = (int64_t)((os_now() - sweep.soak_start) / NS_PER_MS);
	}
	for (size_t i = 0; i < machine->cpu_count; i++)
		record_sort(&evidence->records[i]);
	return !result || error_set(error, "cannot start a thread: %s", strerror(-result));
}
