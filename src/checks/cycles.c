/* cycles: no count can be computed, but a chain of multiplications has a least duration. */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "measure/point.h"
#include "results/evaluation.h"

/* Even at one cycle for each, the chain then lasts ten million cycles. */
#define MULTIPLICATIONS 10000000

static void take_chain(struct cpu_run *run, const struct event *event)
{
	struct counter counter = counter_raw(run, event->role, event->encoding, TRIAL_CHAIN);
	struct os_run probe =
		cpu_run_probe(run, "multiply-chain", MULTIPLICATIONS / PROBE_CHAIN_LENGTH);
	struct series first = series_for(&counter, &probe), copy = first;
	struct taken taken;

	copy.trial = TRIAL_CHAIN_COPY;
	counter.label = first;
	counter.experiment = window_without_switch;
	/* Only for the index: asking for user access might change which counter it gets. */
	counter.attr.mapped = true;
	counter.attr.members[1] = counter.attr.members[0];
	counter.attr.member_count = event->role == ROLE_CYCLES ? 2 : 1;
	if (!has_room_for_second(&counter) || !counter_start(&counter))
		return;
	if (counter_window(&counter, &probe, &first, &taken)) {
		series_add(&first, member_count(&taken.window, 0));
		if (series_min(&first) < MULTIPLICATIONS && counter.attr.member_count > 1)
			first.slot = os_event_index(&counter.event);
		if (counter.attr.member_count > 1) {
			series_add(&copy, member_count(&taken.window, 1));
			record_add(run->record, &copy);
		}
	}
	counter_close(&counter);
	record_add(run->record, &first);
}

static void measure(struct cpu_run *run)
{
	for_each_planned(expectation, run)
		take_chain(run, &expectation->event);
}

/* `other` is what a second counter read meanwhile, or 0. */
static void check_at_least(struct evaluation *evaluation, const struct series *series,
			   int64_t least, int64_t other)
{
	struct comparison comparison =
		compare_bounds(evaluation, series, (struct range){ least, MAX_READING });
	const char *counter = series->slot ? counter_words(evaluation->machine->arch, series->slot)
					   : "one counter";

	conclude(evaluation, RESULT_WITHIN_BOUNDS);
	check_plausible(evaluation, series, least);
	if (is_miscount(comparison.fit))
		FOUND(WRONG, CYCLES_MISCOUNT,
		      textf("%s %s%s", EVENT_WORDS,
			    series_moved(series) ? "are fewer than the probe must have taken"
						 : "read 0",
			    other >= least ? textf(" on %s", counter) : ""),
		      textf("%s%s", COMPARISON_WORDS(&comparison),
			    other >= least
				    ? textf("\nAnother counter read %" PRId64 " meanwhile.", other)
				    : ""),
		      .comparison = &comparison, .follows_miscount = true,
		      /* Otherwise a guest's silent reference cycles pass for a filtered event. */
		      .needs_witness = series->role == ROLE_REF_CYCLES);
}

/* How far apart a CPU's core cycles and reference cycles are; 0 if it lacks either. */
static double clock_distance(const struct grid *grid)
{
	double distance = 0;

	for (enum role role = ROLE_CYCLES; role <= ROLE_REF_CYCLES; role++) {
		const struct event *event = core_event(&grid->kind->core, role);
		struct record readings = event ? record_of_event(grid->record, CHECK_CYCLES, event)
					       : (struct record){ 0 };
		const struct series *chain = record_find(&readings, TRIAL_CHAIN);

		if (!series_done(chain) || series_min(chain) <= 0)
			return 0;
		distance = log((double)series_min(chain)) - distance;
	}
	return fabs(distance);
}

