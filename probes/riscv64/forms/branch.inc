/*
 * Branches. None is taken to the next instruction, which a core might not count. Only a call or a
 * return names ra or t0 in a jump.
 */
	needs

/* `row` is the macro for a row. `test` branches after `holds`, and not after `fails`. */
	.macro	condition row, test, holds, fails, count
	\row	"\test, 1f", "forward=1", \count, "\holds", "unimp; 1:", "taken"
	\row	"\test, 1b", "back=1, jump=2", \count, "j 2f; 1: j 3f; 2: \holds", "3:", "taken"
	\row	"\test, 1f", "not_taken=1", (\count+2), "\fails", "nop; nop; 1:", "not taken"
	\row	"\test, 1b", "not_taken=1", \count, "1: \fails", "", "not taken"
	.endm

	.macro	opposites row, first, second, operands, for_first, for_second, count=1
	condition \row, "\first \operands", "\for_first", "\for_second", \count
	condition \row, "\second \operands", "\for_second", "\for_first", \count
	.endm

	opposites form, beq, bne, "a0, a1", "li a0, 1; li a1, 1", "li a0, 1; li a1, 2", 2
	opposites form, blt, bge, "a0, a1", "li a0, -1; li a1, 1", "li a0, 1; li a1, -1", 2
	opposites form, bltu, bgeu, "a0, a1", "li a0, 1; li a1, -1", "li a0, -1; li a1, 1", 2
	opposites form, beqz, bnez, a0, "li a0, 0", "li a0, 1"
	opposites form, bltz, bgez, a0, "li a0, -1", "li a0, 0"
	opposites form, blez, bgtz, a0, "li a0, 0", "li a0, 1"
	opposites compressed, c.beqz, c.bnez, a0, "li a0, 0", "li a0, 1"

/* A decoder can tell the outcome of these. */
	form	"beq zero, zero, 1f", "forward=1", 0, after="unimp; 1:"
	form	"bne zero, zero, 1b", "not_taken=1", 1, "1: nop"

/* A core may turn a branch over one instruction into a conditional move. */
	form	"bnez s1, 1f; addi a0, a0, 1", "forward=1", 0, after="1:", shape="taken"
	form	"beqz s1, 1f; addi a0, a0, 1", "not_taken=1", after="1:", shape="not taken"
	compressed "c.bnez s1, 1f; c.mv a0, a1; 1:", "forward=1", 0, shape="taken"
	compressed "c.beqz s1, 1f; c.mv a0, a1; 1:", "not_taken=1", shape="not taken"

/* Pairs that a core may fuse, or issue together. */
	form	"addi a0, a0, -1; bnez a0, 1b", "back=2, not_taken=1", 4, "li a0, 3; 1:", \
		shape="a loop"
	compressed "1: c.addi a0, -1; c.bnez a0, 1b", "back=2, not_taken=1", 4, "li a0, 3", \
		shape="a loop"
	form	"andi a0, s1, 1; beqz a0, 1f", "forward=1", after="unimp; 1:"
	form	"sltu a0, zero, s1; bnez a0, 1f", "forward=1", after="unimp; 1:"
	form	"ld a0, 0(s1); beq a0, s1, 1f", "forward=1, load=1, store=1", 2, "sd s1, 0(s1)", \
		"unimp; 1:"
	form	"beqz s1, 1f; bnez s1, 1f", "not_taken=1, forward=1", 0, after="unimp; 1:"
	compressed "c.beqz s1, 1f; c.beqz s1, 1f; c.beqz s1, 1f; c.bnez s1, 1f", \
		"not_taken=3, forward=1", 0, after="unimp; 1:"

/* `far` is how many bytes a branch skips, at most what it can. */
	.macro	reach row, branch, forward, back, far
	\row	"\branch 1f", "\forward", 0, "", ".skip \far; 1:", "far"
	\row	"\branch 1b", "\back", 0, "j 2f; 1: j 3f; .skip \far; 2:", "3:", "far"
	.endm

	reach	form, "bnez s1,", "forward=1", "back=1, jump=2", 4080
	reach	compressed, "c.bnez s1,", "forward=1", "back=1, jump=2", 240
	reach	form, j, "jump=1", "jump=3", 8192
	reach	compressed, c.j, "jump=1", "jump=3", 2032

	form	"j 1f", "jump=1", 0, after="unimp; 1:"
	form	"j 1b", "jump=3", 0, "j 2f; 1: j 3f; 2:", "3:"
	compressed "c.j 1f", "jump=1", 0, after="unimp; 1:"
	compressed "c.j 1b", "jump=3", 0, "j 2f; 1: j 3f; 2:", "3:"
	form	"jr a1", "indirect_jump=1", 2, "lla a1, 1f", "unimp; 1:"
	form	"jalr zero, 8(a1)", "indirect_jump=1", 2, "lla a1, 1f", "1: .skip 8"
	compressed "c.jr a1", "indirect_jump=1", 2, "lla a1, 1f", "unimp; 1:"
	form	"auipc t1, 0; jalr zero, 12(t1)", "indirect_jump=1", after="unimp", shape="a tail call"
