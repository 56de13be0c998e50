/*
 * Reports of earlier releases, brought to today's form as they are loaded. No other file knows
 * about them. pmucheck 0.1 saved no plan and no durations. 0.2 had a trial for each condition, and
 * did not say how many series a check had made.
 */
#include <stdlib.h>
#include <sys/param.h>

#include "evidence/parts.h"

#define ANY_SLOT UINT32_MAX
#define ON_A_COUNTER (WITH(EACH_COUNTER) | WITH(PAIRED))

/* The first row that fits counts. */
static const struct {
	const char *name;
	enum check check; /* or CHECK_NONE */
	uint32_t slot;
	enum trial trial;
	uint32_t conditions;
} renamed[] = {
	{ "alone", CHECK_NONE, 0, TRIAL_WINDOW, 0 },
	{ "paired", CHECK_NONE, 0, TRIAL_WINDOW, WITH(PAIRED) },
	{ "by-index", CHECK_NONE, ANY_SLOT, TRIAL_WINDOW, ON_A_COUNTER },
	{ "by-order", CHECK_NONE, ANY_SLOT, TRIAL_WINDOW, ON_A_COUNTER | WITH(BY_ORDER) },
	{ "next-counter", CHECK_NONE, ANY_SLOT, TRIAL_WINDOW, ON_A_COUNTER | WITH(BY_ORDER) },
	{ "interrupted", CHECK_NONE, 0, TRIAL_WINDOW, WITH(TIMER) | WITH(PAGE_FAULT) },
	{ "overflowing", CHECK_NONE, 0, TRIAL_WINDOW, WITH(RING) },
	{ "traced", CHECK_NONE, 0, TRIAL_WINDOW, WITH(TRACED) },
	{ "stepped", CHECK_NONE, 0, TRIAL_WINDOW, WITH(STEPPED) },
	{ "signalled", CHECK_DISTURBANCE, 0, TRIAL_WINDOW, WITH(SIGNAL) },
	{ "sleeping", CHECK_NONE, 0, TRIAL_WINDOW, WITH(SLEEP) },
	{ "forking", CHECK_NONE, 0, TRIAL_WINDOW, WITH(FORK) },
	{ "migrating", CHECK_NONE, 0, TRIAL_FOLLOWING, 0 },
	{ "migrating", CHECK_NONE, 1, TRIAL_WINDOW, WITH(MIGRATION) },
	{ "busy-sibling", CHECK_NONE, 0, TRIAL_WINDOW, WITH(SIBLING) },
	{ "signalled", CHECK_NONE, 1, TRIAL_SIGNALLED, WITH(NEW_PERIOD) },
	{ "unsignalled", CHECK_NONE, 1, TRIAL_UNSIGNALLED, WITH(NEW_PERIOD) },
	{ "page-faults-inside", CHECK_NONE, 0, TRIAL_INTERRUPTS_INSIDE, WITH(PAGE_FAULT) },
	{ "companion", CHECK_NONE, 0, TRIAL_COPIES, WITH(PAIRED) },
	{ "sampling", CHECK_NONE, 0, TRIAL_COPIES, WITH(TRACED) },
};

/* What a cell had in both releases, unless a series was halted or an interrupt did not come. */
static const struct expected_series {
	enum check check;
	enum trial trial;
	uint32_t conditions;
	size_t count;
} expected_series[] = {
	{ CHECK_INTERRUPTS, TRIAL_INTERRUPTS_INSIDE, WITH(PAGE_FAULT), 1 },
	{ CHECK_OVERFLOW, TRIAL_SIGNALLED, WITH(OVERFLOW) | WITH(NEW_PERIOD), 1 },
	{ CHECK_USER_READ, TRIAL_SPAN, WITH(USER_READ), 2 },
	{ CHECK_USER_READ, TRIAL_GAP, WITH(USER_READ), 2 },
	{ CHECK_CONTEXT_SWITCH, TRIAL_WINDOW, WITH(TRACED), 2 },
	{ CHECK_DISTURBANCE, TRIAL_WINDOW, WITH(SIGNAL), 1 },
	{ CHECK_DISTURBANCE, TRIAL_WINDOW, WITH(SLEEP), 1 },
	{ CHECK_DISTURBANCE, TRIAL_WINDOW, WITH(FORK), 1 },
	{ CHECK_SOAK, TRIAL_REPEATED, 0, 1 },
	{ CHECK_SOAK, TRIAL_SIGNALLED, WITH(OVERFLOW), 1 },
};

