/* Recipes for a wrong count. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "reproduce/recipe.h"

/* How many tries to make, and how many instructions they may take in all. */
#define FEWEST_TRIES 5
#define STEADY_TRIES 100
#define STEADY_BUDGET 20000000
#define RARE_TRIES 100000
#define RARE_BUDGET 100000000
/* A fault that comes and goes gets time to strike so often, at the rate in the report. */
#define STRIKES 20
#define MOST_TRIES 1000000000
/* So many windows, all wrong, are no accident. */
#define STEADY_WINDOWS 8
#define CHAIN_ITERATIONS 100000

/* Roughly, in instructions. */
static int64_t cost_of_try(const struct recipe *recipe)
{
	int64_t kernel = recipe->conditions & (WITH(STEPPED) | WITH(RING)) ? 1000000
			 : recipe->conditions & BY_ANOTHER_PATH		   ? 100000
			 : recipe->conditions & WITH(PAGE_FAULT)	   ? 20000
									   : 4000;

	return kernel + recipe->iterations * probe_instructions(&recipe->loop);
}

static bool is_steady(const struct recipe *recipe, int64_t wrong)
{
	return wrong == series_times(recipe->series) &&
	       (!recipe->finding->intermittent || wrong >= STEADY_WINDOWS);
}

/* How many windows there were for each wrong one. A soak keeps only a tally of the right ones. */
static int64_t rarity(const struct recipe *recipe, int64_t wrong)
{
	const struct series *series = recipe->series;
	struct record same = record_of_check(recipe->finding->example->record, series->check);
	int64_t rarity = series_times(series) / wrong;

	for_each_series(tally, &same)
		if (tally->trial == TRIAL_DRAWN && tally->role == series->role &&
		    !(tally->conditions & ~series->conditions) && series_moved(tally))
			rarity = MAX(rarity,
				     series_times(tally) / tally->bins[tally->bin_count - 1].times);
	return rarity;
}

/* `wrong` is the number of the series' windows that are. A tenth of the tries is no steady fault.
 */
static bool choose_tries(struct recipe *recipe, int64_t wrong, bool steady)
{
	int64_t cost = cost_of_try(recipe);

	if (!wrong)
		return false;
	if (steady)
		recipe->tries = MAX(MIN(STEADY_BUDGET / cost, STEADY_TRIES),
				    cost < RARE_BUDGET ? FEWEST_TRIES : 1);
	else
		recipe->tries = MAX(MIN(RARE_BUDGET / cost, RARE_TRIES),
				    MIN(STRIKES * rarity(recipe, wrong), MOST_TRIES));
	recipe->tolerated = steady ? recipe->tries / 10 : 0;
	return true;
}

/* For a count that a busy machine can raise. */
static bool tolerate_most(struct recipe *recipe)
{
	recipe->tolerated = recipe->tries * 7 / 8;
	return true;
}

bool bounds_recipe(struct recipe *recipe, struct range bounds, const char *reason)
{
	int64_t wrong = compare_with_range(recipe->series, bounds).wrong_windows;

	RECIPE_TAKES(recipe, "kind=count");
	recipe->expected = bounds;
	recipe->reason = reason;
	return choose_tries(recipe, wrong, is_steady(recipe, wrong));
}

/* The window around a loop that returns at once. */
static struct probe empty_window(enum arch arch)
{
	struct probe empty = *probe_find(arch, "countdown");

	empty.mix.once[CLASS_COND_BACK] = empty.mix.once[CLASS_COND_NOT_TAKEN] = 0;
	return empty;
}

/* The loop's windows as a series, for computed_for(). */
static struct series as_repeated(const struct recipe *recipe)
{
	struct series ours = *recipe->series;

	ours.probe = &recipe->loop;
	ours.conditions &= recipe->conditions;
	return ours;
}

/* What the loop adds to the empty window, with all that may excuse a count but interrupts. */
static struct range loop_count(struct recipe *recipe, const struct event *event, struct range empty)
{
	struct series ours = as_repeated(recipe);
	struct range whole = computed_for(event, &ours);
	struct range count = { whole.low - empty.low, whole.high - empty.high };
	int64_t offset = tolerance.system_call.offset;

	recipe->reason = textf("%" PRId64 " in each iteration",
			       computed_count(event, ours.probe, 2).low -
				       computed_count(event, ours.probe, 1).low);
	if (recipe->expectation->slope_is_right && ignores_system_calls(recipe->expectation))
		count.high = event_lacks_weights(event) ? count.high : count.low;
	else if (recipe->conditions & BY_ANOTHER_PATH)
		count = (struct range){ MAX(count.low - offset, 0), count.high + offset };
	if (count.low < count.high)
		TEXT_ADD(recipe->reason, "; ", "%s",
			 event_lacks_weights(event) ? "no source gives the exact count"
						    : "a system call may add a little");
	return count;
}

