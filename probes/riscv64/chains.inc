/* Probes that are as dense in one kind of instruction as code can be. */

/* Nearly every instruction is a taken conditional branch, so all the branch events rise together. */
	probe	"branch-chain"
	mix	plain=1, back=1, forward=14
	code	sets=0
CODE(
1:	.rept	14;
	bnez	s3, 2f;
	unimp;
2:;
	.endr;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe

/* Nearly every instruction is a conditional branch that falls through. */
	probe	"untaken-chain"
	mix	plain=1, back=1, not_taken=30
	code	sets=0
CODE(
1:	.rept	30;
	beqz	s3, 2f;
	.endr;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret;
2:	unimp)
	end_probe

/* Each multiplication waits for the one before, so each takes at least a cycle on any core. */
	probe	"multiply-chain"
	mix	plain=(PROBE_CHAIN_LENGTH+1), back=1
	code	setup=2, sets=0
	/* Odd factors keep the product from becoming zero, which a core might skip. */
CODE(
	li	a0, 3;
	li	a1, 0x637;
1:	.rept	PROBE_CHAIN_LENGTH;
	mul	a0, a0, a1;
	.endr;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe
