#include "measure/cpu_run.h"
#include "expect/compare.h"

#define PATIENCE_NS 100000000
#define MAX_STRAYS 4

void cpu_run_pin(struct cpu_run *run)
{
	struct cpu *cpu = run->cpu;

	run->patience = PATIENCE_NS;
	run->strays = 0;
	run->lacking = 0;
	run->free.count = 0;
	if (cpu_run_is_over(run))
		return;
	if (os_pin(cpu->number)) {
		cpu->presence = CPU_LEFT;
		return;
	}
	if (!cpu->identity.known)
		machine_identify(&run->evidence->machine, cpu);
	/* An identity that was read elsewhere is worse than none. */
	if (os_current_cpu() != cpu->number) {
		cpu->presence = CPU_STARVED;
		cpu->identity.known = false;
	}
}

void cpu_run_adopt_weights(struct cpu_run *run, struct expectation *expectation)
{
	const struct event *event = &expectation->event;
	int weights[FEATURE_COUNT];

	if ((event->standing == STANDING_DOCUMENTED || event_lacks_weights(event)) &&
	    solve_weights(event, run->record, run->evidence->probes, weights) &&
	    weights_are_plausible(event, weights))
		*expectation =
			with_solved_weights(event, weights, run->record, run->evidence->probes);
}

void cpu_run_plan(struct cpu_run *run)
{
	const struct expectation *all[MAX_EVENTS];

	core_events_find(&run->core, run->evidence, run->tables, run->cpu);
	for (size_t i = 0; i < run->core.count; i++) {
		const struct event *event = &run->core.events[i];

		expectation_init(&run->expected[i], event,
				 role_is_basic(event->role) ||
						 runs_check(&run->evidence->request, CHECK_EVENTS)
					 ? run->record
					 : &(struct record){ 0 },
				 run->evidence->probes);
		run->retakes[i] = 0;
		all[i] = &run->expected[i];
	}
	cells_plan(&run->cells, run->evidence, run->cpu, &run->core, all);
	for_each_in(expectation, run->expected, run->core.count) {
		if (expectation->liveness >= READS_ZERO)
			cpu_run_adopt_weights(run, expectation);
		if (run->evidence->request.probe.name)
			expectation_learn_body(expectation, run->record);
	}
}

bool cpu_run_stayed(struct cpu_run *run)
{
	if (os_current_cpu() == run->cpu->number)
		return true;
	if (++run->strays > MAX_STRAYS)
		run->cpu->presence = CPU_STARVED;
	else if (os_pin(run->cpu->number))
		run->cpu->presence = CPU_LEFT;
	return false;
}

bool cpu_run_is_over(const struct cpu_run *run)
{
	return run->cpu->presence != CPU_USABLE;
}

bool cpu_run_plans(const struct cpu_run *run, const struct expectation *expectation)
{
	return run->cells.checks[expectation - run->expected] & CHECK_BIT(run->check);
}

const struct expectation *cpu_run_primary(const struct cpu_run *run)
{
	return &run->expected[run->cells.primary - run->core.events];
}

struct expectation *cpu_run_next(struct cpu_run *run, const struct expectation *after)
{
	for (size_t i = after ? (size_t)(after - run->expected) + 1 : 0;
	     i < run->core.count && !cpu_run_is_over(run); i++) {
		struct expectation *next = &run->expected[i];
		/* The primary event counts if any basic one does. */
		const struct expectation *witness =
			role_is_basic(next->event.role) ? next : cpu_run_primary(run);

		if (cpu_run_plans(run, next) && witness->liveness == COUNTS)
			return next;
	}
	return NULL;
}

void cpu_run_record(struct cpu_run *run, struct series *series, int64_t expected)
{
	struct record *record = run->record;

	if (series->check != CHECK_SOAK) {
		record_add(record, series);
		return;
	}
	size_t place = record->count;

	while (place && record->series[place - 1].check == CHECK_SOAK &&
	       series_compare(&record->series[place - 1], series))
		place--;
	if (!place || record->series[place - 1].check != CHECK_SOAK) {
		struct series empty = *series;

		empty.bins = NULL;
		empty.bin_count = 0;
		record_add(record, &empty);
		place = record->count;
	}
	series_merge(&record->series[place - 1], series, expected);
}

struct os_run cpu_run_probe(const struct cpu_run *run, const char *name, uint64_t iterations)
{
	const struct probe *probe = run->evidence->probes;

	while (probe->name && !text_equal(probe->name, name))
		probe++;
	return (struct os_run){ .probe = probe->name ? probe : NULL, .iterations = iterations };
}

const struct cpu *cpu_run_self(const struct cpu_run *run)
{
	return machine_cpu(run->at_start, run->cpu->number);
}
