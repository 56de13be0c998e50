/* context-switch and single-step: the count in a traced child, reset and read as rr does it. */
#include "arch/arch.h"
#include "measure/point.h"
#include "results/evaluation.h"

#define ROUNDS 3

/* That the child did not start is recorded without an event. */
static bool child_started(struct evaluation *evaluation)
{
	const struct series *refusal = shared_series(evaluation, TRIAL_PTRACE);

	return !refusal || require_series(evaluation, refusal);
}

static void measure_switches(struct cpu_run *run)
{
	condition_take(run, CONDITION_TRACED, ROUNDS);
	for_each_planned(expectation, run)
		if (!(run->lacking & WITH(TRACED)))
			point_take(run, expectation,
				   (struct point){ WITH(TRACED),
						   cpu_run_probe(run, "system-call", 0).probe },
				   ROUNDS);
}

static void evaluate_traced(struct evaluation *evaluation)
{
	const struct expectation *expectation = &evaluation->fit->in_use;
	const struct series *rounds = record_find(&evaluation->readings, TRIAL_WINDOW);

	child_started(evaluation);
	check_points(evaluation);
	/* Harmless in a window; but rr stops a program more often in replay than in recording. */
	if (series_done(rounds) && rounds->probe && rounds->conditions == WITH(TRACED) &&
	    expectation->offset && expectation->event.role == evaluation->grid->kind->core.ticks &&
	    evaluation->cell->result < RESULT_EXPLAINED &&
	    !range_has(computed_for(&expectation->event, rounds), series_min(rounds)))
		FOUND(NOT_APPLICABLE, CONSTANT_OFFSET,
		      textf("the event that rr counts is off by %+" PRId64
			    " between any two stops of a traced child",
			    expectation->offset),
		      .follows_miscount = true, .blocks_rr = true);
}

const struct check_info context_switch_check = {
	.summary = "counts in a traced child, read as rr reads them",
	.bears_on_rr = true,
	.roles = BASIC_ROLE_BITS,
	.measure = measure_switches,
	.evaluate = evaluate_traced,
};

/* The steps can be counted without a counter. */
static void measure_steps(struct cpu_run *run)
{
	struct series steps = { .check = run->check, .role = ROLE_NONE, .trial = TRIAL_STEPS };

	if (arch_info[run->evidence->machine.arch]->cannot_step)
		return;
	run->steps = &steps;
	condition_take(run, CONDITION_STEPPED, 1);
	steps.error = -steps_take(run);
	steps.halt = steps.error ? HALT_ERROR : HALT_NONE;
	run->steps = NULL;
	record_add(run->record, &steps);
}

/* The window takes one step for each instruction, up to its closing system call. */
static void evaluate_steps(struct evaluation *evaluation)
{
	enum arch arch = evaluation->machine->arch;

	if (arch_info[arch]->cannot_step) {
		conclude(evaluation, RESULT_NOT_APPLICABLE);
		FOUND(NOT_APPLICABLE, NO_SINGLE_STEP,
		      textf("Linux has no single-stepping on %s", arch_names[arch]),
		      .machine_wide = true);
		return;
	}

	const struct series *steps =
		child_started(evaluation) ? require_trial(evaluation, TRIAL_STEPS) : NULL;

	if (!steps || !steps->probe)
		return;
	struct event every = event_for_role(ROLE_INSTRUCTIONS, steps->encoding);
	int64_t count = computed_count(&every, steps->probe, steps->iterations).low;
	struct comparison comparison =
		compare_bounds(evaluation, steps, (struct range){ count, count });

	conclude(evaluation, RESULT_EXACT);
	if (is_miscount(comparison.fit))
		FOUND(WRONG, STEP_MISMATCH,
		      "single-stepping does not stop once at each instruction",
		      .comparison = &comparison,
		      .detail = textf("steps in %s", COMPARISON_WORDS(&comparison)),
		      .machine_wide = true);
}

static bool can_step(const struct cell_choice *choice)
{
	return choice->usual && !arch_info[choice->evidence->machine.arch]->cannot_step;
}

const struct check_info single_step_check = {
	.summary = "counts while single-stepping",
	.bears_on_rr = true,
	.roles = BASIC_ROLE_BITS,
	.has_cell = can_step,
	.measure = measure_steps,
	.evaluate = evaluate_traced,
	.row = &steps_row,
	.evaluate_row = evaluate_steps,
};
