/* Which events open and count, on `volatile-match`; and if none does, what can be learned of why.
 */
#include <errno.h>
#include <linux/perf_event.h>

#include "measure/visit.h"

#define SURE_MINIMUM 12

/*
 * Everything else is held against the line that these windows give, so an inflated event's
 * minimum must be its true one: one that keeps coming back, or else the least of very many.
 */
static bool wants_surer_minimum(const struct event *event, const struct series *series)
{
	return event->inflated && series->bins[0].times < SURE_MINIMUM &&
	       series_times(series) < ENOUGH_WINDOWS;
}

static bool take_length(struct counter *counter, const struct event *event, int length)
{
	const struct probe *probe = counter->visit->evidence->probes;
	struct os_run run = { .probe = probe, .iterations = grid_length(event, probe, length) };
	struct series series = counter_repeat(counter, &run, 4 * REPEATS);

	while (!series.halt && wants_surer_minimum(event, &series))
		counter_add(counter, &run, &series);
	record_add(counter->visit->record, &series);
	return !series.halt;
}

/* Once the line is known, the judge may want more of the windows that do not lie on it. */
static void top_up(struct counter *counter, const struct event *event, size_t first)
{
	struct record *record = counter->visit->record;
	struct gauge gauge;

	gauge_read(&gauge, event, record, counter->visit->evidence->probes);
	for (struct series *series = &record->series[first];
	     series < record->series + record->count; series++) {
		struct os_run run = { .probe = series->probe,
				      .iterations = (uint64_t)series->iterations };

		while (!series->halt && gauge_wants_more(&gauge, series, MANNER_SHORT))
			counter_add(counter, &run, series);
	}
}

bool baseline_take(struct counter *counter, const struct event *event)
{
	counter->label.probe = counter->visit->evidence->probes;
	if (!counter_start(counter))
		return false;
	size_t first = counter->visit->record->count;

	for (int length = 0; length < GRID_LENGTHS && take_length(counter, event, length); length++)
		;
	top_up(counter, event, first);
	return true;
}

static void try_other_pmus(struct visit *visit, const struct event *event)
{
	const struct machine *machine = &visit->evidence->machine;
	struct os_run run = visit_run(visit, "volatile-match", 100);

	for (size_t i = 0; visit->cpu->pmu && i < machine->pmu_count; i++) {
		struct counter counter =
			counter_raw(visit, event->role, event->encoding, "other-pmu");

		counter.attr.type = machine->pmus[i].type;
		counter.label.slot = counter.attr.type;
		counter.waiting = WAIT_NEVER;
		if (&machine->pmus[i] != visit->cpu->pmu)
			counter_take_once(&counter, &run, 1);
	}
}

static void try_simpler_attributes(struct visit *visit, const struct event *event)
{
	static const char *const trials[] = { "without-pinned", "without-exclude_guest",
					      "without-exclude_hv", "without-a-cpu" };
	struct os_run run = visit_run(visit, "volatile-match", 100);

	for (size_t i = 0; i < ARRAY_SIZE(trials); i++) {
		struct counter counter =
			counter_raw(visit, event->role, event->encoding, trials[i]);

		counter.attr.pinned = i != 0;
		counter.attr.exclude_guest = i != 1;
		counter.attr.exclude_hv = i != 2;
		counter.attr.cpu = i != 3 ? counter.attr.cpu : -1;
		counter.waiting = WAIT_NEVER;
		counter_take_once(&counter, &run, 1);
	}
}

static void look_into(struct visit *visit, struct series halted, bool none_ran)
{
	const struct gauge *gauge = &visit->gauges.of[halted.role];

	if (halted.halt == HALT_SHORT_READ || halted.halt == HALT_NOT_RUNNING)
		count_free_counters(visit, gauge);
	if (none_ran && (halted.halt == HALT_NOT_RUNNING || halted.error == ENOENT))
		try_other_pmus(visit, &gauge->event);
	if (none_ran && visit->cpu->pmu && (halted.error == EINVAL || halted.error == EOPNOTSUPP))
		try_simpler_attributes(visit, &gauge->event);
}

/* With no encoding to try, a generic event still tells an absent PMU from a forbidden one. */
static void try_generic(struct visit *visit)
{
	struct encoding generic = { .config = PERF_COUNT_HW_INSTRUCTIONS };
	struct counter counter = counter_raw(visit, ROLE_NONE, generic, TRIAL_ALONE);
	struct os_run run = visit_run(visit, "volatile-match", 100);

	counter.attr.type = PERF_TYPE_HARDWARE;
	counter_take_once(&counter, &run, 1);
}

void measure_baseline(struct visit *visit)
{
	struct series halted = { .halt = HALT_NONE };
	bool none_ran = true;

	for_each_role(role) {
		const struct event *event = &visit->plan.events[role];
		struct counter counter = counter_raw(visit, role, event->encoding, TRIAL_ALONE);

		if (event->id && baseline_take(&counter, event))
			counter_close(&counter);
	}
	visit_read_gauges(visit);
	for_each_series(series, visit->record) {
		none_ran &= !series->bin_count;
		if (series->halt && (!halted.halt || halted.halt == HALT_OPEN))
			halted = *series;
	}
	if (halted.halt)
		look_into(visit, halted, none_ran);
	else if (none_ran)
		try_generic(visit);
}
