/* Prints the declared mixes of every architecture as JSON, for mixes.py. */
#include <jansson.h>

#include "probes/probe.h"

static json_t *describe_counts(const int32_t counts[FEATURE_COUNT])
{
	json_t *object = json_object();

	for_each_feature(c)
		json_object_set_new(object, feature_names[c], json_integer(counts[c]));
	return object;
}

static json_t *describe_catalogue(enum arch arch)
{
	json_t *probes = json_array();

	for (const struct probe *probe = probe_catalogue(arch); probe->name; probe++)
		json_array_append_new(probes,
				      json_pack("{ss si si so so}", "name", probe->name, "sets",
						(int)probe->sets, "needs", (int)probe->needs,
						"each", describe_counts(probe->mix.each), "once",
						describe_counts(probe->mix.once)));
	return probes;
}

int main(void)
{
	json_t *catalogues = json_object();

	for (enum arch arch = 0; arch < ARCH_COUNT; arch++)
		json_object_set_new(catalogues, arch_names[arch], describe_catalogue(arch));
	int error = json_dumpf(catalogues, stdout, 0);

	json_decref(catalogues);
	return error ? 1 : 0;
}
