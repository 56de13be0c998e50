/* A direct call and its return. */
	probe	"call-return"
	mix	plain=1, back=1, call=1, return=1
	code	setup=1
CODE(
	mov	x22, x30;
1:	bl	2f;
	subs	x20, x20, 1;
	b.ne	1b;
	ret	x22;
2:	ret)
	end_probe
