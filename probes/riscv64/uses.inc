/* The probes of the checks for caches, predictors, top-down, precise sampling and branch records. */

/* Each load gives the offset of the next. An offset does not look like a pointer to a prefetcher. */
	probe	"pointer-chase"
	mix	plain=3, back=1, load=1
	code	setup=2, setup_loads=2, sets=0
CODE(
	ld	a1, WINDOW_PAGE(s2);
	ld	a0, WINDOW_SEED(s2);
1:	add	a0, a0, a1;
	ld	a0, 0(a0);
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/*
 * A branch on one bit of xorshift64. With a seed of 0, as in this mix, it is never taken. It skips
 * two instructions, since a branch over one may be predicated and never mispredicted.
 */
	probe	"random-branch"
	mix	plain=9, back=1, not_taken=1
	code	setup=1, setup_loads=1, sets=0
CODE(
	ld	a0, WINDOW_SEED(s2);
1:	slli	a1, a0, 13;
	xor	a0, a0, a1;
	srli	a1, a0, 7;
	xor	a0, a0, a1;
	slli	a1, a0, 17;
	xor	a0, a0, a1;
	bltz	a0, 2f;
	nop;
	nop;
2:	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* Additions that wait for nothing, and one branch, at PROBE_LONE_BRANCH, that fuses with none. */
	probe	"lone-branch"
	mix	plain=16, back=1
	code	sets=0
CODE(
1:	addi	s3, s3, -1;
	.rept	15;
	addi	a0, a1, 1;
	.endr;
	bnez	s3, 1b;
	ret)
	end_probe

/* PROBE_RING_BLOCKS blocks, each with a branch to the next at PROBE_RING_BRANCH. */
	probe	"branch-ring"
	mix	plain=8, back=1, jump=7
	code	sets=0
CODE(
1:	addi	s3, s3, -1;
	.rept	PROBE_RING_BLOCKS-1;
	j	2f;
	.skip	PROBE_RING_BLOCK-8;
2:	addi	a0, a1, 1;
	.endr;
	bnez	s3, 1b;
	ret)
	end_probe
