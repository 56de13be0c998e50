/* A report's "options". */
#include <string.h>

#include "evidence/parts.h"

json_t *request_write(const struct request *request)
{
	const struct overrides *overrides = &request->overrides;
	json_t *events = json_array(), *tables = json_array();

	for_each_in(event, overrides->events, overrides->event_count)
		json_array_append_new(events, json_string(event_override_text(event)));
	for_each_in(table, request->tables, request->table_count)
		JSON_APPEND(tables, { "name", json_string(table->name) },
			    { "table", json_incref(table->document) });
	return JSON_OBJECT({ "cpus", json_cpu_list(&request->cpus) },
			   { "level", json_string(level_names[request->level]) },
			   { "checks", json_chosen(check_names, request->checks) },
			   { "required_checks", json_chosen(check_names, request->required) },
			   { "required_roles", json_chosen(role_names, overrides->required) },
			   { "strict", json_boolean(request->strict) },
			   { "ticks_only", json_boolean(request->ticks_only) },
			   { "perf", request->for_perf ? json_true() : NULL },
			   { "core", json_text(overrides->core) }, { "events", events },
			   { "tables", tables }, { "probe", own_probe_write(&request->probe) },
			   { "rr_version", json_text(request->rr_version) },
			   { "jobs", json_integer(request->jobs) },
			   { "duration_ms", json_integer(request->soak_ms) },
			   { "load", json_boolean(request->load) },
			   { "seed", json_nonzero(request->seed) });
}

static void read_overrides(const struct field *options, struct overrides *overrides)
{
	struct field events = field_of(options, "events");

	overrides->core = field_text_or(field_of(options, "core"), NULL);
	overrides->required = field_choices(field_of(options, "required_roles"), "role", role_names,
					    ARRAY_SIZE(role_names));
	for_each_field(event, events, MAX_EVENT_OVERRIDES) {
		struct error problem = { 0 };

		if (!overrides_add_event(overrides, field_text(event), &problem))
			field_fail(event, "%s", problem.message);
	}
}

static void read_tables(struct field tables, struct request *request)
{
	for_each_field(row, tables, MAX_USER_TABLES) {
		struct field table = field_of(&row, "table");

		field_is_object(table);
		field_integer(field_of(&table, "version"), 1, TABLE_VERSION);
		/* It goes into suggested commands, and a run saves no directory with it. */
		const char *name = basename(field_text(field_of(&row, "name")));

		request->tables[request->table_count++] = (struct user_table){ name, table.json };
	}
}

void request_read(struct field field, struct request *request)
{
	field_is_object(field);
	field_cpus(field_of(&field, "cpus"), &request->cpus);
	request->level =
		field_choice(field_of(&field, "level"), "level", level_names, LEVEL_COMMAND);
	request->checks =
		field_choices(field_of(&field, "checks"), "check", check_names, CHECK_TOTAL);
	if (!(request->checks & ~CHECK_BIT(CHECK_BASELINE)) && !request->baseline_only)
		field_fail(field_of(&field, "checks"), "expected at least one check");
	request->required = field_choices(field_of(&field, "required_checks"), "check", check_names,
					  CHECK_TOTAL);
	request->strict = field_flag(field_of(&field, "strict"));
	request->ticks_only = field_flag(field_of(&field, "ticks_only"));
	request->for_perf = field_flag(field_of(&field, "perf"));
	read_overrides(&field, &request->overrides);
	read_tables(field_of(&field, "tables"), request);
	own_probe_read(field_of(&field, "probe"), &request->probe);
	request->rr_version = field_text_or(field_of(&field, "rr_version"), NULL);
	if (request->rr_version && version_parse(request->rr_version, false) < 0)
		field_fail(field_of(&field, "rr_version"), "expected a version such as \"5.9\"");
	request->jobs = (int)field_integer_or(field_of(&field, "jobs"), 1, MAX_CPUS, 1);
	request->soak_ms = field_integer_or(field_of(&field, "duration_ms"), 0, MAX_SOAK_MS, 0);
	request->seed = field_integer_or(field_of(&field, "seed"), 1, INT32_MAX, 0);
	request->load = field_flag(field_of(&field, "load"));
}
