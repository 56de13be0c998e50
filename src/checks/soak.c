/*
 * soak: plain windows and overflows by the million, and between them points drawn from the whole
 * space. Each turn on a CPU adds to the same series, so memory stays bounded.
 */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "measure/point.h"
#include "os/host.h"
#include "results/evaluation.h"

/* Windows of about equal cost; a system call is worth some hundreds of instructions. */
#define WINDOW_INSTRUCTIONS 4000
#define SYSTEM_CALL_COST 400
/* A round has so many windows of each probe, and so many overflow trials. */
#define WINDOWS_IN_ROUND 12
#define OVERFLOWS_IN_ROUND 14
#define USER_READ_ROUNDS 32
/* Those and the quirks need events of their own, so they come only in some rounds. */
#define ROUNDS_FOR_EXTRAS 8
/* Drawn points get this long for each nanosecond of plain ones. */
#define DRAWN_SHARE 0.5
#define SHORTEST_DRAW_NS 10000
/* Only wrong points keep their readings, and a CPU keeps at most so many series of them. */
#define MOST_KEPT_SERIES 1024
/*
 * A round counts as time soaked for at most so many times the CPU time that it got. That allows
 * for sharing the CPU, as with --load, but not for being stopped or starved.
 */
#define MOST_TIME_PER_CPU_TIME 4
/* A soak that ran for less than this share of its duration was cut short. */
#define WHOLE_SOAK_PERCENT 90

static struct os_run soak_length(const struct probe *probe)
{
	int64_t cost = probe_instructions(probe) +
		       (int64_t)probe->mix.each[CLASS_SYSTEM_CALL] * SYSTEM_CALL_COST;

	return (struct os_run){ .probe = probe,
				.iterations = (uint64_t)(WINDOW_INSTRUCTIONS / MAX(cost, 1)) };
}

static void record_error_time(struct cpu_run *run, const struct expectation *expectation)
{
	record_number(run,
		      &(struct series){ .check = CHECK_SOAK,
					.role = expectation->event.role,
					.encoding = expectation->event.encoding },
		      TRIAL_ERROR_TIMES, (int64_t)((os_now() - run->soak->start) / 1000000));
}

/* False if the event could not be measured. */
static bool take_plain(struct cpu_run *run, const struct expectation *expectation, int64_t period)
{
	struct counter counter = counter_of(run, expectation, TRIAL_REPEATED);
	struct os_run length = soak_length(expectation->first_probe);
	bool going = true, wrong = false;

	if (!counter_start_on(&counter, &length))
		return false;
	for (; length.probe && going;
	     length.probe = next_probe_of(&expectation->event, length.probe + 1)) {
		length = soak_length(length.probe);

		struct series series = counter_repeat(&counter, &length, WINDOWS_IN_ROUND);

		going = !series.halt;
		wrong |= series.bin_count && is_miscount(compare_series(expectation, &series).fit);
		cpu_run_record(run, &series, expected_count(expectation, &series).low);
	}
	counter_close(&counter);
	counter = overflow_counter(run, expectation, period);
	if (going && role_is_basic(expectation->event.role))
		wrong |= overflows_take(&counter, cpu_run_probe(run, "countdown", 0), NULL,
					OVERFLOWS_IN_ROUND);
	if (wrong)
		record_error_time(run, expectation);
	return going;
}

static int64_t count_wrong(const struct expectation *expectation, const struct series *series)
{
	struct range prompt = { series->period, series->period * 3 / 2 };
	struct comparison comparison = series->conditions & WITH(OVERFLOW)
					       ? compare_with_range(series, prompt)
					       : compare_series(expectation, series);

	return is_miscount(comparison.fit) ? comparison.wrong_windows : 0;
}

/* Adds a drawn series to the totals of each of its conditions. */
static void tally(struct cpu_run *run, const struct expectation *expectation,
		  const struct series *series, int64_t wrong)
{
	uint32_t overflow = series->conditions & WITH(OVERFLOW);
	int64_t right = series_times(series) - wrong;

	for_each_condition(condition, series->conditions & (CONDITION_BIT(CONDITIONS_ON_AXES) - 1) &
					      ~overflow) {
		struct series total = { .check = CHECK_SOAK,
					.role = series->role,
					.encoding = expectation->event.encoding,
					.trial = TRIAL_DRAWN,
					.conditions = CONDITION_BIT(condition) | overflow };

		if (right)
			series_add(&total, 0)->times = right;
		if (wrong)
			series_add(&total, 1)->times = wrong;
		cpu_run_record(run, &total, 0);
	}
}

/* Takes over the series. One that is wrong replaces an earlier one of the same experiment. */
static void keep(struct record *record, struct series *series, bool wrong)
{
	size_t kept = 0;

	for_each_in(other, record->series, record->count) {
		if (!series_compare(other, series)) {
			free(wrong ? other->bins : series->bins);
			*other = wrong ? *series : *other;
			return;
		}
		kept += other->check == CHECK_SOAK && other->trial != TRIAL_DRAWN &&
			other->conditions;
	}
	if (kept < MOST_KEPT_SERIES)
		record_add(record, series);
	else
		free(series->bins);
}

