/* The verdict format: the answer in JSON, without the readings. docs/scripting.md describes it. */
#include "report/comparison.h"
#include "report/summary.h"

void render_verdict(const struct view *view, const struct verdict *verdict)
{
	json_t *cpus = json_object(), *findings = json_array();

	for (enum outcome outcome = OUTCOME_PASS; outcome < OUTCOME_COUNT; outcome++) {
		struct cpuset chosen = verdict_cpus(verdict, outcome);

		json_object_set_new(cpus, outcome_names[outcome], json_cpu_array(&chosen));
	}
	for_each_finding(finding, &verdict->findings)
		JSON_APPEND(findings, { "cause", json_string(finding->cause->id) },
			    { "severity", json_string(severity_names[finding->cause->severity]) },
			    { "cpus", json_cpu_array(&finding->cpus) },
			    { "headline", json_string(finding->headline) });
	print_json(view->out,
		   JSON_OBJECT({ "format", json_string("pmucheck-verdict") },
			       { "version", json_integer(1) },
			       { "verdict", json_string(outcome_names[verdict->outcome]) },
			       { "label", json_text(verdict->evidence->label) },
			       { "summary", json_string(answer_counters(verdict)) },
			       { "cpus", cpus },
			       { "exact", json_chosen(role_names, summary_exact_roles(verdict)) },
			       { "uses", json_worst_uses(verdict) }, { "rr", json_rr(verdict) },
			       { "findings", findings }, { "baseline", json_baseline(view) }));
}
