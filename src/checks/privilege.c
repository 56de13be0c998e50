/* privilege: one group counts an event in user mode, in kernel mode and in both. */
#include <sys/param.h>

#include "measure/point.h"
#include "results/evaluation.h"

#define WINDOWS 16

enum mode_fit {
	MODES_FIT,
	MODES_NEARLY_ADD_UP,
	MODES_DO_NOT_ADD_UP,
	MODES_KERNEL_TOO_LOW,
	MODES_KERNEL_TOO_HIGH,
};

struct mode_comparison {
	enum mode_fit fit;
	int64_t limit, got; /* how much the offending number may and did change with the length */
};

/* The kernel reads the members one after another, which leaves the same remainder at any length. */
static int64_t spread_of_remainders(const struct series *neither)
{
	struct range medians = { INT64_MAX, INT64_MIN };

	for (size_t i = 0; i < PROBE_LENGTHS; i++) {
		int64_t median = series_quantile(&neither[i], 500);

		medians = range_around(medians, (struct range){ median, median });
	}
	return medians.high - medians.low;
}

/* Each array has one probe at its lengths. `neither` is both modes, minus user, minus kernel. */
static struct mode_comparison compare_modes(const struct event *event,
					    const struct series *shortest,
					    const struct series *neither)
{
	const struct series *longest = shortest + PROBE_LENGTHS - 1;
	const struct probe *probe = shortest->probe;
	int64_t iterations = longest->iterations - shortest->iterations;
	int64_t calls = iterations * probe->mix.each[CLASS_SYSTEM_CALL];
	int64_t kernel = series_min(longest) - series_min(shortest),
		spread = spread_of_remainders(neither);
	/* An event without weights is taken to count at least the loop's branch. */
	int64_t user = MAX(computed_count(event, probe, longest->iterations).low -
				   computed_count(event, probe, shortest->iterations).low,
			   iterations);
	int64_t slight =
		(user + (calls ? MAX(kernel, 0) : 0)) * tolerance.kernel_mode.percent / 100;

	if (calls && kernel < calls)
		return (struct mode_comparison){ MODES_KERNEL_TOO_LOW, calls, kernel };
	if (!calls && kernel >= slight)
		return (struct mode_comparison){ MODES_KERNEL_TOO_HIGH, slight, kernel };
	/* The members are on different counters, and each has its own weight for a system call. */
	if (spread >
	    MAX(slight, tolerance.system_call.offset) + calls * tolerance.system_call.weight)
		return (struct mode_comparison){ MODES_DO_NOT_ADD_UP, 0, spread };
	return (struct mode_comparison){ spread ? MODES_NEARLY_ADD_UP : MODES_FIT, 0, spread };
}

/* The least that kernel mode counts in a window: one for each of the probe's system calls. */
static int64_t kernel_mode_floor(const struct series *series)
{
	return series->iterations * series->probe->mix.each[CLASS_SYSTEM_CALL];
}

enum {
	USER,
	KERNEL,
	BOTH,
	MEMBERS
};

/* The series of one probe, at each length. */
struct lengths {
	struct os_run probe[PROBE_LENGTHS];
	struct windows user[PROBE_LENGTHS];
	struct series kernel[PROBE_LENGTHS], neither[PROBE_LENGTHS];
};

static bool take_rounds(struct counter *counter, struct lengths *all, size_t until)
{
	struct taken taken;

	for (size_t i = 0; i || all->user[0].count < until; i = (i + 1) % PROBE_LENGTHS) {
		if (!counter_window(counter, &all->probe[i], &all->user[i].series, &taken))
			return false;
		int64_t user = member_count(&taken.window, USER),
			kernel = member_count(&taken.window, KERNEL);

		windows_add(&all->user[i], user, taken.nanoseconds);
		series_add(&all->kernel[i], kernel);
		series_add(&all->neither[i], member_count(&taken.window, BOTH) - user - kernel);
	}
	return true;
}

