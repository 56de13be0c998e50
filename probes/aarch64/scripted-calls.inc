/* Two system calls of the caller's choice: to signal itself, to sleep, to migrate and come back. */
	probe	"scripted-calls"
	mix	plain=7, back=1, system_call=2, load=4, store=2
	code	sets=0
	CODE(1:)
	.irp	call, 0, 1
CODE(
	ldp	x8, x0, [x19, WINDOW_CALLS+32*\call];
	ldp	x1, x2, [x19, WINDOW_CALLS+32*\call+16];
	svc	0;
	str	x0, [x19, WINDOW_RESULTS+8*\call])
	.endr
CODE(
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
