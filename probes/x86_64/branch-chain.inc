/* Nearly every instruction is a taken conditional branch, so all the branch events rise together. */
	probe	"branch-chain"
	mix	plain=1, back=1, forward=14
	code	setup=1, sets=0
CODE(
	test	%r12, %r12;
1:	.rept	14;
	jnz	2f;
	ud2;
2:;
	.endr;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
