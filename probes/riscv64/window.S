/*
 * The RISC-V windows. A probe finds its struct window in s2 and its iterations in s3, and may
 * change any register but sp, gp, tp and s2.
 */
#ifdef __riscv
#include "probes/window.h"
#include <asm/unistd.h>

#define SAVED 0,1,2,3,4,5,6,7,8,9,10,11
#define COUNTERS 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31

	.option	norelax
	.option	norvc

	.macro	function name
	.globl	\name
	.type	\name, %function
	.balign	64
\name:
	.endm

	.macro	callee_saved move
	\move	ra, 192(sp)
	.irp	n, SAVED
	\move	s\n, 16*\n(sp)
	f\move	fs\n, 16*\n+8(sp)
	.endr
	.endm

	.macro	enter_window
	addi	sp, sp, -208
	callee_saved sd
	mv	s2, a0
	ld	s3, WINDOW_ITERATIONS(s2)
	ld	s4, WINDOW_CODE(s2)
	.endm

	.macro	leave_window
	callee_saved ld
	addi	sp, sp, 208
	ret
	.endm

/* Four plain instructions. */
	.macro	prepare_read buffer
	ld	a0, WINDOW_FD(s2)
	addi	a1, s2, \buffer
	li	a2, WINDOW_READ_SIZE
	li	a7, __NR_read
	.endm

	.macro	read_user slot
	ld	a0, WINDOW_COUNTER(s2)
	jal	.Lread_counter
	sd	a0, WINDOW_USER+\slot(s2)
	.endm

	.text
	.globl	window_opened, window_closing, window_closed
/* Five plain instructions lie between the two system calls: WINDOW_PLAIN in catalogue.S. */
	function window_run
.Lrun:	enter_window
	prepare_read WINDOW_BEFORE
	ecall
window_opened:
	sd	a0, WINDOW_SIZES(s2)
	jalr	s4
	prepare_read WINDOW_AFTER
window_closing:
	ecall
window_closed:
	sd	a0, WINDOW_SIZES+8(s2)
	leave_window

	function window_run_user
	enter_window
	prepare_read WINDOW_BEFORE
	ecall
	sd	a0, WINDOW_SIZES(s2)
	read_user 0
	jalr	s4
	read_user 8
	prepare_read WINDOW_AFTER
	ecall
	sd	a0, WINDOW_SIZES+8(s2)
	leave_window

/* What this adds to window_run is in probe_in_child(). The NOP is for the others' comparison. */
	function window_run_in_child
	enter_window
	ld	s5, WINDOW_CLONE(s2)
	prepare_read WINDOW_BEFORE
	ecall
	sd	a0, WINDOW_SIZES(s2)
	li	a7, __NR_clone
	mv	a0, s5
	li	a1, 0
	ecall
	sd	a0, WINDOW_COUNTER(s2)
	nop
	beqz	a0, 1f
	prepare_read WINDOW_AFTER
	ecall
	sd	a0, WINDOW_SIZES+8(s2)
	leave_window
1:	jalr	s4
	li	a7, __NR_exit
	ecall

	function window_run_as_child
	mv	t1, a0
	li	a7, __NR_clone
	ld	a0, WINDOW_CLONE(t1)
	li	a1, 0
	ecall
	sd	a0, WINDOW_COUNTER(t1)
	beqz	a0, 1f
	ret
1:	mv	a0, t1
	jal	.Lrun
	li	a7, __NR_exit
	ecall

	function window_run_bare
	enter_window
	jalr	s4
	leave_window

/* CSRR names its register in the instruction, hence a table: cycle, time, instret, hpmcounter3... */
	function window_read_counter
.Lread_counter:
	andi	a0, a0, 31
	slli	a0, a0, 3
	lla	a1, 1f
	add	a1, a1, a0
	jr	a1
1:
	.irp	n, COUNTERS
	csrr	a0, 0xc00+\n
	ret
	.endr

	function window_signal_handler
	li	a7, __NR_rt_sigreturn
	ecall
#endif

	.section .note.GNU-stack, "", %progbits
