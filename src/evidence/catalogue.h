/* The forms of the instruction catalogue that a machine can run, and the batches that it ran. */
#ifndef PMUCHECK_EVIDENCE_CATALOGUE_H
#define PMUCHECK_EVIDENCE_CATALOGUE_H

#include <pthread.h>

#include "base/fields.h"
#include "probes/form.h"

#define MAX_BATCHES 16384

/* The forms are put in this order, so that those which suit any one event lie together. */
enum part {
	PART_ATOMIC,
	PART_UNDEFINED_MEMORY,
	PART_DEFINED,
	PART_UNDEFINED_FLOAT,
	PART_UNDEFINED_BOTH,
	PART_UNDEFINED_BRANCHES,
	PART_COUNT
};

struct catalogue {
	struct batch *batches;
	size_t batch_count;

	/* The rest is only for measuring. */
	enum arch arch;
	const struct form **forms;
	const char **code;
	uint32_t starts[PART_COUNT + 1];
	pthread_mutex_t lock;
};

struct catalogue *catalogue_create(enum arch arch, const struct capabilities *capabilities);
/* The probe that runs these forms. Any thread may ask, and a child forked earlier can run it. */
const struct probe *catalogue_batch(struct catalogue *catalogue, uint32_t first, uint32_t count);

/* Are both batches, and does the first have every form of the second? */
static inline bool batch_contains(const struct probe *outer, const struct probe *inner)
{
	return outer && inner && inner->count && outer->first <= inner->first &&
	       inner->first + inner->count <= outer->first + outer->count;
}

/* A report's "batches", and a series' "batch", which refers to one. */
json_t *batches_write(const struct catalogue *catalogue);
struct catalogue *batches_read(struct field field);
const struct probe *batch_read(struct field field, const struct catalogue *catalogue);

#endif
