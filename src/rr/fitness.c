#include "rr/fitness.h"

#include "arch/arch.h"
#include "rr/obstacles.h"

void rr_fitness_begin(struct rr_fitness *rr, const struct evidence *evidence,
		      const struct tables *tables, const struct results *results)
{
	const struct os_survey *survey = &evidence->machine.environment.survey;
	const struct rr_table *table = tables_rr(tables);
	const struct rr_release *newest = rr_newest_release(table);

	*rr = (struct rr_fitness){ .version = evidence->request.rr_version,
				   .intermittent = intermittent_faults_of(results) };
	if (!rr->version) {
		bool installed = version_parse(survey->rr_version, false) >= 0;

		rr->version = installed ? survey->rr_version : newest->name;
		rr->origin = installed		    ? RR_INSTALLED
			     : survey->rr_query.end ? RR_BROKEN
						    : RR_ASSUMED;
	}
	int32_t version = version_parse(rr->version, false);

	rr->release = rr_release_for(table, version);
	rr->newer_than_table = version > newest->version;
	rr->version = version == rr->release->version ? rr->release->name : rr->version;
	rr_choose(&rr->choices, &evidence->machine, table, rr->release);
}

/* rr uses ticks, and whatever is no one event's: the PMU as a whole, watchpoints and stepping. */
static bool rr_uses(const struct grid *grid, const struct event *event)
{
	return event->role == ROLE_NONE || event->role == grid->kind->core.ticks;
}

static bool check_matters(const struct request *request, enum check check)
{
	return check == CHECK_NONE || check_info[check]->bears_on_rr ||
	       request->required & CHECK_BIT(check);
}

static bool blocks_by_cause(const struct rr_fitness *rr, const struct drafts *drafts,
			    const struct draft *draft)
{
	const struct cause *cause = &all_causes[draft->cause];
	const struct event *event = draft->cell->event;
	const struct grid *grid = drafts->grid;

	switch (cause->blocks_rr) {
	case RR_IF_TICKS:
		return rr_uses(grid, event);
	case RR_IF_REFUSED:
		return rr_refuses(rr->release, grid->cpu, cause->id);
	case RR_ALWAYS:
		/* Without ticks, the event that stood in for them tells what they would meet. */
		return (rr_uses(grid, event) || event == grid->primary) &&
		       (draft->cause != CAUSE_INCONCLUSIVE ||
			check_matters(&drafts->evidence->request, draft->cell->check));
	default:
		return false;
	}
}

static bool blocks_rr(const struct rr_fitness *rr, const struct drafts *drafts,
		      const struct draft *draft)
{
	const struct grid *grid = drafts->grid;
	bool ticks = draft->cell->event->role == grid->kind->core.ticks;

	/* The pre-flight's list of CPUs is its whole answer, so what it requires counts there. */
	if (drafts->evidence->request.ticks_only &&
	    all_causes[draft->cause].severity == SEVERITY_FAULT &&
	    cell_is_required(draft->cell, &drafts->evidence->request))
		return true;
	switch (draft->cause) {
	case CAUSE_SPEC_LOCK_MAP:
		/* The same setting has been seen to spoil ticks, here or on a like CPU. */
		return (ticks && spec_lock_map_spoils_ticks(rr->intermittent, grid)) ||
		       blocks_by_cause(rr, drafts, draft);
	case CAUSE_UNDERCOUNT:
		/* A host that is short of counters stops its guest's last, and rr needs few. */
		return !(draft->counters && drafts->machine->environment.guest &&
			 draft->series->conditions & WITH(PAIRED) && !series_moved(draft->series) &&
			 grid_event_fit(grid, draft->cell->event)->state != EVENT_WRONG) &&
		       blocks_by_cause(rr, drafts, draft);
	case CAUSE_MINIMUM_PERIOD:
		return draft->number > rr->release->period_floor;
	case CAUSE_FEW_COUNTERS:
		return draft->cell->check == CHECK_COUNT &&
		       arch_info[drafts->machine->arch]->rr_counters > 1 &&
		       grid_free_counters(grid) < arch_info[drafts->machine->arch]->rr_counters;
	default:
		return blocks_by_cause(rr, drafts, draft);
	}
}

static bool lacks_something_required(const struct grid *grid, const struct request *request)
{
	bool lacks = grid_lacks_something(grid, request);

	for_each_cell(cell, grid)
		lacks |= cell_is_required(cell, request) &&
			 cell_outcome(cell, request) == OUTCOME_UNMEASURED;
	return lacks;
}

