/* Integer instructions: I, M and C. */
	needs
	form	"nop"

	each	"add sub and or xor sll srl sra slt sltu addw subw sllw srlw sraw", "a0, a1, a2"
	each	"addi andi ori xori slti sltiu addiw", "a0, a1, 15", "a0, a1, -2048"
	each	"slli srli srai slliw srliw sraiw", "a0, a1, 9"
	each	"slli srli srai", "a0, a1, 40"
	each	"lui auipc", "a0, 1", "a0, 0xfffff"
	each	"addi", "a0, sp, 16"
	each	"neg negw not seqz snez sltz sgtz sext.w", "a0, a1"

/* A core may execute a move or a zeroing as it renames registers. */
	each	"mv", "a0, a1", "a0, a0", "a0, zero"
	each	"li", "a0, 1", "a0, -1"
	each	"xor sub", "a0, a0, a0"
	each	"add or", "a0, zero, a1"

/* A divider may finish early, and none of these traps. */
	each	"mul mulh mulhsu mulhu mulw", "a0, a1, a2"
	.irp	mnemonic, div, divu, rem, remu, divw, divuw, remw, remuw
	form	"\mnemonic a0, a1, a2", plain=3, before="li a1, 100; li a2, 7", shape="small"
	form	"\mnemonic a0, a1, a2", plain=4, before="li a1, -1; srli a1, a1, 33; li a2, 3", \
		shape="large"
	form	"\mnemonic a0, a1, zero"
	.endr
	.irp	mnemonic, div, rem
	form	"\mnemonic a0, a1, a2", plain=3, before="li a2, -1; slli a1, a2, 63", shape="overflow"
	.endr

	each_compressed "c.add c.sub c.and c.or c.xor c.addw c.subw c.mv", "a0, a1"
	each_compressed "c.addi c.addiw c.andi c.li", "a0, 1", "a0, -32"
	each_compressed "c.slli c.srli c.srai", "a0, 9", "a0, 40"
	each_compressed "c.addiw c.li", "a0, 0"
	each_compressed "c.lui", "a0, 1"
	each_compressed "c.addi4spn", "a0, sp, 16"
	compressed "c.nop"
	compressed "c.addi16sp sp, -32; c.addi16sp sp, 32", plain=2

/* Pairs that a core may fuse. */
	.irp	pair, "lui a0, 1; addi a0, a0, 1", "lui a0, 1; addiw a0, a0, 1", \
		"auipc a0, 0; addi a0, a0, 8", "slli a0, a1, 32; srli a0, a0, 32", \
		"slli a0, a1, 48; srli a0, a0, 48", "slli a0, a1, 32; srli a0, a0, 29", \
		"slliw a0, a1, 16; sraiw a0, a0, 16", "slli a0, a1, 3; add a0, a0, a2", \
		"srli a0, a1, 8; andi a0, a0, 255", "mulh a0, a2, a3; mul a1, a2, a3", \
		"mulhu a0, a2, a3; mul a1, a2, a3", "div a0, a2, a3; rem a1, a2, a3", \
		"divu a0, a2, a3; remu a1, a2, a3"
	form	"\pair", plain=2
	.endr
	.irp	pair, "c.lui a0, 1; c.addi a0, 1", "c.slli a0, 32; c.srli a0, 32", \
		"c.slli a0, 3; c.add a0, a1", "c.mv a0, a1; c.add a0, a2"
	compressed "\pair", plain=2
	.endr
