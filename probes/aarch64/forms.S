/*
 * The arm64 instruction catalogue. A form may change x0 to x12, x16, x17, the flags, the predicates,
 * and the vector registers 0 to 7 and 16 to 31. x14 points to the scratch memory of window.h.
 */
#ifdef __aarch64__
#define NATIVE 1
#else
#define NATIVE 0
#endif
#define CALLS_USE_STACK 0

#include "probes/forms.inc"
#include "probes/window.h"

#if NATIVE
	.arch	armv8.6-a+aes+sha2+sha3+sm4+sve+sve2+memtag
	.text
	.globl	forms_loop
	.balign	64
forms_loop:
	mov	x22, x30
	ldr	x14, [x19, WINDOW_SCRATCH]
	ldr	x15, [x19, WINDOW_FORMS+8]
1:	ldr	x13, [x19, WINDOW_FORMS]
2:	ldr	x0, [x13], 8
	blr	x0
	cmp	x13, x15
	b.ne	2b
	subs	x20, x20, 1
	b.ne	1b
	ret	x22
#endif

/* What that loop retires: around each form, further in each iteration, and once with its window. */
	forms	aarch64_forms_loop
	mix	plain=2, back=1, indirect_call=1, return=1, load=1
	mix	plain=2, not_taken=1, load=1
	mix	plain=8, back=-1, not_taken=1, indirect_call=1, return=1, system_call=1, load=3, store=1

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

	forms	aarch64_forms
#include "forms/integer.inc"
#include "forms/branch.inc"
#include "forms/memory.inc"
#include "forms/atomic.inc"
#include "forms/float.inc"
#include "forms/neon.inc"
#include "forms/crypto.inc"
#include "forms/sve.inc"
#include "forms/system.inc"
	end_forms
