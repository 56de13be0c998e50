/* The outer shape of a report. */
#include <string.h>

#include "evidence/parts.h"

#define CPU_ROWS "\n \"cpus\": [\n"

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

static bool is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* The line after `row`, if `row` is the same as `model` but for its numbers; or NULL. */
static const char *skip_like_row(const char *model, const char *row, const char *end)
{
	while (row < end) {
		if (*row == *model && *row == '\n')
			return row + 1;
		if (*row == *model) {
			row++, model++;
			continue;
		}
		if (!(is_digit(*row) && is_digit(*model)) && !is_digit(row[-1]))
			break;
		while (row < end && is_digit(*row))
			row++;
		while (is_digit(*model))
			model++;
		if (row == end || *row != *model)
			break;
	}
	return NULL;
}

/*
 * Over half of a large report is the verdict on each CPU, which is worked out afresh. Of its rows
 * that differ only in numbers, parsing one shows as much damage as parsing all. NULL if that
 * does not give a report of today's form.
 */
static json_t *parse_without_like_rows(const char *bytes, size_t size)
{
	const char *model = memmem(bytes, size, CPU_ROWS, strlen(CPU_ROWS)), *end = bytes + size;

	if (!model)
		return NULL;
	char *kept = must(malloc(size)), *next = kept;
	const char *row, *after;

	for (model += strlen(CPU_ROWS);
	     (row = memchr(model, '\n', (size_t)(end - model))) && !memcmp(row - 2, "},", 2);
	     bytes = model = row) {
		next = mempcpy(next, bytes, (size_t)(++row - bytes));
		while ((after = skip_like_row(model, row, end)))
			row = after;
	}
	next = mempcpy(next, bytes, (size_t)(end - bytes));

	json_t *report = document_parse(kept, (size_t)(next - kept), REPORT_FORMAT, REPORT_VERSION,
					&(struct error){ 0 });

	free(kept);
	if (!report_is_older(report))
		return report;
	json_decref(report);
	return NULL;
}

bool evidence_read(struct evidence *evidence, const char *bytes, size_t size, struct error *error)
{
	struct field root = { .error = error };

	*evidence = (struct evidence){ 0 };
	root.json = parse_without_like_rows(bytes, size);
	if (!root.json)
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
		evidence->request.baseline_only
			? json_owned(json_incref(json_object_get(root.json, "discovery")))
			: NULL;
	migrate_begin(evidence, root.json);
	if (field_given(field_of(&root, "plan")))
		plans_read(field_of(&root, "plan"), evidence);
	records_read(field_of(&root, "evidence"), evidence, size);
	if (evidence->as_saved && !error_is_set(error))
		migrate_finish(evidence, root.json);
	json_decref(root.json);
	return !error_is_set(error);
}
