/* overflow: one interrupt for each freshly opened event, and the count at which it came. */
#include <math.h>

#include "measure/visit.h"

#define TRIALS 8
#define CHANGED_TRIALS 2
#define CHANGED_PERIOD 50021
/* The first stretch runs this far past the period, so that no system call hides a late interrupt.
 */
#define OVERSHOOT 25000
/* An emulator was seen 4 million events late, and silicon some 50,000. */
#define GIVE_UP_AFTER 16000000
#define MAX_UNSIGNALLED 2
#define SLOWEST_RATE 0.25
#define WINDOW_PERIOD 12007

/* Of a difference, the kernel samples the first event. */
static struct counter sampler(struct visit *visit, const char *trial, uint64_t period)
{
	const struct event *event = &visit->gauges.lead->event;
	struct encoding sampled = { .config = event->encoding.config };
	struct counter counter = counter_raw(visit, event->role, sampled, trial);

	counter.attr.period = period;
	return counter;
}

struct overflow_series overflow_series_for(struct visit *visit, int64_t period, bool changed)
{
	struct counter counter = sampler(visit, "signalled", 0);
	struct os_run run = visit_run(visit, "volatile-match", 0);
	struct overflow_series both = { .signalled = counter_series(&counter, &run) };

	both.signalled.period = period;
	both.signalled.slot = changed;
	both.unsignalled = both.signalled;
	both.unsignalled.trial = "unsignalled";
	return both;
}

/* By the rate that was read and not the one expected: the interrupt owes nothing to the tables. */
static uint64_t iterations_for(const struct visit *visit, int64_t events)
{
	return (uint64_t)ceil((double)events / fmax(visit->gauges.lead->rate, SLOWEST_RATE));
}

bool overflow_trial(struct visit *visit, struct series *signalled, struct series *unsignalled)
{
	int64_t period = signalled->period;
	struct counter counter = sampler(visit, signalled->trial,
					 signalled->slot ? OS_DISTANT_PERIOD : (uint64_t)period);
	struct os_run run = { .probe = signalled->probe,
			      .iterations = iterations_for(visit, period + OVERSHOOT) };
	struct os_overflow result = { 0 };

	for (int attempt = 0; counter_open(&counter, signalled); attempt++) {
		int error =
			signalled->slot ? os_event_set_period(&counter.event, (uint64_t)period) : 0;

		if (!error)
			error = os_overflow(&counter.event, &run,
					    iterations_for(visit, period + GIVE_UP_AFTER), &result);
		enum halt halt = counter_void(&counter, error,
					      &(struct os_window){ .after = result.reading });

		counter_close(&counter);
		if (!halt) {
			series_add_near(result.signalled ? signalled : unsignalled,
					(int64_t)result.reading.value, period);
			return true;
		}
		if (!counter_retry(&counter, halt, attempt)) {
			signalled->halt = halt;
			signalled->error = halt == HALT_ERROR ? -error : 0;
			break;
		}
	}
	return false;
}

/* True if every interrupt came. */
static bool take_trials(struct visit *visit, int64_t period, bool changed, int trials)
{
	struct overflow_series both = overflow_series_for(visit, period, changed);

	while (trials-- && series_times(&both.unsignalled) < MAX_UNSIGNALLED &&
	       overflow_trial(visit, &both.signalled, &both.unsignalled))
		;
	record_add(visit->record, &both.signalled);
	if (both.unsignalled.bin_count)
		record_add(visit->record, &both.unsignalled);
	return !both.signalled.halt && !both.unsignalled.bin_count;
}

/* The event stays disabled: a period of 1 would only raise a storm. */
static void find_shortest_period(struct visit *visit)
{
	static const uint64_t periods[] = { 1, 32, 128, 1024, CHANGED_PERIOD };
	struct counter counter = sampler(visit, "shortest-period", OS_DISTANT_PERIOD);
	struct series failure = counter.label;
	size_t i = 0;

	if (!counter_open(&counter, &failure)) {
		record_add(visit->record, &failure);
		return;
	}
	while (i < ARRAY_SIZE(periods) && os_event_set_period(&counter.event, periods[i]))
		i++;
	if (i < ARRAY_SIZE(periods))
		counter_note(&counter, counter.label.trial, 0, (int64_t)periods[i]);
	counter_close(&counter);
}

void overflow_take_window(struct visit *visit)
{
	struct counter counter = counter_of(visit, visit->gauges.lead, "overflowing");
	struct os_run run = visit_run(visit, "volatile-match", 2 * WINDOW_PERIOD - 100);

	counter.attr.period = WINDOW_PERIOD;
	counter.label.period = WINDOW_PERIOD;
	counter.manner = MANNER_LONG;
	counter_take_once(&counter, &run, 1);
}

void measure_overflow(struct visit *visit)
{
	if (!visit->gauges.lead || !take_trials(visit, OVERFLOW_PERIOD, false, TRIALS))
		return;
	take_trials(visit, CHANGED_PERIOD, true, CHANGED_TRIALS);
	find_shortest_period(visit);
	/* Where a row lists Xen's quirk, that check does it. */
	if (visit->gauges.lead->event.role == visit->plan.ticks &&
	    !visit->plan.quirks.of[QUIRK_XEN_INTERRUPT])
		overflow_take_window(visit);
}
