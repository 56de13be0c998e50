/* Mostly plain instructions. */
	probe	"arithmetic"
	mix	plain=25, back=1
	code
CODE(
1:	.rept	8;
	add	x0, x0, x20;
	eor	x1, x1, x20;
	add	x2, x2, 1;
	.endr;
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