static bool take_probe(struct counter *counter, const char *name, const uint64_t *iterations)
{
	struct lengths all;

	for (size_t i = 0; i < PROBE_LENGTHS; i++) {
		all.probe[i] = cpu_run_probe(counter->run, name, iterations[i]);
		windows_begin(&all.user[i], counter, &all.probe[i]);
		all.kernel[i] = all.neither[i] = all.user[i].series;
		all.kernel[i].trial = TRIAL_KERNEL_MODE;
		all.neither[i].trial = TRIAL_NEITHER_MODE;
	}
	bool done = take_rounds(counter, &all, WINDOWS);

	/* Interrupts may have spoilt the minimum or the median of so few. */
	if (done &&
	    compare_modes(&counter->expectation->event, all.kernel, all.neither).fit != MODES_FIT)
		done = take_rounds(counter, &all, ENOUGH_WINDOWS);
	if (done && all.user[0].count == ENOUGH_WINDOWS &&
	    windows_are_interrupted(&all.user[PROBE_LENGTHS - 1]))
		all.kernel[PROBE_LENGTHS - 1].interrupted = ENOUGH_WINDOWS;
	for (size_t i = 0; i < PROBE_LENGTHS; i++) {
		if (all.user[i].count || all.user[i].series.halt)
			windows_record(&all.user[i], counter);
		if (all.kernel[i].bin_count) {
			record_add(counter->run->record, &all.kernel[i]);
			record_add(counter->run->record, &all.neither[i]);
		}
	}
	return done;
}

/* The group has reached only three counters, and each has a filter of its own. */
static void take_copies(struct cpu_run *run, const struct event *event, uint64_t calls)
{
	struct counter model = counter_raw(run, event->role, event->encoding, TRIAL_KERNEL_COPIES);
	struct os_run probe = cpu_run_probe(run, "system-call", calls);
	struct series series = series_for(&model, &probe);
	struct counter copies[OS_MAX_COUNTERS];
	struct taken taken;

	model.attr.members[0].mode = OS_KERNEL;
	counter_map(&model);
	size_t count = copies_start(&model, copies);

	for (size_t i = 0; i < count && counter_window(&copies[i], &probe, &series, &taken); i++) {
		int64_t reading = member_count(&taken.window, 0);

		series_add(&series, reading);
		if (reading < kernel_mode_floor(&series) && !series.slot)
			series.slot = os_event_index(&copies[i].event);
	}
	copies_close(copies, count);
	if (count)
		record_add(run->record, &series);
}

static void measure(struct cpu_run *run)
{
	/* Short enough that some windows of each length escape interrupts. */
	static const uint64_t plain[PROBE_LENGTHS] = { 100, 1000, 4000 };
	static const uint64_t calling[PROBE_LENGTHS] = { 4, 8, 16 };

	for_each_planned(expectation, run) {
		struct counter counter = counter_of(run, expectation, TRIAL_USER_MODE);
		uint64_t config = counter.attr.members[0].config;

		counter.attr.members[KERNEL] = (struct os_member){ config, OS_KERNEL };
		counter.attr.members[BOTH] = (struct os_member){ config, OS_USER_AND_KERNEL };
		counter.attr.member_count = MEMBERS;
		counter.experiment = window_without_switch;
		if (!counter_start(&counter))
			continue;
		bool done = take_probe(&counter, "countdown", plain) &&
			    take_probe(&counter, "system-call", calling);

		counter_close(&counter);
		if (done)
			take_copies(run, &expectation->event, calling[PROBE_LENGTHS - 1]);
	}
}

#define SERIES_PER_TRIAL (2 * PROBE_LENGTHS)

static bool has_all_series(struct evaluation *evaluation, const struct record *trial)
{
	bool all = trial->count == SERIES_PER_TRIAL;

	for_each_series(series, trial)
		all &= require_series(evaluation, series) && series->probe;
	if (!all)
		conclude(evaluation, RESULT_UNMEASURED);
	return all;
}