static void allow_erratum(struct recipe *recipe, const struct event *event)
{
	const struct series *series = recipe->series;
	struct range *expected = &recipe->expected;

	if (!event->erratum || event->erratum == ERRATUM_INTERRUPTS)
		return;
	if (event->erratum == ERRATUM_UNDERCOUNTS || event->erratum == ERRATUM_OLD_KERNEL)
		expected->low -= erratum_size(event, expected->low);
	else
		*expected = allow_for_erratum(*expected, event, series->bins);
	TEXT_ADD(recipe->reason, "; ", "a known erratum is allowed for");
}

static int64_t count_beyond_interrupts(const struct series *series, const struct event *event,
				       struct range expected)
{
	int64_t wrong = 0;

	for_each_bin(bin, series)
		wrong += range_has(allow_for_interrupts(expected, event, bin), bin->low)
				 ? 0
				 : bin->times;
	return wrong;
}

/* Does the erratum spare most such windows, while the fault spared none? */
static bool is_steadier_than_erratum(const struct recipe *recipe, const struct event *event,
				     struct range right)
{
	const struct series *series = recipe->series;

	return (erratum_is_rare(event, series, right) ||
		(event->erratum == ERRATUM_OTHER_CPUS && !series_is_long(series))) &&
	       compare_with_range(series, right).wrong_windows == series_times(series);
}

static struct range plus(struct range a, struct range b)
{
	return (struct range){ a.low + b.low, a.high + b.high };
}

/* `right` is what the series' windows would have read, had they passed this recipe. */
static bool choose_rule(struct recipe *recipe, const struct event *event, struct range right)
{
	const struct series *series = recipe->series;
	int64_t wrong = compare_with_range(series, right).wrong_windows;
	bool steady = is_steady(recipe, wrong);

	if (!gains_on_interrupts(event, series) && event->erratum != ERRATUM_INTERRUPTS)
		return choose_tries(recipe, wrong, steady);

	int64_t beyond = count_beyond_interrupts(series, event, right);

	if (series_is_long(series) || (beyond && !steady)) {
		RECIPE_TAKES(recipe, "with=timed");
		return choose_tries(recipe, beyond, is_steady(recipe, beyond));
	}
	/* Interrupts spare at least an eighth of such short windows. */
	return 2 * wrong > series_times(series) && choose_tries(recipe, wrong, true) &&
	       tolerate_most(recipe);
}

/* The child of `spawn` calls the loop: one call and return more than in the report's windows. */
static void take_exiting_child(struct recipe *recipe)
{
	enum arch arch = recipe->evidence->machine.arch;
	const struct mix *with_call = &probe_find(arch, "call-return")->mix;
	const struct mix *without = &probe_find(arch, "countdown")->mix;

	RECIPE_TAKES(recipe, "child=exits");
	for_each_feature(feature)
		recipe->loop.mix.once[feature] += with_call->each[feature] - without->each[feature];
	recipe->loop.mix.once[FEATURE_LOAD]++; /* of clone's flags */
}

static void take_child(struct recipe *recipe)
{
	enum trial trial = recipe->series->trial;

	if (trial == TRIAL_EXITED_THREAD || trial == TRIAL_RUNNING_THREAD)
		RECIPE_TAKES(recipe, "with=thread");
	if (trial == TRIAL_RUNNING_CHILD || trial == TRIAL_RUNNING_THREAD)
		RECIPE_TAKES(recipe, "child=reads");
	else
		take_exiting_child(recipe);
}

/* Which counter a member gets may differ from the report, so the program looks at each. */
static void take_group(struct recipe *recipe)
{
	for_each_series(member, recipe->finding->example->record)
		recipe->copies +=
			member->trial == TRIAL_MEMBER && member->role == recipe->series->role;
	recipe->copies = MIN(recipe->copies, OS_MAX_GROUP);
	recipe->conditions &= ~ON_ANY_COUNTER;
	RECIPE_TAKES(recipe, "with=group");
}

/* Is the fault known to show without this condition too, so that the program can leave it out? */
static bool does_without(const struct recipe *recipe, enum condition condition)
{
	const char *where = recipe->finding->where;

	return where && !strstr(where, condition_info[condition].name);
}

