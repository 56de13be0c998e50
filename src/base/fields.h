/*
 * Typed access to JSON that a stranger wrote. A field that is missing or wrong sets an error that
 * gives its path and what was expected, and reads as a harmless value, so a reader can take
 * several fields and look at the error once.
 */
#ifndef PMUCHECK_FIELDS_H
#define PMUCHECK_FIELDS_H

#include "base/json.h"
#include "base/text.h"

#define MAX_TEXT_LENGTH 4096

struct field {
	json_t *json; /* NULL if absent */
	const struct field *parent;
	const char *key; /* or else `index` */
	size_t index;
	struct error *error;
};

/*
 * Parses a document of ours: `format` is "pmucheck-report" or "pmucheck-table", and `version` the
 * newest that can be read. Says what the bytes are instead, where that can be told. The
 * document belongs to the current arena, and must not be changed.
 */
json_t *document_parse(const char *bytes, size_t size, const char *format, int version,
		       struct error *error);
/* The same for JSON of any shape. */
json_t *document_parse_any(const char *bytes, size_t size, struct error *error);

struct field field_of(const struct field *object, const char *key);
struct field field_at(const struct field *array, size_t index);
/* Over the entries of an array that may have so many. */
#define for_each_field(item, array, limit)                                                         \
	for (struct field item = field_at(&(array), 0); (item).index < field_length(array, limit); \
	     (item) = field_at(&(array), (item).index + 1))
/* Neither absent nor null. */
bool field_given(struct field field);
bool field_fail(struct field field, const char *format, ...) PRINTF(2, 3);

bool field_is_object(struct field field);
/* The length of an array or the size of an object. Absent is empty; so is all after an error. */
size_t field_length(struct field field, size_t limit);
size_t field_size(struct field field, size_t limit);
int64_t field_integer(struct field field, int64_t lowest, int64_t highest);
int64_t field_integer_or(struct field field, int64_t lowest, int64_t highest, int64_t absent);
/* Absent is false. */
bool field_flag(struct field field);
/* Text is cleaned and copied to the arena. */
const char *field_text(struct field field);
const char *field_text_or(struct field field, const char *absent);
/* A string such as "0xc4". */
uint64_t field_hex(struct field field, uint64_t highest);
int field_choice(struct field field, const char *kind, const char *const *names, size_t count);
/* The same for one of its keys. */
int field_key(struct field field, const char *key, const char *kind, const char *const *names,
	      size_t count);
/* A bit for each name in an array. */
uint32_t field_choices(struct field field, const char *kind, const char *const *names,
		       size_t count);
void field_cpus(struct field field, struct cpuset *cpus);

#endif