static void check_probe(struct evaluation *evaluation, const struct series *kernel,
			const struct series *neither)
{
	/* The headline, and what the count was expected to do. */
	static const char *const words[][2] = {
		[MODES_NEARLY_ADD_UP] = { "the user-mode and kernel-mode counts add up to nearly, "
					  "but not exactly, the count of both" },
		[MODES_DO_NOT_ADD_UP] = { "the user-mode and kernel-mode counts do not add up to "
					  "the count of both" },
		[MODES_KERNEL_TOO_LOW] = { "an event that asks for kernel mode does not count it",
					   "at least " },
		[MODES_KERNEL_TOO_HIGH] = { "an event that asks only for kernel mode counts user "
					    "mode too",
					    "less than " },
	};
	const struct series *longest = &kernel[PROBE_LENGTHS - 1];

	for_each_in(series, kernel, PROBE_LENGTHS)
		check_plausible(evaluation, series, 0);

	struct mode_comparison modes =
		compare_modes(&evaluation->fit->in_use.event, kernel, neither);
	const char *bound = words[modes.fit][1];
	bool near = modes.fit == MODES_NEARLY_ADD_UP;

	conclude_right(evaluation, RESULT_WITHIN_BOUNDS);
	/* The kernel's work on an interrupt was in each of the longest windows. */
	if (modes.fit == MODES_KERNEL_TOO_HIGH && longest->interrupted)
		conclude(evaluation, RESULT_UNMEASURED);
	else if (modes.fit != MODES_FIT && evaluation->cell->result != RESULT_WRONG)
		add_draft(evaluation,
			  (struct draft){
				  near ? RESULT_UNCONFIRMED : RESULT_WRONG,
				  near ? CAUSE_UNCONFIRMED_EXPECTATION : CAUSE_PRIVILEGE_MISCOUNT,
				  words[modes.fit][0],
				  textf("%s, probe %s, from %" PRId64 " to %" PRId64
					" iterations: the %s by %" PRId64 ", expected %s%" PRId64,
					EVENT_WORDS, longest->probe->name, kernel->iterations,
					longest->iterations,
					bound ? "kernel-mode count grew" : "difference changed",
					modes.got, bound ? bound : "", modes.limit),
				  .follows_miscount = true, .comes_and_goes = near });
}

static void check_kernel_copies(struct evaluation *evaluation)
{
	const struct series *copies = require_trial(evaluation, TRIAL_KERNEL_COPIES);

	if (!copies || !copies->probe) {
		conclude(evaluation, RESULT_UNMEASURED);
		return;
	}
	struct comparison comparison = compare_bounds(
		evaluation, copies, (struct range){ kernel_mode_floor(copies), MAX_READING });

	if (is_miscount(comparison.fit) && !cell_draft(evaluation->cell, CAUSE_PRIVILEGE_MISCOUNT))
		FOUND(WRONG, PRIVILEGE_MISCOUNT,
		      textf("%s does not count kernel mode",
			    copies->slot ? counter_words(evaluation->machine->arch, copies->slot)
					 : "one counter"),
		      textf("%s, one window on each counter, %s", EVENT_WORDS,
			    COMPARISON_WORDS(&comparison)),
		      .comparison = &comparison, .follows_miscount = true);
}

static void evaluate(struct evaluation *evaluation)
{
	const struct series *user = record_find(&evaluation->readings, TRIAL_USER_MODE);
	struct record user_mode = readings_of_trial(evaluation, TRIAL_USER_MODE);
	struct record kernel = readings_of_trial(evaluation, TRIAL_KERNEL_MODE);
	struct record neither = readings_of_trial(evaluation, TRIAL_NEITHER_MODE);

	if (open_was_denied(evaluation->machine, user)) {
		add_draft(evaluation, not_permitted_draft(evaluation));
		return;
	}
	/* The kernel refuses a group that would not fit even an empty PMU. */
	if (open_was_unsupported(evaluation->machine, user) || found_no_counter(user)) {
		add_draft(evaluation, no_room_draft(evaluation, user));
		return;
	}
	for_each_series(series, &user_mode)
		check_windows(evaluation, series);
	if (!has_all_series(evaluation, &user_mode) || !has_all_series(evaluation, &kernel) ||
	    !has_all_series(evaluation, &neither))
		return;
	for (size_t i = 0; i < SERIES_PER_TRIAL; i += PROBE_LENGTHS)
		check_probe(evaluation, &kernel.series[i], &neither.series[i]);
	check_kernel_copies(evaluation);
}

static bool has_cell(const struct cell_choice *choice)
{
	return choice->usual && choice->event->standing != STANDING_INEXACT;
}

const struct check_info privilege_check = {
	.summary = "user mode and kernel mode add up",
	.level = LEVEL_FULL,
	.roles = BASIC_ROLE_BITS,
	.one_counter = true,
	.has_cell = has_cell,
	.measure = measure,
	.evaluate = evaluate,
};
