/*
 * The arm64 windows. A probe finds its struct window in x19 and its iterations in x20, and may
 * change any register but sp and x19.
 */
#ifdef __aarch64__
#include "probes/window.h"
#include <asm/unistd.h>

#define COUNTERS 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30

	.macro	function name
	.globl	\name
	.type	\name, %function
	.balign	64
\name:
	.endm

	.macro	callee_saved move
	\move	x19, x20, [sp, 16]
	\move	x21, x22, [sp, 32]
	\move	x23, x24, [sp, 48]
	\move	x25, x26, [sp, 64]
	\move	x27, x28, [sp, 80]
	\move	d8, d9, [sp, 96]
	\move	d10, d11, [sp, 112]
	\move	d12, d13, [sp, 128]
	\move	d14, d15, [sp, 144]
	.endm

	.macro	enter_window
	stp	x29, x30, [sp, -160]!
	callee_saved stp
	mov	x19, x0
	ldr	x20, [x19, WINDOW_ITERATIONS]
	ldr	x21, [x19, WINDOW_CODE]
	.endm

	.macro	leave_window
	callee_saved ldp
	ldp	x29, x30, [sp], 160
	ret
	.endm

/* Four plain instructions. */
	.macro	prepare_read buffer
	ldr	x0, [x19, WINDOW_FD]
	add	x1, x19, \buffer
	mov	x2, WINDOW_READ_SIZE
	mov	x8, __NR_read
	.endm

	.macro	read_user slot
	ldr	x0, [x19, WINDOW_COUNTER]
	bl	window_read_counter
	str	x0, [x19, WINDOW_USER+\slot]
	.endm

	.text
	.globl	window_opened, window_closing, window_closed
/* Five plain instructions lie between the two system calls: WINDOW_PLAIN in catalogue.S. */
	function window_run
	enter_window
	prepare_read WINDOW_BEFORE
	svc	0
window_opened:
	str	x0, [x19, WINDOW_SIZES]
	blr	x21
	prepare_read WINDOW_AFTER
window_closing:
	svc	0
window_closed:
	str	x0, [x19, WINDOW_SIZES+8]
	leave_window

	function window_run_user
	enter_window
	prepare_read WINDOW_BEFORE
	svc	0
	str	x0, [x19, WINDOW_SIZES]
	read_user 0
	blr	x21
	read_user 8
	prepare_read WINDOW_AFTER
	svc	0
	str	x0, [x19, WINDOW_SIZES+8]
	leave_window

/* What this adds to window_run is in probe_in_child(). */
	function window_run_in_child
	enter_window
	ldr	x22, [x19, WINDOW_CLONE]
	prepare_read WINDOW_BEFORE
	svc	0
	str	x0, [x19, WINDOW_SIZES]
	mov	x8, __NR_clone
	mov	x0, x22
	mov	x1, 0
	svc	0
	str	x0, [x19, WINDOW_COUNTER]
	cmp	x0, 0
	b.eq	1f
	prepare_read WINDOW_AFTER
	svc	0
	str	x0, [x19, WINDOW_SIZES+8]
	leave_window
1:	blr	x21
	mov	x8, __NR_exit
	svc	0

	function window_run_as_child
	mov	x9, x0
	mov	x8, __NR_clone
	ldr	x0, [x9, WINDOW_CLONE]
	mov	x1, 0
	svc	0
	str	x0, [x9, WINDOW_COUNTER]
	cbz	x0, 1f
	ret
1:	mov	x0, x9
	bl	window_run
	mov	x8, __NR_exit
	svc	0

	function window_run_bare
	enter_window
	blr	x21
	leave_window

/*
 * MRS names its register in the instruction, hence a table: the event counters, then the cycle
 * counter as number 31. The ISB keeps the read from overtaking earlier instructions.
 */
	function window_read_counter
	and	x0, x0, 31
	adr	x1, 1f
	add	x1, x1, x0, lsl 3
	isb
	br	x1
1:
	.irp	n, COUNTERS
	mrs	x0, pmevcntr\n\()_el0
	ret
	.endr
	mrs	x0, pmccntr_el0
	ret

	function window_signal_handler
	mov	x8, __NR_rt_sigreturn
	svc	0
#endif

	.section .note.GNU-stack, "", %progbits
