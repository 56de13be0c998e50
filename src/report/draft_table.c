/* The table that `discover -o` writes, for --tables to read. */
#include <inttypes.h>

#include "report/discovery.h"

#define MEASURED "measured by `pmucheck discover` on one machine; not from any source"

/* One core's row while it is being written. */
struct drafted_core {
	const char *name;
	json_t *events; /* the table's */
	json_t *ids;	/* the core's */
};

static void add_event(const struct drafted_core *draft, const struct audited_event *found,
		      enum role role, const char *variant)
{
	const char *config = encoding_text(found->named.encoding);
	const char *id = textf("%s-%s%s%s", draft->name, role_names[role], variant ? "-" : "",
			       variant ? variant : "");
	bool inflated = found->found.reference.interrupts != INTERRUPTS_ADD_NOTHING;
	json_t *weights = json_weights(&found->found.reference);

	/* What a system call adds depends on the kernel and the hypervisor too. */
	if (found->found.reference.weights[CLASS_SYSTEM_CALL])
		json_object_set_new(weights, feature_names[CLASS_SYSTEM_CALL], json_null());
	json_object_set_new(
		draft->events, id,
		JSON_OBJECT({ "role", json_string(role_names[role]) },
			    { "variant", variant ? json_string(variant) : NULL },
			    { "name", json_string(found->named.name ? found->named.name : config) },
			    { "config", json_string(config) }, { "weights", weights },
			    { "inflated", json_boolean(inflated || role == ROLE_INSTRUCTIONS) },
			    { "standing", json_string(standing_names[STANDING_PROVEN]) },
			    { "source", json_string(MEASURED) }));
	json_array_append_new(draft->ids, json_string(id));
}

/* Intel has an event for each width. Each is named after the first feature that it adds. */
static void add_flops(const struct drafted_core *draft, const struct audited_kind *kind)
{
	const struct audited_event *first = audit_next_flops(kind, 0);
	bool several = first && audit_next_flops(kind, measured_features(&first->found.reference));
	uint64_t covered = 0;

	for (const struct audited_event *event = first; event;
	     event = audit_next_flops(kind, covered)) {
		uint64_t added = measured_features(&event->found.reference) & ~covered;

		add_event(draft, event, ROLE_FLOPS,
			  several ? feature_names[__builtin_ctzll(added)] : NULL);
		covered |= added;
	}
}

static void add_core(const struct audited_kind *kind, json_t *events, json_t *cores)
{
	const struct identity *identity = &kind->cpus[0]->identity;
	const char *name = textf("measured-%x-%" PRIx64 "%s", identity->family, identity->model,
				 identity->hybrid ? textf("-%x", identity->hybrid) : "");
	json_t *core;
	size_t index;

	/* Two PMUs may serve cores of one identity, and a table has one row for it. */
	json_array_foreach(cores, index, core)
		if (text_equal(json_string_value(json_object_get(core, "name")), name))
			return;
	const struct drafted_core draft = { name, events, json_array() };

	for_each_role(role) {
		if (!audit_best(kind, role))
			continue;
		if (role == ROLE_FLOPS)
			add_flops(&draft, kind);
		else
			add_event(&draft, audit_best(kind, role), role, NULL);
	}
	enum role ticks = audit_ticks(kind);

	if (json_array_size(draft.ids))
		JSON_APPEND(cores, { "name", json_string(name) },
			    { "vendor",
			      json_string(kind->known->row ? kind->known->row->vendor : "other") },
			    { "match", json_pack("[o]", match_write(identity)) },
			    { "events", json_incref(draft.ids) },
			    { "ticks", json_string(ticks < ROLE_COUNT ? role_names[ticks] : NULL) },
			    { "skid", json_nonzero(kind->known->margin) },
			    { "quirks", quirks_json(&kind->known->quirks) },
			    { "source", json_string(MEASURED) });
	json_decref(draft.ids);
}

json_t *draft_table(const struct audit *audit)
{
	json_t *events = json_object(), *cores = json_array();
	json_t *table = JSON_OBJECT(
		{ "format", json_string(TABLE_FORMAT) }, { "version", json_integer(TABLE_VERSION) },
		{ "origin", json_string("measured") }, { "events", events }, { "cores", cores });

	for_each_kind(kind, audit)
		if (kind->cpus[0]->identity.known)
			add_core(kind, events, cores);
	json_owned(table);
	return json_array_size(cores) ? table : NULL;
}
