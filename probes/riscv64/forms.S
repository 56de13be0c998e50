/*
 * The RISC-V instruction catalogue. A form may change a0 to a7, t0 to t6, s0, s8 to s11, and the
 * floating-point and vector registers. s1 points to the scratch memory of window.h.
 */
#ifdef __riscv
#define NATIVE 1
#else
#define NATIVE 0
#endif
#define CALLS_USE_STACK 0

#include "probes/forms.inc"
#include "probes/window.h"

#if NATIVE
	.option	arch, +v, +zba, +zbb, +zbc, +zbs, +zfh, +zicbom, +zicboz, +zihintpause, +zkn, +zks
	.option	norelax
	.option	norvc
	.text
	.globl	forms_loop
	.balign	64
forms_loop:
	mv	s5, ra
	ld	s1, WINDOW_SCRATCH(s2)
	ld	s7, WINDOW_FORMS+8(s2)
1:	ld	s6, WINDOW_FORMS(s2)
2:	ld	a0, 0(s6)
	addi	s6, s6, 8
	jalr	a0
	bne	s6, s7, 2b
	addi	s3, s3, -1
	bnez	s3, 1b
	mv	ra, s5
	ret
#endif

/* What that loop retires: around each form, further in each iteration, and once with its window. */
	forms	riscv64_forms_loop
	mix	plain=2, back=1, indirect_call=1, return=1, load=1
	mix	plain=2, not_taken=1, load=1
	mix	plain=9, back=-1, not_taken=1, indirect_call=1, return=1, system_call=1, load=3, store=1

/* A row for each of the mnemonics with each of the lists of operands. None may be a branch. */
	.macro	each_with before, plain, flags, mnemonics, lists:vararg
	.irp	mnemonic, \mnemonics
	.irp	list, \lists
	form	"\mnemonic \list", plain=\plain, before="\before", flags=\flags
	.endr
	.endr
	.endm

	.macro	each mnemonics, lists:vararg
	each_with "", 1, 0, "\mnemonics", \lists
	.endm

	.macro	each_memory mnemonics, lists:vararg
	each_with "", 1, UNDEFINED_MEMORY, "\mnemonics", \lists
	.endm

	.macro	each_float mnemonics, lists:vararg
	each_with "", 1, UNDEFINED_FLOAT, "\mnemonics", \lists
	.endm

	.macro	counted feature, mnemonics, operands
	.irp	mnemonic, \mnemonics
	form	"\mnemonic \operands", "\feature=1"
	.endr
	.endm

/* As `form`. Only `text` may be compressed. */
	.macro	compressed text, is="", plain=1, before="", after="", shape=""
	form	"\text", "\is", \plain, "\before; .option push; .option rvc", ".option pop; \after", \
		"\shape"
	.endm

	.macro	each_compressed mnemonics, lists:vararg
	.irp	mnemonic, \mnemonics
	.irp	list, \lists
	compressed "\mnemonic \list"
	.endr
	.endr
	.endm

	forms	riscv64_forms
#include "forms/integer.inc"
#include "forms/branch.inc"
#include "forms/memory.inc"
#include "forms/atomic.inc"
#include "forms/float.inc"
#include "forms/bits.inc"
#include "forms/vector.inc"
#include "forms/system.inc"
	end_forms
