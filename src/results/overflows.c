/* Overflow trials: the interrupt comes, never early; and how late. */
#include <sys/param.h>

#include "results/evaluation.h"

/* So many trials of one experiment, mostly late, are no accident. */
#define STEADY_TRIALS 8

/* Interrupts that came nearer to a later multiple of the period than to the first. */
static bool is_straggler(const struct bin *bin, int64_t period)
{
	return bin->low >= period + period / 2;
}

static bool at_multiple(const struct bin *bin, int64_t period, int64_t skid)
{
	int64_t near = tolerance.overflow.near_multiple, multiple = (bin->low + near) / period;

	return multiple >= 2 && bin->high <= multiple * period + near + skid;
}

static int64_t count_stragglers(const struct series *counts)
{
	int64_t stragglers = 0;

	for_each_bin(bin, counts)
		stragglers += is_straggler(bin, counts->period) * bin->times;
	return stragglers;
}

/* The median skid without stragglers, in whichever of the cell's series it is longest. */
static int64_t usual_skid(const struct evaluation *evaluation)
{
	int64_t usual = 0;

	for_each_series(counts, &evaluation->readings) {
		if (counts->trial != TRIAL_SIGNALLED || !counts->period)
			continue;
		int64_t all = series_times(counts), prompt = all - count_stragglers(counts);

		if (prompt)
			usual = MAX(usual, series_quantile(counts, (int)(500 * prompt / all)) -
						   counts->period);
	}
	return usual;
}

/*
 * How far past a multiple of the period a straggler may be and count as a later interrupt; or -1 if
 * the stragglers are only the tail of the skid. A tail would spread over the whole period.
 */
static int64_t skid_of_later_interrupts(const struct evaluation *evaluation,
					const struct series *counts)
{
	int64_t prompt = counts->period / tolerance.overflow.prompt_divisor;
	int64_t all = series_times(counts), stragglers = count_stragglers(counts), at_multiples = 0;
	int64_t usual = stragglers ? usual_skid(evaluation) : 0;
	int64_t skid = stragglers < all ? 2 * usual : prompt / 10;

	for_each_bin(bin, counts)
		at_multiples += at_multiple(bin, counts->period, skid) * bin->times;
	if (stragglers == all)
		return all > 2 && at_multiples == all ? skid : -1;
	return usual <= prompt && 2 * at_multiples > stragglers ? skid : -1;
}

/* A bin may lie across the limit. Its readings are then taken to be evenly spread. */
static int64_t count_later_than(const struct bin *bin, int64_t period, int64_t latest)
{
	if (bin->high - period <= latest)
		return 0;
	double share = (double)(bin->high - period - latest) / (double)(bin->high - bin->low + 1);

	return share >= 1 ? bin->times : MAX((int64_t)(share * (double)bin->times), 1);
}

/* Is it late only as a healthy core may be, on a probe that is denser than any ordinary code? */
static bool is_late_by_density(const struct evaluation *evaluation, const struct series *counts)
{
	const struct series *others[MAX_COMPARED];
	const struct grid *grids[MAX_COMPARED];

	if (!counts->probe || 2 * computed_rate(evaluation->cell->event, counts->probe) <=
				      probe_instructions(counts->probe))
		return false;
	for (size_t i = same_series_on_like_cpus(evaluation->grid, counts, others, grids); i--;)
		if (series_quantile(counts, 500) - counts->period >
		    tolerance.overflow.dense_factor * MAX(series_max(others[i]) - counts->period,
							  evaluation->cell->overflows.margin /
								  tolerance.overflow.dense_factor))
			return series_times(counts) < STEADY_TRIALS;
	return true;
}

static void add_wrong_trials(struct evaluation *evaluation, enum symptom symptom,
			     const struct series *counts, int64_t trials)
{
	struct comparison comparison = {
		.series = counts, { counts->period, MAX_READING }, range_of(counts), trials
	};

	add_wrong_point(evaluation, (struct wrong_point){ symptom, .comparison = comparison });
}

