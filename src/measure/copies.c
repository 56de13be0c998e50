/* No attribute chooses a counter. Pinned copies of one event reach the others, by filling them. */
#include "arch/arch.h"
#include "measure/point.h"
#include "tables/generic.h"

bool last_copy_is_unfiltered(const struct evidence *evidence, struct encoding encoding)
{
	uint64_t config = encoding.config;

	return arch_info[evidence->machine.arch]->firmware_picks_counters &&
	       (config == generic_config("instructions") || config == generic_config("cycles"));
}

size_t copies_start(const struct counter *model, struct counter copies[OS_MAX_COUNTERS])
{
	size_t count = 0;

	for (; count < OS_MAX_COUNTERS; count++) {
		copies[count] = *model;
		if (!counter_start(&copies[count]))
			break;
		if (!counter_is_running(&copies[count])) {
			counter_close(&copies[count]);
			break;
		}
	}
	if (count > 1 && last_copy_is_unfiltered(model->run->evidence, model->label.encoding) &&
	    os_event_index(&copies[count - 1].event) <=
		    arch_info[model->run->evidence->machine.arch]->last_fixed_index)
		counter_close(&copies[--count]);
	return count;
}

void copies_close(struct counter *copies, size_t count)
{
	while (count)
		counter_close(&copies[--count]);
}

size_t count_free_counters(struct cpu_run *run, const struct event *event)
{
	struct encoding one = { .config = event->encoding.config };
	struct counter model = counter_raw(run, event->role, one, TRIAL_COPIES);
	struct counter copies[OS_MAX_COUNTERS];
	struct free_counters *free = &run->free;
	bool recorded = !role_is_basic(event->role);

	model.label.check = CHECK_BASELINE;
	counter_map(&model);
	*free = (struct free_counters){ .encoding = one, .count = copies_start(&model, copies) };
	for (size_t i = 0; i < free->count; i++) {
		struct os_reading reading = { 0 };

		free->indexes[i] = os_event_index(&copies[i].event);
		os_event_read(&copies[i].event, &reading);
		free->counting += free->counting == i && reading.values[0];
	}
	copies_close(copies, free->count);
	for_each_series(series, run->record)
		recorded |= series->check == CHECK_BASELINE && series->trial == TRIAL_FREE_COUNTERS;
	if (!recorded)
		record_number(run, &model.label, TRIAL_FREE_COUNTERS, (int64_t)free->count);
	return free->count;
}

void know_free_counters(struct cpu_run *run, const struct event *event)
{
	if (!run->free.count || encoding_compare(run->free.encoding, event->encoding))
		count_free_counters(run, event);
}

bool has_room_for_second(const struct counter *counter)
{
	struct cpu_run *run = counter->run;
	struct series failure = counter->label;

	if (!last_copy_is_unfiltered(run->evidence, failure.encoding))
		return true;
	know_free_counters(run, core_event(&run->core, failure.role));
	if (run->free.count != 1)
		return true;
	failure.halt = HALT_SHORT_READ;
	cpu_run_record(run, &failure, 0);
	return false;
}
