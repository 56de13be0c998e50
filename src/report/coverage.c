/* The closing lines on what was checked, and on what a reader might wrongly assume was. */
#include "report/summary.h"

/* What the cells of a check hold, over all CPUs. */
struct extent {
	bool applies;	   /* false for the quirks of cores that have none */
	bool made;	   /* something was counted or looked at */
	bool out_of_reach; /* a feature that it needs was lacking somewhere */
};

static struct extent extent_of(const struct verdict *verdict, enum check check)
{
	struct extent extent = { .applies = check != CHECK_QUIRKS };

	for_each_grid(grid, verdict) {
		for_each_cell(cell, grid) {
			if (listed_check(cell->check) != check)
				continue;
			extent.applies |= cell->result || cell->inspected ||
					  verdict_of(verdict, grid) == OUTCOME_UNMEASURED;
			/* What needs no counter is only a small part of its check. */
			if (cell->event->role == ROLE_NONE &&
			    verdict_of(verdict, grid) == OUTCOME_UNMEASURED &&
			    cell->event != &watchpoint_row)
				continue;
			extent.made |= (cell->counted && cell->counted != RESULT_UNMEASURED) ||
				       cell->inspected;
			extent.out_of_reach |=
				cell->result == RESULT_UNAVAILABLE && cell->event != &setup_row &&
				!(cell->event->optional && check == CHECK_EVENTS) &&
				!cell_lacks_event(grid_first_cell(grid, cell->event));
		}
	}
	return extent;
}

static const char *counters_words(const struct verdict *verdict)
{
	struct range counters = { INT64_MAX, 0 };

	for_each_grid(grid, verdict) {
		int64_t own = grid_counters(grid);

		if (own)
			counters = range_around(counters, (struct range){ own, own });
	}
	return textf("each-counter (the %s free on each CPU)", range_words(counters));
}

static const char *add_lacking_events(const struct verdict *verdict, const char *list)
{
	bool lacking[ROLE_COUNT] = { false };

	for_each_grid(grid, verdict)
		for_each_cell(cell, grid)
			if (cell_lacks_event(cell))
				lacking[cell->event->role] = true;
	for_each_role(role)
		if (lacking[role])
			TEXT_ADD(list, "; ", "the %s event", role_names[role]);
	return list;
}

/* The name of the one event that the later checks ran on, if another counted too; or NULL. */
static const char *only_event_checked_further(const struct verdict *verdict)
{
	for_each_grid(grid, verdict) {
		for_each_cell(cell, grid) {
			if (cell->check <= CHECK_COUNT || !role_is_basic(cell->event->role) ||
			    cell->check == CHECK_ROUTING || !check_info[cell->check]->bears_on_rr)
				continue;
			for_each_event(other, &grid->kind->core)
				if (role_is_basic(other->role) && grid_first_cell(grid, other) &&
				    !cell_lacks_event(grid_first_cell(grid, other)) &&
				    cell->result != RESULT_UNMEASURED &&
				    !grid_cell(grid, other, cell->check))
					return grid->primary->role == grid->kind->core.ticks
						       ? "ticks"
						       : grid->primary->name;
		}
	}
	return NULL;
}

/* Did some event leave out a probe of its role, for want of a weight in its row? */
static bool some_width_was_left_out(const struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->results.kind_count; i++)
		for_each_event(event, &verdict->results.kinds[i]->core)
			for (const struct probe *probe = verdict->evidence->probes; probe->name;
			     probe++)
				if (probe->sets & role_info(event->role)->probe_sets &&
				    !event_runs_probe(event, probe))
					return true;
	return false;
}

static const char *add_other_omissions(const struct verdict *verdict, const char *list)
{
	const struct machine *machine = &verdict->evidence->machine;
	const struct request *request = &verdict->evidence->request;
	const char *only = only_event_checked_further(verdict);

	if (only)
		TEXT_ADD(list, "; ", "events other than %s%s", only,
			 runs_check(request, CHECK_EVENTS)  ? ", except in plain windows"
			 : runs_check(request, CHECK_COUNT) ? ", except in `count`"
							    : "");
	else if (extent_of(verdict, CHECK_EVENTS).made &&
		 !extent_of(verdict, CHECK_COMBINATIONS).made)
		list = text_join(list, "; ",
				 "calls, returns, loads, stores and flops, except in `events`");
	if (runs_check(request, CHECK_EVENTS) && some_width_was_left_out(verdict))
		list = text_join(list, "; ",
				 "the vector widths or precisions for which the vendor does not "
				 "say what is counted");
	list = add_lacking_events(verdict, list);
	if (runs_check(request, CHECK_EACH_COUNTER) && machine_watchdog_has_counter(machine))
		list = text_join(list, "; ", "the NMI watchdog's counter");
	return text_join(list, "; ", summary_other_cpus(verdict, true));
}

