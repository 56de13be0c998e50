/*
 * The riscv64 probes. Their instructions are four bytes long, and the linker may not change them.
 * Only a call or a return names ra or t0 in a jump: that is how a core tells them from jumps.
 */
#ifdef __riscv
#define NATIVE 1
	.option	norelax
	.option	norvc
#else
#define NATIVE 0
#endif
#define WINDOW_PLAIN 5
#define CALLS_USE_STACK 0

#include "probes/declare.inc"
#include "probes/window.h"

	catalogue riscv64_probes
#include "branches.inc"
#include "kernel.inc"
#include "chains.inc"
#include "uses.inc"
#include "memory.inc"
#include "float.inc"
	end_catalogue
