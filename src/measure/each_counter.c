/* each-counter: with a copy of the event on every counter, each copy's windows in turn. */
#include "measure/visit.h"

static void take_copy(struct counter *copy, size_t place)
{
	struct os_run run = visit_run(copy->visit, "mixed", 100);
	uint32_t index = os_event_index(&copy->event);
	struct series series = counter_repeat(copy, &run, REPEATS);

	/* Counters are dealt anew at every reschedule; an index that changed names nothing. */
	bool known = index && index == os_event_index(&copy->event);

	series.trial = known ? "by-index" : "by-order";
	series.slot = known ? index : (int64_t)place + 1;
	record_add(copy->visit->record, &series);
}

static void take_copies(struct visit *visit, const struct gauge *gauge)
{
	struct counter model = counter_of(visit, gauge, "by-order");
	struct counter copies[MAX_COUNTERS];

	/* An event that reads 0 is tried too: it may be only the first counter that is dead. */
	if (gauge->state < GAUGE_SILENT || gauge->event.encoding.subtract)
		return;
	counter_map(&model);
	model.label.probe = visit_probe(visit, "mixed");
	size_t count = copies_start(&model, copies);

	for (size_t i = 0; i < count; i++)
		take_copy(&copies[i], i);
	copies_close(copies, count);
}

/* Ticks are judged most strictly; instructions reach counters that ticks cannot use. */
void measure_each_counter(struct visit *visit)
{
	for_each_role(role)
		if (role == ROLE_INSTRUCTIONS || role == visit->plan.ticks)
			take_copies(visit, &visit->gauges.of[role]);
}
