/* The JSON format: the verdicts, followed by the evidence. data/report.schema.json describes it. */
#include <math.h>
#include <string.h>

#include "report/comparison.h"
#include "report/summary.h"

json_t *json_pmus(const struct verdict *verdict, bool judged)
{
	const struct machine *machine = &verdict->evidence->machine;
	json_t *array = json_array();

	for (size_t i = 0; i < machine->pmu_count; i++) {
		const struct pmu *pmu = &machine->pmus[i];

		JSON_APPEND(array, { "name", json_string(pmu->name) },
			    { "type", json_integer(pmu->type) },
			    { "cpus", json_cpu_array(&pmu->cpus) },
			    { "verdict",
			      json_string(judged ? outcome_names[verdict->pmus[i]] : NULL) });
	}
	return array;
}

/* Of a run that counted, only the events that it planned. */
static json_t *json_events(const struct verdict *verdict, const struct grid *grid)
{
	bool all = !grid->cells || !runs_check(&verdict->evidence->request, CHECK_BASELINE);
	const struct core_events *core = &grid->kind->core;
	const struct event *ticks = core_event(core, ROLE_TICKS);
	json_t *events = json_object();

	for_each_event(event, core)
		if (event->id && (all || grid_first_cell(grid, event)))
			json_set_text(events, event->name, encoding_text(event->encoding));
	if (ticks)
		json_set_text(events, role_names[ROLE_TICKS], encoding_text(ticks->encoding));
	return events;
}

static json_t *json_coverage(const struct grid *grid)
{
	json_t *coverage = json_object();

	for_each_cell(cell, grid) {
		if (cell->result == RESULT_NOT_APPLICABLE || cell->check == CHECK_NONE)
			continue;
		if (!json_object_get(coverage, cell->event->name))
			json_object_set_new(coverage, cell->event->name, json_object());
		json_set_text(json_object_get(coverage, cell->event->name),
			      check_names[cell->check], result_names[cell->result]);
	}
	return coverage;
}

/* In tenths, since the kernel's own timer adds a few interrupts that are not counted. */
static json_t *json_per_interrupt(const struct grid *grid)
{
	json_t *added = json_object();

	for_each_cell(cell, grid)
		if (cell->check == CHECK_INTERRUPTS && cell->result == RESULT_EXACT)
			json_object_set_new(added, cell->event->name,
					    json_real(round(10 * cell->per_interrupt) / 10));
	return added;
}

static json_t *json_checks(const struct verdict *verdict, const struct grid *grid)
{
	json_t *checks = json_object();

	for_each_check(check)
		if (check_is_listed(verdict, check))
			json_set_text(checks, check_names[check],
				      outcome_names[check_outcome(grid, &verdict->evidence->request,
								  check)]);
	return checks;
}

static json_t *json_results(const struct verdict *verdict, const struct grid *grid)
{
	return JSON_OBJECT(
		{ "checks", json_checks(verdict, grid) }, { "coverage", json_coverage(grid) },
		{ "uses", json_uses(verdict, grid) },
		{ "per_interrupt",
		  check_is_listed(verdict, CHECK_INTERRUPTS) ? json_per_interrupt(grid) : NULL },
		{ "skid", grid_most_skid(grid) < 0 ? NULL : json_integer(grid_most_skid(grid)) },
		{ "counters", json_nonzero(grid_counters(grid)) },
		{ "free_counters", json_nonzero(grid_free_counters(grid)) },
		{ "soak", check_is_listed(verdict, CHECK_SOAK) ? soak_json(grid) : NULL },
		{ "verdict", json_string(outcome_names[verdict_of(verdict, grid)]) });
}

