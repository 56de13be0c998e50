/* The probes of the checks for caches, predictors, top-down, precise sampling and branch records. */

/* Each load gives the offset of the next. An offset does not look like a pointer to a prefetcher. */
	probe	"pointer-chase"
	mix	plain=2, back=1, load=1
	code	setup=2, setup_loads=2, sets=0
CODE(
	mov	WINDOW_PAGE(%r15), %rdx;
	mov	WINDOW_SEED(%r15), %rax;
1:	mov	(%rdx,%rax), %rax;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe

/* A branch on one bit of xorshift64. With a seed of 0, as in this mix, it is never taken. */
	probe	"random-branch"
	mix	plain=12, back=1, not_taken=1
	code	setup=1, setup_loads=1, sets=0
CODE(
	mov	WINDOW_SEED(%r15), %rax;
1:	mov	%rax, %rdx;
	shl	$13, %rdx;
	xor	%rdx, %rax;
	mov	%rax, %rdx;
	shr	$7, %rdx;
	xor	%rdx, %rax;
	mov	%rax, %rdx;
	shl	$17, %rdx;
	xor	%rdx, %rax;
	test	%rax, %rax;
	js	2f;
	nop;
2:	dec	%r12;
	jnz	1b;
	ret)
	end_probe

/* Additions that wait for nothing, and one branch, at PROBE_LONE_BRANCH, that fuses with none. */
	probe	"lone-branch"
	mix	plain=17, back=1
	code	sets=0
CODE(
1:	dec	%r12;
	nop;
	.rept	15;
	lea	1(%rdx), %rax;
	.endr;
	jnz	1b;
	ret)
	end_probe

/* PROBE_RING_BLOCKS blocks, each with a branch to the next at PROBE_RING_BRANCH. */
	probe	"branch-ring"
	mix	plain=8, back=1, jump=7
	code	sets=0
CODE(
1:	sub	$1, %r12;
	.rept	PROBE_RING_BLOCKS-1;
	jmp	2f;
	.skip	PROBE_RING_BLOCK-6, 0xcc;
2:	lea	1(%rdx), %rax;
	.endr;
	jnz	1b;
	ret)
	end_probe