void migrate_begin(struct evidence *evidence, const json_t *report)
{
	json_t *plan = json_object_get(report, "plan");

	if (!json_object_get(json_array_get(plan, 0), "series"))
		evidence->as_saved = json_owned(JSON_OBJECT(
			{ "plan", json_incref(plan) },
			{ "evidence", json_incref(json_object_get(report, "evidence")) }));
}

bool migrate_trial(struct series *series, const char *name)
{
	for_each_of(row, renamed) {
		if (!text_equal(name, row->name) ||
		    (row->check != CHECK_NONE && row->check != series->check) ||
		    (row->slot != ANY_SLOT && row->slot != series->slot))
			continue;
		series->trial = row->trial;
		series->conditions = row->conditions;
		if (row->slot != ANY_SLOT || text_equal(name, "next-counter"))
			series->slot = row->slot == ANY_SLOT ? 2 : 0;
		return true;
	}
	return false;
}

/* 0.1 had only the set of branch probes, and called the others special. */
static void add_probe_sets(struct evidence *evidence, const json_t *report)
{
	struct probe *probes = (struct probe *)evidence->probes;

	for (size_t i = 0; probes[i].name; i++)
		if (!json_is_true(json_object_get(
			    json_array_get(json_object_get(report, "probes"), i), "special")))
			probes[i].sets |= PROBES_BRANCH;
}

/*
 * 0.1 let a window be high by 2^20 and a sixteenth of its count, if the lowest was exact; and a
 * difference of two events by the sixteenth, if the median was. These durations allow as much.
 */
static void add_durations(struct series *series)
{
	int64_t typical = series_quantile(series, series->encoding.subtract ? 500 : 0);

	series->timed = true;
	for_each_bin(bin, series) {
		int64_t allowed = llabs(typical) / 16 + (series->encoding.subtract ? 0 : 1 << 20);

		bin->fast = bin->high == typical;
		bin->microseconds = bin->fast && !series_is_long(series)
					    ? 0
					    : MIN(allowed / 16, MAX_MICROSECONDS);
	}
	/* Nor did it look whether a window of nearly two periods was low because of throttling. */
	if (series->conditions == WITH(RING) && series_max(series) < series->period * 19 / 10) {
		series->halt = HALT_THROTTLED;
		series->bin_count = 0;
	}
}

static bool has_series(const struct record *record, enum check check, enum role role)
{
	return record_of_event(record, check, &(struct event){ .role = role }).count;
}

/* 0.1 counted the basic events that its results list, and ran the other checks on some of them. */
static void add_plan(struct evidence *evidence, const struct cpu *cpu, const json_t *listed)
{
	struct planned_event *events = arena_array(BASIC_ROLES, sizeof(*events));
	const struct record *record = evidence_record(evidence, cpu);
	uint32_t seen = CHECK_BIT(CHECK_QUIRKS) | CHECK_BIT(CHECK_BREAKPOINT);
	size_t count = 0, primary = 0;

	for (enum role role = 0; role < BASIC_ROLES; role++) {
		json_t *encoding = json_object_get(listed, role_names[role]);

		if (!encoding && !has_series(record, CHECK_BASELINE, role))
			continue;
		primary = json_equal(encoding, json_object_get(listed, "ticks")) ? count : primary;
		events[count] = (struct planned_event){ role_names[role], 0 };
		for_each_check(check)
			if (runs_check(&evidence->request, check) &&
			    (check == CHECK_BASELINE || has_series(record, check, role) ||
			     (check == CHECK_COUNT && !evidence->request.ticks_only)))
				events[count].checks |= CHECK_BIT(check);
		seen |= events[count++].checks;
	}
	uint32_t unseen = evidence->request.checks & ~seen;

	events->checks |= unseen & CHECK_BIT(CHECK_ROUTING);
	events[primary].checks |= unseen & ~CHECK_BIT(CHECK_ROUTING);
	*evidence_plan(evidence, cpu) = (struct plan){ .events = events, .count = count };
}

