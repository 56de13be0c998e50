#include "tables/tables.h"

#include "base/text.h"

#define MAX_KEYS 20

/* The objects under each key, or in the array or the map that is there. As in table.schema.json. */
static const struct shape {
	const char *under;
	bool is_map;
	const char *keys[MAX_KEYS];
} shapes[] = {
	{ "",
	  false,
	  { "$schema", "format", "version", "origin", "events", "cores", "causes",
	    "shared_remedies", "rr" } },
	{ "events",
	  true,
	  { "role", "variant", "name", "config", "weights", "inflated", "speculative", "unit",
	    "erratum", "erratum_ppm", "needs_kernel", "standing", "source", "note" } },
	{ "cores",
	  false,
	  { "name", "title", "vendor", "match", "events", "ticks", "skid", "quirks", "errata",
	    "pmu_prefix", "otherwise", "fallback", "verified", "source", "note" } },
	{ "errata",
	  false,
	  { "ids", "roles", "needs_smt", "erratum", "erratum_ppm", "note", "source" } },
	{ "match",
	  false,
	  { "vendor", "family", "model", "core_type", "native_model", "implementer", "part",
	    "mvendorid", "marchid", "quirks", "name", "source", "note" } },
	{ "rr", false, { "releases", "microarchs", "cpus" } },
	{ "releases",
	  false,
	  { "version", "kernel", "x86_kernel_below", "switch_signals", "hybrid_pmus",
	    "period_floor", "refuses", "source" } },
	{ "microarchs",
	  false,
	  { "id", "name", "option", "since", "until", "ticks", "skid", "pmu" } },
	{ "cpus", false, { "microarch", "since", "until", "match" } },
};

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than Jansson lets a document be */
static void check(struct field field, const struct shape *shape, bool is_map)
{
	size_t count = 0, index;
	const char *key;
	json_t *value;

	while (shape->keys[count])
		count++;
	json_array_foreach(field.json, index, value)
		check(field_at(&field, index), shape, false);
	json_object_foreach(field.json, key, value) {

		if (is_map)
			check(field_of(&field, key), shape, false);
		else
			field_key(field_of(&field, key), key, "key", shape->keys, count);
		for (size_t i = 1; !is_map && !error_is_set(field.error) && i < ARRAY_SIZE(shapes);
		     i++)
			if (text_equal(key, shapes[i].under))
				check(field_of(&field, key), &shapes[i], shapes[i].is_map);
	}
}

bool table_check_keys(json_t *document, struct error *error)
{
	check((struct field){ .json = document, .error = error }, shapes, false);
	return !error_is_set(error);
}
