/* overflow: the interrupt comes and leaves the count alone; and which periods the kernel takes. */
#include <errno.h>

#include "measure/point.h"
#include "results/evaluation.h"

#define CHANGED_PERIOD 50021
/* On each of three probes, and with a period that is changed after the open. */
#define TRIALS_EACH 2
/* One interrupt lost in ten stops rr, and shows in all but one pre-flight in 20,000. */
#define PREFLIGHT_TRIALS 48

/* False if an interrupt did not come. */
static bool take_trials(struct cpu_run *run, const struct expectation *expectation,
			const char *probe, int64_t period, int trials)
{
	struct counter counter = overflow_counter(run, expectation, period);

	counter.confirms = true;
	counter.label.conditions |= period == CHANGED_PERIOD ? WITH(NEW_PERIOD) : 0;
	overflows_take(&counter, cpu_run_probe(run, probe, 0), NULL, trials);
	return series_done(&run->record->series[run->record->count - 1]) &&
	       run->record->series[run->record->count - 1].trial == TRIAL_SIGNALLED;
}

/* The most events retire while an interrupt is on its way where nearly every instruction is one. */
static const char *densest_probe(const struct cpu_run *run, const struct event *event)
{
	return computed_rate(event, cpu_run_probe(run, "untaken-chain", 0).probe) > 1
		       ? "untaken-chain"
		       : "branch-chain";
}

/* The event stays disabled: a period of 1 would only raise a storm of interrupts. */
static void find_shortest_period(struct cpu_run *run, const struct expectation *expectation)
{
	static const uint64_t periods[] = { 1, 32, 128, 1024, CHANGED_PERIOD };
	struct counter counter = overflow_counter(run, expectation, 0);
	struct series series = counter.label;

	series.trial = TRIAL_SHORTEST_PERIOD;
	series.conditions = 0;
	counter.attr.period = OS_DISTANT_PERIOD;
	if (counter_open(&counter, &series)) {
		for (size_t i = 0; i < ARRAY_SIZE(periods) && !series.bin_count; i++)
			if (!os_event_set_period(&counter.event, periods[i]))
				series_add(&series, (int64_t)periods[i]);
		counter_close(&counter);
	}
	record_add(run->record, &series);
}

static void measure(struct cpu_run *run)
{
	for_each_planned(expectation, run) {
		const struct event *event = &expectation->event;
		bool came = take_trials(run, expectation, "countdown", LONG_PERIOD, TRIALS_EACH);
		/* One of two periods, so that like CPUs have the same. */
		int64_t period =
			period_for_skid(run, event) == SHORT_PERIOD ? SHORT_PERIOD : LONG_PERIOD;

		if (!came || !take_trials(run, expectation, "volatile-match", period,
					  run->evidence->request.ticks_only ? PREFLIGHT_TRIALS
									    : TRIALS_EACH)) {
			if (run->record->series[run->record->count - 1].trial ==
				    TRIAL_UNSIGNALLED &&
			    !event->encoding.subtract)
				point_take(run, expectation,
					   (struct point){ WITH(OVERFLOW) | WITH(EACH_COUNTER),
							   expectation->first_probe },
					   2 * TRIALS_EACH);
			continue;
		}
		take_trials(run, expectation, densest_probe(run, event), LONG_PERIOD, TRIALS_EACH);
		take_trials(run, expectation, densest_probe(run, event), CHANGED_PERIOD,
			    TRIALS_EACH);
		find_shortest_period(run, expectation);
		point_take(run, expectation, (struct point){ WITH(RING), expectation->first_probe },
			   1);
	}
}

static void evaluate(struct evaluation *evaluation)
{
	struct record trials = readings_of_trial(evaluation, TRIAL_SIGNALLED);
	bool all_came = trials.count &&
			!series_moved(record_find(&evaluation->readings, TRIAL_UNSIGNALLED));

	check_points(evaluation);
	for_each_series(series, &trials) {
		all_came &= !series->halt;
		if ((open_was_unsupported(evaluation->machine, series) ||
		     (series->halt == HALT_ERROR && series->error == EINVAL)) &&
		    !only_this_cpu_lacks(evaluation, series))
			add_draft(evaluation, no_sampling_draft(series));
		else if (series->halt && !(series->conditions & WITH(EACH_COUNTER)))
			require_series(evaluation, series);
	}

	const struct series *floor =
		all_came ? require_trial(evaluation, TRIAL_SHORTEST_PERIOD) : NULL;

	/* Only rr has a use for such short periods. */
	if (floor && series_min(floor) > 1 && evaluation->cell->event == evaluation->grid->primary)
		FOUND(NOT_APPLICABLE, MINIMUM_PERIOD,
		      textf("the kernel refuses sampling periods below %" PRId64,
			    series_min(floor)),
		      .number = series_min(floor));
}

const struct check_info overflow_check = {
	.summary = "the overflow interrupt comes, and never early",
	.bears_on_rr = true,
	.roles = BASIC_ROLE_BITS,
	.measure = measure,
	.evaluate = evaluate,
};
