/* General-purpose instructions. */
	needs
	form	"nop"
	form	"add x0, x1, x2"
	form	"ldr x0, [x14]", "load=1"
	form	"csel x0, x1, x2, ne"
	form	"isb", flags=UNDEFINED_BRANCHES
	needs	HWCAP+8
	form	"ldadd x0, x1, [x2]", plain=2, before="ldr x2, [x14, 4088]", shape="contended", flags=(UNDEFINED_MEMORY|CONTENDED)
