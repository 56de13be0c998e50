/* catalogue: every form of instruction that ordinary programs run. */
#include "measure/point.h"
#include "results/evaluation.h"

static void measure(struct cpu_run *run)
{
	for_each_planned(expectation, run)
		if (counts_have_meaning(run, expectation))
			catalogue_take(run, expectation, false);
}

/* An error on one form would be lost in what speculation or an erratum may add. */
static bool has_cell(const struct cell_choice *choice)
{
	return choice->usual && !choice->event->speculative &&
	       choice->event->standing != STANDING_INEXACT &&
	       choice->event->erratum != ERRATUM_OTHER_CPUS;
}

const struct check_info catalogue_check = {
	.summary = "every form of instruction that ordinary programs run",
	.bears_on_rr = true,
	.roles = BASIC_ROLE_BITS | FURTHER_ROLE_BITS,
	.has_cell = has_cell,
	.measure = measure,
	.evaluate = check_points_if_meaningful,
};
