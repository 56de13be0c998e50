#include "measure/sweep.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "measure/point.h"
#include "os/host.h"
#include "tables/generic.h"

#define NS_PER_MS 1000000
#define SOAK_TURN_NS 250000000
/* A job holds at most this many descriptors; so many more are left for everything else. */
#define FILES_PER_JOB (OS_MAX_COUNTERS + 2)
#define SPARE_FILES 16
struct sweep {
	struct evidence *evidence;
	const struct tables *tables;
	struct machine at_start;
	struct cpu **cpus;
	size_t count, jobs;
	cpu_visitor *visit;
	void *context;
	uint32_t checks; /* of the current phase */
	atomic_size_t next;
	/* Of the checks on all CPUs. One that runs alone counts as many as there are jobs. */
	atomic_size_t steps_done;
	size_t steps, step_size;
	uint64_t start;
	uint64_t soak_start;
	_Atomic uint64_t soaked; /* the most nanoseconds that any job has soaked for */
	bool soaking;
	progress_function *show_progress;
};

static void begin_run(struct cpu_run *run, const struct sweep *sweep, size_t i)
{
	run->evidence = sweep->evidence;
	run->tables = sweep->tables;
	run->at_start = &sweep->at_start;
	run->cpu = sweep->cpus[i];
	run->record = evidence_record(sweep->evidence, run->cpu);
	cpu_run_pin(run);
}

/* The array is handed to the arena once the threads have ended. */
static void record_plan(const struct cpu_run *run, struct plan *plan)
{
	struct planned_event *events = must(calloc(run->core.count, sizeof(*events)));

	plan->events = events;
	for (size_t i = 0; i < run->core.count; i++)
		if (run->cells.checks[i])
			events[plan->count++] = (struct planned_event){ run->core.events[i].name,
									run->cells.checks[i] };
}

static void check_cpu(struct cpu_run *run, void *context)
{
	struct sweep *sweep = context;
	struct plan *plan = evidence_plan(run->evidence, run->cpu);

	cpu_run_plan(run);
	/* A CPU that is not measured has a plan too, which shows what is missing. */
	for (run->check = 0; run->check < CHECK_TOTAL; run->check++) {
		if (!(sweep->checks & CHECK_BIT(run->check)) ||
		    sweep->at_start.environment.survey.killed || cpu_run_is_over(run) ||
		    host_interrupted())
			continue;
		uint64_t start = os_now();

		check_info[run->check]->measure(run);
		evidence_times(run->evidence, run->cpu)[run->check] =
			(int64_t)((os_now() - start) / 1000);
		sweep->steps_done += sweep->step_size;
		/* One more series was due than it made. */
		plan->series[run->check] = cpu_run_is_over(run);
	}
	if (!cpu_run_is_over(run))
		cpu_run_stayed(run);
	if (!plan->events)
		record_plan(run, plan);
}

static void visit_cpus(void *context)
{
	struct sweep *sweep = context;
	struct cpu_run run = { .check = CHECK_NONE };

	for (size_t i; (i = sweep->next++) < sweep->count;) {
		begin_run(&run, sweep, i);
		if (sweep->visit)
			sweep->visit(&run, sweep->context);
	}
	os_tracee_stop(&run.tracee);
}

static void record_time(const struct sweep *sweep, size_t i, enum trial trial, uint64_t nanoseconds)
{
	struct series series = { .check = CHECK_SOAK, .role = ROLE_NONE, .trial = trial };

	series_add(&series, (int64_t)(nanoseconds / 1000));
	record_add(evidence_record(sweep->evidence, sweep->cpus[i]), &series);
}

/* Each worker has its own CPUs, and gives them turns until the time is up or none can count. */
static void soak_cpus(void *context)
{
	struct sweep *sweep = context;
	size_t first = sweep->next++, own = howmany(sweep->count - first, sweep->jobs);
	uint64_t duration = (uint64_t)sweep->evidence->request.soak_ms * NS_PER_MS;
	uint64_t turn = MIN(SOAK_TURN_NS, duration / own);
	uint64_t start = os_now(), end = start + duration, total = 0;
	struct soak_state *states = must(calloc(own, sizeof(*states)));
	struct cpu_run run = { .check = CHECK_SOAK };

	for (bool any = true; any;) {
		any = false;
		for (size_t i = first; i < sweep->count && !host_interrupted(); i += sweep->jobs) {
			run.soak = &states[i / sweep->jobs];
			run.soak->start = start;
			run.soak->until = MIN(os_now() + turn, end);
			begin_run(&run, sweep, i);
			cpu_run_plan(&run);
			if (cpu_run_is_over(&run) || cpu_run_primary(&run)->liveness != COUNTS)
				continue;
			soak_check.measure(&run);
			/* A turn that an error ended early is not retried at once. */
			if (os_now() < run.soak->until)
				os_sleep(SOAK_TURN_NS / 100);
			any = os_now() < end;
		}
	}
	/* The soak may end just before a CPU's turn. */
	uint64_t share = MIN(os_now() - start, duration) / own,
		 due = own > 1 ? share - MIN(share, turn) : share;

	for (size_t i = first; i < sweep->count; i += sweep->jobs) {
		record_time(sweep, i, TRIAL_TIME_DUE, due);
		record_time(sweep, i, TRIAL_TIME_SOAKED, states[i / sweep->jobs].soaked);
		total += states[i / sweep->jobs].soaked;
	}
	os_tracee_stop(&run.tracee);
	free(states);
	for (uint64_t most = sweep->soaked;
	     most < total && !atomic_compare_exchange_weak(&sweep->soaked, &most, total);)
		;
}