static size_t count_series(const struct record *cell, enum trial trial, uint32_t conditions)
{
	size_t count = 0;

	for_each_series(series, cell)
		count += series->trial == trial && series->conditions == conditions;
	return count;
}

static bool lacks_series(const struct record *record, enum check check, const struct event *event)
{
	struct record cell = record_of_event(record, check, event);
	struct record baseline = record_of_event(record, CHECK_BASELINE, event);
	const struct series *free = record_find(
		check == CHECK_EACH_COUNTER && record_find(&cell, TRIAL_FREE_COUNTERS) ? &cell
										       : &baseline,
		TRIAL_FREE_COUNTERS);
	bool lacks = check == CHECK_EACH_COUNTER && cell.count && series_done(free) &&
		     (int64_t)cell.count < series_min(free);

	for_each_series(series, &cell)
		if (series->halt || (series->trial == TRIAL_UNSIGNALLED && series->bin_count))
			return false;
	for_each_of(row, expected_series)
		lacks |= cell.count && row->check == check &&
			 count_series(&cell, row->trial, row->conditions) < row->count;
	return lacks;
}

static int64_t first_reading(const struct record *record, enum role role)
{
	struct record baseline =
		record_of_event(record, CHECK_BASELINE, &(struct event){ .role = role });
	const struct series *series = record_find(&baseline, TRIAL_WINDOW);

	return series_done(series) ? series_min(series) : -1;
}

/* An event that followed its thread counted on two CPUs, so it is void if like CPUs differ. */
static void void_shared_windows(struct evidence *evidence, enum role role)
{
	const struct machine *machine = &evidence->machine;
	int64_t readings[MAX_PMUS + 1] = { 0 };
	bool differ = false;

	for (size_t i = 0; i < machine->cpu_count; i++) {
		int64_t own = first_reading(&evidence->records[i], role);
		int64_t *first =
			&readings[machine->cpus[i].pmu ? machine->cpus[i].pmu - machine->pmus
						       : MAX_PMUS];

		differ |= own >= 0 && *first && *first != own + 1;
		*first = own >= 0 ? own + 1 : *first;
	}
	for (size_t i = 0; i < machine->cpu_count; i++) {
		struct record cell = record_of_event(&evidence->records[i], CHECK_DISTURBANCE,
						     &(struct event){ .role = role });

		for_each_in(series, cell.series, cell.count)
			if (series->trial == TRIAL_FOLLOWING &&
			    (differ || series->halt == HALT_ERROR))
				series->trial = TRIAL_COPIES;
		record_sort(&cell);
	}
}

void migrate_finish(struct evidence *evidence, const json_t *report)
{
	bool first_release = !json_object_get(evidence->as_saved, "plan");
	const json_t *results = json_object_get(report, "cpus");
	size_t place = 0;

	evidence->later_checks =
		CHECK_BIT(CHECK_CATALOGUE) | (CHECK_BIT(CHECK_SOAK) - CHECK_BIT(CHECK_GROUPS));
	if (first_release)
		add_probe_sets(evidence, report);
	cpuset_for_each(number, &evidence->request.cpus) {
		const struct cpu *cpu = machine_cpu(&evidence->machine, number);
		struct record *record = evidence_record(evidence, cpu);

		for (size_t i = 0; first_release && i < record->count; i++)
			if (record->series[i].bin_count)
				add_durations(&record->series[i]);
		if (first_release)
			add_plan(evidence, cpu,
				 json_object_get(json_array_get(results, place++), "events"));
		for_each_check(check)
			for (enum role role = 0; role < BASIC_ROLES; role++)
				if (lacks_series(record, check, &(struct event){ .role = role }))
					evidence_plan(evidence, cpu)->series[check] = UINT16_MAX;
	}
	for (enum role role = 0; role < BASIC_ROLES; role++)
		void_shared_windows(evidence, role);
}
