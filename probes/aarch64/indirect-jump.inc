/* A jump through a register. */
	probe	"indirect-jump"
	mix	plain=1, back=1, indirect_jump=1
	code	setup=1
CODE(
	adr	x1, 2f;
1:	br	x1;
	udf	0;
2:	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
