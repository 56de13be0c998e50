/* The outer shape of a report, and its probes. data/report.schema.json describes the whole. */
#include "evidence/evidence.h"

static json_t *write_classes(const int32_t *counts)
{
	json_t *object = json_object();

	for_each_class(class)
		if (counts[class])
			json_object_set_new(object, class_names[class],
					    json_integer(counts[class]));
	return object;
}

static void read_classes(struct field field, int32_t lowest, int32_t *counts)
{
	field_is_object(field);
	for_each_class(class)
		counts[class] = (int32_t)field_integer_or(field_of(&field, class_names[class]),
							  lowest, MAX_MIX, 0);
}

static json_t *write_probes(const struct probe *probes)
{
	json_t *array = json_array();

	for (const struct probe *probe = probes; probe->name; probe++)
		json_array_append_new(array,
				      JSON_OBJECT({ "name", json_string(probe->name) },
						  { "special", json_boolean(probe->special != 0) },
						  { "each", write_classes(probe->mix.each) },
						  { "once", write_classes(probe->mix.once) }));
	return array;
}

static const struct probe *read_probes(struct field field)
{
	size_t count = field_length(field, MAX_PROBES);
	struct probe *probes = arena_array(field.arena, count + 1, sizeof(*probes));

	if (!count)
		field_fail(field, "expected the probes that ran");
	for (size_t i = 0; i < count; i++) {
		struct field row = field_at(&field, i);

		probes[i].name = field_text(field_of(&row, "name"));
		probes[i].special = field_flag(field_of(&row, "special"));
		read_classes(field_of(&row, "each"), 0, probes[i].mix.each);
		read_classes(field_of(&row, "once"), -MAX_MIX, probes[i].mix.once);
	}
	return probes;
}

void evidence_write(const struct evidence *evidence, json_t *report)
{
	json_t *fields = JSON_OBJECT({ "pmucheck", json_string(evidence->version) },
				     { "time", json_string(evidence->time) },
				     { "label", json_text(evidence->label) },
				     { "options", request_write(&evidence->request) },
				     { "machine", machine_write(&evidence->machine) },
				     { "probes", write_probes(evidence->probes) },
				     { "soaked_ms", json_integer(evidence->soaked_ms) },
				     { "evidence", records_write(evidence) });

	json_object_update(report, must(fields));
	json_decref(fields);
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
	struct field root = { .arena = &evidence->arena, .error = error };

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
	request_read(field_of(&root, "options"), &evidence->request);
	machine_read(field_of(&root, "machine"), &evidence->machine);
	check_selection(field_of(&root, "options"), evidence);
	evidence->probes = read_probes(field_of(&root, "probes"));
	evidence->records =
		arena_array(root.arena, evidence->machine.cpu_count, sizeof(struct record));
	records_read(field_of(&root, "evidence"), evidence);
	json_decref(root.json);
	return !error_is_set(error);
}
