/* Recipes for the faults that `pmucheck perf` finds, other than wrong counts. */
#include <inttypes.h>

#include "checks/sampler.h"
#include "checks/top_down.h"
#include "reproduce/recipe.h"
#include "tables/generic.h"

#define QUIET_TRIES 16
/* Each takes seconds. */
#define MULTIPLEX_TRIES 2

/* A neighbour or an interrupt may upset any one try, so the best counts. */
static bool best_of(struct recipe *recipe, int64_t tries, struct range expected, const char *reason)
{
	recipe->expected = expected;
	recipe->reason = reason;
	recipe->tries = tries;
	recipe->tolerated = tries - 1;
	return recipe->series == recipe->finding->series;
}

static bool take_top_down(struct recipe *recipe)
{
	const struct grid *grid = recipe->finding->example;
	struct method method = top_down_method(grid->cpu, &grid->kind->core);
	const struct formula *formula = method.formula;

	if (!formula || recipe->series->slot >= QUANTITIES)
		return false;

	const int8_t *weights = formula->weights[recipe->series->slot];

	for (size_t i = 1; i < method.count; i++)
		TEXT_ADD(recipe->parts, "\n", "\t{ 0x%" PRIx64 ", %d, %d }, /* %s */",
			 method.configs[i], weights[i], formula->weights[ALL_PARTS][i],
			 formula->events[i]);
	recipe->share = textf("%ssum / %s", weights[0] ? textf("%d + ", weights[0]) : "",
			      method.width ? textf("%g", method.width) : "(all ? all : 1)");
	recipe->encoding = (struct encoding){ .config = method.configs[0] };
	recipe->event_words = formula->events[0];
	RECIPE_TAKES(recipe, method.width ? "kind=top-down" : "kind=top-down with=parts-width");
	return true;
}

bool law_recipe(struct recipe *recipe)
{
	bool top_down = recipe->series->check == CHECK_TOP_DOWN;

	recipe->bytes = recipe->period;
	recipe->period = 0;
	if (text_equal(recipe->loop.name, "pointer-chase") &&
	    (recipe->bytes < CHASE_STRIDE || recipe->bytes & (recipe->bytes - 1)))
		return false;
	if (recipe->series->trial == TRIAL_RANDOM)
		RECIPE_TAKES(recipe, "with=random");
	if (top_down && !take_top_down(recipe))
		return false;
	if (!top_down) {
		recipe->event_words = generic_name(recipe->encoding.config);
		RECIPE_TAKES(recipe, "kind=count");
	}
	return best_of(
		recipe, LAW_ATTEMPTS, recipe->finding->allowed,
		top_down ? "the share that is expected above, in thousandths, with a wide margin"
			 : "the share that is expected above, with a wide margin");
}

/* A CPU that had no samples does not say how it asked for them, but one that had some does. */
static const struct series *sampler_of(const struct recipe *recipe)
{
	const struct kind *kind = recipe->finding->example->kind;

	if (recipe->series->trial != TRIAL_DELIVERED)
		return recipe->series;
	for (size_t i = 0; i < kind->member_count; i++) {
		struct record readings =
			record_of_check(kind->members[i]->record, recipe->series->check);

		if (series_done(sampler_series(&readings)))
			return sampler_series(&readings);
	}
	return NULL;
}

bool sampler_recipe(struct recipe *recipe)
{
	static const struct {
		enum os_mechanism mechanism;
		const char *probe, *words, *event;
	} samplers[] = {
		{ OS_PEBS, "lone-branch", "sampler=pebs", "branches" },
		{ OS_IBS, "lone-branch", "sampler=ibs", "any operation" },
		{ OS_SPE, "lone-branch", "sampler=spe", "any operation" },
		{ OS_BRANCH_STACK, "branch-ring", "sampler=branches",
		  "the event that sets the period" },
	};
	static const char *const ibs_scopes[] = { [OS_THREAD_USER] = "with=swfilt",
						  [OS_THREAD_ALL_MODES] = "mode=all",
						  [OS_WHOLE_CPU] = "mode=all with=cpu-wide" };
	const struct series *asked = sampler_of(recipe);
	size_t which = asked ? (size_t)(asked->trial - TRIAL_PEBS) : SIZE_MAX;

	if (which >= ARRAY_SIZE(samplers) || !recipe->period)
		return false;
	RECIPE_TAKES(recipe, textf("kind=sampler %s", samplers[which].words));
	recipe->loop = *probe_find(recipe->evidence->machine.arch, samplers[which].probe);
	recipe->event_words = samplers[which].event;
	recipe->runs = (int64_t)sampler_most_runs(samplers[which].mechanism);
	if (asked != recipe->series)
		RECIPE_TAKES(recipe, "with=delivery");
	if (recipe->evidence->machine.environment.guest)
		RECIPE_TAKES(recipe, "with=host");
	if (asked->trial == TRIAL_SPE)
		recipe->pmu = textf("arm_spe_%" PRIu32, asked->slot);
	if (asked->trial == TRIAL_IBS) {
		recipe->pmu = "ibs_op";
		RECIPE_TAKES(recipe, ibs_scopes[asked->slot % ARRAY_SIZE(ibs_scopes)]);
	}
	return best_of(recipe, LAW_ATTEMPTS, recipe->finding->allowed,
		       "nearly all of the samples, in thousandths, with a wide margin");
}

/* The event of a cgroup or of a whole CPU also counts other tasks. */
bool shared_cpu_recipe(struct recipe *recipe)
{
	const struct series *series = recipe->series;

	if (!recipe->expectation)
		return false;

	const struct event *event = &recipe->expectation->event;

	if (series->trial == TRIAL_OTHER_CGROUP) {
		RECIPE_TAKES(recipe, "kind=count cgroup=other");
		return best_of(recipe, QUIET_TRIES,
			       (struct range){ 0, quiet_ceiling(event, series) },
			       "far less than the loop's count, since it runs in another cgroup");
	}
	RECIPE_TAKES(recipe, series->trial == TRIAL_OWN_CGROUP ? "cgroup=own" : "with=cpu-wide");
	return bounds_recipe(recipe, (struct range){ cpu_wide_floor(event, series), MAX_READING },
			     "the loop's count, and that of other tasks");
}

/* The report's last attempt was long enough for every event to have its turns. */
bool multiplex_recipe(struct recipe *recipe)
{
	RECIPE_TAKES(recipe, "kind=multiplex");
	recipe->copies =
		MIN(MAX(recipe->series->slot, series_times(recipe->series)), OS_MAX_COUNTERS);
	return recipe->expectation &&
	       best_of(recipe, MULTIPLEX_TRIES, scaled_bounds(recipe->expectation, recipe->series),
		       "the loop's count, roughly");
}
