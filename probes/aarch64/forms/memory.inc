/* Loads and stores. */
	needs

/* `kind` is the feature, and `shift` the logarithm of the size. */
	.macro	common_modes kind, operation, suffix, register, shift
	form	"\operation\()r\suffix \register, [x14, 16]", "\kind=1"
	form	"\operation\()ur\suffix \register, [x14, -16]", "\kind=1"
	form	"\operation\()r\suffix \register, [x14, x2, lsl \shift]", "\kind=1", 2, "mov x2, 16"
	.endm

	.macro	all_modes kind, operation, suffix, register, shift
	common_modes \kind, \operation, "\suffix", \register, \shift
	.irp	address, "[x2, 16]!", "[x2], 16"
	form	"\operation\()r\suffix \register, \address", "\kind=1", 2, "mov x2, x14"
	.endr
	.irp	index, "x2", "w2, sxtw", "w2, uxtw"
	form	"\operation\()r\suffix \register, [x14, \index]", "\kind=1", 2, "mov x2, 16"
	.endr
	.endm

	.macro	both_ways modes, bank, suffix, register, shift
	\modes	\bank\()load, ld, "\suffix", \register, \shift
	\modes	\bank\()store, st, "\suffix", \register, \shift
	.endm

	both_ways all_modes, "", b, w0, 0
	both_ways all_modes, "", h, w0, 1
	both_ways all_modes, "", "", w0, 2
	both_ways all_modes, "", "", x0, 3
	both_ways all_modes, vector_, "", q0, 4
	both_ways common_modes, vector_, "", d0, 3
	both_ways common_modes, vector_, "", s0, 2
	all_modes load, ld, sw, x0, 2
	common_modes load, ld, sb, w0, 0
	common_modes load, ld, sh, w0, 1
	form	"ldrsb x0, [x14]", "load=1"
	form	"ldrsh x0, [x14]", "load=1"
	.irp	register, b0, h0
	form	"ldr \register, [x14]", "vector_load=1"
	form	"str \register, [x14]", "vector_store=1"
	.endr
	.irp	access, "ldrh w0, [x14, w2, sxtw 1]", "ldrh w0, [x14, w2, uxtw 1]", \
		"ldr w0, [x14, w2, sxtw 2]", "ldr w0, [x14, w2, uxtw 2]", \
		"ldr x0, [x14, w2, sxtw 3]", "ldr x0, [x14, w2, uxtw 3]", "ldrsb w0, [x14, w2, sxtw]"
	form	"\access", "load=1", 2, "mov x2, 16"
	.endr
	form	"str w0, [x14, w2, sxtw 2]", "store=1", 2, "mov x2, 16"
	form	"str x0, [x14, w2, sxtw 3]", "store=1", 2, "mov x2, 16"
	form	"str xzr, [x14]", "store=1"
	form	"ldr x0, [sp]", "load=1"
	form	"ldr x0, [x14]", "load=1, store=1", 2, "str x1, [x14]", shape="just stored"
	form	"ldr x0, 1b", "jump=1, load=1", 1, "b 2f; .balign 8; 1: .quad 0; 2:"
	form	"ldr q0, 1b", "jump=1, vector_load=1", 1, "b 2f; .balign 16; 1: .quad 0, 0; 2:"

/* The scratch pointer is at a boundary of pages of every size. */
	.irp	access, "ldur x0", "stur x0", "ldur q0", "stur q0"
	form	"\access, [x14, 124]", shape="across a cache line", flags=UNDEFINED_MEMORY
	form	"\access, [x14, -4]", shape="across a page", flags=UNDEFINED_MEMORY
	.endr
	.irp	access, ldp, stp
	form	"\access x0, x1, [x14, -8]", shape="across a page", flags=UNDEFINED_MEMORY
	.endr

/* For an access that changes its base. */
	.macro	each_moving mnemonics, lists:vararg
	each_with "mov x2, x14", 2, UNDEFINED_MEMORY, "\mnemonics", \lists
	.endm

	each_memory "ldp stp", "w0, w1, [x14]", "x0, x1, [x14]", "s0, s1, [x14]", "d0, d1, [x14]"
	each_memory "ldp stp ldnp stnp", "q0, q1, [x14]"
	each_memory "ldpsw ldnp stnp", "x0, x1, [x14]"
	each_moving "ldp stp", "x0, x1, [x2, 16]!", "x0, x1, [x2], 16"
	each_moving "ldp stp", "q0, q1, [x2, 32]!", "q0, q1, [x2], 32"
	form	"stp x29, x30, [sp, -16]!; ldp x29, x30, [sp], 16", plain=2, flags=UNDEFINED_MEMORY

	each_memory "ld1 st1", "{v0.16b}, [x14]", "{v0.16b, v1.16b}, [x14]", "{v0.s}[1], [x14]"
	each_memory "ld2 st2", "{v0.8h, v1.8h}, [x14]"
	each_memory "ld3 st3", "{v0.16b-v2.16b}, [x14]"
	each_memory "ld1 st1 ld4 st4", "{v0.4s-v3.4s}, [x14]"
	each_memory "ld1r", "{v0.2d}, [x14]"
	each_moving "ld1 st1", "{v0.16b}, [x2], 16"

	each_memory "prfm", "pldl1keep, [x14]", "pldl1strm, [x14, 64]", "pstl1keep, [x14]"
	each_memory "prfum", "pldl2keep, [x14, -64]"
/* The architecture limits the block that it zeroes to 2 KiB. */
	each_memory "dc", "zva, x14"

/* The scratch memory has no tags: they read as 0, and writing them does nothing. */
	needs	HWCAP2+18 /* mte */
	each	"irg gmi", "x0, x14, x1"
	each_memory "ldg stg st2g stzg stz2g", "x0, [x14]"
	each_memory "dc", "gva, x14", "gzva, x14"
