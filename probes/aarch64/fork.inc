/* Forks a child that exits at once and sends no signal. The caller reaps the last one. */
	probe	"fork"
	mix	plain=6, back=1, not_taken=1, system_call=1, store=1
	code	sets=0
CODE(
	NR_clone = 220;
	NR_exit_group = 94;
1:	mov	x8, NR_clone;
	mov	x0, 0;
	mov	x1, 0;
	svc	0;
	str	x0, [x19, WINDOW_RESULTS];
	cmp	x0, 0;
	b.eq	2f;
	subs	x20, x20, 1;
	b.ne	1b;
	ret;
2:	mov	x8, NR_exit_group;
	svc	0)
	end_probe