/* The majority is right. Of two CPUs, that whose two kinds of cycles are nearer each other. */
static void check_like_cpus(struct evaluation *evaluation, const struct series *own, int64_t least,
			    int64_t factor)
{
	const struct grid *grid = evaluation->grid;
	const struct series *others[MAX_COMPARED];
	const struct grid *grids[MAX_COMPARED];
	int apart = 0, near = 1, witness = 0;

	for (size_t i = same_series_on_like_cpus(grid, own, others, grids); i--;) {
		int64_t low = MIN(series_min(own), series_min(others[i])),
			high = MAX(series_min(own), series_min(others[i]));

		if (series_min(others[i]) < least ||
		    series_min(others[i]) - least > tolerance.implausible_excess)
			continue;
		*(high / factor > low ? &apart : &near) += 1;
		witness = high / factor > low ? (int)i : witness;
	}
	if (apart < near || evaluation->cell->result != RESULT_WITHIN_BOUNDS)
		return;

	double ours = clock_distance(grid), theirs = clock_distance(grids[witness]);
	struct draft draft = {
		RESULT_WRONG,
		CAUSE_CYCLES_MISCOUNT,
		textf("%s are far from those of other CPUs of this kind, on the same probe",
		      EVENT_WORDS),
		textf("It read %" PRId64 ", and CPU %d read %" PRId64 ".", series_min(own),
		      grids[witness]->cpu->number, series_min(others[witness])),
		.needs_witness = true,
		.follows_miscount = true
	};

	if (apart == near &&
	    (ours == 0 || theirs == 0 || fabs(ours - theirs) < log((double)factor) / 2)) {
		draft.result = RESULT_UNCONFIRMED;
		draft.cause = CAUSE_UNCONFIRMED_EXPECTATION;
	}
	if (apart > near || ours >= theirs || draft.result != RESULT_WRONG)
		add_draft(evaluation, draft);
}

/* No core starts a multiplication before the one that it depends on has had a cycle. */
static void check_core_cycles(struct evaluation *evaluation, const struct series *first)
{
	const struct series *copy = require_trial(evaluation, TRIAL_CHAIN_COPY);
	int64_t one = series_min(first), other = copy ? series_min(copy) : 0;
	int64_t least = first->iterations * PROBE_CHAIN_LENGTH;

	check_at_least(evaluation, first, least, other);
	if (!copy)
		return;
	check_at_least(evaluation, copy, least, one);
	if (evaluation->cell->result != RESULT_WRONG &&
	    llabs(one - other) > MAX(one, other) / 100 * tolerance.cycles.percent)
		FOUND(WRONG, CYCLES_MISCOUNT,
		      textf("two counters of %s disagree over the same window", EVENT_WORDS),
		      textf("one read %" PRId64 " and the other %" PRId64, one, other),
		      .follows_miscount = true);
	check_like_cpus(evaluation, copy, least, tolerance.cycles.apart_factor);
}

/* Their rate has nothing to do with the core's, and a hypervisor may filter them. */
static void check_reference_cycles(struct evaluation *evaluation, const struct series *series)
{
	if (!series_moved(series) && evaluation->machine->environment.guest &&
	    !only_this_cpu_lacks(evaluation, series)) {
		add_draft(evaluation, missing_event_draft(evaluation, series));
		return;
	}
	check_at_least(evaluation, series, 1, 0);
	check_like_cpus(evaluation, series, 1, tolerance.cycles.reference_apart_factor);
}

static void evaluate(struct evaluation *evaluation)
{
	const struct series *first = record_find(&evaluation->readings, TRIAL_CHAIN);

	if (kind_lacks(evaluation, first))
		add_draft(evaluation, missing_event_draft(evaluation, first));
	else if (found_no_counter(first))
		add_draft(evaluation, no_room_draft(evaluation, first));
	else if (require_series(evaluation, first))
		(evaluation->cell->event->role == ROLE_CYCLES
			 ? check_core_cycles
			 : check_reference_cycles)(evaluation, first);
}

const struct check_info cycles_check = {
	.summary = "core cycles and reference cycles",
	.level = LEVEL_FULL,
	.roles = ROLE_BIT(ROLE_CYCLES) | ROLE_BIT(ROLE_REF_CYCLES),
	.measure = measure,
	.evaluate = evaluate,
};
