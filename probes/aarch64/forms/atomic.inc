/* Ordered, exclusive and atomic accesses. A store-exclusive may fail, and is not tried again. */
	needs
	each_memory "ldar stlr ldxr ldaxr", "w0, [x14]", "x0, [x14]"
	each_memory "ldarb ldarh stlrb stlrh ldxrb ldxrh ldaxrb ldaxrh", "w0, [x14]"
	each_memory "ldxp ldaxp", "x0, x1, [x14]"

	.macro	exclusive suffix, registers
	each_with "ldx\suffix \registers, [x14]", 2, UNDEFINED_MEMORY, "stx\suffix stlx\suffix", \
		"w2, \registers, [x14]"
	.endm

	exclusive rb, w0
	exclusive rh, w0
	exclusive r, w0
	exclusive r, x0
	exclusive p, "x0, x1"
	form	"stxr w2, x0, [x14]", plain=2, before="clrex", shape="failing", flags=UNDEFINED_MEMORY
	form	"clrex", flags=UNDEFINED_MEMORY

	.macro	contended text, plain=2
	form	"\text", plain=\plain, before="ldr x4, [x14, 4088]", shape="contended", \
		flags=(UNDEFINED_MEMORY|CONTENDED)
	.endm

	contended "ldaxr x0, [x4]; stlxr w2, x0, [x4]", 3
	contended "ldar x0, [x4]"

	needs	HWCAP+8 /* atomics */
	.macro	orders operation, size, lists:vararg
	each_memory "\operation\size \operation\()a\size \operation\()l\size \operation\()al\size", \
		\lists
	.endm

	.irp	operation, cas, swp, ldadd, ldclr, ldeor, ldset, ldsmax, ldsmin, ldumax, ldumin
	orders	\operation, b, "w0, w1, [x14]"
	orders	\operation, h, "w0, w1, [x14]"
	orders	\operation, "", "x0, x1, [x14]"
	.endr
	.irp	operation, cas, swp, ldadd, ldclr, ldeor, ldset
	orders	\operation, "", "w0, w1, [x14]"
	.endr
	orders	casp, "", "x0, x1, x2, x3, [x14]"
/* With no result to return, a core may leave these to a shared cache. */
	each_memory "stadd staddl stclr stset", "x0, [x14]"
	form	"casal x0, x1, [x14]", plain=2, before="ldr x0, [x14]", shape="equal", \
		flags=UNDEFINED_MEMORY
	form	"casal x0, x1, [x14]", plain=3, before="ldr x0, [x14]; mvn x0, x0", shape="unequal", \
		flags=UNDEFINED_MEMORY
	.irp	operation, ldadd, ldaddal, ldsetal, swpal, casal
	contended "\operation x0, x1, [x4]"
	.endr
	contended "stadd x0, [x4]"

	needs	HWCAP+15 /* lrcpc */
	each_memory "ldapr", "w0, [x14]", "x0, [x14]"
	needs	HWCAP+26 /* ilrcpc */
	each_memory "ldapur stlur", "x0, [x14, -8]"
