#include "results/uses.h"

#define BIT(name) CHECK_BIT(CHECK_##name)

const struct use uses[USE_COUNT] = {
	{ "counting", CHECK_EVENTS,
	  BIT(BASELINE) | BIT(COUNT) | BIT(INTERRUPTS) | BIT(ROUTING) | BIT(QUIRKS) |
		  BIT(EACH_COUNTER) | BIT(WRAP) | BIT(DISTURBANCE) | BIT(CATALOGUE) | BIT(CYCLES) |
		  BIT(PRIVILEGE) | BIT(SYSTEM_WIDE) },
	{ "groups", CHECK_GROUPS, 0 },
	{ "multiplexing", CHECK_MULTIPLEX, 0 },
	{ "child-tasks", CHECK_CHILD_TASKS, 0 },
	{ "cgroups", CHECK_CGROUPS, 0 },
	{ "user-reads", CHECK_USER_READ, 0 },
	{ "sampling", CHECK_SAMPLING, BIT(OVERFLOW) },
	{ "precise-sampling", CHECK_PRECISE_SAMPLING, 0 },
	{ "branch-records", CHECK_BRANCH_RECORDS, 0 },
	{ "branch-misses", CHECK_BRANCH_MISSES, 0 },
	{ "caches", CHECK_CACHES, 0 },
	{ "top-down", CHECK_TOP_DOWN, 0 },
};

/* perf counts calls, loads and the like only when asked, so only a fault in those matters. */
bool use_has_cell(const struct use *use, const struct cell *cell)
{
	return (cell->check == use->check || use->others & CHECK_BIT(cell->check)) &&
	       (!(ROLE_BIT(cell->event->role) & FURTHER_ROLE_BITS) || cell->result == RESULT_WRONG);
}

/* Any event will do for counting. Every other use needs its own check. */
bool use_works(const struct use *use, const struct grid *grid)
{
	for_each_cell(cell, grid)
		if (cell->counted && use_has_cell(use, cell) &&
		    (cell->check == use->check || use->check == CHECK_EVENTS))
			return true;
	return false;
}

/*
 * A part that is not offered leaves the rest of a use as good as it is. One that reads 0 misleads,
 * and so does the lack of one of perf's default events.
 */
enum result use_result(const struct use *use, const struct grid *grid)
{
	enum result counted = RESULT_NOT_APPLICABLE, worst = RESULT_NOT_APPLICABLE;
	bool misleads = false;

	for_each_cell(cell, grid) {
		const struct draft *absent = cell_draft(cell, CAUSE_FEATURE_ABSENT);

		if (!use_has_cell(use, cell))
			continue;
		counted = MAX(counted, cell->counted);
		worst = MAX(worst, cell->result);
		misleads |= absent &&
			    (use->check == CHECK_EVENTS || !draft_has_condition(absent, "refused"));
	}
	if (!worst)
		return RESULT_UNAVAILABLE;
	return use_works(use, grid) && !misleads ? counted : worst;
}

enum result use_worst_result(const struct use *use, const struct results *results)
{
	enum result worst = RESULT_NOT_APPLICABLE;

	for_each_in(grid, results->grids, results->count)
		worst = MAX(worst, use_result(use, grid));
	return worst;
}
