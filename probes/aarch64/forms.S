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
	.arch	armv8.1-a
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

	forms	aarch64_forms
#include "forms/integer.inc"
	end_forms
