/*
 * Branches. A UD2 lies where a branch must not lead. Far transfers are left out: programs of 64 bits
 * do not make them.
 */
	needs

/* `setup`, of `plain` instructions, makes the condition hold; `opposite` is its negation. */
	.macro	conditional condition, opposite, setup, plain, size, prefix=""
	form	"\prefix\()j\condition 1f", "forward=1", \plain, "\setup", "ud2; 1:", "\size, taken"
	form	"\prefix\()j\condition 1b", "back=1, jump=2", \plain, "\setup; jmp 2f; 1: jmp 3f; 2:", \
		"ud2; 3:", "\size, taken"
	form	"\prefix\()j\opposite 1f", "not_taken=1", \plain+1, "\setup", "nop; 1:", "\size, not taken"
	form	"\prefix\()j\opposite 1b", "not_taken=1", \plain, "1: \setup", "", "\size, not taken"
	.endm

/* Clearing a register makes `condition` hold, and `setup` its opposite. */
	.macro	conditions condition, opposite, setup, plain=1
	conditional \condition, \opposite, "xor %eax, %eax", 1, short
	conditional \condition, \opposite, "xor %eax, %eax", 1, near, "{disp32} "
	conditional \opposite, \condition, "\setup", \plain, short
	conditional \opposite, \condition, "\setup", \plain, near, "{disp32} "
	.endm

	conditions no, o, "mov $127, %eax; add $1, %al", 2
	conditions ae, b, "stc"
	conditions e, ne, "or $-1, %eax"
	conditions be, a, "or $-1, %eax"
	conditions ns, s, "or $-1, %eax"
	conditions p, np, "xor %eax, %eax; add $1, %eax", 2
	conditions ge, l, "or $-1, %eax"
	conditions le, g, "test %r14, %r14"

/* Pairs that cores fuse into one operation. `first` sets the zero flag, and `is` is its mix. */
	.macro	fused first, is="load=0", plain=1, before=""
	form	"\first; je 1f", "forward=1, \is", \plain, "\before", "ud2; 1:", "fused, taken"
	form	"\first; jne 1b", "not_taken=1, \is", \plain, "1: \before", "", "fused, not taken"
	.endm

	fused	"cmp %eax, %eax"
	fused	"cmp %rdx, %rax", plain=2, before="mov %rax, %rdx"
	fused	"cmp $1, %eax", plain=2, before="mov $1, %eax"
	fused	"test %eax, %eax", plain=2, before="xor %eax, %eax"
	fused	"test $1, %r14b"
	fused	"sub %rdx, %rax", plain=2, before="mov %rax, %rdx"
	fused	"sub $1, %eax", plain=2, before="mov $1, %eax"
	fused	"add $1, %eax", plain=2, before="mov $-1, %eax"
	fused	"and $0, %eax"
	fused	"inc %eax", plain=2, before="mov $-1, %eax"
	fused	"dec %eax", plain=2, before="mov $1, %eax"
	fused	"cmp (%r14), %rax", "load=2", 2, "mov (%r14), %rax"
	fused	"cmp %rax, (%r14)", "load=2", 2, "mov (%r14), %rax"
	fused	"sub (%r14), %rax", "load=2", 2, "mov (%r14), %rax"
	fused	"test %eax, (%r14)", "load=1", 2, "xor %eax, %eax"
	fused	"and (%r14), %eax", "load=1", 2, "xor %eax, %eax"
	fused	"testb $0, (%r14)", "load=1"
	.irp	condition, ae, be, ge, le
	form	"cmp %eax, %eax; j\condition 1f", "forward=1", after="ud2; 1:", shape="fused, taken"
	.endr
	form	"dec %ecx; jne 1b", "back=2, not_taken=1", 4, "mov $3, %ecx; 1:", shape="fused, in a loop"

/* The prefixes that once hinted at a branch's direction. */
	form	".byte 0x3e; je 1f", "forward=1", 1, "xor %eax, %eax", "ud2; 1:", "taken"
	form	".byte 0x2e; jne 1b", "not_taken=1", 1, "1: xor %eax, %eax", "", "not taken"

	each	"jrcxz jecxz", "1f", "forward=1", 1, "xor %ecx, %ecx", "ud2; 1:", "taken"
	each	"jrcxz jecxz", "1b", "not_taken=1", 1, "1: mov $1, %ecx", "", "not taken"
	each	"loop loopne", "1f", "forward=1", 1, "or $-1, %ecx", "ud2; 1:", "taken"
	form	"loope 1f", "forward=1", 1, "xor %ecx, %ecx", "ud2; 1:", "taken"
	each	"loop loope loopne", "1b", "not_taken=1", 1, "1: mov $1, %ecx", "", "not taken"
	form	"loop 1b", "back=2, not_taken=1", 4, "mov $3, %ecx; 1: nop", shape="in a loop"

	form	"jmp 1f", "jump=1", 0, "", "ud2; 1:", "short"
	form	"{disp32} jmp 1f", "jump=1", 0, "", "ud2; 1:", "near"
	form	"jmp 1b", "jump=3", 0, "jmp 2f; 1: jmp 3f; 2:", "3:", "short"
	form	"{disp32} jmp 1b", "jump=3", 0, "jmp 2f; 1: jmp 3f; 2:", "3:", "near"
	form	"jmp *%rax", "indirect_jump=1", 1, "lea 1f(%rip), %rax", "ud2; 1:"
	form	"notrack jmp *%rax", "indirect_jump=1", 1, "lea 1f(%rip), %rax", "ud2; 1:"
	form	"jmp *64(%r14)", "indirect_jump=1, load=1, store=1", 2, \
		"lea 1f(%rip), %rax; mov %rax, 64(%r14)", "ud2; 1:"

	.macro	calling text, is, plain=0, before=""
	form	"\text", "\is, return=1, jump=1", \plain, "\before", "jmp 2f; 1: ret; 2:"
	.endm

	calling	"call 1f", "call=1"
	calling	".byte 0x67; call 1f", "call=1"
	calling	".byte 0x66, 0x66, 0x48; call 1f", "call=1"
	calling	"call *%rax", "indirect_call=1", 1, "lea 1f(%rip), %rax"
	calling	"notrack call *%rax", "indirect_call=1", 1, "lea 1f(%rip), %rax"
	calling	"call *64(%r14)", "indirect_call=1, load=1, store=1", 2, \
		"lea 1f(%rip), %rax; mov %rax, 64(%r14)"
	form	"call 1b", "call=1, return=1, jump=1", 0, "jmp 2f; 1: ret; 2:"
	form	"ret", "call=1, return=1, jump=1", 0, "call 1f; jmp 2f; 1:", "2:"
	form	"repz ret", "call=1, return=1, jump=1", 0, "call 1f; jmp 2f; 1:", "2:"
	form	"ret $8", "call=1, return=1, jump=1, store=1", 1, "push %rax; call 1f; jmp 2f; 1:", "2:"
