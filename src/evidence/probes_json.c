/* A report's "probes": the mix of each, so that the report can be judged on any machine. */
#include "evidence/parts.h"

static const char *const set_names[] = { "branch", "memory", "float" };
_Static_assert(PROBES_BRANCH == 1 && PROBES_MEMORY == 2 && PROBES_FLOAT == 4, "set_names");

json_t *mix_write(const int32_t *counts)
{
	json_t *object = json_object();

	for_each_feature(feature)
		if (counts[feature])
			json_object_set_new(object, feature_names[feature],
					    json_integer(counts[feature]));
	return object;
}

static void read_counts(struct field field, int32_t lowest, int32_t highest, int32_t *counts)
{
	field_is_object(field);
	for_each_feature(feature)
		counts[feature] = (int32_t)field_integer_or(
			field_of(&field, feature_names[feature]), lowest, highest, 0);
}

void mix_read(const struct field *row, int32_t most, struct mix *mix)
{
	read_counts(field_of(row, "each"), 0, most, mix->each);
	read_counts(field_of(row, "once"), -MAX_MIX, MAX_MIX, mix->once);
}

json_t *probes_write(const struct probe *probes)
{
	json_t *array = json_array();

	for (const struct probe *probe = probes; probe->name; probe++)
		JSON_APPEND(array, { "name", json_string(probe->name) },
			    { "special", json_boolean(!(probe->sets & PROBES_BRANCH)) },
			    { "sets", json_chosen(set_names, probe->sets) },
			    { "body_size", json_nonzero(probe->body_size) },
			    { "each", mix_write(probe->mix.each) },
			    { "once", mix_write(probe->mix.once) });
	return array;
}

const struct probe *probes_read(struct field field)
{
	size_t count = field_length(field, MAX_PROBES);
	struct probe *probes = arena_array(count + 1, sizeof(*probes));

	if (!count)
		field_fail(field, "expected the probes that ran");
	for_each_field(row, field, MAX_PROBES) {
		struct probe *probe = &probes[row.index];

		probe->name = field_text(field_of(&row, "name"));
		probe->sets = field_choices(field_of(&row, "sets"), "set", set_names,
					    ARRAY_SIZE(set_names));
		probe->body_size = (uint32_t)field_integer_or(field_of(&row, "body_size"), 1,
							      MAX_BODY_COUNT, 0);
		mix_read(&row, MAX_MIX, &probe->mix);
	}
	return probes;
}
