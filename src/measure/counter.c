#include <errno.h>
#include <linux/perf_event.h>
#include <sys/param.h>

#include "measure/visit.h"

#define PROMPT_RETRIES 2
#define MAX_RETRIES 256
#define NAP_NS 2000000

static int plain_window(const struct counter *counter, const struct os_run *run,
			struct os_window *window)
{
	return os_window(&counter->event, run, window);
}

struct counter counter_raw(struct visit *visit, enum role role, struct encoding encoding,
			   const char *trial)
{
	const struct pmu *pmu = visit->cpu->pmu;

	return (struct counter){
		.visit = visit,
		.label = { .check = visit->check,
			   .role = role,
			   .encoding = encoding,
			   .trial = trial },
		/* sysfs may be missing or hidden; only trying shows that there is no PMU. */
		.attr = { .type = pmu ? pmu->type : PERF_TYPE_RAW,
			  .config = encoding.config,
			  .subtract = encoding.subtract,
			  .minus = encoding.minus,
			  .cpu = visit->cpu->number,
			  .pinned = true,
			  .exclude_guest = true,
			  .exclude_hv = true },
		.experiment = plain_window,
	};
}

struct counter counter_of(struct visit *visit, const struct gauge *gauge, const char *trial)
{
	struct counter counter =
		counter_raw(visit, gauge->event.role, gauge->event.encoding, trial);

	counter.gauge = gauge;
	return counter;
}

void counter_map(struct counter *counter)
{
	counter->attr.mapped = true;
	counter->attr.config1 = pmu_user_access(counter->visit->cpu->pmu);
}

static struct failed_open describe(const struct os_attr *attr)
{
	return (struct failed_open){
		.type = attr->type,
		.config1 = attr->config1,
		.flags = (uint32_t)(attr->pinned << OPEN_PINNED |
				    attr->exclude_guest << OPEN_EXCLUDE_GUEST |
				    attr->exclude_hv << OPEN_EXCLUDE_HV |
				    (attr->cpu >= 0) << OPEN_ONE_CPU |
				    (attr->pid != 0) << OPEN_TRACEE),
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
	visit_stayed(counter->visit);
	return false;
}

bool counter_start(struct counter *counter)
{
	struct series failure = counter->label;

	if (visit_is_over(counter->visit))
		return false;
	if (!counter_open(counter, &failure)) {
		record_add(counter->visit->record, &failure);
		return false;
	}
	/* Should this fail, the first window says so. */
	os_event_enable(&counter->event);
	return true;
}

void counter_close(struct counter *counter)
{
	os_event_close(&counter->event);
}

struct series counter_series(const struct counter *counter, const struct os_run *run)
{
	struct series series = counter->label;

	series.probe = run->probe;
	series.iterations = (int64_t)run->iterations;
	return series;
}

int64_t window_count(const struct os_window *window)
{
	return (int64_t)(window->after.value - window->before.value -
			 (window->after.minus - window->before.minus));
}

static bool ran_throughout(const struct os_window *window)
{
	const struct os_reading *before = &window->before, *after = &window->after;

	/* A coarse clock may not have ticked yet, but then the count has moved. */
	return after->running - before->running == after->enabled - before->enabled &&
	       (after->running || after->value != before->value);
}

enum halt counter_void(struct counter *counter, int error, const struct os_window *window)
{
	if (!visit_stayed(counter->visit))
		return HALT_MOVED;
	if (error)
		return error == -ENODATA ? HALT_SHORT_READ : HALT_ERROR;
	return ran_throughout(window) ? HALT_NONE : HALT_NOT_RUNNING;
}

bool counter_retry(struct counter *counter, enum halt halt, int attempt)
{
	struct visit *visit = counter->visit;
	bool may_wait = counter->waiting == WAIT_FOR_ANY ||
			(counter->waiting == WAIT_FOR_SHORT_READ && halt == HALT_SHORT_READ);

	if (halt == HALT_MOVED || halt == HALT_ERROR || attempt >= MAX_RETRIES)
		return halt == HALT_MOVED && !visit_is_over(visit);
	/* The retaken windows use up patience too: one may take seconds. */
	if (attempt)
		visit->patience -= MIN(visit->patience, os_now() - counter->retried_at);
	counter->retried_at = os_now();
	if (attempt < PROMPT_RETRIES)
		return true;
	if (!may_wait || !visit->patience)
		return false;
	os_sleep(NAP_NS);
	return true;
}

bool counter_window(struct counter *counter, const struct os_run *run, struct series *series,
		    struct os_window *window)
{
	for (int attempt = 0;; attempt++) {
		int error = counter->experiment(counter, run, window);
		enum halt halt = counter_void(counter, error, window);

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

bool counter_add(struct counter *counter, const struct os_run *run, struct series *series)
{
	struct os_window window;
	bool taken = counter_window(counter, run, series, &window);

	if (taken)
		series_add(series, window_count(&window));
	return taken;
}

struct series counter_repeat(struct counter *counter, const struct os_run *run, int repeats)
{
	struct series series = counter_series(counter, run);

	for (int taken = 0;
	     taken < repeats ||
	     (counter->gauge && gauge_wants_more(counter->gauge, &series, counter->manner));
	     taken++)
		if (!counter_add(counter, run, &series))
			break;
	return series;
}

bool counter_take(struct counter *counter, const struct os_run *run, int repeats)
{
	struct series series = counter_repeat(counter, run, repeats);

	record_add(counter->visit->record, &series);
	return !series.halt;
}

bool counter_take_once(struct counter *counter, const struct os_run *run, int repeats)
{
	counter->label = counter_series(counter, run);
	if (!counter_start(counter))
		return false;
	bool done = counter_take(counter, run, repeats);

	counter_close(counter);
	return done;
}

void counter_note(const struct counter *counter, const char *trial, int64_t iterations,
		  int64_t value)
{
	struct series series = counter->label;

	series.trial = trial;
	series.probe = NULL;
	series.iterations = iterations;
	series_add(&series, value);
	record_add(counter->visit->record, &series);
}
