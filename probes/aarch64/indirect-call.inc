/* A call through a register, and its return. */
	probe	"indirect-call"
	mix	plain=1, back=1, indirect_call=1, return=1
	code	setup=2
CODE(
	mov	x22, x30;
	adr	x1, 2f;
1:	blr	x1;
	subs	x20, x20, 1;
	b.ne	1b;
	ret	x22;
2:	ret)
	end_probe
