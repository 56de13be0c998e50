/* Stores to a page that the first store must fault in. */
	probe	"page-fault"
	mix	plain=4, back=1, load=1, store=1
	code	setup=1, setup_loads=1, sets=0
CODE(
	ldr	x1, [x19, WINDOW_PAGE];
1:	ldr	x0, [x1];
	add	x0, x0, 1;
	str	x0, [x1];
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
