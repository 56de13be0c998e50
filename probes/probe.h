/* Probes: assembly loops, each with the mix of instructions that one window of it retires. */
#ifndef PMUCHECK_PROBE_H
#define PMUCHECK_PROBE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum arch {
	ARCH_X86_64,
	ARCH_AARCH64,
	ARCH_COUNT
};

/* In the order of the `mix` macro in declare.inc. */
enum insn_class {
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
	CLASS_COUNT
};

#define for_each_class(c) for (enum insn_class c = 0; (c) < CLASS_COUNT; (c)++)

/* A window of n iterations retires once[c] + n * each[c] instructions of class c. */
struct mix {
	int32_t each[CLASS_COUNT];
	int32_t once[CLASS_COUNT];
};

/* Laid out by declare.inc. */
struct probe {
	const char *name;
	const char *code; /* NULL, like `end`, in the catalogue of the other architecture */
	const char *end;
	struct mix mix;
	uint64_t special; /* serves one check; left out of the grid that every event runs */
};

extern const char *const arch_names[ARCH_COUNT];
extern const char *const class_names[CLASS_COUNT];

/* The probes of an architecture, `volatile-match` first. A NULL name ends the list. */
const struct probe *probe_catalogue(enum arch arch);
const struct probe *probe_find(enum arch arch, const char *name);

#endif
