/* The outer shape of a report. */
#include "evidence/parts.h"

/* For each check, an entry for each selected CPU. */
static json_t *write_times(const struct evidence *evidence)
{
	json_t *times = json_object();

	for_each_check(check) {
		json_t *each = json_array();
		bool any = false;

		cpuset_for_each(cpu, &evidence->request.cpus) {
			int64_t time = evidence_times(evidence,
						      machine_cpu(&evidence->machine, cpu))[check];

			any |= time;
			json_array_append_new(each, json_integer(time));
		}
		if (any)
			json_object_set(times, check_names[check], each);
		json_decref(each);
	}
	return times;
}

static void read_times(struct field times, struct evidence *evidence)
{
	size_t cpus = (size_t)cpuset_count(&evidence->request.cpus);

	for_each_check(check) {
		int cpu = -1;

		if (!field_given(field_of(&times, check_names[check])))
			continue;
		struct field each = field_of(&times, check_names[check]);

		for_each_field(time, each, cpus) {
			cpu = cpuset_next(&evidence->request.cpus, cpu);
			evidence_times(evidence, machine_cpu(&evidence->machine, cpu))[check] =
				field_integer(time, 0, MAX_TIMES);
		}
	}
}

void evidence_write(const struct evidence *evidence, json_t *report)
{
	const json_t *older = evidence->as_saved;
	json_t *fields = JSON_OBJECT(
		{ "pmucheck", json_string(evidence->version) },
		{ "time", json_string(evidence->time) }, { "label", json_text(evidence->label) },
		{ "options", request_write(&evidence->request) },
		{ "machine", machine_write(&evidence->machine) },
		{ "probes", probes_write(evidence->probes) },
		{ "batches", older ? NULL : batches_write(evidence->catalogue) },
		{ "plan",
		  older ? json_incref(json_object_get(older, "plan")) : plans_write(evidence) },
		{ "microseconds", older ? NULL : write_times(evidence) },
		{ "soaked_ms", json_integer(evidence->soaked_ms) },
		{ "evidence", older ? json_incref(json_object_get(older, "evidence"))
				    : records_write(evidence) },
		{ "discovery", json_incref(evidence->discovery) });

	json_object_update_new(report, fields);
}

static void check_selection(struct field options, const struct evidence *evidence)
{
	if (!cpuset_count(&evidence->request.cpus))
		field_fail(field_of(&options, "cpus"), "expected at least one CPU");
	cpuset_for_each(cpu, &evidence->request.cpus)
		if (!machine_cpu(&evidence->machine, cpu))
			field_fail(field_of(&options, "cpus"), "CPU %d is not in machine.cpus",
				   cpu);
}

bool evidence_read(struct evidence *evidence, const char *bytes, size_t size, struct error *error)
{
	struct field root = { .error = error };

	*evidence = (struct evidence){ 0 };
	root.json = document_parse(bytes, size, REPORT_FORMAT, REPORT_VERSION, error);
	if (!root.json)
		return false;
	if (!field_given(field_of(&root, "evidence")))
		field_fail(field_of(&root, "evidence"),
			   "a report has readings; save one with `pmucheck report`");
	evidence->version = field_text(field_of(&root, "pmucheck"));
	evidence->time = field_text(field_of(&root, "time"));
	evidence->label = field_text_or(field_of(&root, "label"), NULL);
	evidence->soaked_ms = field_integer_or(field_of(&root, "soaked_ms"), 0, MAX_TIMES, 0);
	evidence->request.baseline_only = field_given(field_of(&root, "discovery"));
	request_read(field_of(&root, "options"), &evidence->request);
	machine_read(field_of(&root, "machine"), &evidence->machine);
	check_selection(field_of(&root, "options"), evidence);
	evidence->probes = probes_read(field_of(&root, "probes"));
	evidence->catalogue = batches_read(field_of(&root, "batches"));
	evidence_make_room(evidence);
	evidence->discovery =
		evidence->request.baseline_only ? json_object_get(root.json, "discovery") : NULL;
	migrate_begin(evidence, root.json);
	if (field_given(field_of(&root, "plan")))
		plans_read(field_of(&root, "plan"), evidence);
	records_read(field_of(&root, "evidence"), evidence, size);
	if (!error_is_set(error))
		read_times(field_of(&root, "microseconds"), evidence);
	if (evidence->as_saved && !error_is_set(error))
		migrate_finish(evidence, root.json);
	return !error_is_set(error);
}
