#include "evidence/evidence.h"

#include "arch/arch.h"

void evidence_make_room(struct evidence *evidence)
{
	NEW_ARRAY(evidence->records, evidence->machine.cpu_count);
	NEW_ARRAY(evidence->plans, evidence->machine.cpu_count);
}

struct record *evidence_record(const struct evidence *evidence, const struct cpu *cpu)
{
	return &evidence->records[cpu - evidence->machine.cpus];
}

struct plan *evidence_plan(const struct evidence *evidence, const struct cpu *cpu)
{
	return &evidence->plans[cpu - evidence->machine.cpus];
}

const struct tables *evidence_load_tables(const struct evidence *evidence, struct error *error)
{
	const struct request *request = &evidence->request;
	struct tables *tables = tables_load();

	for_each_in(table, request->tables, request->table_count) {
		if (!tables_add(tables, table->document, error)) {
			error_prefix(error, "%s", table->name);
			return NULL;
		}
	}
	const struct core *core =
		request->overrides.core ? tables_core_named(tables, request->overrides.core, error)
					: NULL;

	if (core && core->matches.count && core->matches.items->arch != evidence->machine.arch)
		error_set(error, "%s is not a core of this machine's architecture, %s", core->name,
			  arch_names[evidence->machine.arch]);
	return !error_is_set(error) || error_prefix(error, "--core") ? tables : NULL;
}

const char *request_overrides_text(const struct request *request, const struct pmu *pmu)
{
	const struct overrides *overrides = &request->overrides;
	struct text_stream options;
	FILE *out = text_open(&options);

	for (size_t i = 0; i < request->table_count; i++)
		fprintf(out, " --tables %s", text_shell_word(request->tables[i].name));
	if (request->probe.name)
		fprintf(out, " --probe %s", text_shell_word(request->probe.name));
	if (overrides->core)
		fprintf(out, " --core %s", text_shell_word(overrides->core));
	for (size_t i = 0; i < overrides->event_count; i++) {
		const char *event = event_override_text(&overrides->events[i]);

		if (!pmu || event_override_applies(&overrides->events[i], pmu->name))
			fprintf(out, " --event %s", text_shell_word(event));
	}
	for (enum role role = 0; role <= ROLE_TICKS; role++)
		if (overrides->required & ROLE_BIT(role))
			fprintf(out, " --require %s", role_names[role]);
	return text_close(&options);
}