/* False for a trial whose readings are no counts, or that this cannot set up. */
static bool take_trial(struct recipe *recipe)
{
	if (recipe->series->trial == TRIAL_WINDOW && does_without(recipe, CONDITION_INHERITED))
		recipe->conditions &= ~WITH(INHERITED);
	if (recipe->conditions & WITH(INHERITED))
		take_child(recipe);
	switch (recipe->series->trial) {
	case TRIAL_MEMBER:
		take_group(recipe);
		return !recipe->encoding.subtract;
	case TRIAL_SPAN:
		return does_without(recipe, CONDITION_USER_READ);
	case TRIAL_EXTENDED_TYPE:
		RECIPE_TAKES(recipe, "with=extended-type");
		return true;
	case TRIAL_PLAIN_TYPE:
		RECIPE_TAKES(recipe, "with=generic");
		return true;
	case TRIAL_IN_TXCP_REENABLED:
		RECIPE_TAKES(recipe, "with=reenabled");
		return true;
	case TRIAL_CARRY:
		RECIPE_TAKES(recipe, "with=carry");
		return true;
	case TRIAL_WINDOW:
	case TRIAL_REPEATED:
	case TRIAL_LOCKED:
	case TRIAL_IN_TXCP:
	case TRIAL_CPUID_PAIR:
	case TRIAL_PAST_32_BITS:
	case TRIAL_USER_MODE:
	case TRIAL_SAMPLED:
	case TRIAL_EXITED_THREAD:
	case TRIAL_RUNNING_CHILD:
	case TRIAL_RUNNING_THREAD:
		return true;
	default:
		return false;
	}
}

/* What an iteration of a form or of the user's probe was expected to count beyond its mix. */
static double judged_excess(const struct recipe *recipe)
{
	const struct judged *judged = judged_of(recipe->finding, recipe->series);
	struct range expected =
		judged->wrong ? judged->wrong->comparison.expected : judged->expected;
	double excess =
		(double)(expected.low -
			 compare_with_excess(recipe->expectation, recipe->series, 0).expected.low) /
		(double)MAX(recipe->iterations, 1);

	return recipe->series->check == CHECK_PROBE ? excess : round(excess);
}

/* An event that is unlike that of like CPUs is held to the weights that those have. */
static struct event event_as_judged(const struct recipe *recipe)
{
	const struct grid *grid = recipe->finding->example;
	struct event event = recipe->expectation->event;
	const struct event *row = core_event_named(&grid->kind->core, event.name);
	const int *weights = grid_peers(grid, row)->weights;

	if (grid_event_fit(grid, row)->state == EVENT_UNLIKE_PEERS && weights)
		memcpy(event.weights, weights, sizeof(event.weights));
	/* Under --strict, what the erratum explains is the fault. */
	if (conditions_hold(recipe->finding->conditions, "explained")) {
		event.erratum = ERRATUM_NONE;
		event.erratum_ppm = 0;
	}
	if (recipe->loop.body_size && !event.speculative)
		event.body_weight = judged_excess(recipe);
	return event;
}

/* What the report's windows count besides the recipe's loop. */
static struct range rest_of_window(const struct recipe *recipe, const struct event *event)
{
	struct probe ran = *recipe->series->probe;
	struct probe window = empty_window(recipe->evidence->machine.arch);
	struct series theirs = *recipe->series, ours = as_repeated(recipe);
	int64_t overhead = 0;

	ran.body_size = recipe->loop.body_size;
	theirs.probe = &ran;
	if (recipe->expectation->slope_is_right) {
		window.mix.once[CLASS_SYSTEM_CALL] = 0;
		overhead = recipe->expectation->overhead;
	}

	struct range more = computed_for(event, &theirs), less = computed_for(event, &ours),
		     empty = computed_count(event, &window, 0);

	return (struct range){ more.low - less.low + empty.low + overhead,
			       more.high - less.high + empty.high + overhead };
}

