/* Nearly every instruction is a conditional branch that falls through: no code has more of them. */
	probe	"untaken-chain"
	mix	plain=1, back=1, not_taken=30
	code	setup=1, sets=0
CODE(
	cmp	x20, 0;
1:	.rept	30;
	b.eq	2f;
	.endr;
	subs	x20, x20, 1;
	b.ne	1b;
	ret;
2:	udf	0)
	end_probe
