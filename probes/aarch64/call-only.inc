/* A call that never returns: only this tells the weight of a call from that of a return. */
	probe	"call-only"
	mix	plain=1, back=1, call=1
	code	setup=1
CODE(
	mov	x22, x30;
1:	bl	2f;
	udf	0;
2:	subs	x20, x20, 1;
	b.ne	1b;
	ret	x22)
	end_probe
