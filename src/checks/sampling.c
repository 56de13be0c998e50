/* sampling: over many periods, the count stays right and the samples reach a ring buffer. */
#include <errno.h>
#include <math.h>
#include <sys/param.h>

#include "measure/point.h"
#include "results/evaluation.h"

/* The half keeps the last overflow away from the end of the window. */
#define PERIODS 30.5
/* Few samples are merged or miss the probe if a period is this long. */
#define PERIOD_NS 500000
#define SKIDS_IN_PERIOD 100
#define TIMING_ITERATIONS 100000
#define TIMINGS 3
/* An interrupt that is later than this is lost or stuck, which `overflow` reports. */
#define LONGEST_SKID 50000
#define ATTEMPTS 3
#define PERIOD_GROWTH 4

static int sampled_window(const struct counter *counter, const struct os_run *probe,
			  struct os_window *window)
{
	struct os_samples before, *samples = counter->context;

	os_event_samples(&counter->event, probe->probe, &before);
	int error = os_window(&counter->event, probe, window);

	os_event_samples(&counter->event, probe->probe, samples);
	samples->all -= before.all;
	samples->in_probe -= before.in_probe;
	return error;
}

/* Iterations of the first probe in a nanosecond, when nothing else takes the CPU. */
static double pace_of(const struct counter *counter)
{
	struct os_run probe = { .probe = counter->expectation->first_probe,
				.iterations = TIMING_ITERATIONS };
	uint64_t shortest = UINT64_MAX;
	struct os_window window;

	for (int i = 0; i < TIMINGS; i++) {
		uint64_t start = os_now();

		os_window(&counter->event, &probe, &window);
		shortest = MIN(shortest, os_now() - start);
	}
	/* If the clock is too coarse to say, no core does more than this. */
	return shortest ? fmin((double)TIMING_ITERATIONS / (double)shortest, 8) : 8;
}

static int64_t first_period(struct cpu_run *run, const struct expectation *expectation)
{
	struct counter counter = counter_of(run, expectation, TRIAL_SAMPLED);
	int64_t skid = MIN(known_skid(run, &expectation->event), LONGEST_SKID);

	if (!counter_start(&counter))
		return 0;
	double events = pace_of(&counter) * fmax(expectation->rate, 1) * PERIOD_NS;

	counter_close(&counter);
	return MAX((int64_t)events, skid * SKIDS_IN_PERIOD) | 1;
}

/* True if a longer period might do better. */
static bool take_attempt(struct cpu_run *run, const struct expectation *expectation, int64_t period)
{
	struct counter counter = counter_of(run, expectation, TRIAL_SAMPLED);
	struct os_run probe = { .probe = expectation->first_probe };
	struct os_samples samples = { 0 };

	probe.iterations = (uint64_t)(PERIODS * (double)period / fmax(expectation->rate, 1));
	counter.attr.period = (uint64_t)period;
	counter.attr.ring = true;
	counter.experiment = sampled_window;
	counter.context = &samples;
	counter.label.period = period;
	if (!counter_start_on(&counter, &probe))
		return false;
	struct series window = counter_repeat(&counter, &probe, 1);
	bool too_few =
		window.bin_count && (int64_t)samples.all < samples_due(expectation, &window).low;

	counter_close(&counter);
	if (samples.throttled && !window.halt)
		window.halt = HALT_THROTTLED;
	record_add(run->record, &window);
	record_number(run, &window, TRIAL_SAMPLES, (int64_t)samples.all);
	record_number(run, &window, TRIAL_SAMPLES_IN_PROBE, (int64_t)samples.in_probe);
	return too_few || window.halt == HALT_THROTTLED;
}

static void measure(struct cpu_run *run)
{
	for_each_planned(expectation, run) {
		int64_t period = first_period(run, expectation);

		for (int attempt = 1;
		     period && take_attempt(run, expectation, period) && attempt < ATTEMPTS;
		     attempt++)
			period *= PERIOD_GROWTH;
	}
}

/*
 * An attempt that was throttled or short of samples is followed by one with a longer period. That
 * cancels a shortfall only in a guest, whose host may have throttled it unseen.
 */
