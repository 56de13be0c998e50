/* No attribute chooses a counter. Pinned copies of one event, until one is left out, fill all. */
#include "measure/visit.h"

static bool is_running(const struct counter *counter)
{
	struct os_run run = { .probe = counter->visit->evidence->probes, .iterations = 1 };
	struct os_window window;

	return !os_window(&counter->event, &run, &window) && window.after.running;
}

size_t copies_start(const struct counter *model, struct counter copies[MAX_COUNTERS])
{
	size_t count = 0;

	for (; count < MAX_COUNTERS; count++) {
		copies[count] = *model;
		if (!counter_start(&copies[count]))
			break;
		if (!is_running(&copies[count])) {
			counter_close(&copies[count]);
			break;
		}
	}
	return count;
}

void copies_close(struct counter *copies, size_t count)
{
	while (count)
		counter_close(&copies[--count]);
}

size_t count_free_counters(struct visit *visit, const struct gauge *gauge)
{
	struct encoding one = { .config = gauge->event.encoding.config };
	struct counter model = counter_raw(visit, gauge->event.role, one, "copies");
	struct counter copies[MAX_COUNTERS];

	model.label.check = CHECK_BASELINE;
	size_t count = copies_start(&model, copies);

	copies_close(copies, count);
	if (!record_find(visit->record, CHECK_BASELINE, "free-counters"))
		counter_note(&model, "free-counters", 0, (int64_t)count);
	return count;
}
