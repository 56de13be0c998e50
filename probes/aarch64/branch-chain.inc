/* Nearly every instruction is a taken conditional branch, so all the branch events rise together. */
	probe	"branch-chain"
	mix	plain=1, back=1, forward=14
	code	setup=1, sets=0
CODE(
	cmp	x20, 0;
1:	.rept	14;
	b.ne	2f;
	udf	0;
2:;
	.endr;
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
