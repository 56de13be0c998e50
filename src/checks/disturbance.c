/* disturbance: signals, sleep, a fork, a migration, a busy sibling, and a child that inherits. */
#include "measure/point.h"
#include "results/evaluation.h"

#define WINDOWS 8

static void measure(struct cpu_run *run)
{
	/* `ulimit -u` may leave no room for a fork or a thread beside the traced child. */
	os_tracee_stop(&run->tracee);
	for (enum condition condition = 0; condition < CONDITIONS_ON_AXES; condition++)
		if (condition_info[condition].check == CHECK_DISTURBANCE)
			condition_take(run, condition, WINDOWS);
	contended_atomics_take(run);
}

const struct check_info disturbance_check = {
	.summary = "signals, sleep, fork, migration, a busy SMT sibling, inheriting",
	.level = LEVEL_FULL,
	.runs_alone = true,
	.roles = BASIC_ROLE_BITS,
	.evaluate = check_points,
	.measure = measure,
};