static bool lacks_something_rr_needs(const struct grid *grid)
{
	for_each_cell(cell, grid)
		if (cell->incomplete &&
		    (rr_uses(grid, cell->event) || cell->event == grid->primary) &&
		    (cell->check == CHECK_NONE || check_info[cell->check]->bears_on_rr))
			return true;
	return false;
}

/* The tables may have made an event the ticks only after the report was taken. */
static bool ticks_had_every_check(const struct grid *grid, const struct evidence *evidence)
{
	const struct request *request = &evidence->request;
	const struct event *ticks = core_event(&grid->kind->core, ROLE_TICKS);

	for_each_check(check)
		if (check_info[check]->bears_on_rr &&
		    !(evidence->later_checks & CHECK_BIT(check)) &&
		    (!runs_check(request, check) ||
		     (check != CHECK_BASELINE && ticks && grid_cell(grid, grid->primary, check) &&
		      grid_event_result(grid, ticks) == RESULT_EXACT &&
		      !grid_cell(grid, ticks, check))))
			return false;
	return true;
}

static void add_coverage_drafts(struct drafts *drafts)
{
	const struct core_events *core = &drafts->grid->kind->core;

	if (core->ticks == ROLE_NONE)
		ADD_DRAFT(drafts, .cause = CAUSE_NO_TICKS,
			  .headline = "pmucheck knows no branch event on this core that rr could "
				      "count");
	if (cell_where_ticks_varied(drafts->grid))
		ADD_DRAFT(drafts, .cause = CAUSE_RR_TICKS_VARY,
			  .headline = "the event that rr counts read high in some windows, because "
				      "interrupts add to it on this core");
	if (!ticks_had_every_check(drafts->grid, drafts->evidence))
		ADD_DRAFT(drafts, MACHINE_DRAFT(RR_NOT_CHECKED,
						"the run left out checks that matter to rr"));
}

static bool is_blocked(const struct drafts *drafts)
{
	for_each_draft(draft, drafts)
		if (draft->blocks_rr)
			return true;
	return false;
}

static bool was_measured(const struct drafts *drafts)
{
	return drafts->grid->cpu->presence == CPU_USABLE &&
	       (drafts->grid->record->count || drafts->machine->environment.survey.killed);
}

/* What is no flaw in the counts, and stops rr only because rr tests for it and refuses. */
static bool is_tested_when_rr_starts(const struct draft *draft)
{
	return draft->cause == CAUSE_MINIMUM_PERIOD || draft->cause == CAUSE_FREEZE_ON_SMI;
}

bool rr_assess(const struct rr_fitness *rr, struct drafts *drafts)
{
	const struct request *request = &drafts->evidence->request;
	const struct grid *grid = drafts->grid;
	/* The table only guesses at an rr that is newer than it, so rr itself may decide. */
	bool rr_decides = rr->newer_than_table && ticks_are_good(drafts) &&
			  rr_has_the_last_word(drafts->machine, grid->cpu);

	if (!arch_has_rr(drafts->machine->arch)) {
		for_each_draft(draft, drafts)
			draft->blocks_rr = false;
		ADD_DRAFT(drafts,
			  MACHINE_DRAFT(RR_ARCHITECTURE, "rr does not run on %s",
					arch_names[drafts->machine->arch]),
			  .blocks_rr = true);
		return false;
	}
	for_each_draft(draft, drafts)
		draft->blocks_rr |= blocks_rr(rr, drafts, draft) &&
				    !(rr_decides && is_tested_when_rr_starts(draft));
	size_t described = drafts->count;

	if (was_measured(drafts) && !request->baseline_only) {
		if (!is_blocked(drafts))
			add_luck_draft(rr->intermittent, drafts);
		add_program_draft(rr, drafts);
		if (!rr_decides)
			add_core_drafts(rr, drafts);
		/* rr checks perf_event_paranoid only for a dynamically linked program, so a trial
		 * may miss it. */
		add_kernel_drafts(rr, drafts);
		add_coverage_drafts(drafts);
	}
	for (size_t i = described; i < drafts->count; i++)
		drafts->items[i].blocks_rr =
			all_causes[drafts->items[i].cause].blocks_rr != RR_WARNS;
	return !was_measured(drafts) || lacks_something_rr_needs(grid) ||
	       lacks_something_required(grid, request);
}

void rr_conclude(struct rr_fitness *rr, struct drafts *drafts, bool unmeasured)
{
	add_confirmation_draft(rr, drafts, !unmeasured && !is_blocked(drafts));
	if (!unmeasured && !is_blocked(drafts))
		cpuset_add(&rr->cpus, drafts->grid->cpu->number);
}
