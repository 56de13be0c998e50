/* Every kind of near branch at once. Weights solved from the other probes must fit it too. */
	probe	"mixed"
	mix	plain=2, back=1, forward=1, not_taken=2, jump=1, indirect_jump=1, call=2, indirect_call=1, return=3, compare=1
	code	setup=3
CODE(
	mov	x22, x30;
	adr	x1, 5f;
	adr	x2, 6f;
1:	cmp	x20, 0;
	b.eq	7f;
	b.mi	7f;
	b.ne	2f;
	udf	0;
2:	b	3f;
	udf	0;
3:	cbnz	x20, 4f;
	udf	0;
4:	br	x1;
	udf	0;
5:	bl	6f;
	bl	6f;
	blr	x2;
	subs	x20, x20, 1;
	b.ne	1b;
	ret	x22;
6:	ret;
7:	udf	0)
	end_probe
