/* Direct jumps. */
	probe	"jump"
	mix	plain=1, back=1, jump=2
	code
CODE(
1:	b	2f;
	udf	0;
2:	b	3f;
	udf	0;
3:	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
