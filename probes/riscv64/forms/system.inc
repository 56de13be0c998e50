/*
 * Hints and fences. Firmware emulates FENCE.TSO on T-Head's C906 and C910, and a read of `time` on
 * cores that lack the register. Neither then retires, so neither has a row.
 */
	needs
	each_memory fence, "iorw, iorw", "rw, rw", "r, rw", "rw, w", "r, r", "w, w", "iorw, ow"
	form	"fence.i", flags=UNDEFINED_MEMORY

/* It writes a return, whose encoding is 0x8067, and calls it. */
	form	"jalr a1", "indirect_call=1, return=1", 8, \
		"mv t2, ra; lui a1, 16; add a1, a1, s1; lui a0, 8; addi a0, a0, 0x67; sw a0, 0(a1); \
fence.i", "mv ra, t2", "to code just written", UNDEFINED_MEMORY

/* A hint writes to x0, so a core without its extension runs it too. */
	each	"addi", "zero, a0, 1"
	each	"add mul", "zero, a0, a1"
	each	"lui auipc", "zero, 0"
	form	"add zero, zero, sp; ld a0, 0(s1)", "load=1", 2, shape="ntl.p1"
	form	"ori zero, s1, 0", shape="prefetch.i", flags=UNDEFINED_MEMORY
	form	"ori zero, s1, 1", shape="prefetch.r", flags=UNDEFINED_MEMORY
	form	"ori zero, s1, 3", shape="prefetch.w", flags=UNDEFINED_MEMORY
	each_compressed c.nop, 1
	each_compressed c.li, "zero, 1"
	each_compressed c.mv, "zero, a0"

	needs	HWPROBE_IMA_EXT_0+36 /* Zihintpause */
	form	"pause", flags=UNDEFINED_MEMORY
