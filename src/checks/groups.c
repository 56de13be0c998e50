/* groups: a group that opens also runs, and its members cover the same interval. */
#include <errno.h>

#include "arch/arch.h"
#include "measure/point.h"
#include "results/evaluation.h"

#define WINDOWS 8

static const struct event groups_row = { .name = "groups", .role = ROLE_NONE, .optional = true };

/* Pinned, so that it gets at once the counters that perf's group would get in its turn. */
static struct counter group_of(struct cpu_run *run, const struct expectation *copied, size_t size)
{
	struct counter group = counter_of(run, copied, TRIAL_MEMBER);

	for (size_t i = 1; i < size; i++)
		group.attr.members[i] = group.attr.members[0];
	group.attr.member_count = size;
	group.attr.enable_on_exec = true;
	return group;
}

/* Returns the size of the largest group that runs. `cycles` lead it, unless they are NULL. */
static size_t take_sizes(struct cpu_run *run, const struct expectation *copied,
			 const struct event *cycles)
{
	struct series opened = { .check = run->check,
				 .role = ROLE_NONE,
				 .trial = TRIAL_LARGEST_OPENED,
				 .slot = cycles != NULL },
		      running = opened, failure = opened;
	size_t opens = 0, runs = 0;

	for (; opens < OS_MAX_GROUP; opens++) {
		struct counter group = group_of(run, copied, opens + 1);

		if (cycles)
			group.attr.members[0].config = cycles->encoding.config;
		if (!counter_open(&group, &failure))
			break;
		os_event_enable(&group.event);
		runs = counter_is_running(&group) ? opens + 1 : runs;
		counter_close(&group);
	}
	if (!cpu_run_stayed(run))
		failure.halt = HALT_MOVED;
	/* EINVAL is how the kernel says that a group is too large. */
	if (failure.halt && (failure.halt != HALT_OPEN || failure.error != EINVAL || !opens)) {
		record_add(run->record, &failure);
		return runs;
	}
	running.trial = TRIAL_LARGEST_RUNNING;
	series_add(&opened, (int64_t)opens);
	series_add(&running, (int64_t)runs);
	record_add(run->record, &opened);
	record_add(run->record, &running);
	return runs;
}

static void take_members(struct cpu_run *run, const struct expectation *copied, size_t size)
{
	struct counter group = group_of(run, copied, size);
	struct os_run probe = { .probe = copied->first_probe,
				.iterations = probe_length(&copied->event, copied->first_probe,
							   PROBE_LENGTHS - 1) };
	struct windows members[OS_MAX_GROUP];
	struct taken taken;

	if (!counter_start_on(&group, &probe))
		return;
	for (group.label.slot = 0; group.label.slot < size; group.label.slot++)
		windows_begin(&members[group.label.slot], &group, &probe);
	while (members->count < WINDOWS && counter_window(&group, &probe, &members->series, &taken))
		for (size_t i = 0; i < size; i++)
			windows_add(&members[i], member_count(&taken.window, i), taken.nanoseconds);
	counter_close(&group);
	for (size_t i = 0; i < size && (!i || members->count); i++)
		windows_record(&members[i], &group);
}

static void measure(struct cpu_run *run)
{
	const struct event *cycles = core_event(&run->core, ROLE_CYCLES);

	for_each_planned(copied, run) {
		size_t runs = take_sizes(run, copied, NULL);

		take_members(run, copied,
			     MAX(runs - (runs && last_copy_is_unfiltered(run->evidence,
									 copied->event.encoding)),
				 1));
		if (cycles)
			take_sizes(run, copied, cycles);
	}
}

static const struct series *find_size(const struct grid *grid, enum trial trial, bool with_cycles)
{
	struct record sizes = record_of_event(grid->record, CHECK_GROUPS, &groups_row);

	for_each_series(series, &sizes)
		if (series->trial == trial && series->slot == with_cycles)
			return series;
	return NULL;
}

