/*
 * The floating-point set. Every operand is zero and stays so, which rules out the assists that
 * denormals, infinities and NaNs can need. There are three additions to two multiplications, so
 * that an event which misses either kind cannot solve to a whole weight.
 */

/* `arrangement` is empty for a scalar. Only the scalar multiply-add names its addend. */
	.macro	operate operation, register, arrangement, n
	.ifc	\operation, fmadd
	CODE(fmadd \register\n, \register\()5, \register\()5, \register\n)
	.else
	CODE(\operation \register\n\arrangement, \register\n\arrangement, \register\()5\arrangement)
	.endif
	.endm

	.macro	floating name, feature, first, second, register, arrangement
	probe	"\name"
	mix	plain=6, back=1, \feature=5
	code	setup=6, sets=PROBES_FLOAT
	.irp	vector, v0.2d, v1.2d, v2.2d, v3.2d, v4.2d, v5.2d
	CODE(movi \vector, 0)
	.endr
	CODE(1:)
	operate	\first, \register, \arrangement, 0
	operate	\second, \register, \arrangement, 1
	operate	\first, \register, \arrangement, 2
	operate	\second, \register, \arrangement, 3
	operate	\first, \register, \arrangement, 4
CODE(
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
	.endm

	floating "float-single", single, fadd, fmul, s
	floating "float-double", double, fadd, fmul, d
	floating "float-single-128", single_128, fadd, fmul, v, .4s
	floating "float-double-128", double_128, fadd, fmul, v, .2d
	floating "fused-single", fused_single, fmadd, fmadd, s
	floating "fused-double", fused_double, fmadd, fmadd, d
	floating "fused-single-128", fused_single_128, fmla, fmla, v, .4s
	floating "fused-double-128", fused_double_128, fmla, fmla, v, .2d

/* Weights solved from the others must fit this one too. */
	probe	"mixed-float"
	mix	plain=9, back=1, single=1, double=2, single_128=1, double_128=1, \
		fused_double=1, fused_single_128=1
	code	setup=6, sets=PROBES_FLOAT
	.irp	vector, v0.2d, v1.2d, v2.2d, v3.2d, v4.2d, v5.2d
	CODE(movi \vector, 0)
	.endr
CODE(
1:	fmul	s0, s0, s5;
	fadd	d1, d1, d5;
	fadd	v2.4s, v2.4s, v5.4s;
	fmul	v3.2d, v3.2d, v5.2d;
	add	x0, x0, x20;
	fmla	v4.4s, v5.4s, v5.4s;
	fmul	d1, d1, d5;
	fmadd	d0, d5, d5, d0;
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
