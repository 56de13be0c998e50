/*
 * The memory set. Accesses are aligned and a cache line apart, so that no core can merge two, and
 * nothing is loaded that was stored, so that none is forwarded or replayed.
 */
	.macro	accesses name, feature, move, register, area
	probe	"\name"
	mix	plain=5, back=1, \feature=4
	code	sets=PROBES_MEMORY
	CODE(1:)
	.irp	line, 0, 1, 2, 3
	CODE(\move \register, [x19, \area+64*\line])
	.endr
CODE(
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
	.endm

	accesses "loads", load, ldr, x0, WINDOW_SOURCE
	accesses "stores", store, str, x20, WINDOW_SINK
	accesses "vector-loads", vector_load, ldr, q0, WINDOW_SOURCE
	accesses "vector-stores", vector_store, str, q0, WINDOW_SINK

/* Weights solved from the others must fit this one too. */
	probe	"mixed-memory"
	mix	plain=10, back=1, load=3, store=1, vector_load=1, vector_store=2
	code	sets=PROBES_MEMORY
CODE(
1:	ldr	x0, [x19, WINDOW_SOURCE];
	str	q0, [x19, WINDOW_SINK];
	ldr	x1, [x19, WINDOW_SOURCE+64];
	str	x20, [x19, WINDOW_SINK+64];
	ldr	q1, [x19, WINDOW_SOURCE+128];
	add	x1, x1, x0;
	str	q0, [x19, WINDOW_SINK+128];
	ldr	x2, [x19, WINDOW_SOURCE+192];
	eor	x2, x2, x1;
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
