/* Each multiplication waits for the one before, so each takes at least a cycle on any core. */
	probe	"multiply-chain"
	mix	plain=(PROBE_CHAIN_LENGTH+1), back=1
	code	setup=2, sets=0
	/* Odd factors keep the product from becoming zero, which a core might skip. */
CODE(
	mov	$3, %eax;
	mov	$0x9e37, %edx;
1:	.rept	PROBE_CHAIN_LENGTH;
	imul	%rdx, %rax;
	.endr;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
