/* Atomic accesses. A store-conditional may fail, and is not tried again. */
	needs

	.macro	atomics size
	each_memory "amoswap\size amoadd\size amoand\size amoor\size amoxor\size", "a0, a1, (s1)"
	each_memory "amomin\size amomax\size amominu\size amomaxu\size", "a0, a1, (s1)"
	each_memory "lr\size", "a0, (s1)"
	each_with "lr\size a0, (s1)", 2, UNDEFINED_MEMORY, "sc\size", "a2, a1, (s1)"
	.endm

	.irp	order, "", .aq, .rl, .aqrl
	atomics	.w\order
	atomics	.d\order
	.endr
/* With no result to return, a core may leave these to a shared cache. */
	each_memory "amoswap.d amoadd.d amoor.d", "zero, a1, (s1)"
	form	"sc.d a2, a1, (s1)", plain=2, before="sc.d a2, a1, (s1)", shape="failing", \
		flags=UNDEFINED_MEMORY

	.macro	contended text, plain=1
	form	"\text", plain=(\plain+3), before="lui a4, 1; add a4, a4, s1; ld a4, -8(a4)", \
		shape="contended", flags=(UNDEFINED_MEMORY|CONTENDED)
	.endm

	contended "lr.d.aq a0, (a4); sc.d.rl a2, a0, (a4)", 2
	contended "ld a0, 0(a4); fence r, rw", 2
	.irp	mnemonic, amoadd.w, amoadd.d, amoadd.d.aqrl, amoor.d.aqrl, amoswap.w.aq, amoswap.d.aqrl
	contended "\mnemonic a0, a1, (a4)"
	.endr
	contended "amoadd.d zero, a1, (a4)"
