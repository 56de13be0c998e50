/*
 * Macros for the instruction catalogue. Each row becomes a struct form and, where NATIVE is 1, a
 * subroutine that runs it once. docs/instructions.md says how to write a row.
 */
#define MIX_UNIT .byte
#include "probes/declare.inc"

/* The rows that follow run only where the CPU and the kernel have these capabilities. */
	.macro	needs first=0, second=0, third=0, fourth=0
	.set	.Lneeds_first, \first
	.set	.Lneeds_second, \second
	.set	.Lneeds_third, \third
	.set	.Lneeds_fourth, \fourth
	.endm

/*
 * `text` is the instruction under test, and `before` and `after` are what it needs around it. `is`
 * and `plain` are the mix of all three together. `shape` tells rows with the same text apart.
 */
	.macro	form text, is="", plain=1, before="", after="", shape="", flags=0
	.long	84f - .
#if NATIVE
	.long	85f - .
#else
	.long	0
#endif
	.short	.Lneeds_first, .Lneeds_second, .Lneeds_third, .Lneeds_fourth
	.byte	\flags
	.ifc	"\is", ""
	mix	plain=\plain
	.else
	mix	plain=\plain, \is
	.endif
	.balign	4
	.pushsection .rodata
84:	.ascii	"\text"
	.ifnc	"\shape", ""
	.ascii	" (\shape)"
	.endif
	.byte	0
	.asciz	"\before;\text;\after"
	.popsection
#if NATIVE
	.pushsection .text
85:	\before
	\text
	\after
	ret
	.popsection
#endif
	.endm

	.macro	forms symbol
	.section .rodata.forms, "a"
	.balign	4
	.globl	\symbol
\symbol:
	needs
	.endm

	.macro	end_forms
	.long	0
#if NATIVE
	.text
	.globl	forms_end
forms_end:
#endif
	.section .note.GNU-stack, "", %progbits
	.endm
