/* Conditional branches taken forward, which newer Intel cores count apart. */
	probe	"forward-taken"
	mix	plain=2, back=1, forward=2
	code
CODE(
1:	cmp	x20, 0;
	b.ne	2f;
	udf	0;
2:	b.pl	3f;
	udf	0;
3:	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
