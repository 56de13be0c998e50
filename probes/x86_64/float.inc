/*
 * The floating-point set. Every operand is zero and stays so, which rules out the assists that
 * denormals, infinities and NaNs can need. There are three additions to two multiplications, so
 * that an event which misses either kind cannot solve to a whole weight.
 */

	.macro	sse name, feature, suffix
	probe	"\name"
	mix	plain=6, back=1, \feature=5
	code	setup=6, sets=PROBES_FLOAT
	.irp	n, 0, 1, 2, 3, 4, 5
	CODE(pxor %xmm\n, %xmm\n)
	.endr
CODE(
1:	add\suffix %xmm5, %xmm0;
	mul\suffix %xmm5, %xmm1;
	add\suffix %xmm5, %xmm2;
	mul\suffix %xmm5, %xmm3;
	add\suffix %xmm5, %xmm4;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
	.endm

/* Clearing an XMM register with a VEX instruction clears the whole of its YMM or ZMM register. */
	.macro	avx name, feature, suffix, register, needs, first=vadd, second=vmul
	probe	"\name"
	mix	plain=6, back=1, \feature=5
	code	setup=7, sets=PROBES_FLOAT, needs=(NEEDS_AVX|\needs)
	.irp	n, 0, 1, 2, 3, 4, 5
	CODE(vpxor %xmm\n, %xmm\n, %xmm\n)
	.endr
CODE(
1:	\first\suffix %\register\()5, %\register\()0, %\register\()0;
	\second\suffix %\register\()5, %\register\()1, %\register\()1;
	\first\suffix %\register\()5, %\register\()2, %\register\()2;
	\second\suffix %\register\()5, %\register\()3, %\register\()3;
	\first\suffix %\register\()5, %\register\()4, %\register\()4;
	dec	%r12;
	jnz	1b;
	vzeroupper;
	ret)
	end_probe
	.endm

	.macro	fused name, feature, suffix, register, needs=NEEDS_FMA
	avx	"\name", \feature, \suffix, \register, \needs, vfmadd231, vfmadd231
	.endm

	sse	"float-single", single, ss
	sse	"float-double", double, sd
	sse	"float-single-128", single_128, ps
	sse	"float-double-128", double_128, pd
	avx	"float-single-256", single_256, ps, ymm, NEEDS_AVX
	avx	"float-double-256", double_256, pd, ymm, NEEDS_AVX
	avx	"float-single-512", single_512, ps, zmm, NEEDS_AVX512
	avx	"float-double-512", double_512, pd, zmm, NEEDS_AVX512
	fused	"fused-single", fused_single, ss, xmm
	fused	"fused-double", fused_double, sd, xmm
	fused	"fused-single-128", fused_single_128, ps, xmm
	fused	"fused-double-128", fused_double_128, pd, xmm
	fused	"fused-single-256", fused_single_256, ps, ymm
	fused	"fused-double-256", fused_double_256, pd, ymm
	fused	"fused-single-512", fused_single_512, ps, zmm, NEEDS_AVX512
	fused	"fused-double-512", fused_double_512, pd, zmm, NEEDS_AVX512

/* Weights solved from the others must fit this one too. Every x86-64 CPU can run it. */
	probe	"mixed-float"
	mix	plain=9, back=1, single=1, double=2, single_128=3, double_128=1
	code	setup=6, sets=PROBES_FLOAT
	.irp	n, 0, 1, 2, 3, 4, 5
	CODE(pxor %xmm\n, %xmm\n)
	.endr
CODE(
1:	mulss	%xmm5, %xmm0;
	addsd	%xmm5, %xmm1;
	addps	%xmm5, %xmm2;
	mulpd	%xmm5, %xmm3;
	add	%r12, %rax;
	mulps	%xmm5, %xmm4;
	mulsd	%xmm5, %xmm1;
	addps	%xmm5, %xmm2;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
