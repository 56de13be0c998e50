#include "evidence/evidence.h"

#include <stdlib.h>

void record_add(struct record *record, const struct series *series)
{
	record->series = grow(record->series, record->count, sizeof(*series));
	record->series[record->count++] = *series;
}

static int compare_series(const void *a, const void *b)
{
	int order = series_compare(a, b);

	return order ? order : series_compare_results(a, b);
}

void record_sort(struct record *record)
{
	if (record->count)
		qsort(record->series, record->count, sizeof(struct series), compare_series);
}

const struct series *record_find(const struct record *record, enum check check, const char *trial)
{
	for (size_t i = record->count; i--;)
		if (record->series[i].check == check && series_is(&record->series[i], trial))
			return &record->series[i];
	return NULL;
}

struct record *evidence_record(const struct evidence *evidence, const struct cpu *cpu)
{
	return &evidence->records[cpu - evidence->machine.cpus];
}

void evidence_free(struct evidence *evidence)
{
	for (size_t i = 0; evidence->records && i < evidence->machine.cpu_count; i++) {
		for_each_series(series, &evidence->records[i])
			free(series->bins);
		free(evidence->records[i].series);
	}
	for (size_t i = 0; i < evidence->request.table_count; i++)
		json_decref(evidence->request.tables[i].document);
	arena_free(&evidence->arena);
	*evidence = (struct evidence){ 0 };
}

bool evidence_load_tables(const struct evidence *evidence, struct tables *tables,
			  struct error *error)
{
	const struct request *request = &evidence->request;

	/* A user's table or --core may name any row. */
	bool whole = request->table_count || request->overrides.core;

	if (!(whole ? tables_load(tables, error)
		    : tables_load_for(tables, evidence->machine.arch, error)))
		return false;
	for (size_t i = 0; i < request->table_count; i++)
		if (!tables_add(tables, request->tables[i].document, error))
			return error_prefix(error, "%s", request->tables[i].name);
	if (!request->overrides.core)
		return true;
	const struct core *core = tables_core_named(tables, request->overrides.core, error);

	if (core && core->matches.count &&
	    !core->matches.items[0].vendor != (evidence->machine.arch == ARCH_AARCH64))
		error_set(error, "%s is not a core of this machine's architecture, %s", core->name,
			  arch_names[evidence->machine.arch]);
	return !error_is_set(error) || error_prefix(error, "--core");
}

void evidence_plan(const struct evidence *evidence, const struct tables *tables,
		   const struct cpu *cpu, struct plan *plan)
{
	struct event *instructions = &plan->events[ROLE_INSTRUCTIONS];
	struct encoding encoding = { 0 };

	plan_make(plan, tables, &evidence->request.overrides, &cpu->identity, cpu_pmu_name(cpu));
	/* For a vendor that no table knows, the kernel's driver is the only source. */
	if (!instructions->id &&
	    pmu_named_event(cpu->pmu, "events/instructions", &encoding.config)) {
		*instructions = event_for_role(ROLE_INSTRUCTIONS, encoding);
		instructions->standing = STANDING_DOCUMENTED;
	}
}

const char *request_overrides_text(struct arena *arena, const struct request *request,
				   const struct pmu *pmu)
{
	const struct overrides *overrides = &request->overrides;
	struct text_stream options;
	FILE *out = text_open(&options);

	for (size_t i = 0; i < request->table_count; i++)
		fprintf(out, " --tables %s", text_shell_word(arena, request->tables[i].name));
	if (overrides->core)
		fprintf(out, " --core %s", text_shell_word(arena, overrides->core));
	for (size_t i = 0; i < overrides->event_count; i++) {
		const char *event = event_override_text(arena, &overrides->events[i]);

		if (!pmu || event_override_applies(&overrides->events[i], pmu->name))
			fprintf(out, " --event %s", text_shell_word(arena, event));
	}
	for (enum role role = 0; role <= ROLE_TICKS; role++)
		if (overrides->required[role])
			fprintf(out, " --require %s", role_names[role]);
	return text_close(arena, &options);
}

bool request_insists_on(const struct request *request, const struct plan *plan, enum role role)
{
	return request->overrides.required[role] || (role < ROLE_COUNT && plan->overridden[role]);
}

bool request_counts(const struct request *request, const struct plan *plan, enum role role)
{
	return !request->ticks_only || role == plan->ticks ||
	       request_insists_on(request, plan, role);
}
