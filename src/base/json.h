/* Building JSON. */
#ifndef PMUCHECK_JSON_H
#define PMUCHECK_JSON_H

#include <jansson.h>

#include "base/cpuset.h"

struct member {
	const char *key;
	json_t *value; /* taken over; NULL leaves the member out */
};

json_t *json_members(const struct member *members);
#define JSON_OBJECT(...) json_members((const struct member[]){ __VA_ARGS__, { 0 } })

json_t *json_or_null(json_t *value);
/* A string, or null. */
json_t *json_text(const char *text);
json_t *json_hex(uint64_t value);
json_t *json_cpu_list(const struct cpuset *cpus);
json_t *json_cpu_array(const struct cpuset *cpus);

#endif
