/* Scalar floating point: F, D and Zfh. */
	needs

	counted	single, "fadd.s fsub.s fmul.s", "fa0, fa1, fa2"
	counted	double, "fadd.d fsub.d fmul.d", "fa0, fa1, fa2"
	counted	double, "fadd.d", "fa0, fa1, fa2, rtz"
	counted	fused_single, "fmadd.s fmsub.s fnmadd.s fnmsub.s", "fa0, fa1, fa2, fa3"
	counted	fused_double, "fmadd.d fmsub.d fnmadd.d fnmsub.d", "fa0, fa1, fa2, fa3"

/* What every precision has, apart from those. */
	.macro	precision p
	each_float "fdiv\p fmin\p fmax\p fsgnj\p fsgnjn\p fsgnjx\p", "fa0, fa1, fa2"
	each_float "fsqrt\p fmv\p", "fa0, fa1"
	each_float "feq\p flt\p fle\p", "a0, fa1, fa2"
	each_float "fclass\p", "a0, fa1"
	each_float "fcvt.w\p fcvt.wu\p fcvt.l\p fcvt.lu\p", "a0, fa1", "a0, fa1, rtz"
	each_float "fcvt\p\().w fcvt\p\().wu fcvt\p\().l fcvt\p\().lu", "fa0, a1"
	.endm

	precision .s
	precision .d
	each_float "fcvt.s.d fcvt.d.s", "fa0, fa1"
	each_float "fmv.x.w fmv.x.d", "a0, fa1"
	each_float "fmv.w.x fmv.d.x", "fa0, a1", "fa0, zero"

/*
 * The rows above take what the registers hold, which in single precision is mostly a NaN. No source
 * says whether the move or conversion that sets an operand here counts as an operation.
 */
	.macro	operand p, shape, setting
	.irp	text, "fadd\p fa0, fa1, fa1", "fmul\p fa0, fa1, fa1", "fmadd\p fa0, fa1, fa1, fa1", \
		"fdiv\p fa0, fa1, fa1", "fsqrt\p fa0, fa1"
	form	"\text", "", 3, "li a1, 3; \setting fa1, a1", "", \shape, UNDEFINED_FLOAT
	.endr
	.endm

	operand	.s, normal, fcvt.s.w
	operand	.d, normal, fcvt.d.w
	operand	.s, denormal, fmv.w.x
	operand	.d, denormal, fmv.d.x

/* Each leaves the rounding mode as it was. */
	each_float "frcsr frrm frflags", a0
	each_with "frcsr a1", 2, UNDEFINED_FLOAT, fscsr, a1, "a0, a1"
	each_with "frrm a1", 2, UNDEFINED_FLOAT, fsrm, a1, "a0, a1"
	form	"fsrmi a0, 1", plain=2, after="fsrm a0", flags=UNDEFINED_FLOAT
	each_float "csrrw csrrs csrrc", "a0, fflags, a1"
	each_float "csrrwi csrrsi csrrci", "a0, fflags, 1"

	needs	HWPROBE_IMA_EXT_0+28 /* Zfhmin */
	counted	vector_load, flh, "fa0, 16(s1)"
	counted	vector_store, fsh, "fa0, 16(s1)"
	each_float "fcvt.s.h fcvt.h.s fcvt.d.h fcvt.h.d", "fa0, fa1"
	each_float fmv.x.h, "a0, fa1"
	each_float fmv.h.x, "fa0, a1"
	needs	HWPROBE_IMA_EXT_0+27 /* Zfh */
	each_float "fadd.h fsub.h fmul.h", "fa0, fa1, fa2"
	each_float "fmadd.h fmsub.h fnmadd.h fnmsub.h", "fa0, fa1, fa2, fa3"
	precision .h
