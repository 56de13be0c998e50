/*
 * The floating-point set, which is scalar. Every operand is zero and stays so, which rules out the
 * assists that denormals, infinities and NaNs can need. There are three additions to two
 * multiplications, so that an event which misses either kind cannot solve to a whole weight.
 */

/* A single-precision operation takes a register that holds a double for a NaN. */
	.macro	zeros size, numbers:vararg
	.irp	n, \numbers
	CODE(fcvt.\size\().w f\n, zero)
	.endr
	.endm

	.macro	operate operation, size, n
	.ifc	\operation, fmadd
	CODE(fmadd.\size f\n, f5, f5, f\n)
	.else
	CODE(\operation\().\size f\n, f\n, f5)
	.endif
	.endm

	.macro	floating name, feature, first, second, size
	probe	"\name"
	mix	plain=6, back=1, \feature=5
	code	setup=6, sets=PROBES_FLOAT
	zeros	\size, 0, 1, 2, 3, 4, 5
	CODE(1:)
	operate	\first, \size, 0
	operate	\second, \size, 1
	operate	\first, \size, 2
	operate	\second, \size, 3
	operate	\first, \size, 4
CODE(
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe
	.endm

	floating "float-single", single, fadd, fmul, s
	floating "float-double", double, fadd, fmul, d
	floating "fused-single", fused_single, fmadd, fmadd, s
	floating "fused-double", fused_double, fmadd, fmadd, d

/* Weights solved from the others must fit this one too. */
	probe	"mixed-float"
	mix	plain=7, back=1, single=1, double=2, fused_single=1, fused_double=1
	code	setup=4, sets=PROBES_FLOAT
	zeros	s, 0, 1
	zeros	d, 2, 3
CODE(
1:	fmul.s	f0, f0, f1;
	fadd.d	f2, f2, f3;
	add	a0, a0, s3;
	fmadd.s	f0, f1, f1, f0;
	fmul.d	f2, f2, f3;
	fmadd.d	f2, f3, f3, f2;
	addi	s3, s3, -1;
	bnez	s3, 1b;
	ret)
	end_probe
