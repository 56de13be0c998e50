/* The table that `discover -o` writes, for --tables to read. */
#include "report/discovery.h"

#define MEASURED "measured by `pmucheck discover` on one machine; not from any source"

static json_t *table_event(struct arena *arena, const struct discovered *found, enum role role)
{
	const char *config = encoding_text(arena, found->event.encoding);
	json_t *weights = json_weights(found->event.weights);

	/* What a system call adds depends on the kernel and the hypervisor as much as on the core.
	 */
	if (found->event.weights[CLASS_SYSTEM_CALL])
		json_object_set_new(weights, class_names[CLASS_SYSTEM_CALL], json_null());
	return JSON_OBJECT({ "role", json_string(role_names[role]) },
			   { "name", json_string(config) }, { "config", json_string(config) },
			   { "weights", weights },
			   { "inflated", json_boolean(found->steadiness != STEADY ||
						      role == ROLE_INSTRUCTIONS) },
			   { "standing", json_string(standing_names[STANDING_PROVEN]) },
			   { "source", json_string(MEASURED) });
}

static void add_core(struct arena *arena, const struct discovery *kind, json_t *events,
		     json_t *cores)
{
	const struct identity *identity = &kind->first->cpu->identity;
	const struct core *row = kind->first->plan.row;
	const char *name =
		arena_printf(arena, "measured-%x-%x%s", identity->family, identity->model,
			     identity->hybrid ? arena_printf(arena, "-%x", identity->hybrid) : "");
	json_t *ids = json_array(), *core;
	size_t index;

	/* Two PMUs may serve cores of one identity, and a table has one row for it. */
	json_array_foreach(cores, index, core)
		if (text_equal(json_string_value(json_object_get(core, "name")), name))
			name = NULL;
	for_each_role(role) {
		if (!name || !kind->best[role])
			continue;
		const char *id = arena_printf(arena, "%s-%s", name, role_names[role]);

		json_object_set_new(events, id, table_event(arena, kind->best[role], role));
		json_array_append_new(ids, json_string(id));
	}
	if (json_array_size(ids))
		json_array_append_new(
			cores, JSON_OBJECT({ "name", json_string(name) },
					   { "vendor", json_string(row ? row->vendor : "other") },
					   { "match", json_pack("[o]", match_json(identity)) },
					   { "events", json_incref(ids) },
					   { "ticks", json_string(kind->ticks < ROLE_COUNT
									  ? role_names[kind->ticks]
									  : NULL) },
					   { "quirks", quirks_json(&kind->first->plan.quirks) },
					   { "source", json_string(MEASURED) }));
	json_decref(ids);
}

bool render_discovery_table(const struct view *view, const struct discoveries *found)
{
	json_t *events = json_object(), *cores = json_array();
	json_t *table = JSON_OBJECT(
		{ "format", json_string(TABLE_FORMAT) }, { "version", json_integer(TABLE_VERSION) },
		{ "origin", json_string("measured") }, { "events", events }, { "cores", cores });

	for (size_t i = 0; i < found->count; i++)
		if (found->kinds[i].first->cpu->identity.known)
			add_core(view->arena, &found->kinds[i], events, cores);
	bool any = json_array_size(cores);

	if (any) {
		json_dumpf(table, view->out, JSON_INDENT(2));
		fputc('\n', view->out);
	}
	json_decref(table);
	return any;
}
