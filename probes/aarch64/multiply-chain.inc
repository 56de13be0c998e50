/* Each multiplication waits for the one before, so each takes at least a cycle on any core. */
	probe	"multiply-chain"
	mix	plain=(PROBE_CHAIN_LENGTH+1), back=1
	code	setup=2, sets=0
	/* Odd factors keep the product from becoming zero, which a core might skip. */
CODE(
	mov	x0, 3;
	mov	x1, 0x9e37;
1:	.rept	PROBE_CHAIN_LENGTH;
	mul	x0, x0, x1;
	.endr;
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
