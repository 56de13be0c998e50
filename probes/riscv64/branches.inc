/* The branch set. */

/* Update a word in memory, compare it with its target, loop until they match. */
	probe	"volatile-match"
	mix	plain=3, back=1, load=1, store=1
	code
CODE(
1:	ld	a0, WINDOW_WORD(s2);
	addi	a0, a0, 1;
	sd	a0, WINDOW_WORD(s2);
	bne	a0, s3, 1b;
	ret)
	end_probe

/* The tightest loop. */
	probe	"countdown"
	mix	plain=1, back=1
	code	sets=(PROBES_BRANCH|PROBES_MEMORY|PROBES_FLOAT)
CODE(
1:	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* Mostly plain instructions. */
	probe	"arithmetic"
	mix	plain=25, back=1
	code
CODE(
1:	.rept	8;
	add	a0, a0, s3;
	xor	a1, a1, s3;
	addi	a2, a2, 1;
	.endr;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* Conditional branches taken forward. */
	probe	"forward-taken"
	mix	plain=1, back=1, forward=2
	code
CODE(
1:	bnez	s3, 2f;
	unimp;
2:	bgez	s3, 3f;
	unimp;
3:	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* Conditional branches that fall through. */
	probe	"not-taken"
	mix	plain=1, back=1, not_taken=3
	code
CODE(
1:	beqz	s3, 2f;
	bltz	s3, 2f;
	bltu	s3, zero, 2f;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret;
2:	unimp)
	end_probe

/* Direct jumps. */
	probe	"jump"
	mix	plain=1, back=1, jump=2
	code
CODE(
1:	j	2f;
	unimp;
2:	j	3f;
	unimp;
3:	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* A jump through a register. */
	probe	"indirect-jump"
	mix	plain=1, back=1, indirect_jump=1
	code	setup=2
CODE(
	lla	a1, 2f;
1:	jr	a1;
	unimp;
2:	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* A direct call and its return. */
	probe	"call-return"
	mix	plain=1, back=1, call=1, return=1
	code	setup=2
CODE(
	mv	s5, ra;
1:	jal	2f;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	mv	ra, s5;
	ret;
2:	ret)
	end_probe

/* A call through a register, and its return. */
	probe	"indirect-call"
	mix	plain=1, back=1, indirect_call=1, return=1
	code	setup=4
CODE(
	mv	s5, ra;
	lla	a1, 2f;
1:	jalr	a1;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	mv	ra, s5;
	ret;
2:	ret)
	end_probe

/* A call that never returns: only this tells the weight of a call from that of a return. */
	probe	"call-only"
	mix	plain=1, back=1, call=1
	code	setup=2
CODE(
	mv	s5, ra;
1:	jal	2f;
	unimp;
2:	addi	s3, s3, -1;
	bnez	s3, 1b;
	mv	ra, s5;
	ret)
	end_probe

/* A cheap system call. None of the kernel's work may be counted. */
	probe	"system-call"
	mix	plain=2, back=1, system_call=1
	code
CODE(
	NR_getppid = 173;
1:	li	a7, NR_getppid;
	ecall;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* Every kind of branch at once. Weights solved from the other probes must fit it too. */
	probe	"mixed"
	mix	plain=1, back=1, forward=1, not_taken=2, jump=1, indirect_jump=1, call=2, indirect_call=1, return=3
	code	setup=6
CODE(
	mv	s5, ra;
	lla	a1, 4f;
	lla	a2, 5f;
1:	beqz	s3, 6f;
	bltz	s3, 6f;
	bnez	s3, 2f;
	unimp;
2:	j	3f;
	unimp;
3:	jr	a1;
	unimp;
4:	jal	5f;
	jal	5f;
	jalr	a2;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	mv	ra, s5;
	ret;
5:	ret;
6:	unimp)
	end_probe
