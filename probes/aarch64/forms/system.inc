/*
 * Hints, barriers and system registers. CTR_EL0 and the timer are not read: on cores with certain
 * errata Linux emulates the read, which then does not retire.
 */
	needs
	form	"yield"
	form	"csdb"
	form	"bti"
	each	"bti", "c", "j", "jc"

	each_memory "dmb", "ish", "ishld", "ishst", "sy"
	each_memory "dsb", "ish", "sy"
	form	"isb", flags=(UNDEFINED_BRANCHES|UNDEFINED_MEMORY)

	each	"mrs", "x0, tpidr_el0", "x0, dczid_el0", "x0, nzcv"
	each_float "mrs", "x0, fpcr", "x0, fpsr"
	each_with "mrs x0, nzcv", 2, 0, "msr", "nzcv, x0"
	each_with "mrs x0, fpcr", 2, UNDEFINED_FLOAT, "msr", "fpcr, x0"
	each_with "mrs x0, fpsr", 2, UNDEFINED_FLOAT, "msr", "fpsr, x0"

/*
 * It writes a RET, whose encoding is 0xd65f03c0, and calls it. On cores with certain errata, Linux or
 * the firmware emulates the DC or the IC, and the count of instructions is steadily short.
 */
	form	"blr x1", "indirect_call=1, return=1", 11, \
		"mov x9, x30; add x1, x14, 65536; mov w0, 0x3c0; movk w0, 0xd65f, lsl 16; \
str w0, [x1]; dc cvau, x1; dsb ish; ic ivau, x1; dsb ish; isb", \
		"mov x30, x9", "to code just written", (UNDEFINED_BRANCHES|UNDEFINED_MEMORY)

	needs	HWCAP+29 /* sb */
	form	"sb", flags=(UNDEFINED_BRANCHES|UNDEFINED_MEMORY)
