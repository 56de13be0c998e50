/*
 * Macros that turn a probe's declaration into a struct probe. Every catalogue assembles on every
 * architecture: the code is always kept as text, and is assembled only where NATIVE is 1.
 *
 * The assembly claims no shadow-stack or branch-target property (it has no GNU property note):
 * `call-only` calls without returning, and the indirect branches have no landing pads.
 */
#include "probes/sets.h"

#ifndef MIX_UNIT
#define MIX_UNIT .long
#endif

	.macro	catalogue symbol
	.section .note.GNU-stack, "", %progbits
	.section .data.rel.ro, "aw"
	.balign	8
	.globl	\symbol
\symbol:
	.endm

	.macro	end_catalogue
	.skip	PROBE_SIZE
	.endm

	.macro	probe name
	.pushsection .rodata
81:	.asciz	"\name"
	.popsection
#if NATIVE
	.quad	81b, 80f, 82f, 83f
#else
	.quad	81b, 80f, 0, 0
#endif
	.endm

/*
 * What one iteration retires, when the loop's branch is taken. Where CALLS_USE_STACK is 1, the
 * store of each call and the load of each return are added here.
 */
	.macro	mix plain=0, back=0, forward=0, not_taken=0, jump=0, indirect_jump=0, \
		call=0, indirect_call=0, return=0, system_call=0, compare=0, \
		load=0, store=0, vector_load=0, vector_store=0, wide_load=0, wide_store=0, \
		single=0, double=0, single_128=0, double_128=0, \
		single_256=0, double_256=0, single_512=0, double_512=0, \
		fused_single=0, fused_double=0, fused_single_128=0, fused_double_128=0, \
		fused_single_256=0, fused_double_256=0, fused_single_512=0, fused_double_512=0
	MIX_UNIT \plain, \back, \forward, \not_taken, \jump, \indirect_jump
	MIX_UNIT \call, \indirect_call, \return, \system_call, \compare
	MIX_UNIT \load + CALLS_USE_STACK * \return
	MIX_UNIT \store + CALLS_USE_STACK * (\call + \indirect_call)
	MIX_UNIT \vector_load, \vector_store, \wide_load, \wide_store
	MIX_UNIT \single, \double, \single_128, \double_128
	MIX_UNIT \single_256, \double_256, \single_512, \double_512
	MIX_UNIT \fused_single, \fused_double, \fused_single_128, \fused_double_128
	MIX_UNIT \fused_single_256, \fused_double_256, \fused_single_512, \fused_double_512
	.endm

/*
 * Starts the code. `setup` counts the plain instructions outside the loop, and `setup_loads` those
 * of them that load a general register. The rest of what retires once is the same for every probe:
 * the loop's last branch falls through, and the window adds its own plain instructions (one stores
 * and one loads), the call, the return and one system call (the way back from the first read and
 * the way into the second).
 */
	.macro	code setup=0, setup_loads=0, sets=PROBES_BRANCH, needs=0
	mix	plain=(\setup+WINDOW_PLAIN), back=-1, not_taken=1, indirect_call=1, return=1, \
		system_call=1, load=(\setup_loads+1), store=1
	.long	\sets, \needs
	.quad	0, 0, 0, 0
	.pushsection .rodata
80:
	.popsection
	.pushsection .text
	.balign	64
82:
	.endm

/*
 * Statements of a probe, with semicolons between them. Their text is what `pmucheck reproduce`
 * writes, so they may use nothing that is defined elsewhere, and an .irp goes around them.
 */
#pragma GCC system_header /* or -Wpedantic holds assembler's macros to C89 */
#define KEEP_TEXT(...) .pushsection .rodata; .ascii #__VA_ARGS__, ";"; .popsection
#if NATIVE
#define CODE(...) __VA_ARGS__; KEEP_TEXT(__VA_ARGS__)
#else
#define CODE(...) KEEP_TEXT(__VA_ARGS__)
#endif

	.macro	end_probe
83:
	.popsection
	.pushsection .rodata
	.byte	0
	.popsection
	.endm