static void check_sizes(struct evaluation *evaluation, bool with_cycles)
{
	const struct series *opened =
		find_size(evaluation->grid, TRIAL_LARGEST_OPENED, with_cycles);
	const struct series *ran = find_size(evaluation->grid, TRIAL_LARGEST_RUNNING, with_cycles);

	/* It is for `cycles` to say that they are missing. */
	if ((with_cycles && (!opened || open_was_unsupported(evaluation->machine, opened))) ||
	    !require_series(evaluation, opened) || !require_series(evaluation, ran))
		return;
	conclude(evaluation, RESULT_EXACT);

	int64_t missing = series_min(opened) - series_min(ran);

	/* Where firmware picks the counters, a group of any size opens. */
	if (missing > 0 && !arch_info[evaluation->machine->arch]->firmware_picks_counters)
		FOUND(UNAVAILABLE, FEW_COUNTERS,
		      "a group that needs every counter opens, but never runs",
		      textf("A group of %" PRId64
			    " events%s opens, and the largest that runs has %" PRId64 ".",
			    series_min(opened), with_cycles ? " with cycles among them" : "",
			    series_min(ran)),
		      .when = { "group",
				missing == 1 && machine_watchdog_has_counter(evaluation->machine)
					? "only-watchdog"
					: NULL });
}

static void evaluate_row(struct evaluation *evaluation)
{
	check_sizes(evaluation, false);
	check_sizes(evaluation, true);
}

/* If all members are wrong, so is the event. If only some are, so is the group. */
static void evaluate(struct evaluation *evaluation)
{
	struct record members = readings_of_trial(evaluation, TRIAL_MEMBER);
	struct comparison wrong[OS_MAX_GROUP];
	size_t count = 0;

	if (found_no_counter(members.series)) {
		add_draft(evaluation, no_room_draft(evaluation, members.series));
		return;
	}
	for_each_in(member, members.series, MIN(members.count, OS_MAX_GROUP)) {
		wrong[count] = compare_windows(evaluation, &evaluation->fit->in_use, member);
		count += is_miscount(wrong[count].fit);
	}
	for_each_in(comparison, wrong, count)
		if (count == members.count)
			add_wrong_point(evaluation,
					(struct wrong_point){ .comparison = *comparison });
		else
			FOUND(WRONG, GROUP_ERROR, "copies of one event in a group read differently",
			      textf("%s, member %" PRId64 " of %zu, %s", EVENT_WORDS,
				    (int64_t)comparison->series->slot + 1, members.count,
				    COMPARISON_WORDS(comparison)),
			      .comparison = comparison, .follows_miscount = true,
			      .comes_and_goes =
				      comparison->wrong_windows < series_times(comparison->series));
}

static bool has_cell(const struct cell_choice *choice)
{
	return choice->single && choice->event->role == choice->single->event.role;
}

static struct use_advice advise(const struct evidence *evidence, const struct grid *grid)
{
	const struct series *alone = find_size(grid, TRIAL_LARGEST_RUNNING, false);
	const struct series *led = find_size(grid, TRIAL_LARGEST_RUNNING, true);
	struct record readings = record_of_check(grid->record, CHECK_GROUPS);
	const struct series *member = record_find(&readings, TRIAL_MEMBER);
	const char *leader = EVENT_TO_ADVISE(ROLE_CYCLES),
		   *other = EVENT_TO_ADVISE(ROLE_INSTRUCTIONS, ROLE_BRANCHES);
	struct use_advice advice = { 0 };

	if (!member || !series_done(alone))
		return advice;
	/* Some cores allow each kind of event only some of their counters. */
	advice.fact =
		textf("A group runs with %s %" PRId64 " %s event%s",
		      series_min(alone) < OS_MAX_GROUP ? "up to" : "at least", series_min(alone),
		      member->role == ROLE_INSTRUCTIONS ? "instruction" : "branch",
		      plural((uint64_t)series_min(alone)));
	if (series_done(led) && series_min(led) > 1) {
		TEXT_ADD(advice.fact, ", ", "or with cycles and %" PRId64 " of them",
			 series_min(led) - 1);
		advice.command =
			leader && other ? textf("perf stat -e '{%s,%s}'", leader, other) : NULL;
	}
	advice.fact = textf("%s.", advice.fact);
	return advice;
}

const struct check_info groups_check = {
	.summary = "a group that opens also runs, and its members count alike",
	.level = LEVEL_FULL,
	.roles = BASIC_ROLE_BITS,
	.one_counter = true,
	.has_cell = has_cell,
	.row = &groups_row,
	.measure = measure,
	.evaluate = evaluate,
	.evaluate_row = evaluate_row,
	.advise = advise,
};
