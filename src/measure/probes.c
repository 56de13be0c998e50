/* Counts one event on its probes, each at three lengths. */
#include <stdlib.h>

#include "measure/point.h"

#define GROWTH 4
/* Long enough even where the kernel has throttled sampling to one interrupt in a tick. */
#define LAST_ITERATIONS (INT64_C(1) << 32)
/* Windows this long without a single timer interrupt will have none at any length. */
#define HOPELESS_ITERATIONS 100000000

static bool take_lengths(struct counter *counter, const struct probe *probe, int repeats)
{
	struct os_run run = { .probe = probe, .iterations = 1 };
	const struct event *event = &counter->expectation->event;
	const struct record *record = counter->run->record;
	struct os_window warm_up;

	/* Faults the probe's page in. Were this window void, the next would say so. */
	os_window(&counter->event, &run, &warm_up);
	for (int length = 0; length < PROBE_LENGTHS; length++) {
		run.iterations = probe_length(event, probe, length);
		if (!counter_take(counter, &run, repeats))
			return false;
		/* Further probes would say no more of an unknown event that varies. */
		if (event_is_unknown(event) &&
		    !series_repeats(event, &record->series[record->count - 1]))
			return false;
	}
	return true;
}

/*
 * A series whose few windows all read the same may turn out not to fit the constants that the
 * others give. It is taken again, until it can be told from bad luck with interrupts.
 */
static void retake_misfits(struct counter *counter)
{
	const struct expectation *expectation = counter->expectation;
	struct record *record = counter->run->record;
	struct series label = counter->label;

	for_each_in(series, record->series, record->count) {
		struct os_run run = { .probe = series->probe,
				      .iterations = (uint64_t)series->iterations };

		if (series->halt || !series_is_plain(series, &expectation->event) ||
		    !needs_more_windows(expectation, series))
			continue;
		counter->label.check = series->check;
		free(series->bins);
		*series = counter_repeat(counter, &run, ENOUGH_WINDOWS);
	}
	counter->label = label;
}

bool probes_take(struct counter *counter, struct expectation *expectation,
		 const struct probe *first, bool only_first, int repeats)
{
	const struct event event = expectation->event;
	bool done = true;

	for (const struct probe *probe = first; probe && done;
	     probe = only_first ? NULL : next_probe_of(&event, probe + 1))
		done = take_lengths(counter, probe, repeats);
	expectation_init(expectation, &event, counter->run->record, counter->run->evidence->probes);
	retake_misfits(counter);
	return done;
}

bool probes_look_into(struct cpu_run *run, struct expectation *expectation)
{
	bool any = false, moved = false, miscounts = false;

	for_each_series(series, run->record) {
		if (series_is_plain(series, &expectation->event) && series->bin_count) {
			any = true;
			moved |= series_moved(series);
			miscounts |= is_miscount(compare_series(expectation, series).fit);
		}
	}
	if (any && (miscounts || !moved) && !expectation->event.encoding.subtract) {
		const struct probe *probe = expectation->first_probe;

		while (!computed_rate(&expectation->event, probe) &&
		       next_probe_of(&expectation->event, probe + 1))
			probe = next_probe_of(&expectation->event, probe + 1);
		/* A reading of 0 needs no confirming. */
		run->expects_wrong = !moved;
		point_take(run, expectation, (struct point){ WITH(EACH_COUNTER), probe }, 2);
		run->expects_wrong = false;
	}
	if (miscounts || event_lacks_weights(&expectation->event))
		cpu_run_adopt_weights(run, expectation);
	return miscounts;
}

void interrupts_take(struct cpu_run *run, const struct expectation *expectation, size_t repeats)
{
	struct counter counter = counter_of(run, expectation, TRIAL_WINDOW);
	struct os_run probe = { expectation->first_probe, .disturbance = OS_INTERRUPTS };
	uint64_t wanted = WANTED_INTERRUPTS * repeats / 8, interrupts = 0;
	struct windows windows;
	struct taken taken;
	bool done = true;

	probe.iterations = LONG_INSTRUCTIONS / (uint64_t)probe_instructions(probe.probe);
	counter.label.conditions = WITH(TIMER);
	if (!counter_start(&counter))
		return;
	for (bool enough = false; done && !enough; probe.iterations *= GROWTH) {
		windows_begin(&windows, &counter, &probe);
		for (interrupts = 0; windows.count < repeats &&
				     counter_window(&counter, &probe, &windows.series, &taken);
		     interrupts += taken.window.interrupts)
			windows_add(&windows,
				    window_count(&taken.window, 0, counter.label.encoding),
				    taken.nanoseconds);
		done = windows_record(&windows, &counter);
		enough = interrupts >= wanted ||
			 (!interrupts && probe.iterations * repeats > HOPELESS_ITERATIONS) ||
			 probe.iterations * repeats * GROWTH > LAST_ITERATIONS;
	}
	counter_close(&counter);
	if (done)
		record_number(run, &windows.series, TRIAL_INTERRUPTS_INSIDE, (int64_t)interrupts);
}

/* Most events of a vendor's list need something that no probe does. This settles them quickly. */
static bool take_if_always_zero(struct counter *counter)
{
	const struct event *event = &counter->expectation->event;
	struct record *record = counter->run->record;
	size_t first = record->count;

	for_each_probe_of(probe, event, counter->run->evidence->probes) {
		struct os_run run = { .probe = probe,
				      .iterations = probe_length(event, probe, PROBE_LENGTHS - 1) };

		if (!counter_take(counter, &run, 1))
			return true;
		if (!series_moved(&record->series[record->count - 1]))
			continue;
		while (record->count > first)
			free(record->series[--record->count].bins);
		return false;
	}
	return true;
}

void unknown_event_take(struct cpu_run *run, struct expectation *expectation, bool thorough)
{
	struct counter counter = counter_of(run, expectation, TRIAL_WINDOW);
	bool repeats = true;

	if (!counter_start_on(&counter, &(struct os_run){ .probe = expectation->first_probe }))
		return;
	if (thorough || !take_if_always_zero(&counter)) {
		repeats = probes_take(&counter, expectation, expectation->first_probe, false,
				      thorough ? ENOUGH_WINDOWS : 4);
		if (repeats)
			cpu_run_adopt_weights(run, expectation);
		retake_misfits(&counter);
	}
	counter_close(&counter);
	if (repeats && !run->record->series[run->record->count - 1].halt)
		interrupts_take(run, expectation, thorough ? ENOUGH_WINDOWS : 2);
}

void unknown_event_take_further(struct cpu_run *run, struct expectation *expectation, bool named)
{
	const struct series *timer = NULL;
	bool unmoved = true;

	for_each_series(series, run->record) {
		if (!series_done(series))
			return;
		unmoved &= !series_is_plain(series, &expectation->event) || !series_moved(series);
		timer = series->conditions == WITH(TIMER) ? series : timer;
	}
	if (unmoved)
		*expectation = with_solved_weights(&expectation->event, (int[FEATURE_COUNT]){ 0 },
						   run->record, run->evidence->probes);
	if (!timer || event_is_unknown(&expectation->event))
		return;
	expectation->event.inflated =
		compare_with_range(timer, expected_count(expectation, timer)).wrong_windows;
	if (named || !unmoved)
		catalogue_take(run, expectation, named);
	own_probe_take(run, expectation);
}
