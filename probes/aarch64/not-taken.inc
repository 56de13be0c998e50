/* Conditional branches that fall through. */
	probe	"not-taken"
	mix	plain=2, back=1, not_taken=3
	code
CODE(
1:	cmp	x20, 0;
	b.eq	2f;
	b.mi	2f;
	b.vs	2f;
	subs	x20, x20, 1;
	b.ne	1b;
	ret;
2:	udf	0)
	end_probe
