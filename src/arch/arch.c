#include "arch/arch.h"

const struct arch_info *const arch_info[ARCH_COUNT] = { &x86_64_info, &aarch64_info };

/* A loop of two instructions, in the window of window.S. */
struct mix mix_around_body(enum arch arch)
{
	struct mix mix = probe_find(arch, "countdown")->mix;

	mix.once[CLASS_PLAIN] += arch_info[arch]->loop_setup;
	mix.once[FEATURE_LOAD]++;
	mix.once[FEATURE_STORE]++;
	return mix;
}
