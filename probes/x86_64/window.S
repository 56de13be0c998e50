/*
 * The x86-64 windows. A probe finds its struct window in %r15 and its iterations in %r12, and may
 * change any register but %rsp and %r15.
 */
#ifdef __x86_64__
#include "probes/window.h"
#include <asm/unistd.h>

/* The default, with DAZ and FTZ set: Intel defines its floating-point events only for that. */
#define PROBE_MXCSR 0x9fc0

	.macro	function name
	.globl	\name
	.type	\name, @function
	.balign	64
\name:
	.endm

	.macro	enter_window
	push	%rax			/* keeps the stack aligned */
	push	%rbp
	push	%rbx
	push	%r12
	push	%r13
	push	%r14
	push	%r15
	mov	%rdi, %r15
	mov	WINDOW_ITERATIONS(%r15), %r12
	mov	WINDOW_CODE(%r15), %r13
	stmxcsr	WINDOW_MXCSR(%r15)
	movl	$PROBE_MXCSR, WINDOW_MXCSR+4(%r15)
	ldmxcsr	WINDOW_MXCSR+4(%r15)
	.endm

	.macro	leave_window
	ldmxcsr	WINDOW_MXCSR(%r15)
	pop	%r15
	pop	%r14
	pop	%r13
	pop	%r12
	pop	%rbx
	pop	%rbp
	pop	%rcx
	cld
	ret
	.endm

/* Four plain instructions. */
	.macro	prepare_read buffer
	mov	WINDOW_FD(%r15), %rdi
	lea	\buffer(%r15), %rsi
	mov	$WINDOW_READ_SIZE, %edx
	mov	$__NR_read, %eax
	.endm

/* RDPMC does not wait for earlier instructions, nor hold back later ones. */
	.macro	fenced_rdpmc
	lfence
	rdpmc
	lfence
	.endm

	.macro	read_user slot
	mov	WINDOW_COUNTER(%r15), %ecx
	fenced_rdpmc
	mov	%eax, WINDOW_USER+\slot(%r15)
	mov	%edx, WINDOW_USER+\slot+4(%r15)
	.endm

	.text
	.globl	window_opened, window_closing, window_closed
/* Five plain instructions lie between the two system calls: WINDOW_PLAIN in catalogue.S. */
	function window_run
	enter_window
	prepare_read WINDOW_BEFORE
	syscall
window_opened:
	mov	%rax, WINDOW_SIZES(%r15)
	call	*%r13
	prepare_read WINDOW_AFTER
window_closing:
	syscall
window_closed:
	mov	%rax, WINDOW_SIZES+8(%r15)
	leave_window

	function window_run_user
	enter_window
	prepare_read WINDOW_BEFORE
	syscall
	mov	%rax, WINDOW_SIZES(%r15)
	read_user 0
	call	*%r13
	read_user 8
	prepare_read WINDOW_AFTER
	syscall
	mov	%rax, WINDOW_SIZES+8(%r15)
	leave_window

/* What this adds to window_run is in probe_in_child(). */
	function window_run_in_child
	enter_window
	mov	WINDOW_CLONE(%r15), %r14
	prepare_read WINDOW_BEFORE
	syscall
	mov	%rax, WINDOW_SIZES(%r15)
	mov	$__NR_clone, %eax
	mov	%r14d, %edi
	xor	%esi, %esi
	syscall
	mov	%rax, WINDOW_COUNTER(%r15)
	test	%rax, %rax
	jz	1f
	prepare_read WINDOW_AFTER
	syscall
	mov	%rax, WINDOW_SIZES+8(%r15)
	leave_window
1:	call	*%r13
	mov	$__NR_exit, %eax
	syscall

	function window_run_as_child
	mov	%rdi, %r8
	mov	$__NR_clone, %eax
	mov	WINDOW_CLONE(%r8), %edi
	xor	%esi, %esi
	syscall
	mov	%rax, WINDOW_COUNTER(%r8)
	test	%rax, %rax
	jz	1f
	ret
1:	push	%rax			/* keeps the stack aligned */
	mov	%r8, %rdi
	call	window_run
	mov	$__NR_exit, %eax
	syscall

	function window_run_bare
	enter_window
	call	*%r13
	leave_window

	function window_read_counter
	mov	%edi, %ecx
	fenced_rdpmc
	shl	$32, %rdx
	or	%rdx, %rax
	ret

	function window_signal_handler
	add	$8, %rsp		/* the address of the C library's restorer */
	mov	$__NR_rt_sigreturn, %eax
	syscall
#endif

	.section .note.GNU-stack, "", %progbits
