/* A recipe: the experiment that shows a finding again, and the results that are right. */
#ifndef PMUCHECK_REPRODUCE_RECIPE_H
#define PMUCHECK_REPRODUCE_RECIPE_H

#include "judge/verdict.h"

struct recipe {
	const struct evidence *evidence;
	const struct finding *finding;
	const struct series *series;	       /* of the finding's example, which it repeats */
	const struct expectation *expectation; /* NULL if the event is not one of the core's */

	/* The middle one of the like CPUs' highest readings in that experiment; or 0. */
	int64_t on_like_cpus;

	const char *words;   /* which parts of the templates it takes: "kind=count with=timer" */
	uint32_t conditions; /* more of them */
	/*
	 * Ours, and not the report's. With a body_size, its text goes between the architecture's
	 * loop_start and loop_end. The user's own has no text.
	 */
	struct probe loop;
	struct encoding encoding;
	const char *event_words; /* for an event that has no role */
	const char *pmu;	 /* its name, if it is not the core's */
	int64_t iterations, period;
	int64_t copies;		   /* of the event, in a group or taking turns */
	int64_t bytes;		   /* of a pointer chase */
	int64_t runs;		   /* of the loop, that it may take to get enough samples */
	const char *parts, *share; /* of top-down, in C */
	struct range expected;	   /* MAX_READING for no ceiling */
	const char *reason;	   /* for that range */
	int64_t most_overhead;
	int64_t tries, tolerated;
};

#define RECIPE_TAKES(recipe, more) ((recipe)->words = text_join((recipe)->words, " ", more))

/*
 * For the first fault on `cpu`, or with -1 on any, that has a reproducer. Where there is no fault,
 * for the first such note: late interrupts or SpecLockMap.
 */
bool recipe_choose(struct recipe *recipe, const struct verdict *verdict, int cpu,
		   struct error *error);

/* program.c. `own_text` is the body of --probe, if the recipe's loop is that. */
void recipe_write(FILE *out, const struct recipe *recipe, const char *own_text);

/*
 * The rest is for this folder. Each kind of recipe starts from its series and loop, and is false
 * if the readings of that series would pass it.
 */
typedef bool recipe_kind(struct recipe *recipe);

static inline const struct judged *judged_of(const struct finding *finding,
					     const struct series *series)
{
	return &finding->example->judged[series - finding->example->record->series];
}

/* counts.c */
/* The whole window's count, with nothing taken off for the read() calls, must lie in a range. */
bool bounds_recipe(struct recipe *recipe, struct range bounds, const char *reason);
recipe_kind count_recipe, stopped_recipe, spec_lock_map_recipe, cycles_recipe, kernel_mode_recipe,
	user_read_recipe;
/* interrupts.c */
recipe_kind overflow_recipe, skid_recipe, samples_recipe;
/* uses.c */
recipe_kind law_recipe, sampler_recipe, shared_cpu_recipe, multiplex_recipe;

#endif