static void take_drawn(struct cpu_run *run, const struct expectation *expectation,
		       const struct space *space)
{
	struct record *record = run->record;
	struct point point = draw_point(space, run->evidence->request.seed,
					&run->soak->drawn[expectation - run->expected]);
	size_t first = record->count;

	run->check = CHECK_COMBINATIONS;

	bool wrong = points_explore(run, expectation, &point, 1);
	struct record drawn = { must(calloc(record->count - first + 1, sizeof(struct series))),
				record->count - first };

	memcpy(drawn.series, record->series + first, drawn.count * sizeof(struct series));
	record->count = first;
	run->check = CHECK_SOAK;
	for_each_in(series, drawn.series, drawn.count) {
		bool has_windows = series->bin_count && series->probe;
		bool trapped = series->halt == HALT_ERROR && series->error == EFAULT;
		int64_t errors = has_windows ? count_wrong(expectation, series) : 0;

		if (has_windows && series->trial != TRIAL_GAP)
			tally(run, expectation, series, errors);
		series->check = CHECK_SOAK;
		if (trapped || (wrong && has_windows && series->conditions))
			keep(record, series, errors || trapped);
		else
			free(series->bins);
	}
	free(drawn.series);
	if (wrong)
		record_error_time(run, expectation);
}

/* False if no event could be measured. */
static bool take_round(struct cpu_run *run, const struct space *spaces, bool extras)
{
	bool any = false;

	for_each_planned(expectation, run) {
		const struct space *space = &spaces[expectation - run->expected];
		double *owed = &run->soak->owed[expectation - run->expected];
		uint64_t start = os_cpu_time();

		if (!space->event ||
		    !take_plain(run, expectation, period_for_skid(run, &expectation->event)))
			continue;
		any = true;
		if (extras && space->values[AXIS_READING][1] == WITH(USER_READ))
			point_take(run, expectation,
				   (struct point){ WITH(USER_READ), expectation->first_probe },
				   USER_READ_ROUNDS);

		/* By CPU time, or a soak that was stopped would go on drawing for half as long. */
		*owed += (double)(os_cpu_time() - start) * DRAWN_SHARE;
		/* A coarse clock may stand still for many draws. */
		while (*owed > 0) {
			start = os_now();
			take_drawn(run, expectation, space);
			*owed -= (double)MAX(os_now() - start, SHORTEST_DRAW_NS);
		}
	}
	if (any && extras)
		quirks_check.measure(run);
	return any;
}

static void measure(struct cpu_run *run)
{
	struct space *spaces = must(calloc(run->core.count, sizeof(*spaces)));
	uint64_t now = os_now(), cpu_time = os_cpu_time();
	struct os_load *load = run->evidence->request.load ? os_load_start(run->cpu->number) : NULL;

	if (run->evidence->request.load)
		record_number(run, &(struct series){ .check = CHECK_SOAK, .role = ROLE_NONE },
			      TRIAL_LOAD, load != NULL);

	for_each_planned(expectation, run)
		if (!space_for(&spaces[expectation - run->expected], run, expectation))
			spaces[expectation - run->expected].event = NULL;
	for (unsigned int round = 0; take_round(run, spaces, round % ROUNDS_FOR_EXTRAS == 0);
	     round++) {
		uint64_t start = now, cpu_time_at_start = cpu_time;

		now = os_now();
		cpu_time = os_cpu_time();
		run->soak->soaked +=
			MIN(now - start, (cpu_time - cpu_time_at_start) * MOST_TIME_PER_CPU_TIME);
		if (now >= run->soak->until || host_interrupted())
			break;
	}
	os_load_stop(load);
	free(spaces);
}

static void evaluate(struct evaluation *evaluation)
{
	const struct series *trials = record_find(&evaluation->readings, TRIAL_SIGNALLED);

	check_points_if_meaningful(evaluation);
	if (evaluation->has_result)
		quirks_check.evaluate(evaluation);
	if (kind_lacks(evaluation, trials))
		add_draft(evaluation, no_sampling_draft(trials));
}

static void evaluate_time(struct evaluation *evaluation)
{
	const struct evidence *evidence = evaluation->evidence;
	struct record soak = record_of_check(evaluation->grid->record, CHECK_SOAK);
	const struct series *due = record_find(&evaluation->readings, TRIAL_TIME_DUE),
			    *got = record_find(&evaluation->readings, TRIAL_TIME_SOAKED);
	const struct series *load = record_find(&evaluation->readings, TRIAL_LOAD);

	conclude(evaluation,
		 record_find(&soak, TRIAL_REPEATED) ? RESULT_NOT_APPLICABLE : RESULT_UNMEASURED);
	if (evaluation->cell->result)
		return;
	if (series_done(due) && series_done(got) &&
	    series_min(got) * 100 < series_min(due) * WHOLE_SOAK_PERCENT)
		FOUND(UNMEASURED, INCONCLUSIVE, "the soak did not get the time that was asked for",
		      textf("CPU %d was soaked for %.1f s of %.1f s.",
			    evaluation->grid->cpu->number, (double)series_min(got) / 1e6,
			    (double)series_min(due) / 1e6),
		      { "soak-starved" }, .machine_wide = true);
	else if (evidence->soaked_ms * 100 < evidence->request.soak_ms * WHOLE_SOAK_PERCENT)
		FOUND(UNAVAILABLE, SOAK_CUT_SHORT,
		      textf("the soak ran for only %.1f s of the %.10g s asked for",
			    (double)evidence->soaked_ms / 1000,
			    (double)evidence->request.soak_ms / 1000),
		      .machine_wide = true, .comes_and_goes = true);
	if (series_done(load) && series_min(load) < 1)
		FOUND(UNMEASURED, INCONCLUSIVE,
		      "the thread for --load could not be started, so the soak ran without load",
		      .when = { "no-load" }, .machine_wide = true);
}

const struct check_info soak_check = {
	.summary = "points drawn from all the other checks, again and again",
	.level = LEVEL_COMMAND,
	.roles = BASIC_ROLE_BITS | FURTHER_ROLE_BITS,
	.has_cell = usual_or_single_event,
	.row = &setup_row,
	.evaluate_row = evaluate_time,
	.measure = measure,
	.evaluate = evaluate,
};
