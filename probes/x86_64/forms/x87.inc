/*
 * x87 instructions. In a window every result is exact, so no exception flag is set, and what FNCLEX
 * and FLDENV do does not depend on the forms before them.
 */
	needs

/* Its operands are `pushed` ones, and it leaves `left` values on the stack. */
	.macro	x87 list, operands, pushed, left
	.if	\pushed == 0 && \left == 0
	each	"\list", "\operands", flags=UNDEFINED_BOTH
	.elseif	\pushed == 0
	x87_after "\list", "\operands", 0, "", \left
	.elseif	\pushed == 1
	x87_after "\list", "\operands", 1, "fld1", \left
	.else
	x87_after "\list", "\operands", 2, "fld1; fld1", \left
	.endif
	.endm

	.macro	x87_after list, operands, count, before, left
	.if	\left == 0
	each	"\list", "\operands", "", \count+1, "\before", "", flags=UNDEFINED_BOTH
	.elseif	\left == 1
	each	"\list", "\operands", "", \count+2, "\before", "fstp %st(0)", flags=UNDEFINED_BOTH
	.else
	each	"\list", "\operands", "", \count+3, "\before", "fstp %st(0); fstp %st(0)", \
		flags=UNDEFINED_BOTH
	.endif
	.endm

	x87	"fld1 fldz fldl2e fldl2t fldlg2 fldln2", "", 0, 1
	x87	"flds fldl fldt fildl fildll", "(%r14)", 0, 1
	x87	"fld", "%st(0)", 1, 2
	x87	"fsts fstl", "64(%r14)", 1, 1
	x87	"fstps fstpl fstpt fistpl fistpll", "64(%r14)", 1, 0
	x87	"fstp ffreep", "%st(0)", 1, 0
	x87	"fxch", "%st(1)", 2, 2
	x87	"fabs fchs fsqrt frndint ftst fxam", "", 1, 1
	x87	"fadd fsub fsubr fmul fdiv fdivr fcomi fucomi", "%st(0), %st", 1, 1
	x87	"fcmovb fcmovbe fcmove fcmovu fcmovnb fcmovnbe", "%st(0), %st", 1, 1
	x87	"faddp fsubp fsubrp fmulp fdivp fdivrp", "%st, %st(1)", 2, 1
	x87	"fadds faddl fsubs fsubl fsubrs fsubrl fmuls fmull fdivrs fdivrl", "(%r14)", 1, 1
	x87_after "fdivs", "64(%r14)", 2, "fld1; fsts 64(%r14)", 1
	x87_after "fdivl", "64(%r14)", 2, "fld1; fstl 64(%r14)", 1
	x87	"fcomip fucomip", "%st(0), %st", 1, 0
	x87	"fcompl", "(%r14)", 1, 0
	x87	"fcompp fucompp", "", 2, 0
	x87	"fprem fprem1 fscale", "", 2, 2
	x87	"fxtract", "", 1, 2
	x87	"fyl2x", "", 2, 1
	x87_after "f2xm1 fsin", "", 1, "fldz", 1
	x87_after "fsincos", "", 1, "fldz", 2
	x87_after "fyl2xp1", "", 2, "fld1; fldz", 1
	x87_after "fpatan", "", 2, "fldz; fld1", 1

	x87	"fnop fnclex", "", 0, 0
	x87	"fnstcw fnstsw", "64(%r14)", 0, 0
	x87	"fnstsw", "%ax", 0, 0
	x87_after "fldcw", "64(%r14)", 1, "fnstcw 64(%r14)", 0
	x87_after "fldenv", "64(%r14)", 1, "fnstenv 64(%r14)", 0
/* It masks every exception, so the control word is put back. */
	form	"fnstenv 64(%r14)", plain=2, after="fldcw 64(%r14)", flags=UNDEFINED_BOTH
/* Each of these is two instructions, of which the first is FWAIT. */
	each	"fstcw fstsw", "64(%r14)", plain=2, flags=UNDEFINED_BOTH

	needs	SSE3
	x87	"fisttpl", "64(%r14)", 1, 0
