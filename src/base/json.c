#include "base/json.h"

#include <inttypes.h>
#include <stdlib.h>

json_t *json_members(const struct member *members)
{
	json_t *object = json_object();

	for (; members->key; members++)
		if (members->value)
			json_object_set_new(object, members->key, members->value);
	return object;
}

json_t *json_or_null(json_t *value)
{
	return value ? value : json_null();
}

json_t *json_text(const char *text)
{
	return json_or_null(json_string(text));
}

json_t *json_hex(uint64_t value)
{
	return json_sprintf("0x%" PRIx64, value);
}

json_t *json_cpu_list(const struct cpuset *cpus)
{
	char *list = cpuset_format(cpus);
	json_t *json = json_string(list);

	free(list);
	return json;
}

json_t *json_cpu_array(const struct cpuset *cpus)
{
	json_t *array = json_array();

	cpuset_for_each(cpu, cpus)
		json_array_append_new(array, json_integer(cpu));
	return array;
}