static void tick(void *context)
{
	const struct sweep *sweep = context;
	int64_t elapsed = (int64_t)((os_now() - sweep->soak_start) / NS_PER_MS);
	int64_t left = howmany(MAX(sweep->evidence->request.soak_ms - elapsed, 0), 1000);

	sweep->show_progress(
		sweep->soaking
			? &(struct progress){ .count = sweep->count, .soak_seconds_left = left }
			: &(struct progress){ sweep->steps_done, MAX(sweep->steps, 1), -1, "checks",
					      os_now() - sweep->start });
}

static bool run_phase(struct sweep *sweep, void (*work)(void *), size_t jobs, struct error *error)
{
	sweep->next = 0;
	int result = host_run_workers(
		&(struct host_workers){ jobs, work, sweep->show_progress ? tick : NULL, sweep });

	return !result || error_set(error, "cannot start a thread: %s", strerror(-result));
}

static void choose_jobs(struct sweep *sweep, const struct cpuset *cpus)
{
	uint64_t files = os_file_limit();
	uint64_t room = files > SPARE_FILES ? (files - SPARE_FILES) / FILES_PER_JOB : 0;

	cpuset_for_each(number, cpus)
		APPEND(sweep->cpus, sweep->count, machine_cpu(&sweep->evidence->machine, number));
	sweep->jobs = MAX(MIN(MIN((size_t)sweep->evidence->request.jobs, sweep->count), room), 1);
}

/* SMT siblings share predictors and slots, and on some cores spoil each other's counts. */
static size_t thread_in_core(const struct cpu *cpu)
{
	struct cpuset siblings = smt_siblings(cpu);
	size_t below = 0;

	cpuset_for_each(other, &siblings)
		below += other < cpu->number;
	return below;
}

/* Each round has one thread of each core. */
static bool run_side_by_side(struct sweep *sweep, struct error *error)
{
	struct cpu **all = sweep->cpus;
	size_t count = sweep->count, done = 0;
	bool started = true;

	NEW_ARRAY(sweep->cpus, count);
	for (size_t thread = 0; started && done < count; thread++, done += sweep->count) {
		sweep->count = 0;
		for_each_in(cpu, all, count)
			if (sweep->jobs == 1 || thread_in_core(*cpu) == thread)
				sweep->cpus[sweep->count++] = *cpu;
		started = !sweep->count ||
			  run_phase(sweep, visit_cpus, MIN(sweep->jobs, sweep->count), error);
	}
	sweep->cpus = all;
	sweep->count = count;
	return started;
}

bool on_each_cpu(const struct cpuset *cpus, cpu_visitor *visit, void *context,
		 struct evidence *evidence, struct error *error)
{
	struct sweep sweep = { .evidence = evidence, .visit = visit, .context = context };

	choose_jobs(&sweep, cpus);
	return run_side_by_side(&sweep, error);
}

/* Jobs may have used up the processes or the memory that one alone would have had. */
static bool ran_short(const struct record *record)
{
	for_each_series(series, record)
		if ((series->halt == HALT_ERROR || series->halt == HALT_OPEN) &&
		    (series->error == EAGAIN || series->error == ENOMEM))
			return true;
	return false;
}

static void check_again_if_short(struct cpu_run *run, void *context)
{
	if (!ran_short(run->record))
		return;

	struct plan *plan = evidence_plan(run->evidence, run->cpu);
	struct record first = *run->record;

	free((void *)plan->events);
	*plan = (struct plan){ 0 };
	*run->record = (struct record){ 0 };
	check_cpu(run, context);
	record_restore(run->record, &first);
}

