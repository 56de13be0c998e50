#include "results/outcome.h"

#include <sys/param.h>

const char *const outcome_names[OUTCOME_COUNT] = { "skipped", "pass", "unmeasured", "fail" };

/* Requiring an event does not require every feature that a check could try it with. */
bool cell_is_required(const struct cell *cell, const struct request *request)
{
	bool only_feature_lacks = cell->result == RESULT_UNAVAILABLE && !cell_lacks_event(cell) &&
				  (cell->counted || role_is_basic(cell->event->role));

	if (cell->check == CHECK_NONE)
		return false;
	return request->required & CHECK_BIT(listed_check(cell->check)) ||
	       (cell->event->required && !only_feature_lacks);
}

enum outcome cell_outcome(const struct cell *cell, const struct request *request)
{
	static const enum outcome strictly[RESULT_COUNT] = {
		[RESULT_NOT_APPLICABLE] = OUTCOME_SKIPPED,
		[RESULT_EXACT] = OUTCOME_PASS,
		[RESULT_WITHIN_BOUNDS] = OUTCOME_PASS,
		[RESULT_UNCONFIRMED] = OUTCOME_UNMEASURED,
		[RESULT_UNAVAILABLE] = OUTCOME_UNMEASURED,
		[RESULT_EXPLAINED] = OUTCOME_FAIL,
		[RESULT_UNMEASURED] = OUTCOME_UNMEASURED,
		[RESULT_WRONG] = OUTCOME_FAIL,
	};

	if (cell->result == RESULT_NOT_APPLICABLE)
		return cell->inspected ? OUTCOME_PASS : OUTCOME_SKIPPED;
	/* Only `perf` asks about the features that many machines lack. */
	bool strict = request->strict && (request->for_perf || !cell->event->optional ||
					  cell->result != RESULT_UNAVAILABLE);

	if (cell->result >= RESULT_UNMEASURED || strict || cell_is_required(cell, request))
		return strictly[cell->result];
	return cell->counted ? OUTCOME_PASS : OUTCOME_SKIPPED;
}

enum outcome check_outcome(const struct grid *grid, const struct request *request, enum check check)
{
	enum outcome outcome = OUTCOME_SKIPPED;

	for_each_cell(cell, grid)
		if (listed_check(cell->check) == check)
			outcome = MAX(outcome, cell_outcome(cell, request));
	return outcome;
}

bool grid_lacks_role(const struct grid *grid, const struct request *request, enum role role)
{
	if (!(request->overrides.required & ROLE_BIT(role)))
		return false;
	for_each_cell(cell, grid)
		if (cell->event->role < ROLE_COUNT &&
		    cell->event->role == (role == ROLE_TICKS ? grid->kind->core.ticks : role))
			return false;
	return true;
}

bool grid_lacks_check(const struct grid *grid, const struct request *request, enum check check)
{
	return request->required & CHECK_BIT(check) &&
	       (!runs_check(request, check) ||
		check_outcome(grid, request, check) == OUTCOME_SKIPPED);
}

bool grid_lacks_something(const struct grid *grid, const struct request *request)
{
	bool lacks = false;

	for (enum role role = 0; role <= ROLE_TICKS; role++)
		lacks |= grid_lacks_role(grid, request, role);
	for_each_check(check)
		lacks |= grid_lacks_check(grid, request, check);
	return lacks;
}

enum outcome grid_outcome(const struct grid *grid, const struct request *request)
{
	enum outcome worst = OUTCOME_PASS;
	bool any_passed = false;

	for_each_cell(cell, grid) {
		enum outcome outcome = cell_outcome(cell, request);

		worst = MAX(worst, outcome);
		any_passed |= outcome == OUTCOME_PASS && cell->check != CHECK_BASELINE;
	}
	return grid_lacks_something(grid, request) || !any_passed ? MAX(worst, OUTCOME_UNMEASURED)
								  : worst;
}

enum status outcome_status(enum outcome outcome)
{
	if (outcome == OUTCOME_PASS)
		return STATUS_PASS;
	return outcome == OUTCOME_FAIL ? STATUS_FAULT : STATUS_UNMEASURED;
}
