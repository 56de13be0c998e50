#include "measure/counter.h"
#include "tables/generic.h"

#include <errno.h>
#include <linux/perf_event.h>
#include <sys/param.h>

#define PROMPT_RETRIES 2
#define MAX_RETRIES 256
#define NAP_NS 2000000
#define TRIES_WITHOUT_SWITCH 4
/* The longest that a timer tick lasts. */
#define TICK_NS 10000000
#define SPINS_IN_TICK 1000

static int plain_window(const struct counter *counter, const struct os_run *probe,
			struct os_window *window)
{
	return os_window(&counter->event, probe, window);
}

/* On a busy CPU every long window has one, and then the last will have to do. */
int window_without_switch(const struct counter *counter, const struct os_run *probe,
			  struct os_window *window)
{
	for (int tries = 1;; tries++) {
		uint64_t switches = os_context_switches();
		int error = os_window(&counter->event, probe, window);

		if (error || os_context_switches() == switches || tries == TRIES_WITHOUT_SWITCH)
			return error;
	}
}

struct counter counter_raw(struct cpu_run *run, enum role role, struct encoding encoding,
			   enum trial trial)
{
	const struct pmu *pmu = run->cpu->pmu;

	struct counter counter = {
		.run = run,
		.label = { .check = run->check,
			   .role = role,
			   .encoding = encoding,
			   .trial = trial,
			   .conditions = trial_info[trial].implies },
		/* sysfs may be missing or hidden; only trying shows that there is no PMU. */
		.attr = { .type = pmu ? pmu->type : PERF_TYPE_RAW,
			  .members = { { encoding.config, OS_USER }, { encoding.minus, OS_USER } },
			  .member_count = encoding.subtract ? 2 : 1,
			  .cpu = run->cpu->number,
			  .pinned = true,
			  .exclude_guest = true,
			  /* rr leaves it clear, which on arm64 without VHE counts EL2 too. */
			  .exclude_hv = role == ROLE_NONE || role != run->core.ticks },
		.experiment = plain_window,
	};

	generic_resolve(&counter.attr.type, &counter.attr.members[0].config);
	return counter;
}

struct counter counter_of(struct cpu_run *run, const struct expectation *expectation,
			  enum trial trial)
{
	struct counter counter =
		counter_raw(run, expectation->event.role, expectation->event.encoding, trial);

	counter.expectation = expectation;
	counter.attr.config1 = expectation->event.config1;
	return counter;
}

uint32_t free_counter_slot(const struct free_counters *free, size_t place, uint32_t *conditions)
{
	if (free->indexes[place] && (!place || free->indexes[place] != free->indexes[place - 1]))
		return free->indexes[place];
	*conditions |= WITH(BY_ORDER);
	return (uint32_t)place + 1;
}

void counter_map(struct counter *counter)
{
	counter->attr.mapped = true;
	counter->attr.config1 = pmu_user_access(counter->run->cpu->pmu);
}

static struct failed_open describe(const struct os_attr *attr)
{
	bool kernel_mode = false;

	for (size_t i = 0; i < attr->member_count; i++)
		kernel_mode |= attr->members[i].mode != OS_USER;
	return (struct failed_open){
		.type = attr->type,
		.config1 = attr->config1,
		.flags = (uint32_t)(attr->pinned << OPEN_PINNED |
				    attr->exclude_guest << OPEN_EXCLUDE_GUEST |
				    attr->exclude_hv << OPEN_EXCLUDE_HV |
				    (attr->cpu >= 0) << OPEN_ONE_CPU |
				    (attr->pid > 0) << OPEN_TRACEE |
				    (attr->pid < 0) << OPEN_CPU_WIDE |
				    kernel_mode << OPEN_KERNEL_MODE),
	};
}

bool counter_open(struct counter *counter, struct series *series)
{
	int error = os_event_open(&counter->attr, &counter->event);

	if (!error)
		return true;
	series->halt = HALT_OPEN;
	series->error = -error;
	series->open = describe(&counter->attr);
	cpu_run_stayed(counter->run);
	return false;
}

bool counter_start(struct counter *counter)
{
	struct series failure = counter->label;

	if (cpu_run_is_over(counter->run))
		return false;
	if (!counter_open(counter, &failure)) {
		cpu_run_record(counter->run, &failure, 0);
		return false;
	}
	/* Should this fail, the first window says so. */
	os_event_enable(&counter->event);
	return true;
}

