/* Update a word in memory, compare it with its target, loop until they match. */
	probe	"volatile-match"
	mix	plain=4, back=1, load=1, store=1
	code
CODE(
1:	ldr	x0, [x19, WINDOW_WORD];
	add	x0, x0, 1;
	str	x0, [x19, WINDOW_WORD];
	cmp	x0, x20;
	b.ne	1b;
	ret)
	end_probe
