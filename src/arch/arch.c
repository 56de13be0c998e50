#include "arch/arch.h"

#define INFO(id, name) &name##_info,

const struct arch_info *const arch_info[ARCH_COUNT] = { ARCHITECTURES(INFO) };

/* A loop of two instructions, in the window of window.S. */
struct mix mix_around_body(enum arch arch)
{
	struct mix mix = probe_find(arch, "countdown")->mix;

	mix.once[CLASS_PLAIN] += arch_info[arch]->loop_setup;
	mix.once[FEATURE_LOAD]++;
	mix.once[FEATURE_STORE]++;
	return mix;
}
