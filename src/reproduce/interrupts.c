/* Recipes for overflow interrupts that are lost, early or late, and for wrong samples. */
#include <inttypes.h>

#include "reproduce/recipe.h"

#define STEADY_TRIES 10
#define LONG_TRIES 3
/* A fault that comes and goes gets time to strike so often, at the rate in the report. */
#define STRIKES 15
#define MOST_TRIES 1000000
#define SAMPLING_TRIES 6
#define ANY_SKID "the period, and any plausible skid"

static const struct overflows *overflows_of(const struct recipe *recipe)
{
	const struct grid *grid = recipe->finding->example;
	const struct event *event =
		core_event_named(&grid->kind->core, recipe->expectation->event.name);
	const struct cell *cell = grid_cell(grid, event, recipe->series->check);

	return cell && cell->overflows.trials ? &cell->overflows : NULL;
}

/* The interrupt may be so late. `wrong` of the cell's trials were wrong. */
static bool allow_skid(struct recipe *recipe, int64_t skid, int64_t wrong, int64_t trials)
{
	int64_t rate = MAX(computed_rate(&recipe->expectation->event, &recipe->loop), 1);
	int64_t whole = recipe->period + skid;
	bool steady = wrong >= trials;

	RECIPE_TAKES(recipe, "kind=overflow");
	recipe->expected = (struct range){ recipe->period, whole };
	recipe->iterations = (whole + whole / 4) / rate;
	recipe->tries =
		steady ? (skid > tolerance.overflow.longest_skid ? LONG_TRIES : STEADY_TRIES)
		       : MIN(STRIKES * trials / MAX(wrong, 1), MOST_TRIES);
	recipe->tolerated = steady ? recipe->tries / 2 : 0;
	return recipe->period;
}

bool overflow_recipe(struct recipe *recipe)
{
	const struct overflows *overflows = recipe->expectation ? overflows_of(recipe) : NULL;
	bool early = recipe->finding->cause->code == CAUSE_EARLY_INTERRUPT;
	int64_t skid = tolerance.overflow.longest_skid;

	if (!overflows || recipe->series != recipe->finding->series)
		return false;
	recipe->reason = ANY_SKID;
	if (recipe->series->trial == TRIAL_SIGNALLED) {
		skid = MAX(recipe->period - tolerance.overflow.near_multiple - 1, 0);
		recipe->reason =
			early ? "the period" : "the period, and any skid short of a second one";
	}
	/* Where none ever came, it can afford to wait as long as the report did. */
	if (recipe->series->trial == TRIAL_UNSIGNALLED && overflows->lost >= overflows->trials)
		skid = MAX(skid, series_min(recipe->series) - recipe->period - 1);
	if (!allow_skid(recipe, skid, early ? overflows->early : overflows->lost,
			overflows->trials))
		return false;
	if (early)
		recipe->expected.high = MAX_READING;
	return true;
}

bool skid_recipe(struct recipe *recipe)
{
	const struct overflows *overflows = recipe->expectation ? overflows_of(recipe) : NULL;
	const struct grid *grid = recipe->finding->example;
	const struct series *series = recipe->series;

	if (!overflows)
		return false;

	const struct event *event =
		core_event_named(&grid->kind->core, recipe->expectation->event.name);
	int64_t rate = MAX(computed_rate(event, &recipe->loop), 1);
	int64_t skid = overflows->margin ? overflows->margin + grid_period_floor(grid, event)
					 : tolerance.overflow.longest_skid;

	/* rr's margin suits ordinary code. In denser code, a like CPU's skid is no fault. */
	if (2 * rate > probe_instructions(&recipe->loop))
		skid = MAX(skid, tolerance.overflow.dense_factor *
					 (recipe->on_like_cpus - recipe->period));

	int64_t late = compare_with_range(series, (struct range){ 0, recipe->period + skid })
			       .wrong_windows;

	recipe->reason = overflows->margin
				 ? "the period, and the skid that rr allows for on this core"
				 : ANY_SKID;
	if (!late || !allow_skid(recipe, skid, late, series_times(series)))
		return false;
	/* Long enough to show how late it is. */
	recipe->iterations =
		MAX(recipe->iterations, MIN(2 * series_max(series) / rate, MAX_ITERATIONS));
	if (!recipe->tolerated && grid->kind->core.quirks.of[QUIRK_UNBOUNDED_SKID]) {
		recipe->tries *= tolerance.overflow.rarely_late_divisor;
		recipe->tolerated = recipe->tries / tolerance.overflow.rarely_late_divisor;
	}
	return true;
}

bool samples_recipe(struct recipe *recipe)
{
	if (!recipe->expectation || !recipe->period)
		return false;

	const struct event *event = &recipe->expectation->event;
	struct range whole = computed_count(event, &recipe->loop, recipe->iterations);
	int64_t due = whole.low / recipe->period, percent = tolerance.sampling.percent;

	RECIPE_TAKES(recipe, "kind=samples");
	recipe->conditions |= WITH(RING);
	recipe->tries = SAMPLING_TRIES;
	recipe->tolerated = 1;
	if (recipe->series->trial == TRIAL_SAMPLES_IN_PROBE) {
		RECIPE_TAKES(recipe, "with=in-loop");
		recipe->expected = (struct range){ percent, 100 };
		recipe->reason = "the percentage of samples that point into the loop";
		return true;
	}
	recipe->expected = (struct range){ (due * percent + 99) / 100, due + 2 };
	if (event->erratum || event->speculative)
		recipe->expected.high *= tolerance.erratum.factor;
	recipe->reason =
		textf("the loop lasts %" PRId64 " periods, and a few samples may be lost", due);
	return compare_with_range(recipe->series, recipe->expected).wrong_windows;
}
