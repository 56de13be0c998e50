/* multiplex: twice as many flexible events as counters, for longer and longer until all is sane. */
#include <errno.h>
#include <sys/param.h>

#include "judge/wants.h"
#include "measure/visit.h"

#define FIRST_ITERATIONS (UINT64_C(1) << 21)
#define LAST_ITERATIONS (UINT64_C(1) << 33)
#define LONG_ENOUGH_MS 2000

struct crowd {
	struct counter events[MAX_COUNTERS];
	size_t count;
	struct series user_errors;
};

/* How far the user-space count lies outside the read() calls on either side of it. */
static void take_user_read(const struct os_event *event, struct series *errors)
{
	struct os_reading before, after;
	uint64_t count = 0;
	int error = -EAGAIN;

	if (os_event_read(event, &before))
		return;
	for (int i = 0; i < MAX_PAGE_CHANGES && error == -EAGAIN; i++)
		error = os_user_read(event, &count);
	if (!error && !os_event_read(event, &after))
		series_add(errors, MIN((int64_t)(count - before.value), 0) +
					   MAX((int64_t)(count - after.value), 0));
}

/* With access off, every index is 0 and the saved count of a running event is stale. */
static void take_user_reads(struct crowd *crowd, bool have_run)
{
	bool access = false;

	for (size_t i = 0; i < crowd->count; i++)
		access |= os_event_index(&crowd->events[i].event) != 0;
	for (size_t i = 0; i < crowd->count && (access || !have_run); i++)
		take_user_read(&crowd->events[i].event, &crowd->user_errors);
}

static void open_crowd(struct crowd *crowd, const struct counter *model, size_t count)
{
	for (; crowd->count < count; crowd->count++) {
		struct series failure = model->label;

		crowd->events[crowd->count] = *model;
		if (!counter_open(&crowd->events[crowd->count], &failure)) {
			record_add(model->visit->record, &failure);
			break;
		}
	}
	take_user_reads(crowd, false);
	for (size_t i = 0; i < crowd->count; i++)
		os_event_enable(&crowd->events[i].event);
}

static int64_t scaled(const struct os_window *window)
{
	double running = (double)(window->after.running - window->before.running);
	double enabled = (double)(window->after.enabled - window->before.enabled);

	return running > 0 ? (int64_t)MIN((double)window_count(window) * enabled / running,
					  (double)MAX_READING)
			   : 0;
}

/* True if there is no need to go on. */
static bool take_attempt(struct crowd *crowd, const struct os_run *run)
{
	struct counter *first = &crowd->events[0];
	struct series estimates = counter_series(first, run);
	struct os_window windows[MAX_COUNTERS] = { 0 }, unused;
	size_t never_ran = 0;

	for (size_t i = 0; i < crowd->count; i++)
		os_event_read(&crowd->events[i].event, &windows[i].before);
	os_window(&first->event, run, &unused);
	for (size_t i = 0; i < crowd->count; i++) {
		os_event_read(&crowd->events[i].event, &windows[i].after);
		series_add(&estimates, scaled(&windows[i]));
		never_ran += windows[i].after.running == windows[i].before.running;
	}
	int64_t ms = (int64_t)((windows[0].after.enabled - windows[0].before.enabled) / 1000000);

	if (!visit_stayed(first->visit))
		estimates.halt = HALT_MOVED;
	else if (never_ran == crowd->count)
		estimates.halt = HALT_NOT_RUNNING;
	record_add(first->visit->record, &estimates);
	if (estimates_are_sane(first->gauge, &estimates))
		return true;
	counter_note(first, "never-ran", estimates.iterations, (int64_t)never_ran);
	counter_note(first, "enabled-ms", estimates.iterations, ms);
	return ms >= LONG_ENOUGH_MS || visit_is_over(first->visit);
}

void measure_multiplex(struct visit *visit)
{
	if (!visit->gauges.single)
		return;
	struct counter model = counter_of(visit, visit->gauges.single, "scaled");
	struct crowd crowd = { .user_errors = model.label };
	struct os_run run = visit_run(visit, "volatile-match", FIRST_ITERATIONS);
	size_t counters = count_free_counters(visit, model.gauge);

	model.attr.pinned = false;
	counter_map(&model);
	crowd.user_errors.trial = "user-error";
	open_crowd(&crowd, &model, MIN(MAX(2 * counters, 2), MAX_COUNTERS));
	for (bool done = !crowd.count; !done && run.iterations <= LAST_ITERATIONS;
	     run.iterations *= 4) {
		/* First while some have yet to run, then when some are off the PMU. */
		take_user_reads(&crowd, true);
		done = take_attempt(&crowd, &run);
		take_user_reads(&crowd, true);
	}
	copies_close(crowd.events, crowd.count);
	record_add(visit->record, &crowd.user_errors);
}