bool counter_start_on(struct counter *counter, const struct os_run *probe)
{
	counter->label.probe = probe->probe;
	counter->label.iterations = (int64_t)probe->iterations;
	return probe->probe && counter_start(counter);
}

void counter_close(struct counter *counter)
{
	os_event_close(&counter->event);
}

int64_t member_count(const struct os_window *window, size_t member)
{
	return (int64_t)(window->after.values[member] - window->before.values[member]);
}

int64_t window_count(const struct os_window *window, size_t member, struct encoding encoding)
{
	return (int64_t)((uint64_t)member_count(window, member) -
			 (encoding.subtract ? (uint64_t)member_count(window, member + 1) : 0));
}

static bool ran_throughout(const struct os_window *window)
{
	const struct os_reading *before = &window->before, *after = &window->after;

	/* A coarse clock may not have ticked yet, for either of the two times. */
	return after->running - before->running == after->enabled - before->enabled &&
	       (after->running || member_count(window, 0) || !after->enabled);
}

enum halt counter_void(struct counter *counter, int error, const struct os_window *window)
{
	if (!cpu_run_stayed(counter->run))
		return HALT_MOVED;
	if (error)
		return error == -ENODATA ? HALT_SHORT_READ : HALT_ERROR;
	return counter->label.conditions & WITH(MIGRATION) || ran_throughout(window)
		       ? HALT_NONE
		       : HALT_NOT_RUNNING;
}

bool counter_retry(struct counter *counter, enum halt halt, int attempt)
{
	struct cpu_run *run = counter->run;
	bool may_wait = counter->waiting == WAIT_FOR_ANY ||
			(counter->waiting == WAIT_FOR_SHORT_READ && halt == HALT_SHORT_READ);

	if (halt == HALT_MOVED || halt == HALT_ERROR || attempt >= MAX_RETRIES)
		return halt == HALT_MOVED && !cpu_run_is_over(run);
	/* The retaken windows use up patience too: one may take seconds. */
	if (attempt)
		run->patience -= MIN(run->patience, os_now() - counter->retried_at);
	counter->retried_at = os_now();
	if (attempt < PROMPT_RETRIES)
		return true;
	if (!may_wait || !run->patience)
		return false;
	os_sleep(NAP_NS);
	return true;
}

/*
 * The event's own time leaves out what other tasks took meanwhile. Where that clock advances only
 * with the timer tick, the monotonic one has to say; and if that is as coarse, a tick bounds it.
 */
static uint64_t duration_of(const struct os_window *window, uint64_t start)
{
	uint64_t enabled = window->after.enabled - window->before.enabled;
	uint64_t elapsed = enabled ? enabled : os_now() - start;

	return elapsed ? elapsed : TICK_NS;
}

/*
 * Until a coarse clock has ticked, an event that is not running looks like one that counts nothing.
 * True if that was so here, and the thread has now run long enough to tell.
 */
static bool awaited_clock(const struct counter *counter, const struct os_window *window)
{
	struct os_run spin = { .probe = counter->run->evidence->probes, .iterations = 100000 };
	struct os_window later;

	if (counter->experiment != plain_window || window->after.enabled || member_count(window, 0))
		return false;
	for (int i = 0; i < SPINS_IN_TICK && !os_window(&counter->event, &spin, &later); i++)
		if (later.after.enabled)
			return true;
	return false;
}

bool counter_is_running(const struct counter *counter)
{
	struct os_run probe = { .probe = counter->run->evidence->probes, .iterations = 1 };
	struct os_window window;

	if (os_window(&counter->event, &probe, &window))
		return false;
	if (awaited_clock(counter, &window) && os_window(&counter->event, &probe, &window))
		return false;
	return window.after.running || member_count(&window, 0);
}

bool counter_window(struct counter *counter, const struct os_run *probe, struct series *series,
		    struct taken *taken)
{
	for (int attempt = 0;; attempt++) {
		uint64_t start = os_now();
		int error = counter->experiment(counter, probe, &taken->window);

		taken->nanoseconds = error ? 0 : duration_of(&taken->window, start);
		if (!error && !attempt && awaited_clock(counter, &taken->window))
			continue;
		enum halt halt = counter_void(counter, error, &taken->window);

		if (!halt)
			return true;
		if (!counter_retry(counter, halt, attempt)) {
			series->halt = halt;
			series->error = halt == HALT_ERROR ? -error : 0;
			return false;
		}
		/* A pinned event that lost its counter asks for another only when enabled again. */
		if (halt == HALT_SHORT_READ)
			os_event_enable(&counter->event);
	}
}
