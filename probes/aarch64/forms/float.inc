/* Floating point, scalar and NEON. */
	needs

	.macro	counted feature, mnemonics, operands
	.irp	mnemonic, \mnemonics
	form	"\mnemonic \operands", "\feature=1"
	.endr
	.endm

	counted	single, "fadd fsub fmul", "s0, s1, s2"
	counted	double, "fadd fsub fmul", "d0, d1, d2"
	counted	single_128, "fadd fsub fmul", "v0.4s, v1.4s, v2.4s"
	counted	double_128, "fadd fsub fmul", "v0.2d, v1.2d, v2.2d"
	counted	fused_single, "fmadd fmsub fnmadd fnmsub", "s0, s1, s2, s3"
	counted	fused_double, "fmadd fmsub fnmadd fnmsub", "d0, d1, d2, d3"
	counted	fused_single_128, "fmla fmls", "v0.4s, v1.4s, v2.4s"
	counted	fused_double_128, "fmla fmls", "v0.2d, v1.2d, v2.2d"
	counted	fused_single_128, "fmla", "v0.4s, v1.4s, v2.s[1]"

/* These bits are a denormal number in either precision. */
	.macro	denormal text, is="", flags=0
	form	"\text", "\is", 2, "movi v1.4s, 1", shape="denormal", flags=\flags
	.endm

	denormal "fadd s0, s1, s1", "single=1"
	denormal "fmul d0, d1, d1", "double=1"
	denormal "fmadd d0, d1, d1, d1", "fused_double=1"
	denormal "fmul v0.4s, v1.4s, v1.4s", "single_128=1"
	denormal "fdiv d0, d1, d1", flags=UNDEFINED_FLOAT
	denormal "fsqrt d0, d1", flags=UNDEFINED_FLOAT

	each_float "fmov fabs fneg fsqrt fcmp fcmpe", "s0, s1", "d0, d1"
	each_float "fmov", "s0, 1.0", "d0, 1.0", "s0, w1", "d0, x1", "w0, s1", "x0, d1"
	each_float "fmov", "v0.d[1], x1", "x0, v1.d[1]", "v0.4s, 1.0"
	each_float "fcmp fcmpe", "d0, 0.0"
	each_float "fccmp fccmpe", "d0, d1, 4, ne"
	each_float "fcsel", "s0, s1, s2, gt", "d0, d1, d2, gt"
	each_float "fdiv", "s0, s1, s2"
	each_float "fdiv fnmul fabd fmax fmin fmaxnm fminnm", "d0, d1, d2"
	each_float "frinta frinti frintm frintn frintp frintx frintz", "d0, d1"
	each_float "fcvt", "d0, s1", "s0, d1", "h0, s1"
	each_float "fcvtas fcvtau fcvtms fcvtmu fcvtns fcvtps fcvtzs fcvtzu", "x0, d1"
	each_float "fcvtzs", "w0, s1", "w0, d1", "w0, s1, 8"
	each_float "scvtf ucvtf", "s0, w1", "d0, w1", "d0, x1", "d0, d1"

	each_float "fadd", "v0.2s, v1.2s, v2.2s"
	each_float "fdiv faddp fmax fcmeq fcmgt frecps", "v0.4s, v1.4s, v2.4s"
	each_float "fabs fneg fsqrt frecpe frsqrte frintn fcvtzs scvtf", "v0.4s, v1.4s"
	each_float "fcvtl", "v0.2d, v1.2s"
	each_float "fcvtn", "v0.2s, v1.2d"

/* Clang 14 cannot turn on half precision in an .arch line. */
	needs	HWCAP+9 /* fphp */
	form	".inst 0x1ee22820", shape="fadd h0, h1, h2", flags=UNDEFINED_FLOAT
	needs	HWCAP+10 /* asimdhp */
	form	".inst 0x4e420c20", shape="fmla v0.8h, v1.8h, v2.8h", flags=UNDEFINED_FLOAT
	needs	HWCAP+13 /* jscvt */
	each_float "fjcvtzs", "w0, d1"
	needs	HWCAP+14 /* fcma */
	each_float "fcmla", "v0.4s, v1.4s, v2.4s, 90"
	needs	HWCAP2+8 /* frint */
	each_float "frint32z", "d0, d1"
	needs	HWCAP2+14 /* bf16 */
	each_float "bfdot bfmmla", "v0.4s, v1.8h, v2.8h"