json_t *json_cpus(const struct verdict *verdict, bool judged)
{
	json_t *array = json_array();

	for_each_grid(grid, verdict) {
		const struct core *core = grid->kind->core.core;
		BLOCK_ARENA(scratch);
		json_t *object = JSON_OBJECT({ "cpu", json_integer(grid->cpu->number) },
					     { "pmu", json_text(cpu_pmu_name(grid->cpu)) },
					     { "core", json_text(core ? core->name : NULL) },
					     { "events", json_events(verdict, grid) });

		if (judged)
			json_object_update_new(object, json_results(verdict, grid));

		json_t *previous = json_array_get(array, json_array_size(array) - 1), *value;
		const char *key;

		/* On a large machine, these are most of a report's memory. */
		json_object_foreach(previous, key, value)
			if (json_equal(value, json_object_get(object, key)))
				json_object_set(object, key, value);
		json_array_append_new(array, object);
	}
	return array;
}

/* "sleep traced | counter=3" becomes [["sleep", "traced"], ["counter=3"]]. */
static json_t *json_where(const char *where)
{
	json_t *places = json_array();

	for (char *rest = *where ? textf("| %s", where) : NULL, *word; (word = strsep(&rest, " "));)
		if (*word == '|')
			json_array_append_new(places, json_array());
		else
			json_array_append_new(json_array_get(places, json_array_size(places) - 1),
					      json_string(word));
	return places;
}

static json_t *json_forms(const struct forms *forms)
{
	json_t *names = json_array();

	for_each_in(form, forms->all, forms->count)
		json_array_append_new(names, json_string((*form)->name));
	return names;
}

json_t *json_findings(const struct verdict *verdict)
{
	json_t *array = json_array();

	for_each_finding(finding, &verdict->findings)
		JSON_APPEND(array, { "cause", json_string(finding->cause->id) },
			    { "severity", json_string(severity_names[finding->cause->severity]) },
			    { "cpus", json_cpu_array(&finding->cpus) },
			    { "pmu", json_text(finding->pmu ? finding->pmu->name : NULL) },
			    { "check", json_text(finding->check == CHECK_NONE
							 ? NULL
							 : check_names[finding->check]) },
			    { "event", json_text(finding->event) },
			    { "roles", json_chosen(role_names, finding->roles) },
			    { "where", finding->where ? json_where(finding->where) : NULL },
			    { "instructions", finding->forms ? json_forms(finding->forms) : NULL },
			    { "blocks_rr", json_boolean(finding->blocks_rr) },
			    { "message", json_string(finding_message(finding)) },
			    { "remedy", json_string(finding->remedy) },
			    { "reproduce", json_string(finding->reproduce) });
	return array;
}

json_t *json_rr(const struct verdict *verdict)
{
	struct lines blockers = summary_blockers(verdict);

	return JSON_OBJECT({ "version", json_string(verdict->rr.version) },
			   { "assumed", json_boolean(verdict->rr.origin >= RR_ASSUMED) },
			   { "ready", json_boolean(cpuset_count(&verdict->rr.cpus) > 0) },
			   { "cpus", json_cpu_array(&verdict->rr.cpus) },
			   { "blockers", json_strings(blockers.items, blockers.count) });
}

json_t *json_baseline(const struct view *view)
{
	const struct regressions *since = view->change ? &view->change->regressions : NULL;

	return since ? JSON_OBJECT({ "worse", json_boolean(*since->worse != '\0') },
				   { "why", json_string(since->worse) },
				   { "known", json_string(since->known) })
		     : NULL;
}

void render_json(const struct view *view, const struct verdict *verdict)
{
	json_t *report = JSON_OBJECT(
		{ "format", json_string(REPORT_FORMAT) },
		{ "version", json_integer(REPORT_VERSION) },
		{ "verdict", json_string(outcome_names[verdict->outcome]) },
		{ "pmus", json_pmus(verdict, true) }, { "cpus", json_cpus(verdict, true) },
		{ "findings", json_findings(verdict) }, { "rr", json_rr(verdict) },
		{ "baseline", json_baseline(view) });

	evidence_write(verdict->evidence, report);
	print_json(view->out, report);
}
