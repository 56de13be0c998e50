/* interrupts: a window with a page fault, made longer until enough timer interrupts fall inside. */
#include "judge/wants.h"
#include "measure/visit.h"

#define FIRST_ITERATIONS 175000
/* Long enough even where the kernel has throttled sampling to one interrupt in a tick. */
#define LAST_ITERATIONS (INT64_C(1) << 32)

/* A window this long without a single one will have none at any length. */
#define HOPELESS_ITERATIONS 100000000

void interrupts_take(struct counter *counter)
{
	struct os_run run = visit_run(counter->visit, "page-fault", FIRST_ITERATIONS);
	struct os_window window = { 0 };

	run.disturbance = OS_INTERRUPTS;
	counter->label.trial = "interrupted";
	for (; run.iterations <= LAST_ITERATIONS; run.iterations *= 4) {
		struct series series = counter_series(counter, &run);

		if (counter_window(counter, &run, &series, &window))
			series_add(&series, window_count(&window));
		record_add(counter->visit->record, &series);
		if (series.halt)
			return;
		if (window.interrupts >= WANTED_INTERRUPTS ||
		    (!window.interrupts && run.iterations > HOPELESS_ITERATIONS))
			break;
	}
	counter_note(counter, "interrupts-inside", 0, (int64_t)window.interrupts);
	counter_note(counter, "page-faults-inside", 0, (int64_t)window.page_faults);
}

void measure_interrupts(struct visit *visit)
{
	if (!visit->gauges.lead)
		return;
	struct counter counter = counter_of(visit, visit->gauges.lead, "interrupted");

	if (!counter_start(&counter))
		return;
	interrupts_take(&counter);
	counter_close(&counter);
}
