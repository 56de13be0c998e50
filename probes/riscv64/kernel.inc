/* Probes that enter the kernel, to disturb a window. */

/* Stores to a page that the first store must fault in. */
	probe	"page-fault"
	mix	plain=4, back=1, load=1, store=1
	code	setup=1, setup_loads=1, sets=0
CODE(
	ld	a1, WINDOW_PAGE(s2);
1:	ld	a0, 0(a1);
	addi	a0, a0, 1;
	sd	a0, 0(a1);
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* Two system calls of the caller's choice: to signal itself, to sleep, to migrate and come back. */
	probe	"scripted-calls"
	mix	plain=11, back=1, system_call=2, load=8, store=2
	code	sets=0
	CODE(1:)
	.irp	call, 0, 1
CODE(
	ld	a7, WINDOW_CALLS+32*\call(s2);
	ld	a0, WINDOW_CALLS+32*\call+8(s2);
	ld	a1, WINDOW_CALLS+32*\call+16(s2);
	ld	a2, WINDOW_CALLS+32*\call+24(s2);
	ecall;
	sd	a0, WINDOW_RESULTS+8*\call(s2))
	.endr
CODE(
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* Forks a child that exits at once and sends no signal. The caller reaps the last one. */
	probe	"fork"
	mix	plain=5, back=1, not_taken=1, system_call=1, store=1
	code	sets=0
CODE(
	NR_clone = 220;
	NR_exit_group = 94;
1:	li	a7, NR_clone;
	li	a0, 0;
	li	a1, 0;
	ecall;
	sd	a0, WINDOW_RESULTS(s2);
	beqz	a0, 2f;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret;
2:	li	a7, NR_exit_group;
	ecall)
	end_probe