static void check_attempt(struct evaluation *evaluation, const struct series *window, bool last)
{
	const struct expectation *expectation = &evaluation->fit->in_use;

	if ((window->halt == HALT_THROTTLED && !last) || !require_series(evaluation, window))
		return;
	const struct series *all = recorded_with(evaluation, window, TRIAL_SAMPLES);
	const struct series *inside = recorded_with(evaluation, window, TRIAL_SAMPLES_IN_PROBE);

	if (!all || !inside || !window->probe || !window->period) {
		conclude(evaluation, RESULT_UNMEASURED);
		return;
	}
	struct comparison samples =
		compare_bounds(evaluation, all, samples_due(expectation, window));
	bool host_may_throttle = samples.fit == FIT_LOW && evaluation->machine->environment.guest;

	/* A throttled run loses counts and samples alike. */
	if (!host_may_throttle || compare_series(expectation, window).fit != FIT_LOW)
		check_windows(evaluation, window);
	const char *detail = textf("%s, period %" PRId64 ": expected %s samples, got %" PRId64
				   ", with %" PRId64 " in the probe",
				   EVENT_WORDS, window->period, range_words(samples.expected),
				   series_min(all), series_min(inside));

	if (samples.fit == FIT_HIGH)
		FOUND(WRONG, SAMPLING_ERROR,
		      "more samples arrive than the count divided by the period allows", detail,
		      .comparison = &samples, .follows_miscount = true);
	else if (samples.fit == FIT_LOW && last && host_may_throttle)
		FOUND(UNMEASURED, INCONCLUSIVE,
		      "samples go missing, which in a guest may mean that the host throttles them",
		      detail, { "host-may-throttle" }, .comparison = &samples,
		      .follows_miscount = true);
	else if (samples.fit == FIT_LOW && !host_may_throttle)
		FOUND(WRONG, SAMPLING_ERROR,
		      "samples go missing, although the kernel did not throttle the event", detail,
		      .comparison = &samples, .follows_miscount = true);
	if (series_min(inside) * 100 < series_min(all) * tolerance.sampling.percent)
		FOUND(WRONG, SAMPLING_ERROR, "samples point outside the code that was running",
		      detail, .series = inside);
	conclude_right(evaluation, RESULT_WITHIN_BOUNDS);
}

static void evaluate(struct evaluation *evaluation)
{
	struct record attempts = readings_of_trial(evaluation, TRIAL_SAMPLED);
	const struct series *last = record_find(&attempts, TRIAL_SAMPLED);

	if (kind_lacks(evaluation, last)) {
		add_draft(evaluation, no_sampling_draft(last));
		return;
	}
	/* The event has opened before, so it is the ring buffer that was refused. */
	if (last && last->halt == HALT_OPEN && (last->error == EPERM || last->error == ENOMEM) &&
	    evaluation->fit->state != EVENT_UNREAD) {
		FOUND(UNAVAILABLE, RING_BUFFER_REFUSED,
		      textf("the check sampling could not map a ring buffer (%s)",
			    ERROR_WORDS(last)),
		      .machine_wide = true);
		return;
	}
	for_each_series(window, &attempts)
		check_attempt(evaluation, window, window == last);
	if (!require_series(evaluation, last) ||
	    readings_of_trial(evaluation, TRIAL_SAMPLES).count != attempts.count)
		conclude(evaluation, RESULT_UNMEASURED);
}

#define USUAL_FREQUENCY 4000
#define DEFAULT_RATE_LIMIT 100000

static struct use_advice advise(const struct evidence *evidence, const struct grid *grid)
{
	int64_t rate = machine_setting(&evidence->machine, "perf_event_max_sample_rate",
				       DEFAULT_RATE_LIMIT);
	/* Cycles have no known count, so they were not sampled. */
	const char *event = EVENT_TO_ADVISE(ROLE_INSTRUCTIONS, ROLE_BRANCHES);
	int64_t pages = evidence->machine.environment.ring_pages;
	const char *fact = textf("At most -F %" PRId64 "%s.", rate,
				 pages > 0 ? textf(" and -m %" PRId64, pages)
				 : pages   ? ", with any -m"
					   : "");

	if (rate < DEFAULT_RATE_LIMIT)
		TEXT_ADD(fact, " ",
			 "To raise that:\n sudo sysctl kernel.perf_event_max_sample_rate=%d",
			 DEFAULT_RATE_LIMIT);
	return (struct use_advice){ event ? textf("perf record -e %s -F %" PRId64, event,
						  MIN(rate, USUAL_FREQUENCY))
					  : NULL,
				    fact };
}

const struct check_info sampling_check = {
	.summary = "samples arrive in a ring buffer, as for perf record",
	.level = LEVEL_FULL,
	.roles = BASIC_ROLE_BITS,
	.one_counter = true,
	.measure = measure,
	.evaluate = evaluate,
	.advise = advise,
};
