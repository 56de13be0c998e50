/*
 * wrap: counts across 2^32. A period starts each counter just below a carry. Only the kernel's own
 * sum needs a long count, which takes seconds: so one CPU of each PMU takes it, with all its events
 * at once if they fit. If that CPU fails it, they all do.
 */
#include "measure/point.h"
#include "results/evaluation.h"

#define BEYOND_32_BITS ((INT64_C(1) << 32) + (1 << 20))

#define BELOW_CARRY 100003
#define CARRY_PERIOD ((INT64_C(1) << 32) + BELOW_CARRY)

struct group {
	const struct expectation *events[BASIC_ROLES];
	size_t count;
};

/* The probe that takes the slowest event of the group to that count in the fewest instructions. */
static struct os_run quickest_probe(const struct cpu_run *run, const struct group *group,
				    uint64_t count)
{
	static const char *const names[] = { "arithmetic", "not-taken", "branch-chain" };
	struct os_run best = { 0 };
	int64_t least = INT64_MAX;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct os_run probe = cpu_run_probe(run, names[i], 0);

		for (size_t j = 0; j < group->count; j++) {
			uint64_t needed = count / (uint64_t)computed_rate(&group->events[j]->event,
									  probe.probe) +
					  1;

			probe.iterations = needed > probe.iterations ? needed : probe.iterations;
		}
		int64_t instructions = (int64_t)probe.iterations * probe_instructions(probe.probe);

		/* On silicon the later ones take longer for each instruction. */
		if (instructions < least - least / 16) {
			least = instructions;
			best = probe;
		}
	}
	return best;
}

static void record_members(struct cpu_run *run, const struct group *group,
			   const struct os_run *probe, const struct taken *taken)
{
	for (size_t i = 0, member = 0; i < group->count; i++) {
		struct counter counter = counter_of(run, group->events[i], TRIAL_PAST_32_BITS);
		struct windows windows;

		windows_begin(&windows, &counter, probe);
		windows_add(&windows, window_count(&taken->window, member, counter.label.encoding),
			    taken->nanoseconds);
		windows_record(&windows, &counter);
		member += counter.attr.member_count;
	}
}

/* False, with nothing recorded, if the group could not have the counters for the whole window. */
static bool take_together(struct cpu_run *run, const struct group *group)
{
	struct counter all = counter_of(run, group->events[0], TRIAL_PAST_32_BITS);
	struct os_run probe = quickest_probe(run, group, BEYOND_32_BITS);
	struct series failure = all.label;
	struct taken taken;

	for (size_t i = 1; i < group->count; i++) {
		struct os_attr own = counter_of(run, group->events[i], TRIAL_PAST_32_BITS).attr;

		if (own.type != all.attr.type ||
		    all.attr.member_count + own.member_count > OS_MAX_GROUP)
			return false;
		for (size_t j = 0; j < own.member_count; j++)
			all.attr.members[all.attr.member_count++] = own.members[j];
		all.attr.exclude_hv &= own.exclude_hv;
	}
	all.waiting = WAIT_NEVER;
	if (!counter_open(&all, &failure))
		return false;
	bool done = !os_event_enable(&all.event) && counter_is_running(&all) &&
		    counter_window(&all, &probe, &failure, &taken);

	counter_close(&all);
	if (done)
		record_members(run, group, &probe, &taken);
	return done;
}

static bool any_wrong_since(const struct cpu_run *run, size_t first)
{
	for (size_t i = first; i < run->record->count; i++) {
		const struct series *series = &run->record->series[i];
		const struct event *event = core_event(&run->core, series->role);

		if (series->probe && series->bin_count &&
		    is_miscount(
			    compare_series(&run->expected[event - run->core.events], series).fit))
			return true;
	}
	return false;
}

/* The counter starts at minus the period. A second window would have no carry. */
static void take_carry(struct counter *counter)
{
	struct os_run probe = quickest_probe(
		counter->run, &(struct group){ { counter->expectation }, 1 }, 3 * BELOW_CARRY / 2);
	struct windows windows;
	struct taken taken;

	counter->label.trial = TRIAL_CARRY;
	counter->attr.period = counter->label.period = CARRY_PERIOD;
	if (!counter_start_on(counter, &probe))
		return;
	windows_begin(&windows, counter, &probe);
	if (counter_window(counter, &probe, &windows.series, &taken))
		windows_add(&windows, window_count(&taken.window, 0, counter->label.encoding),
			    taken.nanoseconds);
	windows_record(&windows, counter);
	counter_close(counter);
}

/*
 * Each counter has a carry out of bit 31, unless it is too narrow for that. The overflow in the
 * ring's window has one out of every bit. False if the event cannot have a period.
 */
static bool take_carries(struct cpu_run *run, const struct expectation *expectation)
{
	struct counter counter = counter_of(run, expectation, TRIAL_CARRY);
	struct series refusal = counter.label;

	counter.attr.period = CARRY_PERIOD;
	if (!counter_open(&counter, &refusal))
		return false;
	counter_close(&counter);
	if (expectation->event.encoding.subtract)
		take_carry(&counter);
	else
		each_counter_take(run, expectation, take_carry);
	point_take(run, expectation, (struct point){ WITH(RING), expectation->first_probe }, 1);
	return true;
}

static void take_long_count(struct cpu_run *run, const struct group *all)
{
	if (all->count > 1 && take_together(run, all))
		return;
	for_each_in(expectation, all->events, all->count) {
		struct counter counter = counter_of(run, *expectation, TRIAL_PAST_32_BITS);
		struct os_run probe =
			quickest_probe(run, &(struct group){ { *expectation }, 1 }, BEYOND_32_BITS);

		counter_take_once(&counter, &probe, 1);
	}
}

static void measure(struct cpu_run *run)
{
	const struct pmu *pmu = run->cpu->pmu;
	uint64_t pmu_bit = pmu ? UINT64_C(1) << (pmu - run->evidence->machine.pmus) : 0;
	struct group all = { .count = 0 };
	size_t first = run->record->count;
	bool carried = true;

	for_each_planned(expectation, run) {
		all.events[all.count++] = expectation;
		carried &= take_carries(run, expectation);
	}
	if (!all.count || (carried && (run->counted_long & ~run->failed_long & pmu_bit ||
				       any_wrong_since(run, first))))
		return;
	take_long_count(run, &all);
	run->failed_long |= any_wrong_since(run, first) ? pmu_bit : 0;
	run->counted_long |=
		series_done(&run->record->series[run->record->count - 1]) ? pmu_bit : 0;
}

static void evaluate(struct evaluation *evaluation)
{
	for_each_series(series, &evaluation->readings)
		if (series->trial == TRIAL_PAST_32_BITS)
			check_windows(evaluation, series);
	check_points(evaluation);
}

const struct check_info wrap_check = {
	.summary = "a count that passes 2^32",
	.level = LEVEL_FULL,
	.runs_alone = true, /* since each CPU builds on those before it */
	.roles = BASIC_ROLE_BITS,
	.measure = measure,
	.evaluate = evaluate,
};
