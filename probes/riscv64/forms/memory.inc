/* Loads and stores. The scratch pointer is at a boundary of pages. */
	needs

	.macro	accesses feature, register, mnemonics
	counted	\feature, "\mnemonics", "\register, 16(s1)"
	counted	\feature, "\mnemonics", "\register, -2048(s1)"
	.endm

	accesses load, a0, "lb lbu lh lhu lw lwu ld"
	accesses store, a0, "sb sh sw sd"
	accesses vector_load, fa0, "flw fld"
	accesses vector_store, fa0, "fsw fsd"
	counted	store, "sb sh sw sd", "zero, 0(s1)"
	counted	load, ld, "a0, 0(sp)"
	counted	load, ld, "zero, 0(s1)"
	form	"ld a0, 0(s1)", "load=1, store=1", 2, "sd a1, 0(s1)", shape="just stored"
	form	"ld a0, 0(s1)", "load=1, store=1", 2, "sb a1, 1(s1)", shape="just stored in part"

	compressed "c.lw a0, 16(s1)", "load=1"
	compressed "c.ld a0, 16(s1)", "load=1"
	compressed "c.fld fa0, 16(s1)", "vector_load=1"
	compressed "c.sw a0, 16(s1)", "store=1"
	compressed "c.sd a0, 16(s1)", "store=1"
	compressed "c.fsd fa0, 16(s1)", "vector_store=1"
	compressed "c.lwsp a0, 0(sp)", "load=1"
	compressed "c.ldsp a0, 0(sp)", "load=1"
	compressed "c.fldsp fa0, 0(sp)", "vector_load=1"

	.macro	on_stack text, is, count=1
	compressed "\text", "\is", (\count+2), "addi sp, sp, -16", "addi sp, sp, 16"
	.endm

	on_stack "c.swsp a0, 0(sp)", "store=1"
	on_stack "c.sdsp a0, 0(sp)", "store=1"
	on_stack "c.fsdsp fa0, 0(sp)", "vector_store=1"

/* Pairs that a core may fuse. */
	on_stack "c.sdsp ra, 8(sp); c.sdsp s0, 0(sp)", "store=2", 2
	compressed "c.ld a0, 0(s1); c.ld a1, 8(s1)", "load=2", 2
	form	"ld a0, 0(s1); ld a1, 8(s1)", "load=2", 2
	form	"sd a0, 0(s1); sd a1, 8(s1)", "store=2", 2
	form	"add a0, s1, a1; ld a0, 0(a0)", "load=1", 3, "li a1, 16"
	form	"ld a0, 0(a1); addi a1, a1, 8", "load=1", 3, "mv a1, s1"
	form	"auipc a0, 0; ld a0, 0(a0)", "load=1, jump=1", 2, "j 1f; .skip 4; .balign 8; 1:"

/*
 * Elsewhere the firmware or the kernel emulates these, and they do not retire. A core that does
 * them may still trap on a floating-point access or on one across a page, so those have no row.
 */
	needs	HWPROBE_MISALIGNED
	.irp	mnemonic, lh, lw, ld, sh, sw, sd
	form	"\mnemonic a0, 1(s1)", shape="misaligned", flags=UNDEFINED_MEMORY
	form	"\mnemonic a0, 127(s1)", shape="across a cache line", flags=UNDEFINED_MEMORY
	.endr

/* A block of up to 4 KiB around this address lies in the scratch memory. */
	needs	HWPROBE_IMA_EXT_0+6 /* Zicboz */
	each_with "addi a0, s1, -8", 2, UNDEFINED_MEMORY, cbo.zero, "(a0)"
	needs	HWPROBE_IMA_EXT_0+55 /* Zicbom */
	each_memory "cbo.clean cbo.flush", "(s1)"
