/*
 * The x86-64 instruction catalogue. A form may change %rax, %rcx, %rdx, %rsi, %rdi, %r8 to %r11, the
 * status flags, and the vector and mask registers. %r14 points to the scratch memory of window.h.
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

	forms	x86_64_forms
#include "forms/integer.inc"
	end_forms
