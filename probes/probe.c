#include "probes/probe.h"

#include <string.h>

_Static_assert(sizeof(struct probe) == PROBE_SIZE, "declare.inc lays out struct probe");

#define DECLARE(id, name) extern const struct probe name##_probes[];
#define NAME(id, name) #name,
#define PROBES(id, name) name##_probes,

ARCHITECTURES(DECLARE)

const char *const arch_names[ARCH_COUNT] = { ARCHITECTURES(NAME) };

const char *const feature_names[FEATURE_COUNT] = {
	[CLASS_PLAIN] = "plain",
	[CLASS_COND_BACK] = "cond-taken-back",
	[CLASS_COND_FORWARD] = "cond-taken-forward",
	[CLASS_COND_NOT_TAKEN] = "cond-not-taken",
	[CLASS_JUMP] = "jump",
	[CLASS_INDIRECT_JUMP] = "indirect-jump",
	[CLASS_CALL] = "call",
	[CLASS_INDIRECT_CALL] = "indirect-call",
	[CLASS_RETURN] = "return",
	[CLASS_SYSTEM_CALL] = "system-call",
	[CLASS_COMPARE_BRANCH] = "compare-branch",
	[FEATURE_LOAD] = "load",
	[FEATURE_STORE] = "store",
	[FEATURE_VECTOR_LOAD] = "vector-load",
	[FEATURE_VECTOR_STORE] = "vector-store",
	[FEATURE_WIDE_LOAD] = "wide-load",
	[FEATURE_WIDE_STORE] = "wide-store",
	[FEATURE_SINGLE] = "single",
	[FEATURE_DOUBLE] = "double",
	[FEATURE_SINGLE_128] = "single-128",
	[FEATURE_DOUBLE_128] = "double-128",
	[FEATURE_SINGLE_256] = "single-256",
	[FEATURE_DOUBLE_256] = "double-256",
	[FEATURE_SINGLE_512] = "single-512",
	[FEATURE_DOUBLE_512] = "double-512",
	[FEATURE_FUSED_SINGLE] = "fused-single",
	[FEATURE_FUSED_DOUBLE] = "fused-double",
	[FEATURE_FUSED_SINGLE_128] = "fused-single-128",
	[FEATURE_FUSED_DOUBLE_128] = "fused-double-128",
	[FEATURE_FUSED_SINGLE_256] = "fused-single-256",
	[FEATURE_FUSED_DOUBLE_256] = "fused-double-256",
	[FEATURE_FUSED_SINGLE_512] = "fused-single-512",
	[FEATURE_FUSED_DOUBLE_512] = "fused-double-512",
};

const struct feature_info feature_info[FEATURE_COUNT] = {
	[CLASS_PLAIN] = { .words = "plain instructions" },
	[CLASS_COND_BACK] = { .words = "conditional branches taken backward" },
	[CLASS_COND_FORWARD] = { .words = "conditional branches taken forward" },
	[CLASS_COND_NOT_TAKEN] = { .words = "conditional branches not taken" },
	[CLASS_JUMP] = { .words = "direct jumps" },
	[CLASS_INDIRECT_JUMP] = { .words = "indirect jumps" },
	[CLASS_CALL] = { .words = "direct calls" },
	[CLASS_INDIRECT_CALL] = { .words = "indirect calls" },
	[CLASS_RETURN] = { .words = "returns" },
	[CLASS_SYSTEM_CALL] = { .words = "system calls" },
	[CLASS_COMPARE_BRANCH] = { .words = "CBZ and its kin" },
	[FEATURE_LOAD] = { .words = "loads of general registers" },
	[FEATURE_STORE] = { .words = "stores of general registers" },
	[FEATURE_VECTOR_LOAD] = { .words = "vector loads of up to 128 bits" },
	[FEATURE_VECTOR_STORE] = { .words = "vector stores of up to 128 bits" },
	[FEATURE_WIDE_LOAD] = { .wide = true, .words = "256-bit loads" },
	[FEATURE_WIDE_STORE] = { .wide = true, .words = "256-bit stores" },
	[FEATURE_SINGLE] = { .lanes = 1, .words = "scalar single-precision operations" },
	[FEATURE_DOUBLE] = { .lanes = 1, .words = "scalar double-precision operations" },
	[FEATURE_SINGLE_128] = { .lanes = 4, .words = "128-bit single-precision operations" },
	[FEATURE_DOUBLE_128] = { .lanes = 2, .words = "128-bit double-precision operations" },
	[FEATURE_SINGLE_256] = { .lanes = 8,
				 .wide = true,
				 .words = "256-bit single-precision operations" },
	[FEATURE_DOUBLE_256] = { .lanes = 4,
				 .wide = true,
				 .words = "256-bit double-precision operations" },
	[FEATURE_SINGLE_512] = { .lanes = 16,
				 .wide = true,
				 .words = "512-bit single-precision operations" },
	[FEATURE_DOUBLE_512] = { .lanes = 8,
				 .wide = true,
				 .words = "512-bit double-precision operations" },
	[FEATURE_FUSED_SINGLE] = { .lanes = 1,
				   .fused = true,
				   .words = "scalar single-precision multiply-adds" },
	[FEATURE_FUSED_DOUBLE] = { .lanes = 1,
				   .fused = true,
				   .words = "scalar double-precision multiply-adds" },
	[FEATURE_FUSED_SINGLE_128] = { .lanes = 4,
				       .fused = true,
				       .words = "128-bit single-precision multiply-adds" },
	[FEATURE_FUSED_DOUBLE_128] = { .lanes = 2,
				       .fused = true,
				       .words = "128-bit double-precision multiply-adds" },
	[FEATURE_FUSED_SINGLE_256] = { .lanes = 8,
				       .fused = true,
				       .wide = true,
				       .words = "256-bit single-precision multiply-adds" },
	[FEATURE_FUSED_DOUBLE_256] = { .lanes = 4,
				       .fused = true,
				       .wide = true,
				       .words = "256-bit double-precision multiply-adds" },
	[FEATURE_FUSED_SINGLE_512] = { .lanes = 16,
				       .fused = true,
				       .wide = true,
				       .words = "512-bit single-precision multiply-adds" },
	[FEATURE_FUSED_DOUBLE_512] = { .lanes = 8,
				       .fused = true,
				       .wide = true,
				       .words = "512-bit double-precision multiply-adds" },
};

const struct probe *probe_catalogue(enum arch arch)
{
	static const struct probe *const catalogues[ARCH_COUNT] = { ARCHITECTURES(PROBES) };

	return catalogues[arch];
}

const struct probe *probe_find(enum arch arch, const char *name)
{
	for (const struct probe *probe = probe_catalogue(arch); probe->name; probe++)
		if (!strcmp(probe->name, name))
			return probe;
	return NULL;
}

int64_t probe_instructions(const struct probe *probe)
{
	int64_t instructions = probe->body_size;

	for_each_class(class)
		instructions += probe->mix.each[class];
	return instructions;
}

void probe_in_child(struct probe *probe)
{
	probe->mix.once[CLASS_PLAIN] += 8;
	probe->mix.once[CLASS_COND_FORWARD]++;
	probe->mix.once[CLASS_COND_NOT_TAKEN]++;
	probe->mix.once[CLASS_SYSTEM_CALL] += 2;
	probe->mix.once[FEATURE_STORE] += 2;
}

const struct probe *own_probe_among(const struct probe *probes)
{
	while (probes->name && !probes->body_size)
		probes++;
	return probes->name ? probes : NULL;
}