const char *summary_other_cpus(const struct verdict *verdict, bool by_choice)
{
	static const char *const reasons[] = { [CPU_USABLE] = "",
					       [CPU_OFFLINE] = " (offline)",
					       [CPU_NOT_ALLOWED] =
						       " (outside this process's affinity)" };
	const char *list = NULL;

	for (enum presence presence = !by_choice; presence < ARRAY_SIZE(reasons); presence++) {
		struct cpuset others = machine_cpus_that_are(&verdict->evidence->machine, presence);

		cpuset_subtract(&others, &verdict->evidence->request.cpus);
		if (cpuset_count(&others))
			list = text_join(list, "; ",
					 text_join(text_cpus(&others), "", reasons[presence]));
	}
	return list;
}

/* Those who count instructions to compare two runs need to know this before all else. */
static const char *interrupts_words(const struct verdict *verdict)
{
	for_each_grid(grid, verdict) {
		const struct event *instructions = core_event(&grid->kind->core, ROLE_INSTRUCTIONS);
		const struct cell *own = grid_cell(grid, instructions, CHECK_INTERRUPTS);
		const struct cell *ticks = grid_cell(
			grid, core_event(&grid->kind->core, ROLE_TICKS), CHECK_INTERRUPTS);
		bool measured = own && own->result == RESULT_EXACT &&
				grid_event_result(grid, instructions) == RESULT_EXACT;

		if (verdict_of(verdict, grid) != OUTCOME_PASS || !ticks ||
		    ticks->result != RESULT_EXACT || ticks->event->inflated || !instructions ||
		    (measured && own->per_interrupt <= 0))
			continue;
		return textf(
			"\n%s interrupt or page fault %s to a count of instructions, and nothing "
			"to %s (%s).",
			verdict->outcome == OUTCOME_PASS ? "Each" : "On the CPUs that passed, each",
			measured ? textf("added about %.1f", own->per_interrupt) : "can add",
			role_info(ticks->event->role)->words,
			textf("%s%s", encoding_text(ticks->event->encoding),
			      verdict->results.kind_count > 1
				      ? textf(" on %s", grid_core_name(grid))
				      : ""));
	}
	return "";
}

const char *summary_coverage(const struct verdict *verdict)
{
	const struct request *request = &verdict->evidence->request;
	const char *made = "", *omitted = "";
	bool any_full = request->level == LEVEL_FULL || request->checks &
								checks_of_level(LEVEL_FULL) &
								~checks_of_level(LEVEL_QUICK);

	for_each_check(check) {
		bool selected = check_is_listed(verdict, check);
		struct extent extent = selected ? extent_of(verdict, check) : (struct extent){ 0 };

		if (extent.made)
			made = text_join(made, ", ",
					 check == CHECK_EACH_COUNTER ? counters_words(verdict)
								     : check_names[check]);
		if (selected && !extent.applies)
			continue;
		if (extent.made && extent.out_of_reach)
			TEXT_ADD(omitted, ", ", "part of %s", check_names[check]);
		else if (!extent.made &&
			 (selected ||
			  check_info[check]->level <= (any_full ? LEVEL_FULL : LEVEL_QUICK)))
			omitted = text_join(omitted, ", ", check_names[check]);
	}
	omitted = add_other_omissions(verdict, omitted);
	omitted = text_join(omitted, "; ",
			    any_full ? "other events of the vendor's list, and uncore, energy and "
				       "tracing PMUs, which no check covers"
				     : "cycles, kernel mode and the rest of --level full");
	return textf("Checked: %s.\nNot checked: %s.%s", *made ? made : "nothing", omitted,
		     interrupts_words(verdict));
}

const char *check_caveat(const struct grid *grid, enum check check)
{
	const char *list = NULL;

	for_each_cell(cell, grid)
		if (listed_check(cell->check) == check && cell->result > RESULT_WITHIN_BOUNDS)
			TEXT_ADD(list, ", ", "%s: %s", cell->event->name,
				 result_names[cell->result]);
	return list ? textf(" (%s)", list) : "";
}
