/* wrap: one window that counts past 2^32. It takes seconds, so all events share it if they fit. */
#include "measure/point.h"
#include "results/evaluation.h"

#define BEYOND_32_BITS ((INT64_C(1) << 32) + (1 << 20))

struct group {
	const struct expectation *events[BASIC_ROLES];
	size_t count;
};

/* The probe that takes the slowest event of the group there in the fewest instructions. */
static struct os_run quickest_probe(const struct cpu_run *run, const struct group *group)
{
	static const char *const names[] = { "arithmetic", "not-taken", "branch-chain" };
	struct os_run best = { 0 };
	int64_t least = INT64_MAX;

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct os_run probe = cpu_run_probe(run, names[i], 0);

		for (size_t j = 0; j < group->count; j++) {
			uint64_t needed =
				BEYOND_32_BITS / (uint64_t)computed_rate(&group->events[j]->event,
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
	struct os_run probe = quickest_probe(run, group);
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

static void measure(struct cpu_run *run)
{
	struct group all = { .count = 0 };

	for_each_planned(expectation, run)
		all.events[all.count++] = expectation;
	if (all.count > 1 && take_together(run, &all))
		return;
	for_each_planned(expectation, run) {
		struct counter counter = counter_of(run, expectation, TRIAL_PAST_32_BITS);
		struct os_run probe = quickest_probe(run, &(struct group){ { expectation }, 1 });

		counter_take_once(&counter, &probe, 1);
	}
}

static void evaluate(struct evaluation *evaluation)
{
	check_windows(evaluation, record_find(&evaluation->readings, TRIAL_PAST_32_BITS));
}

const struct check_info wrap_check = {
	.summary = "a count that passes 2^32",
	.level = LEVEL_FULL,
	.roles = BASIC_ROLE_BITS,
	.measure = measure,
	.evaluate = evaluate,
};
