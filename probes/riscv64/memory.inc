/*
 * The memory set. Accesses are aligned and a cache line apart, so that no core can merge two, and
 * nothing is loaded that was stored, so that none is forwarded or replayed. The "vector" accesses
 * are of floating-point registers, which are all that RV64GC has.
 */
	.macro	accesses name, feature, move, register, area
	probe	"\name"
	mix	plain=5, back=1, \feature=4
	code	sets=PROBES_MEMORY
	CODE(1:)
	.irp	line, 0, 1, 2, 3
	CODE(\move \register, \area+64*\line(s2))
	.endr
CODE(
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe
	.endm

	accesses "loads", load, ld, a0, WINDOW_SOURCE
	accesses "stores", store, sd, s3, WINDOW_SINK
	accesses "vector-loads", vector_load, fld, f0, WINDOW_SOURCE
	accesses "vector-stores", vector_store, fsd, f0, WINDOW_SINK

/* Weights solved from the others must fit this one too. */
	probe	"mixed-memory"
	mix	plain=10, back=1, load=3, store=1, vector_load=1, vector_store=2
	code	sets=PROBES_MEMORY
CODE(
1:	ld	a0, WINDOW_SOURCE(s2);
	fsd	f0, WINDOW_SINK(s2);
	ld	a1, WINDOW_SOURCE+64(s2);
	sd	s3, WINDOW_SINK+64(s2);
	fld	f1, WINDOW_SOURCE+128(s2);
	add	a1, a1, a0;
	fsd	f0, WINDOW_SINK+128(s2);
	ld	a2, WINDOW_SOURCE+192(s2);
	xor	a2, a2, a1;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe
