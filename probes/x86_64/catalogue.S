/* The x86_64 probes. */
#ifdef __x86_64__
#define NATIVE 1
#else
#define NATIVE 0
#endif
#define WINDOW_PLAIN 5
#define CALLS_USE_STACK 1

#include "probes/declare.inc"
#include "probes/window.h"

	catalogue x86_64_probes
#include "volatile-match.inc"
#include "countdown.inc"
#include "arithmetic.inc"
#include "forward-taken.inc"
#include "not-taken.inc"
#include "jump.inc"
#include "indirect-jump.inc"
#include "call-return.inc"
#include "indirect-call.inc"
#include "call-only.inc"
#include "system-call.inc"
#include "mixed.inc"
#include "page-fault.inc"
#include "scripted-calls.inc"
#include "fork.inc"
#include "locked-add.inc"
#include "cpuid-pair.inc"
#include "branch-chain.inc"
#include "untaken-chain.inc"
#include "multiply-chain.inc"
#include "uses.inc"
#include "memory.inc"
#include "float.inc"
	end_catalogue
