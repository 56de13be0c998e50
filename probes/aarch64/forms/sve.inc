/* SVE. With the longest vectors, of 256 bytes, no access goes more than 1 KiB past x14. */
	needs	HWCAP+22 /* sve */

	.macro	each_active flags, mnemonics, lists:vararg
	each_with "ptrue p0.b", 2, \flags, "\mnemonics", \lists
	.endm

	each	"ptrue pfalse", "p1.b"
	each	"whilelo whilelt", "p1.b, x0, x1"
	each	"cntb cntd incb", "x0"
	each	"addvl", "x0, x1, 1"
	each	"mov", "z0.b, w1", "z0.d, z1.d"
	each	"index", "z0.s, 0, 1"
	each	"add and zip1", "z0.d, z1.d, z2.d"
	each	"sdot", "z0.s, z1.b, z2.b"
	each	"tbl", "z0.b, {z1.b}, z2.b"
	each_active 0, "add mul sdiv", "z0.s, p0/m, z0.s, z1.s"
	each_active 0, "cmpeq", "p1.b, p0/z, z0.b, 0"
	each_active 0, "ptest", "p0, p1.b"
	each_active 0, "brkb", "p1.b, p0/z, p2.b"
	each_active 0, "cntp", "x0, p0, p1.b"
	each_active 0, "sel", "z0.s, p0, z1.s, z2.s"
	each_active 0, "uaddv", "d0, p0, z1.s"
	each_active 0, "compact", "z0.s, p0, z1.s"
/* A core may fuse the prefix with the instruction that follows it. */
	form	"movprfx z0, z1; add z0.s, p0/m, z0.s, z2.s", plain=3, before="ptrue p0.b"

	each_float "fadd fmul", "z0.d, z1.d, z2.d"
	each_active UNDEFINED_FLOAT, "fmla", "z0.s, p0/m, z1.s, z2.s"
	each_active UNDEFINED_FLOAT, "fdiv", "z0.d, p0/m, z0.d, z1.d"
	each_active UNDEFINED_FLOAT, "faddv", "s0, p0, z1.s"

	each_memory "ldr str", "z0, [x14]", "p1, [x14]"
	each_active UNDEFINED_MEMORY, "ld1b", "{z0.b}, p0/z, [x14, 1, mul vl]"
	each_active UNDEFINED_MEMORY, "st1b", "{z0.b}, p0, [x14, 1, mul vl]"
	each_active UNDEFINED_MEMORY, "ld1w ld1rw", "{z0.s}, p0/z, [x14]"
	each_active UNDEFINED_MEMORY, "st1d", "{z0.d}, p0, [x14]"
	each_active UNDEFINED_MEMORY, "ld2d", "{z0.d, z1.d}, p0/z, [x14]"
	each_with "ptrue p0.b; mov x2, 16", 3, UNDEFINED_MEMORY, "ld1b", "{z0.b}, p0/z, [x14, x2]"
	each_with "ptrue p0.b; mov x2, 16", 3, UNDEFINED_MEMORY, "st1b", "{z0.b}, p0, [x14, x2]"
	each_with "ptrue p0.b; setffr", 3, UNDEFINED_MEMORY, "ldff1b", "{z0.b}, p0/z, [x14, xzr]"
	each_with "ptrue p0.b; index z1.d, 0, 2", 3, UNDEFINED_MEMORY, "ld1d", \
		"{z0.d}, p0/z, [x14, z1.d, lsl 3]"
	each_with "ptrue p0.b; index z1.d, 0, 2", 3, UNDEFINED_MEMORY, "st1d", \
		"{z0.d}, p0, [x14, z1.d, lsl 3]"
	form	"st1b {z0.b}, p0, [x14]", plain=2, before="pfalse p0.b", shape="no active lane", \
		flags=UNDEFINED_MEMORY

	needs	HWCAP+22, HWCAP2+1 /* sve2 */
	each	"eor3 bsl", "z0.d, z0.d, z1.d, z2.d"
	each	"umullb", "z0.d, z1.s, z2.s"
	each	"whilewr", "p1.b, x0, x1"
	each_active 0, "match", "p1.b, p0/z, z0.b, z1.b"
