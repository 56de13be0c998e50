/* system-wide: a CPU-wide event counts all that runs on its CPU, and nothing from elsewhere. */
#include <errno.h>

#include "measure/point.h"
#include "results/evaluation.h"

/* Long enough that reading the event from another CPU is a small part of the window. */
#define ITERATIONS 20000
#define PAUSE_NS 200000
#define WINDOWS 4
/* One quiet moment of the CPU under test is enough, and it gets so many chances. */
#define ANOTHER_CPU_TRIES 16

static int window_on_another_cpu(const struct counter *counter, const struct os_run *probe,
				 struct os_window *window)
{
	int error = os_pin(probe->other_cpu);

	if (!error)
		error = os_window(&counter->event, probe, window);
	/* Had the thread been moved back, the event would be right to count the probe. */
	if (!error && os_current_cpu() != probe->other_cpu)
		error = -EBUSY;
	os_pin(counter->run->cpu->number);
	return error;
}

static void take_another_cpu(struct counter *counter, const struct event *event,
			     struct os_run probe)
{
	struct taken taken;

	counter->label.trial = TRIAL_ANOTHER_CPU;
	counter->experiment = window_on_another_cpu;
	probe.other_cpu = next_usable_cpu(counter->run->at_start, cpu_run_self(counter->run), NULL);
	if (probe.other_cpu < 0)
		return;
	struct series series = series_for(counter, &probe);

	while (series_times(&series) < ANOTHER_CPU_TRIES &&
	       counter_window(counter, &probe, &series, &taken)) {
		series_add(&series, window_count(&taken.window, 0, event->encoding));
		if (cpu_was_quiet(event, &series))
			break;
		os_sleep(PAUSE_NS);
	}
	record_add(counter->run->record, &series);
}

static void measure(struct cpu_run *run)
{
	for_each_planned(expectation, run) {
		const struct event *event = &expectation->event;
		struct counter counter =
			counter_raw(run, event->role, event->encoding, TRIAL_OWN_CPU);
		struct os_run probe = { .probe = expectation->first_probe,
					.iterations = ITERATIONS };

		counter.attr.pid = -1;
		if (!counter_start(&counter))
			continue;
		if (counter_take(&counter, &probe, WINDOWS))
			take_another_cpu(&counter, event, probe);
		counter_close(&counter);
	}
}

/* Other tasks add to a CPU-wide count, so the probe's count is only its floor. */
static void check_own_cpu(struct evaluation *evaluation, const struct series *series)
{
	const struct event *event = &evaluation->fit->in_use.event;
	struct range bounds = { cpu_wide_floor(event, series), MAX_READING };
	struct comparison comparison = compare_bounds(evaluation, series, bounds);

	conclude_right(evaluation, RESULT_WITHIN_BOUNDS);
	check_plausible(evaluation, series, bounds.low);
	if (is_miscount(comparison.fit))
		FOUND(WRONG, SYSTEM_WIDE_MISCOUNT,
		      "a CPU-wide event misses work that runs on its CPU",
		      textf("%s, %s", EVENT_WORDS, COMPARISON_WORDS(&comparison)),
		      .comparison = &comparison, .follows_miscount = true);
}

static void check_another_cpu(struct evaluation *evaluation, const struct series *series)
{
	const struct expectation *expectation = &evaluation->fit->in_use;
	struct range probe = computed_count(&expectation->event, series->probe, series->iterations);
	int64_t slight = probe.low * tolerance.cpu_wide.percent / 100;

	if (cpu_was_quiet(&expectation->event, series))
		return;
	if (series_times(series) < ANOTHER_CPU_TRIES)
		conclude(evaluation, RESULT_UNMEASURED);
	/* Work of its own would not match the probe's count time after time. */
	else if (series_min(series) >= probe.low - slight &&
		 series_max(series) <= probe.high + slight)
		FOUND(WRONG, SYSTEM_WIDE_MISCOUNT,
		      "a CPU-wide event counts work that runs on another CPU",
		      textf("%s: a probe that counts %" PRId64
			    " ran on another CPU, and this CPU read %s in each of %" PRId64
			    " tries",
			    EVENT_WORDS, probe.low, range_words(range_of(series)),
			    series_times(series)));
	else
		FOUND(UNAVAILABLE, CPU_TOO_BUSY,
		      "other work kept this CPU too busy to check that a CPU-wide event ignores "
		      "other CPUs",
		      .comes_and_goes = true);
}

static void evaluate(struct evaluation *evaluation)
{
	const struct series *own = record_find(&evaluation->readings, TRIAL_OWN_CPU);
	const struct series *another = record_find(&evaluation->readings, TRIAL_ANOTHER_CPU);

	if (open_was_denied(evaluation->machine, own)) {
		add_draft(evaluation, not_permitted_draft(evaluation));
		return;
	}
	if (!require_series(evaluation, own) || !own->probe)
		return;
	check_own_cpu(evaluation, own);
	if (another) {
		if (require_series(evaluation, another) && another->probe)
			check_another_cpu(evaluation, another);
	} else if (next_usable_cpu(evaluation->machine, evaluation->grid->cpu, NULL) >= 0) {
		conclude(evaluation, RESULT_UNMEASURED);
	}
}

const struct check_info system_wide_check = {
	.summary = "a CPU-wide event counts its own CPU only",
	.level = LEVEL_FULL,
	.runs_alone = true,
	.roles = BASIC_ROLE_BITS,
	.measure = measure,
	.evaluate = evaluate,
};
