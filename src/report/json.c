/* The JSON format: the verdicts, followed by the evidence. data/report.schema.json describes it. */
#include "report/summary.h"

json_t *json_pmus(const struct verdict *verdict, bool judged)
{
	const struct machine *machine = &verdict->evidence->machine;
	json_t *array = json_array();

	for (size_t i = 0; i < machine->pmu_count; i++) {
		const struct pmu *pmu = &machine->pmus[i];

		json_array_append_new(
			array, JSON_OBJECT({ "name", json_string(pmu->name) },
					   { "type", json_integer(pmu->type) },
					   { "cpus", json_cpu_array(&pmu->cpus) },
					   { "verdict",
					     json_string(judged ? outcome_names[verdict->pmus[i]]
								: NULL) }));
	}
	return array;
}

static json_t *json_events(struct arena *arena, const struct plan *plan)
{
	json_t *events = json_object();

	for (enum role name = 0; name <= ROLE_TICKS; name++) {
		enum role role = name == ROLE_TICKS ? plan->ticks : name;

		if (role < ROLE_COUNT && plan->events[role].id)
			json_object_set_new(
				events, role_names[name],
				json_string(encoding_text(arena, plan->events[role].encoding)));
	}
	return events;
}

static void add_results(json_t *object, const struct verdict *verdict,
			const struct cpu_verdict *cpu)
{
	json_t *checks = json_object();

	for_each_check(check)
		if (check_is_listed(verdict, check))
			json_object_set_new(checks, check_names[check],
					    json_string(outcome_names[cpu->checks[check]]));
	json_object_set_new(object, "checks", checks);
	if (cpu_most_skid(cpu) >= 0)
		json_object_set_new(object, "skid", json_integer(cpu_most_skid(cpu)));
	if (cpu->counters)
		json_object_set_new(object, "counters", json_integer(cpu->counters));
	if (check_is_listed(verdict, CHECK_SOAK))
		json_object_set_new(object, "soak", soak_json(cpu));
	json_object_set_new(object, "verdict", json_string(outcome_names[cpu->outcome]));
}

json_t *json_cpus(struct arena *arena, const struct verdict *verdict, bool judged)
{
	json_t *array = json_array();

	for (size_t i = 0; i < verdict->cpu_count; i++) {
		const struct cpu_verdict *cpu = &verdict->cpus[i];
		json_t *object = JSON_OBJECT(
			{ "cpu", json_integer(cpu->cpu->number) },
			{ "pmu", json_text(cpu_pmu_name(cpu->cpu)) },
			{ "core", json_text(cpu->plan.core ? cpu->plan.core->name : NULL) },
			{ "events", json_events(arena, &cpu->plan) });

		if (judged)
			add_results(object, verdict, cpu);
		json_array_append_new(array, object);
	}
	return array;
}

json_t *json_findings(struct arena *arena, const struct verdict *verdict)
{
	json_t *array = json_array();

	for (size_t i = 0; i < verdict->finding_count; i++) {
		const struct finding *finding = &verdict->findings[i];

		json_array_append_new(
			array,
			JSON_OBJECT({ "cause", json_string(finding->cause->id) },
				    { "severity",
				      json_string(severity_names[finding->cause->severity]) },
				    { "cpus", json_cpu_array(&finding->cpus) },
				    { "pmu", json_text(finding->pmu ? finding->pmu->name : NULL) },
				    { "check", json_text(finding->check == CHECK_NONE
								 ? NULL
								 : check_names[finding->check]) },
				    { "blocks_rr", json_boolean(finding->blocks_rr) },
				    { "message", json_string(finding_message(arena, finding)) },
				    { "remedy", json_string(finding->remedy) },
				    { "reproduce", json_string(finding->reproduce) }));
	}
	return array;
}

static json_t *json_rr(const struct verdict *verdict)
{
	const char *causes[MAX_BLOCKERS];
	size_t count = summary_blockers(verdict, causes, MAX_BLOCKERS);
	json_t *blockers = json_array();

	for (size_t i = 0; i < count; i++)
		json_array_append_new(blockers, json_string(causes[i]));
	return JSON_OBJECT({ "version", json_string(verdict->rr.version) },
			   { "assumed", json_boolean(verdict->rr.origin == RR_ASSUMED) },
			   { "ready", json_boolean(cpuset_count(&verdict->rr.cpus) > 0) },
			   { "cpus", json_cpu_array(&verdict->rr.cpus) }, { "blockers", blockers });
}

void render_json(const struct view *view, const struct verdict *verdict)
{
	json_t *report = JSON_OBJECT({ "format", json_string(REPORT_FORMAT) },
				     { "version", json_integer(REPORT_VERSION) },
				     { "verdict", json_string(outcome_names[verdict->outcome]) },
				     { "pmus", json_pmus(verdict, true) },
				     { "cpus", json_cpus(view->arena, verdict, true) },
				     { "findings", json_findings(view->arena, verdict) },
				     { "rr", json_rr(verdict) });

	evidence_write(verdict->evidence, report);
	print_json(view->out, report);
}
