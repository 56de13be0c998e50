/* The probes of the checks for caches, predictors, top-down, precise sampling and branch records. */

/* Each load gives the offset of the next. An offset does not look like a pointer to a prefetcher. */
	probe	"pointer-chase"
	mix	plain=2, back=1, load=1
	code	setup=2, setup_loads=2, sets=0
CODE(
	ldr	x1, [x19, WINDOW_PAGE];
	ldr	x0, [x19, WINDOW_SEED];
1:	ldr	x0, [x1, x0];
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe

/* A branch on one bit of xorshift64. With a seed of 0, as in this mix, it is never taken. */
	probe	"random-branch"
	mix	plain=6, back=1, not_taken=1
	code	setup=1, setup_loads=1, sets=0
CODE(
	ldr	x0, [x19, WINDOW_SEED];
1:	eor	x0, x0, x0, lsl 13;
	eor	x0, x0, x0, lsr 7;
	eor	x0, x0, x0, lsl 17;
	cmp	x0, 0;
	b.mi	2f;
	nop;
2:	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe

/* Additions that wait for nothing, and one branch, at PROBE_LONE_BRANCH, that fuses with none. */
	probe	"lone-branch"
	mix	plain=16, back=1
	code	sets=0
CODE(
1:	subs	x20, x20, 1;
	.rept	15;
	add	x0, x1, 1;
	.endr;
	b.ne	1b;
	ret)
	end_probe

/* PROBE_RING_BLOCKS blocks, each with a branch to the next at PROBE_RING_BRANCH. */
	probe	"branch-ring"
	mix	plain=8, back=1, jump=7
	code	sets=0
CODE(
1:	subs	x20, x20, 1;
	.rept	PROBE_RING_BLOCKS-1;
	b	2f;
	.skip	PROBE_RING_BLOCK-8;
2:	add	x0, x1, 1;
	.endr;
	b.ne	1b;
	ret)
	end_probe
