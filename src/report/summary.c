/* The closing lines on the counts: how many CPUs passed, and what that says of each event. */
#include "report/summary.h"

#include <inttypes.h>
#include <sys/param.h>

/* How the events of each role did on the CPUs that passed. */
struct roles {
	bool had[ROLE_COUNT][RESULT_COUNT];
	enum role ticks; /* if it is the same role on all of them; else ROLE_NONE */
	bool ticks_explained;
};

bool check_is_listed(const struct verdict *verdict, enum check check)
{
	return check != CHECK_BASELINE && runs_check(&verdict->evidence->request, check);
}

static struct roles roles_of_passed(const struct verdict *verdict)
{
	struct roles roles = { .ticks = ROLE_NONE };

	for_each_grid(grid, verdict) {
		if (verdict_of(verdict, grid) != OUTCOME_PASS)
			continue;
		for_each_event(event, &grid->kind->core) {
			enum result result = grid_event_result(grid, event);
			bool ticks = event->role == grid->kind->core.ticks;

			/* The baseline's one probe is too little to call an event exact. */
			if (result == RESULT_EXACT && role_is_basic(event->role) &&
			    !grid_cell(grid, event, CHECK_COUNT))
				continue;

			/* A rare erratum may not have shown, but the count cannot be relied on. */
			if (result == RESULT_EXACT && ticks && event->standing == STANDING_INEXACT)
				result = RESULT_EXPLAINED;
			roles.had[event->role][result] = true;
			roles.ticks_explained |= ticks && result == RESULT_EXPLAINED;
			roles.ticks = ticks ? event->role : roles.ticks;
		}
	}
	return roles;
}

/* Each role is listed once, under the worst result that any of its events had. */
static uint32_t role_bits(const struct roles *roles, enum result wanted)
{
	uint32_t bits = 0;

	for_each_role(role) {
		enum result worst = RESULT_COUNT - 1;

		while (worst && !roles->had[role][worst])
			worst--;
		bits |= worst == wanted ? ROLE_BIT(role) : 0;
	}
	return bits;
}

static const char *roles_with(const struct roles *roles, enum result wanted)
{
	return text_list(role_names, ROLE_COUNT, role_bits(roles, wanted));
}

uint32_t summary_exact_roles(const struct verdict *verdict)
{
	struct roles roles = roles_of_passed(verdict);

	return role_bits(&roles, RESULT_EXACT);
}

bool summary_is_exact(const struct verdict *verdict)
{
	struct roles roles = roles_of_passed(verdict);

	for_each_role(role)
		for (enum result result = RESULT_WITHIN_BOUNDS; result < RESULT_COUNT; result++)
			if (roles.had[role][result])
				return false;
	return runs_check(&verdict->evidence->request, CHECK_COUNT) &&
	       !verdict->evidence->request.ticks_only;
}

static bool is_whole_level(const struct evidence *evidence)
{
	return !(checks_of_level(evidence->request.level) & ~evidence->request.checks &
		 ~evidence->later_checks);
}

const char *summary_level(const struct verdict *verdict)
{
	return is_whole_level(verdict->evidence)
		       ? textf("%s level", level_names[verdict->evidence->request.level])
		       : "selected checks";
}

/* Checks that need a feature which some CPU lacks; or NULL. */
static const char *omission_words(const struct verdict *verdict)
{
	const struct request *request = &verdict->evidence->request;
	const char *list = NULL;

	for_each_check(check) {
		bool lacking = false;

		for_each_grid(grid, verdict)
			for_each_cell(cell, grid)
				lacking |= cell->check == check && !cell->event->optional &&
					   cell->result == RESULT_UNAVAILABLE &&
					   check_is_listed(verdict, check) &&
					   check_outcome(grid, request, check) == OUTCOME_SKIPPED;
		if (lacking)
			list = text_join(list, ", ", check_names[check]);
	}
	return list ? textf("%s could not run", list) : NULL;
}

const char *summary_caveat(const struct verdict *verdict)
{
	struct roles roles = roles_of_passed(verdict);
	const char *explained = roles_with(&roles, RESULT_EXPLAINED);
	const char *unconfirmed = roles_with(&roles, RESULT_UNCONFIRMED);
	const char *unavailable = roles_with(&roles, RESULT_UNAVAILABLE);
	const char *list = "";

	if (verdict->outcome != OUTCOME_PASS)
		return "";
	if (*explained)
		list = textf("%s are inexact for a known reason",
			     roles.ticks_explained ? "ticks" : explained);
	if (*unconfirmed)
		TEXT_ADD(list, " and ", "%s are unconfirmed", unconfirmed);
	if (*unavailable)
		TEXT_ADD(list, " and ", "%s are unavailable", unavailable);
	list = text_join(list, " and ", omission_words(verdict));
	return list && *list ? textf(", but %s", list) : "";
}

static const char *events_words(const struct verdict *verdict)
{
	static const struct {
		enum result result;
		const char *lead;
	} lines[] = {
		{ RESULT_EXACT, "Exact" },
		{ RESULT_WITHIN_BOUNDS, "Within bounds (no exact value exists)" },
		{ RESULT_UNCONFIRMED, "Unconfirmed" },
		{ RESULT_EXPLAINED, "Not exact, for a known reason" },
	};
	struct roles roles = roles_of_passed(verdict);
	const char *text = "";

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		const char *list = roles_with(&roles, lines[i].result);

		if (*list)
			text = textf("%s\n%s: %s.", text, lines[i].lead, list);
	}
	return *text && verdict->outcome != OUTCOME_PASS ? textf(" On those that passed:%s", text)
							 : text;
}

static const char *effort_words(const struct verdict *verdict)
{
	const struct request *request = &verdict->evidence->request;
	int64_t fewest = INT64_MAX;

	for_each_grid(grid, verdict) {
		int64_t windows = 0;

		for_each_series(series, grid->record)
			windows += series->probe && !series->period ? series_times(series) : 0;
		if (verdict_of(verdict, grid) != OUTCOME_UNMEASURED)
			fewest = MIN(fewest, windows);
	}
	return textf("%s%s, at least %" PRId64 " windows each", request->strict ? "strict, " : "",
		     summary_level(verdict), fewest);
}

const char *summary_count(const struct verdict *verdict)
{
	struct cpuset passed = verdict_cpus(verdict, OUTCOME_PASS);
	struct cpuset unmeasured = verdict_cpus(verdict, OUTCOME_UNMEASURED);
	int good = cpuset_count(&passed), unknown = cpuset_count(&unmeasured);
	size_t all = verdict->results.count;
	bool exact = good && summary_is_exact(verdict);
	const char *verb = all == 1 ? "counts exactly" : "count exactly";

	if ((size_t)unknown == all && verdict->evidence->request.strict)
		return "No CPU passed and none failed: --strict needs every check to be measured.";
	if ((size_t)unknown == all)
		return "No CPU could be measured in full, so none has passed and none has failed.";
	return textf("%d of %zu CPU%s %s (%s).%s%s", good, all, plural(all),
		     exact ? verb : "passed", effort_words(verdict),
		     unknown ? textf(" %d could not be measured.", unknown) : "",
		     exact || !runs_check(&verdict->evidence->request, CHECK_COUNT)
			     ? ""
			     : events_words(verdict));
}
