/*
 * The x86-64 instruction catalogue. A form may change %rax, %rcx, %rdx, %rsi, %rdi, %r8 to %r11, the
 * status flags, and the vector and mask registers. %r14 points to the scratch memory of window.h.
 *
 * Forms load from 0(%r14) and store to 64(%r14) or elsewhere, so that in a window the first 64 bytes
 * stay 0, and floating-point operands from there need no assist. A form with UNDEFINED_MEMORY or
 * UNDEFINED_FLOAT declares no features of that set.
 */
#ifdef __x86_64__
#define NATIVE 1
#else
#define NATIVE 0
#endif
#define CALLS_USE_STACK 1

#include "probes/forms.inc"
#include "probes/window.h"

#if NATIVE
	.text
	.globl	forms_loop
	.balign	64
forms_loop:
	mov	WINDOW_SCRATCH(%r15), %r14
1:	mov	WINDOW_FORMS(%r15), %rbx
2:	call	*(%rbx)
	add	$8, %rbx
	cmp	WINDOW_FORMS+8(%r15), %rbx
	jne	2b
	dec	%r12
	jnz	1b
	ret
#endif

/* What that loop retires: around each form, further in each iteration, and once with its window. */
	forms	x86_64_forms_loop
	mix	plain=2, back=1, indirect_call=1, return=1, load=2
	mix	plain=2, not_taken=1, load=1
	mix	plain=6, back=-1, not_taken=1, indirect_call=1, return=1, system_call=1, load=2, store=1

#define UNDEFINED_BOTH (UNDEFINED_MEMORY|UNDEFINED_FLOAT)

/* A row for each of these mnemonics, which are separated by spaces. The rest is as for `form`. */
	.macro	each list, operands="", is="", plain=1, before="", after="", shape="", flags=0
	.irp	item, \list
	.ifc	"\operands", ""
	form	"\item", "\is", \plain, "\before", "\after", "\shape", \flags
	.else
	form	"\item \operands", "\is", \plain, "\before", "\after", "\shape", \flags
	.endif
	.endr
	.endm

#include "forms/capabilities.inc"

	forms	x86_64_forms
#include "forms/hints.inc"
#include "forms/integer.inc"
#include "forms/branches.inc"
#include "forms/strings.inc"
#include "forms/atomics.inc"
#include "forms/x87.inc"
#include "forms/sse.inc"
#include "forms/avx.inc"
#include "forms/avx512.inc"
#include "forms/crypto.inc"
#include "forms/shapes.inc"
	end_forms
