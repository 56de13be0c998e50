/* What `identify` prints: CPUs, PMUs and the table rows that apply. */
#include "report/summary.h"

static void print_events(const struct view *view, const struct plan *plan)
{
	for_each_role(role) {
		const struct event *event = &plan->events[role];

		if (event->id)
			fprintf(view->out, "  %-22s%-15s%s%s\n", role_names[role],
				encoding_text(view->arena, event->encoding),
				standing_names[event->standing],
				role == plan->ticks ? ", rr's ticks" : "");
	}
}

static void print_kind(const struct view *view, const struct cpu_verdict *cpu,
		       const struct cpuset *cpus)
{
	const struct identity *identity = &cpu->cpu->identity;
	const struct pmu *pmu = cpu->cpu->pmu;

	print_wrapped(view->out, "", text_cpus(view->arena, cpus));
	fprintf(view->out, "  %-22s%s\n", "core", cpu_core_word(cpu));
	fprintf(view->out, "  %-22s%s\n", "identity", identity_text(view->arena, identity));
	if (*identity->brand)
		fprintf(view->out, "  %-22s%s\n", "brand", identity->brand);
	fprintf(view->out, "  %-22s%s\n", "PMU",
		pmu ? arena_printf(view->arena, "%s, type %u", pmu->name, pmu->type) : "none");
	if (cpu->plan.row && cpu->plan.row != cpu->plan.core)
		fprintf(view->out, "  %-22s%s\n", "events from", cpu->plan.row->name);
	print_events(view, &cpu->plan);
}

void render_identity_text(const struct view *view, const struct verdict *verdict)
{
	struct cpuset shown = { 0 };

	for (size_t i = 0; i < verdict->cpu_count; i++) {
		struct cpuset alike = { 0 };

		if (cpuset_has(&shown, verdict->cpus[i].cpu->number))
			continue;
		for (size_t j = i; j < verdict->cpu_count; j++) {
			if (cpus_alike(verdict->cpus[i].cpu, verdict->cpus[j].cpu)) {
				cpuset_add(&alike, verdict->cpus[j].cpu->number);
				cpuset_add(&shown, verdict->cpus[j].cpu->number);
			}
		}
		fputs(i ? "\n" : "", view->out);
		print_kind(view, &verdict->cpus[i], &alike);
	}
}

void render_identity_json(const struct view *view, const struct verdict *verdict)
{
	print_json(view->out,
		   JSON_OBJECT({ "format", json_string("pmucheck-identity") },
			       { "version", json_integer(1) },
			       { "pmus", json_pmus(verdict, false) },
			       { "cpus", json_cpus(view->arena, verdict, false) },
			       { "machine", machine_write(&verdict->evidence->machine) }));
}
