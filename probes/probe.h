/* Probes: assembly loops, each with the mix of instructions that one window of it retires. */
#ifndef PMUCHECK_PROBE_H
#define PMUCHECK_PROBE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "probes/architectures.h"
#include "probes/sets.h"

/*
 * What an instruction is or does, in the order of the `mix` macro in declare.inc. Each instruction
 * has exactly one class, and any number of the features that follow the classes.
 */
enum feature {
	CLASS_PLAIN,
	CLASS_COND_BACK,
	CLASS_COND_FORWARD,
	CLASS_COND_NOT_TAKEN,
	CLASS_JUMP,
	CLASS_INDIRECT_JUMP,
	CLASS_CALL,
	CLASS_INDIRECT_CALL,
	CLASS_RETURN,
	CLASS_SYSTEM_CALL,
	CLASS_COMPARE_BRANCH, /* arm64's CBZ and kin, which the probes always take */
	CLASS_COUNT,

	/* Of general registers. On x86 a call also stores, and a return or a pop also loads. */
	FEATURE_LOAD = CLASS_COUNT,
	FEATURE_STORE,
	/* Of floating-point and vector registers, up to 128 bits. */
	FEATURE_VECTOR_LOAD,
	FEATURE_VECTOR_STORE,
	/* Of 256 bits. */
	FEATURE_WIDE_LOAD,
	FEATURE_WIDE_STORE,

	/* Floating-point additions and multiplications, scalar or of so many bits. */
	FEATURE_FIRST_FLOAT,
	FEATURE_SINGLE = FEATURE_FIRST_FLOAT,
	FEATURE_DOUBLE,
	FEATURE_SINGLE_128,
	FEATURE_DOUBLE_128,
	FEATURE_SINGLE_256,
	FEATURE_DOUBLE_256,
	FEATURE_SINGLE_512,
	FEATURE_DOUBLE_512,
	/* Fused multiply-adds. */
	FEATURE_FUSED_SINGLE,
	FEATURE_FUSED_DOUBLE,
	FEATURE_FUSED_SINGLE_128,
	FEATURE_FUSED_DOUBLE_128,
	FEATURE_FUSED_SINGLE_256,
	FEATURE_FUSED_DOUBLE_256,
	FEATURE_FUSED_SINGLE_512,
	FEATURE_FUSED_DOUBLE_512,
	FEATURE_COUNT
};

#define for_each_class(c) for (enum feature c = 0; (c) < CLASS_COUNT; (c)++)
#define for_each_feature(f) for (enum feature f = 0; (f) < FEATURE_COUNT; (f)++)

struct feature_info {
	int lanes; /* 0 unless floating point */
	bool fused;
	bool wide;	   /* 256 bits or more */
	const char *words; /* plural, as "conditional branches taken backward" */
};

/* A window of n iterations retires once[f] + n * each[f] instructions with feature f. */
struct mix {
	int32_t each[FEATURE_COUNT];
	int32_t once[FEATURE_COUNT];
};

struct form;

/* Laid out by declare.inc. */
struct probe {
	const char *name;
	const char *text; /* its assembly source, with semicolons between the statements */
	const char *code; /* NULL, like `end`, in the catalogue of another architecture */
	const char *end;
	struct mix mix;
	uint32_t sets;	/* PROBES_* bits; 0 if it serves one check only */
	uint32_t needs; /* NEEDS_* bits; it may run only if the CPU has them all */

	/* A batch runs `count` forms of the instruction catalogue in each iteration. */
	const struct form *const *forms; /* NULL, like the next, in a report that was loaded */
	const char *const *subroutines;
	uint32_t first, count; /* among those that the machine can run; 0 in other probes */
	uint32_t flags;	       /* the bits of form.flags that they all have */
	/* Only in the user's own probe: roughly how many instructions its body has. */
	uint32_t body_size;
};

extern const char *const arch_names[ARCH_COUNT];
extern const char *const feature_names[FEATURE_COUNT];
extern const struct feature_info feature_info[FEATURE_COUNT];

/* The probes of an architecture, `volatile-match` first. A NULL name ends the list. */
const struct probe *probe_catalogue(enum arch arch);
const struct probe *probe_find(enum arch arch, const char *name);
/* How many instructions one iteration retires. */
int64_t probe_instructions(const struct probe *probe);
/* The user's, or NULL. */
const struct probe *own_probe_among(const struct probe *probes);

/* A batch or the user's probe: no source backs its count, and an iteration of it may be long. */
static inline bool probe_is_unproven(const struct probe *probe)
{
	return probe && (probe->count || probe->body_size);
}

/* Adds what parent and child retire to start and end the child of window_run_in_child. */
void probe_in_child(struct probe *probe);

#endif
