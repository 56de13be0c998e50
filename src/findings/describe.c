#include <string.h>

#include "findings/drafts.h"
#include "results/outcome.h"
#include "results/words.h"

/* A wrong count breaks its event's other laws too; and every event's, if a counter is at fault. */
static bool follows_from(const struct drafts *drafts, const struct cell *cell,
			 const struct draft *draft)
{
	const struct event_fit *fit = grid_event_fit(drafts->grid, cell->event);

	if (fit && (fit->state == EVENT_UNLIKE_PEERS || fit->state == EVENT_READS_ZERO))
		return true;
	for_each_cell(other, drafts->grid)
		if (other->result == RESULT_WRONG &&
		    ROLE_BIT(other->event->role) & draft->follows_roles)
			return true;
	for_each_draft(fault, drafts) {
		bool everywhere = fault->counters || (fault->where && !*fault->where &&
						      __builtin_popcount(fault->roles) > 2);

		if (!fault->where || !(fault->roles & ROLE_BIT(cell->event->role) ||
				       (everywhere && draft->result == RESULT_WRONG)))
			continue;
		if (fault->cause == CAUSE_LOST_INTERRUPT
			    ? cell->check == CHECK_SAMPLING && draft->comparison->fit == FIT_LOW
		    : fault->cause == CAUSE_USER_READ_MISMATCH
			    ? draft->cause == fault->cause
			    : fault->cause != CAUSE_EARLY_INTERRUPT)
			return true;
	}
	return false;
}

/* Puts "the checks cycles, privilege" for "{checks}": all those that have the same headline. */
static const char *with_checks(struct drafts *drafts, const char *headline)
{
	const char *mark = strstr(headline, "{checks}");
	uint32_t checks = 0;

	if (!mark)
		return headline;
	for_each_cell(cell, drafts->grid)
		for_each_draft_of(draft, cell)
			checks |=
				text_equal(draft->headline, headline) ? CHECK_BIT(cell->check) : 0;
	return textf("%.*sthe check%s %s%s", (int)(mark - headline), headline,
		     plural((uint64_t)__builtin_popcount(checks)),
		     text_list(check_names, CHECK_TOTAL, checks), mark + strlen("{checks}"));
}

/* The note says why the count is wrong. With --strict or --require, it is a fault all the same. */
static void add_strict_fault(struct drafts *drafts, const struct draft *note)
{
	const struct cell *cell = note->cell;

	if (note->result != RESULT_EXPLAINED || cell->result != RESULT_EXPLAINED ||
	    cell_outcome(cell, &drafts->evidence->request) != OUTCOME_FAIL)
		return;
	for_each_draft(draft, drafts)
		if (draft->cell->event == cell->event && draft_has_condition(draft, "explained"))
			return;

	struct draft fault = miscount_draft(drafts, cell->event, note->comparison);

	fault.headline =
		text_join(fault.headline, " ", trial_info[note->comparison->series->trial].words);
	fault.cell = cell;
	fault.when[0] = "explained";
	fault.value = all_causes[note->cause].id;
	drafts_add(drafts, fault);
}

void describe_grid(struct drafts *drafts)
{
	bool wrong_pmu =
		cell_draft(grid_cell(drafts->grid, &setup_row, CHECK_BASELINE), CAUSE_WRONG_PMU);

	describe_points(drafts);
	for_each_cell(cell, drafts->grid) {
		for_each_draft_of(kept, cell) {
			struct draft draft = *kept;

			/* With the wrong PMU nothing runs, and that finding says why. */
			if ((draft.follows_miscount && follows_from(drafts, cell, kept)) ||
			    (wrong_pmu && draft.series && draft.series->halt &&
			     cell->event->role != ROLE_NONE))
				continue;
			draft.cell = cell;
			draft.headline = with_checks(drafts, draft.headline);
			drafts_add(drafts, draft);
			add_strict_fault(drafts, &draft);
		}
	}
}

/* The checks that have a cell with no result, and whatever is required and has no cell. */
static const char *unmeasured_words(struct drafts *drafts)
{
	const struct request *request = &drafts->evidence->request;
	uint32_t roles = 0, checks = 0;

	for (enum role role = 0; role <= ROLE_TICKS; role++)
		roles |= grid_lacks_role(drafts->grid, request, role) ? ROLE_BIT(role) : 0;
	for_each_check(check)
		checks |= grid_lacks_check(drafts->grid, request, check) ? CHECK_BIT(check) : 0;
	for_each_cell(cell, drafts->grid)
		checks |= cell->incomplete ? CHECK_BIT(listed_check(cell->check)) : 0;
	return text_join(text_list(role_names, ARRAY_SIZE(role_names), roles), ", ",
			 text_list(check_names, CHECK_TOTAL, checks));
}

/* The cells that would pass without --strict and --require, named by event or else by check. */
static const char *not_exact_words(struct drafts *drafts)
{
	const char *list = "", *last = NULL;

	for_each_cell(cell, drafts->grid) {
		const struct cell *first = grid_first_cell(drafts->grid, cell->event);
		bool by_event = cell->event->role != ROLE_NONE && first->result == cell->result &&
				(cell_lacks_event(first) || first->result == RESULT_UNCONFIRMED);

		if (cell->result == RESULT_UNMEASURED || (by_event && cell != first) ||
		    cell_outcome(cell, &drafts->evidence->request) != OUTCOME_UNMEASURED)
			continue;
		const char *item =
			textf("%s (%s)",
			      by_event ? cell->event->name : check_names[listed_check(cell->check)],
			      result_names[cell->result]);

		list = text_equal(last, item) ? list : text_join(list, ", ", item);
		last = item;
	}
	return list;
}

void describe_gaps(struct drafts *drafts, bool rr_needs_more)
{
	bool explained = false, rr_is_blocked = false;

	if (machine_lacks_sysfs(drafts->machine))
		ADD_DRAFT(drafts,
			  MACHINE_DRAFT(NO_SYSFS, "/sys is not mounted, so pmucheck cannot see the "
						  "PMUs or the topology"),
			  .when = { drafts->grid->cpu->identity.known ? NULL : "unidentified" });
	for_each_draft(draft, drafts) {
		explained |= all_causes[draft->cause].severity != SEVERITY_NOTE;
		rr_is_blocked |= draft->blocks_rr;
	}
	if (grid_outcome(drafts->grid, &drafts->evidence->request) == OUTCOME_PASS ||
	    (explained && (rr_is_blocked || !rr_needs_more)))
		return;
	const char *unmeasured = unmeasured_words(drafts), *not_exact = not_exact_words(drafts);
	struct draft draft = { .cause = CAUSE_INCONCLUSIVE, .blocks_rr = rr_needs_more };

	if (*unmeasured) {
		draft.headline = textf("could not measure: %s", unmeasured);
	} else if (*not_exact) {
		draft.headline = textf("%s demands an exact result, and there is none for: %s",
				       drafts->evidence->request.strict ? "--strict" : "--require",
				       not_exact);
		draft.when[0] = "strict";
	} else {
		draft.headline = "none of the selected checks can run on this CPU";
	}
	drafts_add(drafts, draft);
}