static bool run_phases(struct sweep *sweep, struct error *error)
{
	const struct request *request = &sweep->evidence->request;
	uint32_t later = 0;

	for_each_check(check)
		later |= check_info[check]->runs_alone ? request->checks & CHECK_BIT(check) : 0;
	sweep->checks = request->checks & ~later & ~CHECK_BIT(CHECK_SOAK);
	sweep->start = os_now();
	sweep->step_size = 1;
	sweep->steps = sweep->count * ((size_t)__builtin_popcount(sweep->checks) +
				       sweep->jobs * (size_t)__builtin_popcount(later));
	sweep->visit = sweep->checks ? check_cpu : NULL;
	if (!run_side_by_side(sweep, error))
		return false;

	bool any_short = false;

	for_each_in(cpu, sweep->cpus, sweep->jobs > 1 ? sweep->count : 0)
		any_short |= ran_short(evidence_record(sweep->evidence, *cpu));
	sweep->step_size = 0;
	sweep->visit = check_again_if_short;
	if (any_short && !run_phase(sweep, visit_cpus, 1, error))
		return false;
	sweep->visit = check_cpu;
	sweep->checks = later;
	sweep->step_size = sweep->jobs;
	if (later && !run_phase(sweep, visit_cpus, 1, error))
		return false;
	sweep->soak_start = os_now();
	sweep->soaking = true;
	return !runs_check(request, CHECK_SOAK) || run_phase(sweep, soak_cpus, sweep->jobs, error);
}

static bool may_open_events(const struct evidence *evidence)
{
	return runs_check(&evidence->request, CHECK_BASELINE) &&
	       !evidence->machine.environment.survey.killed;
}

/*
 * When the last hardware event closes, Intel's driver frees its debug-store buffers on every CPU,
 * and the next open allocates them again. One event that is never enabled prevents that.
 */
static bool hold_pmu_buffers(const struct evidence *evidence, struct os_event *event)
{
	const struct os_attr attr = { .type = PERF_TYPE_HARDWARE,
				      .members = { { PERF_COUNT_HW_CPU_CYCLES, OS_USER } },
				      .member_count = 1,
				      .cpu = -1,
				      .exclude_guest = true,
				      .exclude_hv = true };

	return may_open_events(evidence) && !os_event_open(&attr, event);
}

void find_probes(struct evidence *evidence)
{
	struct probe *probes = arena_array(MAX_PROBES + 1, sizeof(*probes));
	enum arch arch = evidence->machine.arch;
	struct os_cpuid id;

	os_cpuid(&id);
	evidence->catalogue = catalogue_create(arch, &id.capabilities);
	evidence->probes = probes;
	for (const struct probe *probe = probe_catalogue(arch); probe->name; probe++)
		if (!(probe->needs & ~id.extensions))
			*probes++ = *probe;
	*probes = evidence->request.probe.assembled;
}

/* CPUID's figures were read on each CPU. The driver has one set for a whole PMU. */
static void count_counters(const struct sweep *sweep)
{
	struct evidence *evidence = sweep->evidence;

	for (size_t i = 0; i < sweep->count; i++) {
		const struct cpu *cpu = sweep->cpus[i];
		struct core_events core;

		if (!cpu->pmu || !cpu->advertised.number || cpu->pmu->advertised.number)
			continue;

		struct pmu *pmu = &evidence->machine.pmus[cpu->pmu - evidence->machine.pmus];

		core_events_find(&core, evidence, sweep->tables, cpu);

		/* No fixed counter counts branches, and every general one does. */
		const struct event *branches = core_event(&core, ROLE_BRANCHES);

		pmu->advertised = cpu->advertised;
		if (branches && !branches->overridden && !generic_name(branches->encoding.config) &&
		    may_open_events(evidence))
			pmu->driver = os_driver_counters(pmu->type, branches->encoding.config,
							 cpu->number);
	}
}

bool sweep_run(struct evidence *evidence, const struct tables *tables,
	       progress_function *show_progress, struct error *error)
{
	const struct machine *machine = &evidence->machine;
	struct sweep sweep = { evidence, tables, *machine, .context = &sweep,
			       .show_progress = show_progress };
	struct os_event holder;

	memcpy(NEW_ARRAY(sweep.at_start.cpus, machine->cpu_count), machine->cpus,
	       machine->cpu_count * sizeof(struct cpu));
	if (!evidence->catalogue)
		find_probes(evidence);
	choose_jobs(&sweep, &evidence->request.cpus);
	bool held = hold_pmu_buffers(evidence, &holder), done = run_phases(&sweep, error);

	evidence->soaked_ms = (int64_t)(sweep.soaked / NS_PER_MS);
	count_counters(&sweep);
	if (held)
		os_event_close(&holder);
	for (size_t i = 0; i < evidence->machine.cpu_count; i++) {
		record_finish(&evidence->records[i]);
		for_each_series(series, &evidence->records[i])
			evidence->plans[i].series[series->check]++;
		if (evidence->plans[i].events)
			arena_adopt((void *)evidence->plans[i].events);
	}
	return done;
}
