/*
 * Branches. None is taken to the next instruction, which some cores do not count. An indirect
 * branch lands on a BTI, since a reproducer may be built with its pages guarded.
 */
	needs

/* `holds` and `fails` set the flags, in so many instructions. */
	.macro	condition code, holds, fails, to_hold=1, to_fail=1
	form	"b.\code 1f", "forward=1", \to_hold, "\holds", "nop; 1:", "taken"
	form	"b.\code 1b", "back=1, jump=2", \to_hold, "b 2f; 1: b 3f; 2: \holds", "3:", "taken"
	form	"b.\code 1f", "not_taken=1", (\to_fail+1), "\fails", "nop; 1:", "not taken"
	form	"b.\code 1b", "not_taken=1", \to_fail, "1: \fails", "", "not taken"
	.endm

	.macro	opposites first, second, for_first, for_second, count=1
	condition \first, "\for_first", "\for_second", \count, 1
	condition \second, "\for_second", "\for_first", 1, \count
	.endm

	opposites eq, ne, "cmp x14, x14", "cmp x14, 0"
	opposites cs, cc, "cmp x14, 0", "cmp xzr, x14"
	opposites mi, pl, "cmp xzr, x14", "cmp x14, 0"
	opposites vs, vc, "mov w0, 0x80000000; cmp w0, 1", "cmp x14, 0", 2
	opposites hi, ls, "cmp x14, 0", "cmp x14, x14"
	opposites ge, lt, "cmp x14, x14", "cmp xzr, x14"
	opposites gt, le, "cmp x14, 0", "cmp xzr, x14"

/* Pairs that some cores fuse, and a branch that has no partner. */
	form	"cmp x14, 0; b.ne 1f", "forward=1", after="nop; 1:", shape="taken"
	form	"cmp w14, w14; b.ne 1b", "not_taken=1", before="1:", shape="not taken"
	form	"tst x14, 1; b.eq 1f", "forward=1", after="nop; 1:", shape="taken"
	form	"subs x0, x0, 1; b.ne 1b", "back=2, not_taken=1", 4, "mov x0, 3; 1:", shape="a loop"
	form	"add x0, x14, 1; cbnz x0, 1f", "compare=1", after="nop; 1:", shape="taken"
	form	"b.eq 1f", "forward=1", 2, "cmp x14, x14; mov x0, 1", "nop; 1:", "taken, not fused"

/* `test` is the text up to the target; it branches if x0 is `taken`, and not if it is `untaken`. */
	.macro	compare test, taken, untaken
	form	"\test, 1f", "compare=1", 1, "mov x0, \taken", "nop; 1:", "taken"
	form	"\test, 1b", "compare=1, jump=2", 1, "mov x0, \taken; b 2f; 1: b 3f; 2:", "3:", "taken"
	form	"\test, 1f", "not_taken=1", 2, "mov x0, \untaken", "nop; 1:", "not taken", \
		UNDEFINED_BRANCHES
	.endm

	compare	"cbz w0", 0, 1
	compare	"cbz x0", 0, 1
	compare	"cbnz w0", 1, 0
	compare	"cbnz x0", 1, 0
	compare	"tbz w0, 0", 0, 1
	compare	"tbz x0, 63", 0, -1
	compare	"tbnz w0, 0", 1, 0
	compare	"tbnz x0, 63", -1, 0

	form	"b 1f", "jump=1", 0, after="nop; 1:"
	form	"b 1b", "jump=3", 0, "b 2f; 1: b 3f; 2:", "3:"
	.irp	register, x1, x16
	form	"br \register", "indirect_jump=1", 2, "adr \register, 1f", "nop; 1: bti j"
	.endr
	form	"bl 1f", "call=1, return=1, jump=1", 2, "mov x9, x30", "b 2f; 1: ret; 2: mov x30, x9"
	form	"bl 1b", "call=1, return=1, jump=1", 2, "mov x9, x30; b 2f; 1: ret; 2:", "mov x30, x9"
	form	"blr x1", "indirect_call=1, return=1, jump=1", 4, "mov x9, x30; adr x1, 1f", \
		"b 2f; 1: bti c; ret; 2: mov x30, x9"
	form	"ret", "call=1, return=1, jump=1", 2, "mov x9, x30; bl 1f; b 2f; 1:", "2: mov x30, x9"
	form	"ret x1", "call=1, return=1, jump=1", 3, "mov x9, x30; bl 1f; b 2f; 1: mov x1, x30", \
		"2: mov x30, x9"
	form	"ret", "call=1, return=1", 3, "mov x9, x30; bl 1f; nop; 1: adr x30, 2f", \
		"nop; 2: mov x30, x9", "mispredicted"

/* No instruction straddles a boundary, but a pair can, and so can the way to a target. */
	form	"b.ne 1f", "forward=1", 1, "cmp x14, 0", "nop; .balign 64; 1:", "to the next cache line"
	form	"cmp x14, 0; b.ne 2f", "forward=1, jump=1", 1, "b 1f; .balign 64; .skip 60; 1:", \
		"nop; 2:", "across a cache line"
	form	"cmp x14, 0; b.ne 2f", "forward=1, jump=1", 1, "b 1f; .balign 4096; .skip 4092; 1:", \
		"nop; 2:", "across a 4 KiB page"
	form	"b.ne 1f", "forward=1", 1, "cmp x14, 0", "nop; .balign 4096; 1:", \
		"to the next 4 KiB page"

/* Pointer authentication. What is authenticated was signed just before, with the same key. */
	.macro	signed sign, authenticate
	form	"\sign", plain=3, before="mov x17, x14", after="\authenticate"
	form	"\authenticate", plain=3, before="mov x17, x14; \sign"
	.endm

/* These are hints, so a core without the extension runs them too. */
	.irp	key, a, b
	form	"paci\key\()sp", plain=2, after="auti\key\()sp"
	form	"auti\key\()sp", plain=2, before="paci\key\()sp"
	.endr
	form	"paciaz; autiaz", plain=2
	signed	pacia1716, autia1716
	form	"xpaclri", plain=3, before="mov x9, x30", after="mov x30, x9"

	needs	HWCAP+30 /* paca */
	.irp	key, ia, ib, da, db
	signed	"pac\key x17, x1", "aut\key x17, x1"
	.endr
	signed	"paciza x17", "autiza x17"
	each	"xpaci xpacd", "x0"
	form	"ldraa x0, [x1]", plain=3, before="mov x1, x14; pacdza x1", flags=UNDEFINED_MEMORY
	form	"ldrab x0, [x1]", plain=3, before="mov x1, x14; pacdzb x1", flags=UNDEFINED_MEMORY

	.macro	signed_branches operation, sign
	form	"br\operation", "indirect_jump=1", 3, "adr x1, 1f; \sign", "nop; 1: bti j"
	form	"blr\operation", "indirect_call=1, return=1, jump=1", 5, \
		"mov x9, x30; adr x1, 1f; \sign", "b 2f; 1: bti c; ret; 2: mov x30, x9"
	.endm

	.irp	key, a, b
	signed_branches "a\key x1, x2", "paci\key x1, x2"
	signed_branches "a\key\()z x1", "paciz\key x1"
	form	"reta\key", "call=1, return=1, jump=1", 3, \
		"mov x9, x30; bl 1f; b 2f; 1: paci\key\()sp", "2: mov x30, x9"
	.endr

	needs	HWCAP+31 /* pacg */
	form	"pacga x0, x1, x2"
