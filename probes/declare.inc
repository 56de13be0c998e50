/*
 * Macros that turn a probe's declaration into a struct probe. They emit only data, so both
 * catalogues assemble on either architecture; the code is kept where NATIVE is 1.
 *
 * The assembly claims no shadow-stack or branch-target property (it has no GNU property note):
 * `call-only` calls without returning, and the indirect branches have no landing pads.
 */
	.macro	catalogue symbol
	.section .note.GNU-stack, "", %progbits
	.section .data.rel.ro, "aw"
	.balign	8
	.globl	\symbol
\symbol:
	.endm

	.macro	end_catalogue
	.fill	15, 8, 0
	.endm

	.macro	probe name
	.pushsection .rodata
81:	.asciz	"\name"
	.popsection
#if NATIVE
	.quad	81b, 82f, 83f
#else
	.quad	81b, 0, 0
#endif
	.endm

/* What one iteration retires, when the loop's branch is taken. */
	.macro	mix plain=0, back=0, forward=0, not_taken=0, jump=0, indirect_jump=0, call=0, indirect_call=0, return=0, system_call=0, compare=0
	.long	\plain, \back, \forward, \not_taken, \jump, \indirect_jump
	.long	\call, \indirect_call, \return, \system_call, \compare
	.endm

/*
 * Starts the code. `setup` counts the plain instructions before the loop. The rest of what
 * retires once is the same for every probe: the loop's last branch falls through, and the window
 * adds its own plain instructions, the call, the return and one system call (the way back from
 * the first read and the way into the second).
 */
	.macro	code setup=0, special=0
	mix	plain=(\setup+WINDOW_PLAIN), back=-1, not_taken=1, indirect_call=1, return=1, system_call=1
	.quad	\special
	.pushsection .text
	.balign	64
82:
	.endm

	.macro	end_probe
83:
	.popsection
	.endm