/* They link, but to no link register, as a PLT entry does. */
	form	"jal t1, 1f", "jump=1", 0, after="unimp; 1:", flags=UNDEFINED_BRANCHES
	form	"jalr t1, 0(a1)", "indirect_jump=1", 2, "lla a1, 1f", "unimp; 1:", \
		flags=UNDEFINED_BRANCHES

	form	"jal ra, 1f", "call=1, return=1, jump=1", 2, "mv t2, ra", "j 2f; 1: ret; 2: mv ra, t2"
	form	"jal ra, 1b", "call=1, return=1, jump=1", 2, "mv t2, ra; j 2f; 1: ret; 2:", "mv ra, t2"
	form	"jal t0, 1f", "call=1, return=1, jump=1", 0, after="j 2f; 1: jr t0; 2:"
	form	"jalr ra, 0(a1)", "indirect_call=1, return=1, jump=1", 4, "mv t2, ra; lla a1, 1f", \
		"j 2f; 1: ret; 2: mv ra, t2"
	compressed "c.jalr a1", "indirect_call=1, return=1, jump=1", 4, "mv t2, ra; lla a1, 1f", \
		"j 2f; 1: ret; 2: mv ra, t2"
	form	"auipc ra, 0; jalr ra, 12(ra)", "indirect_call=1, return=1, jump=1", 3, "mv t2, ra", \
		"j 1f; ret; 1: mv ra, t2", "a far call"
	form	"ret", "call=1, return=1, jump=1", 2, "mv t2, ra; jal 1f; j 2f; 1:", "2: mv ra, t2"
	compressed "c.jr ra", "call=1, return=1, jump=1", 2, "mv t2, ra; jal 1f; j 2f; 1:", \
		"2: mv ra, t2"
	form	"jr t0", "call=1, return=1, jump=1", 0, "jal t0, 1f; j 2f; 1:", "2:"
	compressed "c.jr t0", "call=1, return=1, jump=1", 0, "jal t0, 1f; j 2f; 1:", "2:"
	form	"ret", "call=1, return=1", 4, "mv t2, ra; jal 1f; unimp; 1: lla ra, 2f", \
		"unimp; 2: mv ra, t2", "mispredicted"
/* It is a return and a call in one. */
	form	"jalr t0, 0(ra)", "call=1, indirect_call=1, return=1", 2, \
		"mv t2, ra; jal 1f; jr t0; 1:", "mv ra, t2", "coroutines", UNDEFINED_BRANCHES

/* Among compressed instructions, one of four bytes can straddle a boundary. */
	.macro	straddling size, name
	form	"bnez s1, 2f", "forward=1, jump=1", 0, "j 1f; .balign \size; .skip \size-2; 1:", \
		"unimp; .skip 2; 2:", "taken, across \name"
	form	"beqz s1, 1b", "not_taken=1, jump=2", 0, "j 1f; .balign \size; .skip \size-2; 1:", \
		"j 2f; .skip 2; 2:", "not taken, across \name"
	form	"sltu a0, zero, s1; bnez a0, 2f", "forward=1, jump=1", 1, \
		"j 1f; .balign \size; .skip \size-4; 1:", "unimp; 2:", "across \name"
	form	"bnez s1, 1f", "forward=1", 0, "", "unimp; .balign \size; 1:", "to the start of \name"
	.endm

	straddling 64, "a cache line"
	straddling 4096, "a 4 KiB page"
	form	"j 2f", "jump=2", 0, "j 1f; .balign 64; .skip 62; 1:", "unimp; .skip 2; 2:", \
		"across a cache line"
	form	"add a0, a1, a2", "jump=2", 1, "j 1f; .balign 64; .skip 62; 1:", "j 2f; .skip 2; 2:", \
		"across a cache line"
