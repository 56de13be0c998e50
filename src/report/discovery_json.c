/* `discover` as JSON. docs/auditing.md describes the fields. */
#include "report/discovery.h"
#include "report/summary.h"

static const char *const behaviour_names[] = {
	[BEHAVIOUR_UNREAD] = "unread",	 [BEHAVIOUR_EXACT] = "exact",
	[BEHAVIOUR_UNMOVED] = "unmoved", [BEHAVIOUR_REPEATABLE] = "repeatable",
	[BEHAVIOUR_VARIES] = "varies",
};

static bool has_weights(const struct audited_event *event)
{
	return event->found.result == AUDIT_EXACT || event->found.result == AUDIT_UNMOVED;
}

static const char *steadiness(const struct audited_event *event)
{
	if (has_weights(event))
		return event->found.reference.interrupts == INTERRUPTS_ADD_NOTHING ? "steady"
										   : "inflated";
	if (event->found.result <= AUDIT_UNEVEN)
		return "uneven";
	return event->found.result < AUDIT_REFUSED ? "unexplained" : "unread";
}

/* NULL if it did the same on every CPU. */
static json_t *json_groups(const struct audited_kind *kind, const struct audited_event *event)
{
	json_t *groups = json_array();
	struct cpuset left = kind->measured;
	struct cpu_group group;

	while (next_cpu_group(kind, event, &left, &group)) {
		const struct measurement *seen = group.measurement;

		JSON_APPEND(
			groups, { "cpus", json_cpu_array(&group.cpus) },
			{ "result",
			  json_string(seen->halt == HALT_OPEN ? audit_result_names[AUDIT_REFUSED]
							      : behaviour_names[seen->behaviour]) },
			{ "meaning", json_string(measurement_words(kind, seen)) },
			{ "weights", json_or_null(measurement_has_weights(seen) ? json_weights(seen)
										: NULL) });
	}
	if (json_array_size(groups) > 1)
		return groups;
	json_decref(groups);
	return NULL;
}

static json_t *json_config(const struct audited_event *event)
{
	return json_text(event->named.problem ? NULL : encoding_text(event->named.encoding));
}

static json_t *json_event(const struct audited_kind *kind, const struct audited_event *event)
{
	return JSON_OBJECT(
		{ "name", json_text(event->named.name) }, { "config", json_config(event) },
		{ "config1", event->named.config1 ? json_hex(event->named.config1) : NULL },
		{ "result", json_string(audit_result_names[event->found.result]) },
		{ "steadiness", json_string(steadiness(event)) },
		{ "meaning", json_string(audited_event_words(kind, event)) },
		{ "weights",
		  json_or_null(has_weights(event) ? json_weights(&event->found.reference) : NULL) },
		{ "odd_instructions",
		  json_object_size(event->odd_forms) ? json_incref(event->odd_forms) : NULL },
		{ "probe", json_incref(json_own_probe(event)) },
		{ "by_cpu", json_groups(kind, event) });
}

static json_t *json_kind(const struct audited_kind *kind)
{
	json_t *events = json_array(), *best = json_object(), *totals = json_object();
	struct cpuset cpus = audit_cpus(kind);

	for_each_audited(event, kind)
		json_array_append_new(events, json_event(kind, event));
	for (enum audit_result result = 0; result < AUDIT_RESULT_COUNT; result++)
		json_object_set_new(totals, audit_result_names[result],
				    json_integer((json_int_t)audit_total(kind, result)));
	for (enum role role = 0; role <= ROLE_TICKS; role++) {
		const struct audited_event *event = audit_best(kind, role);

		if (event)
			json_object_set_new(best, role_names[role], json_config(event));
	}
	return JSON_OBJECT(
		{ "pmu", json_text(cpu_pmu_name(kind->cpus[0])) },
		{ "core", json_text(kind->known->core ? kind->known->core->name : NULL) },
		{ "cpus", json_cpu_array(&cpus) }, { "totals", totals }, { "events", events },
		{ "best", best });
}

static void add_differences(const struct audited_kind *kind, json_t *array)
{
	for_each_audited(event, kind) {
		if (event->found.result != AUDIT_DIFFERS)
			continue;
		struct cpuset differing = audit_differing_cpus(kind, event);

		JSON_APPEND(array, { "pmu", json_text(cpu_pmu_name(kind->cpus[0])) },
			    { "name", json_text(event->named.name) },
			    { "config", json_config(event) },
			    { "cpus", json_cpu_array(&differing) },
			    { "example", json_text(discrepancy_words(kind, event)) },
			    { "reproduce", json_string(discrepancy_command(kind, event)) });
	}
}

json_t *json_left_out(const struct event_list *list)
{
	return JSON_OBJECT({ "metrics", json_integer((json_int_t)list->metric_count) },
			   { "metric_groups", json_integer((json_int_t)list->metric_groups) },
			   { "uncore", json_integer((json_int_t)list->uncore) },
			   { "other", json_integer((json_int_t)list->other) });
}

void render_discovery_json(const struct view *view, const struct discoveries *found)
{
	static const enum outcome outcomes[] = { [STATUS_PASS] = OUTCOME_PASS,
						 [STATUS_FAULT] = OUTCOME_FAIL,
						 [STATUS_UNMEASURED] = OUTCOME_UNMEASURED };
	json_t *kinds = json_array(), *differences = json_array();

	for_each_kind(kind, found->audit) {
		if (kind_is_shown(found, kind))
			json_array_append_new(kinds, json_kind(kind));
		add_differences(kind, differences);
	}
	print_json(view->out,
		   JSON_OBJECT({ "format", json_string("pmucheck-discovery") },
			       { "version", json_integer(1) },
			       { "verdict", json_string(outcome_names[outcomes[found->status]]) },
			       { "differences", differences },
			       { "unmeasured", json_cpu_array(&found->unmeasured) },
			       { "left_out", found->list ? json_left_out(found->list) : NULL },
			       { "pmus", kinds }, { "findings", json_findings(found->verdict) }));
}
