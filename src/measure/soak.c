/* soak: one turn on one CPU. Each turn adds to the same series, so memory stays constant. */
#include <sys/param.h>

#include "measure/visit.h"
#include "os/host.h"

/* Windows of about equal cost; a system call is worth some hundreds of instructions. */
#define WINDOW_INSTRUCTIONS 4000
#define SYSTEM_CALL_COST 400
/* Windows for each probe in a round. A round ends with an overflow trial. */
#define BATCH 24

/* The place of a series in the record, to which it is added the first time. */
static size_t place_of(struct record *record, const struct series *wanted)
{
	for (size_t i = record->count; i--;)
		if (!series_compare(&record->series[i], wanted))
			return i;
	record_add(record, wanted);
	return record->count - 1;
}

static struct os_run soak_run(const struct probe *probe)
{
	int64_t cost = (int64_t)probe->mix.each[CLASS_SYSTEM_CALL] * SYSTEM_CALL_COST;

	for_each_class(class)
		cost += probe->mix.each[class];
	return (struct os_run){ .probe = probe,
				.iterations = (uint64_t)(WINDOW_INSTRUCTIONS / MAX(cost, 1)) };
}

/* A halt stands only if the turn that met it was the last: a counter may be busy for a while. */
static bool take_batch(struct counter *counter, const struct probe *probe)
{
	struct record *record = counter->visit->record;
	struct os_run run = soak_run(probe);
	struct series label = counter_series(counter, &run);
	size_t place = place_of(record, &label);
	struct series *series = &record->series[place];
	int64_t expected = gauge_expect(counter->gauge, series, MANNER_LONG).low;
	struct os_window window;

	series->halt = HALT_NONE;
	for (int i = 0; i < BATCH && counter_window(counter, &run, series, &window); i++)
		series_add_near(series, window_count(&window), expected);
	return !series->halt;
}

static bool take_windows(struct counter *counter)
{
	bool going = true;

	os_event_enable(&counter->event);
	for (const struct probe *probe = counter->visit->evidence->probes; probe->name && going;
	     probe++)
		going = probe->special || take_batch(counter, probe);
	/* The overflow trial may need the very same counter. */
	os_event_disable(&counter->event);
	return going;
}

static void take_overflow(struct visit *visit)
{
	struct overflow_series both = overflow_series_for(visit, OVERFLOW_PERIOD, false);
	size_t signalled = place_of(visit->record, &both.signalled);
	size_t unsignalled = place_of(visit->record, &both.unsignalled);
	struct series *all = visit->record->series;

	/* A kernel that refused to sample will not change its mind. */
	if (all[signalled].halt == HALT_OPEN)
		return;
	all[signalled].halt = HALT_NONE;
	overflow_trial(visit, &all[signalled], &all[unsignalled]);
}

void measure_soak(struct visit *visit)
{
	if (!visit->gauges.lead)
		return;
	struct counter counter = counter_of(visit, visit->gauges.lead, "repeated");
	struct series failure = counter.label;

	if (!counter_open(&counter, &failure)) {
		place_of(visit->record, &failure);
		return;
	}
	struct os_load *load =
		visit->evidence->request.load ? os_load_start(visit->cpu->number) : NULL;

	while (take_windows(&counter)) {
		take_overflow(visit);
		if (os_now() >= visit->until || host_interrupted())
			break;
	}
	os_load_stop(load);
	counter_close(&counter);
}
