/* The words for src/rr/choice.c: why rr would not start, or not count what was measured. */
#include "rr/fitness.h"
#include "rr/obstacles.h"

const struct cell *cell_where_ticks_varied(const struct grid *grid)
{
	for_each_cell(cell, grid)
		if (cell->event->role == grid->kind->core.ticks && cell->inflated)
			return cell;
	return NULL;
}

bool ticks_are_good(const struct drafts *drafts)
{
	const struct grid *grid = drafts->grid;
	const struct event *ticks = core_event(&grid->kind->core, ROLE_TICKS);

	/* rr needs a count that repeats, and does not mind one that is odd on some instruction. */
	bool odd = cell_draft(grid_cell(grid, ticks, CHECK_CATALOGUE), CAUSE_ODD_INSTRUCTION);

	return ticks && ticks->standing != STANDING_INEXACT && !cell_where_ticks_varied(grid) &&
	       (odd ? grid_first_cell(grid, ticks)->result : grid_event_result(grid, ticks)) ==
		       RESULT_EXACT &&
	       grid_outcome(grid, &drafts->evidence->request) == OUTCOME_PASS;
}

const struct encoding *ticks_encoding(const struct grid *grid)
{
	const struct event *ticks = core_event(&grid->kind->core, ROLE_TICKS);

	return ticks ? &ticks->encoding : NULL;
}

/* Adds the --microarch value that gets round the obstacle, if the counters are worth it. */
static void add_with_way_out(const struct rr_fitness *rr, struct drafts *drafts, struct draft draft)
{
	const struct grid *grid = drafts->grid;
	bool good = ticks_are_good(drafts);
	const struct rr_microarch *forced =
		good ? rr_forced_microarch(&rr->choices, grid->cpu, *ticks_encoding(grid),
					   grid->kind->core.margin, grid_most_skid(grid))
		     : NULL;

	if (forced && !draft.value) {
		draft.value = forced->option;
		draft_add_condition(&draft, "microarch");
	}
	draft_add_condition(&draft, good ? "good" : NULL);
	if (rr->newer_than_table && !rr_trial_for(drafts->machine, grid->cpu))
		draft_add_condition(&draft, "newer");
	if (good)
		draft.detail = text_join(draft.detail, " ",
					 "The counters are good, so the obstacle is in rr.");
	if (rr->newer_than_table)
		TEXT_ADD(draft.detail, " ",
			 "This is how rr %s behaves, the newest release that pmucheck knows.",
			 rr->release->name);
	drafts_add(drafts, draft);
}

static struct draft list_gap(const struct rr_fitness *rr, struct drafts *drafts)
{
	const struct cpuset *listed = &drafts->grid->cpu->pmu->cpus;
	struct draft draft = {
		.cause = CAUSE_RR_CPU_LIST_GAP,
		.headline = textf("rr %s ignores this PMU, since its list of CPUs (%s) has a gap",
				  rr->version, text_cpu_list(listed)),
	};
	int missing = cpuset_next(listed, -1);

	while (cpuset_next(listed, missing) == missing + 1)
		missing++;
	const struct cpu *cpu = machine_cpu(drafts->machine, ++missing);

	if (cpu && cpu->presence == CPU_OFFLINE) {
		draft.when[0] = "gap-offline";
		draft.value = textf("%d", missing);
	}
	return draft;
}

static void add_obstacle(const struct rr_fitness *rr, struct drafts *drafts,
			 enum rr_obstacle obstacle)
{
	const struct core_events *events = &drafts->grid->kind->core;
	const struct rr_microarch *taken_for =
		rr_choice_for(&rr->choices, drafts->grid->cpu)->microarch;
	const char *version = rr->version;
	const char *core =
		events->core ? events->core->name : identity_text(&drafts->grid->cpu->identity);
	struct draft draft = { 0 };

	switch (obstacle) {
	case RR_NO_OBSTACLE:
		return;
	case RR_UNKNOWN_CORE:
		draft.cause = CAUSE_RR_UNKNOWN_CPU;
		draft.headline = textf("rr %s does not know this core (%s)", version, core);
		break;
	case RR_UNUSABLE_CORE:
		ADD_DRAFT(drafts, .cause = CAUSE_RR_UNUSABLE_CORE,
			  .headline = textf("rr %s knows this core (%s), and does not support it",
					    version, core));
		return;
	case RR_CPU_LIST_GAP:
		draft = list_gap(rr, drafts);
		break;
	case RR_OTHER_PMU:
		draft.cause = CAUSE_RR_PMU_NAME;
		draft.headline =
			taken_for->pmu
				? textf("rr %s expects this core's PMU to be named %s, and here it "
					"is not",
					version, taken_for->pmu)
				: textf("rr %s would open its counters on another PMU", version);
		break;
	case RR_SMALL_AS_LARGE:
	case RR_OTHER_EVENT:
		/* Where our event miscounts, rr's may well be the right one. */
		if (grid_event_result(drafts->grid, core_event(events, ROLE_TICKS)) == RESULT_WRONG)
			return;
		draft.cause = CAUSE_RR_WRONG_EVENT;
		draft.headline =
			textf("rr %s mistakes this core (%s) for %s, and would count event %s "
			      "instead of %s",
			      version, core, taken_for->name, encoding_text(taken_for->ticks),
			      encoding_text(*ticks_encoding(drafts->grid)));
		if (obstacle == RR_OTHER_EVENT)
			break;
		draft.when[0] = "shared-pmu";
		draft.detail =
			"rr recognises a small core only by a PMU of its own, and this kernel "
			"gives it none.";
		break;
	}
	add_with_way_out(rr, drafts, draft);
}

/* A CPU that has the same obstacle as the one that stops rr needs no second finding. */
static void add_refusal(const struct rr_fitness *rr, struct drafts *drafts, enum rr_obstacle own)
{
	const struct cpu *culprit = rr->choices.culprit;
	struct draft draft = { .when = { "other-core" } };

	switch (rr->choices.refusal) {
	case RR_STARTS:
		return;
	case RR_TOO_MANY_CPUS:
		ADD_DRAFT(drafts,
			  MACHINE_DRAFT(RR_TOO_MANY_CPUS,
					"rr will not start with more than %d CPUs, counting "
					"those that could be plugged in",
					RR_MOST_CPUS));
		return;
	case RR_CPU_OFFLINE:
		ADD_DRAFT(drafts,
			  MACHINE_DRAFT(RR_OFFLINE_CPU, "rr will not start while CPU %d is offline",
					culprit->number),
			  .value = textf("%d", culprit->number));
		return;
	case RR_CPU_UNKNOWN:
		if (own == RR_UNKNOWN_CORE)
			return;
		draft.cause = CAUSE_RR_UNKNOWN_CPU;
		draft.headline = textf("rr %s will not start, since it does not know CPU %d",
				       rr->version, culprit->number);
		break;
	case RR_PMU_NAME_MISSING:
		if (own)
			return;
		draft.cause = CAUSE_RR_PMU_NAME;
		draft.headline =
			textf("rr %s will not start, since it finds no PMU named %s for CPU %d",
			      rr->version, rr_choice_for(&rr->choices, culprit)->microarch->pmu,
			      culprit->number);
		break;
	}
	add_with_way_out(rr, drafts, draft);
}

void add_core_drafts(const struct rr_fitness *rr, struct drafts *drafts)
{
	enum rr_obstacle obstacle =
		rr_obstacle(&rr->choices, drafts->grid->cpu, ticks_encoding(drafts->grid));

	add_obstacle(rr, drafts, obstacle);
	add_refusal(rr, drafts, obstacle);
}
