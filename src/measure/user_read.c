/* user-read: windows with a user-space read inside each read(). */
#include <errno.h>

#include "judge/wants.h"
#include "measure/visit.h"

static int user_window(const struct counter *counter, const struct os_run *run,
		       struct os_window *window)
{
	int error = -EAGAIN;

	for (int i = 0; i < MAX_PAGE_CHANGES && error == -EAGAIN; i++)
		error = os_user_window(&counter->event, run, window);
	/* Index 0 also means that the event has lost its counter, which only read() can tell. */
	if (error == -ENXIO && os_event_read(&counter->event, &window->after))
		return -ENODATA;
	return error;
}

static bool take_round(struct counter *counter, struct series *spans, struct series *gaps)
{
	for (size_t i = 0; i < 2; i++) {
		struct os_run run = { .probe = spans[i].probe,
				      .iterations = (uint64_t)spans[i].iterations };
		struct os_window window;

		if (!counter_window(counter, &run, &spans[i], &window))
			return false;
		series_add(&spans[i], (int64_t)(window.user_after - window.user_before));
		if (i) {
			series_add(&gaps[0], (int64_t)(window.user_before - window.before.value));
			series_add(&gaps[1], (int64_t)(window.after.value - window.user_after));
		}
	}
	return true;
}

void measure_user_read(struct visit *visit)
{
	if (!visit->gauges.single)
		return;
	struct counter counter = counter_of(visit, visit->gauges.single, "span");
	struct series spans[2], gaps[2];
	struct user_reads reads = { { &spans[0], &spans[1] }, { &gaps[0], &gaps[1] } };

	counter_map(&counter);
	counter.experiment = user_window;
	if (!counter_start(&counter))
		return;
	for (int i = 0; i < 2; i++) {
		const struct probe *probe = visit->evidence->probes;
		struct os_run run = { .probe = probe,
				      .iterations =
					      grid_length(&counter.gauge->event, probe, 2 * i) };

		counter.label.slot = i;
		spans[i] = counter_series(&counter, &run);
		gaps[i] = counter.label;
		gaps[i].trial = "gap";
	}
	for (int round = 1; take_round(&counter, spans, gaps); round++)
		if (round == ENOUGH_WINDOWS ||
		    (round >= 2 * REPEATS && !user_reads_disagree(counter.gauge, &reads)))
			break;
	counter_close(&counter);
	for (size_t i = 0; i < 2; i++) {
		if (spans[i].bin_count || spans[i].halt)
			record_add(visit->record, &spans[i]);
		if (gaps[i].bin_count)
			record_add(visit->record, &gaps[i]);
	}
}