bool count_recipe(struct recipe *recipe)
{
	if (!recipe->expectation || !take_trial(recipe))
		return false;

	struct event event = event_as_judged(recipe);
	struct probe window = empty_window(recipe->evidence->machine.arch);
	struct range empty = computed_count(&event, &window, 0),
		     rest = rest_of_window(recipe, &event), *expected = &recipe->expected;

	/* rr counts with a sampling event. */
	if (recipe->conditions & WITH(TRACED) && !recipe->period)
		recipe->period = OS_DISTANT_PERIOD;
	*expected = loop_count(recipe, &event, empty);
	/* The few instructions around the loop are left out of the floor, as by the judge. */
	if (event.speculative)
		return bounds_recipe(
			recipe,
			(struct range){ expected->low + empty.low -
						computed_count(&event, &recipe->loop, 0).low,
					MAX_READING },
			textf("%s, and more by speculation", recipe->reason));
	RECIPE_TAKES(recipe, "kind=count with=overhead");
	recipe->most_overhead = empty.high + tolerance.system_call.offset;
	if (is_steadier_than_erratum(recipe, &event, plus(*expected, rest)))
		return choose_tries(recipe, 1, true) && tolerate_most(recipe);
	allow_erratum(recipe, &event);
	/* A healthy counter may read high with this bit. */
	if (recipe->finding->cause->code == CAUSE_IN_TXCP_UNDERCOUNT)
		expected->high = MAX_READING;
	return choose_rule(recipe, &event, plus(*expected, rest));
}

bool stopped_recipe(struct recipe *recipe)
{
	RECIPE_TAKES(recipe, "with=stopped");
	return bounds_recipe(recipe, (struct range){ 0, 0 }, "the event is disabled");
}

bool spec_lock_map_recipe(struct recipe *recipe)
{
	recipe->event_words = "speculated locks";
	return bounds_recipe(recipe, (struct range){ 0, 0 },
			     "no locked instruction runs speculatively with SpecLockMap off");
}

static bool like_cycles_recipe(struct recipe *recipe, int64_t factor)
{
	int64_t usual = recipe->on_like_cpus;

	return usual > 0 &&
	       bounds_recipe(recipe,
			     (struct range){ usual / factor, MIN(usual * factor, MAX_READING) },
			     textf("another CPU of this kind counted %" PRId64, usual)) &&
	       tolerate_most(recipe);
}

bool cycles_recipe(struct recipe *recipe)
{
	const struct series *series = recipe->series;
	bool core = series->role == ROLE_CYCLES;
	int64_t each = core ? PROBE_CHAIN_LENGTH : 0;

	if (!recipe->finding->series)
		return like_cycles_recipe(recipe, core ? tolerance.cycles.apart_factor
						       : tolerance.cycles.reference_apart_factor);
	if (series_min(series) >= MAX(each * series->iterations, 1))
		return false;
	/* Two copies ran at once, and either's counter may be the one at fault. */
	recipe->conditions |= core ? WITH(EACH_COUNTER) : 0;
	recipe->iterations = CHAIN_ITERATIONS;
	recipe->expected = (struct range){ MAX(each * CHAIN_ITERATIONS, 1), MAX_READING };
	recipe->reason = core ? "each multiplication waits a cycle or more for the one before"
			      : "the loop takes some time";
	RECIPE_TAKES(recipe, "kind=count");
	return choose_tries(recipe, 1, true);
}

bool kernel_mode_recipe(struct recipe *recipe)
{
	int64_t calls = recipe->iterations * recipe->loop.mix.each[CLASS_SYSTEM_CALL];

	RECIPE_TAKES(recipe, "mode=kernel");
	if (recipe->series->trial == TRIAL_KERNEL_COPIES)
		recipe->conditions |= WITH(EACH_COUNTER);
	if (calls)
		return bounds_recipe(recipe, (struct range){ calls, MAX_READING },
				     "the kernel runs for each system call") &&
		       choose_tries(recipe, 1, true);
	/* Does the count grow with the loop? The shorter runs come just before this one. */
	const struct series *shorter = recipe->series - 1;

	if (recipe->series == recipe->finding->example->record->series || !shorter->bin_count ||
	    shorter->trial != TRIAL_KERNEL_MODE || shorter->probe != recipe->series->probe ||
	    series_min(recipe->series) - series_min(shorter) <
		    recipe->iterations - shorter->iterations)
		return false;
	RECIPE_TAKES(recipe, "kind=count");
	recipe->iterations = 10 * CHAIN_ITERATIONS;
	recipe->expected = (struct range){ 0, recipe->iterations / 2 };
	recipe->reason = "only the read() calls and interrupts run in the kernel";
	return choose_tries(recipe, 1, true) && tolerate_most(recipe);
}

bool user_read_recipe(struct recipe *recipe)
{
	const struct wrong_point *wrong = judged_of(recipe->finding, recipe->series)->wrong;

	RECIPE_TAKES(recipe, "kind=user-read");
	recipe->conditions &= ON_ANY_COUNTER | WITH(TIMER) | WITH(SIBLING);
	recipe->loop = *probe_find(recipe->evidence->machine.arch, "countdown");
	recipe->iterations = 100;
	recipe->reason = "it lies between them";
	return wrong && choose_tries(recipe, wrong->comparison.wrong_windows, false);
}
