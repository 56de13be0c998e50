#include "probes/probe.h"

#include <string.h>

_Static_assert(sizeof(struct probe) == (3 + CLASS_COUNT + 1) * sizeof(uint64_t),
	       "declare.inc lays out struct probe");

extern const struct probe x86_64_probes[];
extern const struct probe aarch64_probes[];

const char *const arch_names[ARCH_COUNT] = { "x86_64", "aarch64" };

const char *const class_names[CLASS_COUNT] = {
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
};

const struct probe *probe_catalogue(enum arch arch)
{
	return arch == ARCH_X86_64 ? x86_64_probes : aarch64_probes;
}

const struct probe *probe_find(enum arch arch, const char *name)
{
	for (const struct probe *probe = probe_catalogue(arch); probe->name; probe++)
		if (!strcmp(probe->name, name))
			return probe;
	return NULL;
}
