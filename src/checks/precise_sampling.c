/* precise-sampling */
#include "measure/point.h"
#include "results/evaluation.h"

static void measure(struct cpu_run *run)
{
	(void)run;
}

const struct check_info precise_sampling_check = { .summary = "",
						   .level = LEVEL_FULL,
						   .measure = measure };
