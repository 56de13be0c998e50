/* General-purpose instructions, in the encodings that compilers use. */
	needs
	form	"nop"

	each	"add sub adds subs", "w0, w1, 1", "x0, x1, 1", "w0, w1, w2", "x0, x1, x2"
	each	"add sub adds subs", "w0, w1, w2, lsl 2", "x0, x1, x2, lsl 3", "x0, x1, w2, sxtw"
	each	"add sub", "w0, w1, 1, lsl 12", "x0, x1, 1, lsl 12"
	each	"add sub", "x0, sp, 16"
	each	"add sub", "w0, w1, w2, lsr 9", "x0, x1, x2, lsr 9", "w0, w1, w2, asr 9"
	each	"add sub", "x0, x1, x2, asr 9", "x0, x1, w2, uxtb", "x0, x1, w2, uxtw 2"
	each	"add", "x0, x1, w2, sxtb", "x0, x1, w2, sxth", "x0, x1, w2, uxth 1"
	each	"add", "x0, x1, w2, sxtw 3", "x0, x1, w2, uxtw", "x0, x1, w2, sxth 1"
	each	"cmp cmn", "w0, 1", "x0, 1", "w0, 1, lsl 12", "x0, 1, lsl 12", "w0, w1", "x0, x1"
	each	"cmp", "w0, w1, lsr 9", "x0, x1, lsl 3", "x0, x1, lsr 9", "x0, x1, asr 9"
	each	"cmp", "w0, w1, uxtb", "x0, w1, uxth", "x0, w1, uxtw", "x0, w1, sxtw"
	each	"neg negs ngc", "w0, w1", "x0, x1"
	each	"neg", "x0, x1, lsl 3"
	each	"adc adcs sbc sbcs", "w0, w1, w2", "x0, x1, x2"

	each	"and ands orr eor", "w0, w1, 15", "x0, x1, 15"
	each	"and ands orr eor bic bics orn eon", "w0, w1, w2", "x0, x1, x2"
	each	"and orr eor", "w0, w1, w2, lsr 9", "x0, x1, x2, lsr 9"
	each	"orr eor", "w0, w1, w2, lsl 8", "x0, x1, x2, lsl 8"
	each	"eor", "w0, w1, w2, ror 9"
	each	"tst", "w0, 15", "x0, 15", "w0, w1", "x0, x1"

/* Many cores execute a move or a zeroing as they rename registers. */
	each	"mov", "w0, w1", "x0, x1", "x0, xzr", "x0, sp", "w0, 0", "x0, 0", "w0, 1", "x0, 1"
	each	"mov", "w0, -1", "x0, -1", "w0, 0x10000", "x0, 0x10000", "x0, 0x100000000"
	each	"mov", "x0, 0x1000000000000", "w0, 0x7fffffff", "x0, 0x7fffffffffffffff"
	each	"mov", "w0, 0x1010101", "x0, 0x101010101010101"
	each	"movk", "w0, 1, lsl 16", "x0, 1", "x0, 1, lsl 16", "x0, 1, lsl 32", "x0, 1, lsl 48"
	each	"mvn", "w0, w1", "x0, x1"
	form	"adr x0, 1f", after="1:"
	form	"adrp x0, 1f", after="1:"

	each	"lsl lsr asr ror", "w0, w1, 3", "x0, x1, 3", "w0, w1, w2", "x0, x1, x2"
	each	"bfi bfxil ubfiz ubfx sbfiz sbfx", "w0, w1, 3, 9", "x0, x1, 3, 9"
	each	"extr", "w0, w1, w2, 9", "x0, x1, x2, 9"
	each	"sxtb sxth uxtb uxth", "w0, w1"
	each	"sxtb sxth sxtw", "x0, w1"
	each	"clz cls rbit rev rev16", "w0, w1", "x0, x1"
	each	"rev32", "x0, x1"

	each	"csel csinc csinv csneg", "w0, w1, w2, ne", "x0, x1, x2, ne"
	each	"cinc cinv cneg", "w0, w1, lt", "x0, x1, lt"
	each	"cset csetm", "w0, eq", "x0, eq"
	each	"ccmp ccmn", "w0, 1, 4, ne", "x0, 1, 4, ne", "w0, w1, 4, ne", "x0, x1, 4, ne"

	each	"mul mneg sdiv udiv", "w0, w1, w2", "x0, x1, x2"
	each	"madd msub", "w0, w1, w2, w3", "x0, x1, x2, x3"
	each	"smull umull", "x0, w1, w2"
	each	"smaddl umaddl smsubl umsubl", "x0, w1, w2, x3"
	each	"smulh umulh", "x0, x1, x2"
	form	"udiv x0, x14, xzr", shape="by zero"

/* Pairs that some cores fuse. */
	form	"adrp x0, 1f; add x0, x0, :lo12:1f", plain=2, after="1:"
	form	"mov w0, 1; movk w0, 2, lsl 16", plain=2
	form	"cmp x0, x1; csel x0, x0, x1, hi", plain=2
	form	"cmp w0, 1; cset w0, eq", plain=2

	needs	HWCAP+27 /* flagm */
	form	"cfinv"
	form	"rmif x0, 3, 15"
	form	"setf8 w0"
	needs	HWCAP2+7 /* flagm2 */
	form	"axflag"
