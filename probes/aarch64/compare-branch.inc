/* CBNZ and TBZ, taken, which Apple's conditional event leaves out. */
	probe	"compare-branch"
	mix	plain=1, back=1, compare=2
	code
CODE(
1:	cbnz	x20, 2f;
	udf	0;
2:	tbz	x20, 63, 3f;
	udf	0;
3:	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