/* Returns whether most of its interrupts were beyond rr's margin. */
static bool check_signalled(struct evaluation *evaluation, const struct series *counts)
{
	struct overflows *overflows = &evaluation->cell->overflows;
	int64_t later = skid_of_later_interrupts(evaluation, counts);
	int64_t early = 0, lost = 0, late = 0, skid = -1;
	/* rr allows the core's skid plus the shortest period that it can set. */
	int64_t latest = overflows->margin
				 ? overflows->margin + grid_period_floor(evaluation->grid,
									 evaluation->cell->event)
				 : INT64_MAX;

	for_each_bin(bin, counts) {
		if (bin->low < counts->period) {
			early += bin->times;
		} else if (later >= 0 && at_multiple(bin, counts->period, later)) {
			lost += bin->times;
		} else {
			skid = MAX(skid, bin->high - counts->period);
			late += count_later_than(bin, counts->period, latest);
		}
	}
	bool expected_now_and_then = evaluation->grid->kind->core.quirks.of[QUIRK_UNBOUNDED_SKID] &&
				     2 * late <= series_times(counts);

	if (late && !expected_now_and_then && skid < counts->period / 2 &&
	    is_late_by_density(evaluation, counts)) {
		FOUND(NOT_APPLICABLE, RARE_SKID,
		      "in code that is nearly all branches, the overflow interrupt is later than "
		      "rr allows for; a replay of such code may fail",
		      .detail = textf("On CPU %d it came up to %" PRId64 " branches late, on %s.",
				      evaluation->grid->cpu->number, skid,
				      probe_words(counts->probe)));
		late = 0;
		skid = -1;
	}
	overflows->early += early;
	overflows->lost += lost;
	overflows->late += late;
	overflows->most_skid = MAX(overflows->most_skid, skid);
	if (counts->conditions == WITH(OVERFLOW) &&
	    (!overflows->counts || series_times(counts) > series_times(overflows->counts)))
		overflows->counts = counts;
	conclude_right(evaluation, RESULT_EXACT);
	if (early || lost)
		add_wrong_trials(evaluation,
				 early ? SYMPTOM_EARLY_INTERRUPT : SYMPTOM_LOST_INTERRUPT, counts,
				 early ? early : lost);
	return late >= STEADY_TRIALS && 2 * late > series_times(counts);
}

static void check_unsignalled(struct evaluation *evaluation, const struct series *counts)
{
	struct overflows *overflows = &evaluation->cell->overflows;
	bool others_came = overflows->counts && !overflows->lost;

	/* A counter that never reached its period owed no interrupt. */
	if (series_max(counts) < counts->period) {
		if (evaluation->fit->in_use.slope_is_right &&
		    !evaluation->fit->departs_everywhere && !evaluation->fit->may_vary)
			FOUND(WRONG, UNDERCOUNT,
			      textf("%s undercounted while sampling", EVENT_WORDS),
			      .detail = textf("period %" PRId64 ": only %" PRId64
					      " counted in a run of many periods",
					      counts->period, series_max(counts)),
			      .series = counts, .follows_miscount = true);
		else
			conclude(evaluation, role_is_basic(counts->role) ? RESULT_UNMEASURED
									 : RESULT_UNCONFIRMED);
		return;
	}
	overflows->lost += series_times(counts);
	if (counts->conditions & WITH(NEW_PERIOD) && others_came)
		FOUND(WRONG, PERIOD_IGNORED, "a changed sampling period does not take effect",
		      .detail = textf("%s, period %" PRId64 ": no signal by a count of %" PRId64,
				      EVENT_WORDS, counts->period, series_max(counts)),
		      .series = counts);
	else
		add_wrong_trials(evaluation, SYMPTOM_LOST_INTERRUPT, counts, series_times(counts));
}

static void check_skid(struct evaluation *evaluation, bool steadily_late)
{
	const struct overflows *overflows = &evaluation->cell->overflows;
	const struct grid *grid = evaluation->grid;
	const char *detail = !overflows->late
				     ? NULL
				     : textf("On CPU %d it came up to %" PRId64
					     " branches late, and missed that margin in %" PRId64
					     " of %" PRId64 " trials.",
					     grid->cpu->number, overflows->most_skid,
					     overflows->late, overflows->trials);

	if (overflows->most_skid > tolerance.overflow.longest_skid)
		FOUND(UNCONFIRMED, SKID, "the overflow interrupt comes many periods late",
		      .detail = textf("%s: on CPU %d it came up to %" PRId64 " events late.",
				      EVENT_WORDS, grid->cpu->number, overflows->most_skid));
	else if (overflows->late && grid->kind->core.quirks.of[QUIRK_UNBOUNDED_SKID] &&
		 !steadily_late &&
		 overflows->late * tolerance.overflow.rarely_late_divisor <= overflows->trials)
		FOUND(NOT_APPLICABLE, RARE_SKID,
		      "an overflow interrupt is now and then later than rr allows for, as on any "
		      "Zen; a replay may need a second try",
		      .detail = detail);
	else if (overflows->late)
		FOUND(NOT_APPLICABLE, SKID,
		      textf("the overflow interrupt has more skid than the %" PRId64
			    " branches that rr allows for",
			    overflows->margin),
		      .detail = detail);
}

void check_overflows(struct evaluation *evaluation)
{
	const struct core_events *core = &evaluation->grid->kind->core;
	struct overflows *overflows = &evaluation->cell->overflows;
	bool steadily_late = false;

	if (evaluation->cell->event->role == core->ticks)
		overflows->margin = core->margin;
	/* A changed period sorts after the other trials, which it is held against. */
	for_each_series(series, &evaluation->readings) {
		if (!(series->conditions & WITH(OVERFLOW)) || !series->period || !series->bin_count)
			continue;
		overflows->trials += series_times(series);
		if (series->trial == TRIAL_SIGNALLED)
			steadily_late |= check_signalled(evaluation, series);
		else
			check_unsignalled(evaluation, series);
	}
	check_skid(evaluation, steadily_late);
}
