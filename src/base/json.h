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

#define JSON_APPEND(array, ...) json_array_append_new(array, JSON_OBJECT(__VA_ARGS__))
/* Hands the reference to the current arena. NULL stays NULL. */
json_t *json_owned(json_t *value);
/* NULL leaves the member out. */
void json_set_text(json_t *object, const char *key, const char *text);
/* An array of all the names, or of those whose bit is set. */
json_t *json_strings(const char *const *names, size_t count);
json_t *json_chosen(const char *const *names, uint64_t chosen);
/* To the number under a key, which starts at 0. */
void json_add_one(json_t *object, const char *key);
/* NULL for 0. */
json_t *json_nonzero(int64_t value);
json_t *json_or_null(json_t *value);
/* A string, or null. */
json_t *json_text(const char *text);
json_t *json_hex(uint64_t value);
json_t *json_cpu_list(const struct cpuset *cpus);
json_t *json_cpu_array(const struct cpuset *cpus);

#endif
