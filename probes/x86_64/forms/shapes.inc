/* Ordinary instructions in the situations that hardware treats specially. */
	needs

/* `text` starts `ahead` bytes before a multiple of `boundary`. The zero flag is set. */
	.macro	straddling text, is, plain, after, shape, boundary, ahead=1
	form	"\text", "\is", \plain+1, \
		"xor %eax, %eax; jmp 7f; .balign \boundary; .skip \boundary - \ahead; 7:", "\after", "\shape"
	.endm

	.macro	code_across what, boundary
	straddling "je 1f", "jump=1, forward=1", 0, "ud2; 1:", "taken, across a \what", \boundary
	straddling "jne 7b", "jump=1, not_taken=1", 0, "", "not taken, across a \what", \boundary
	straddling "cmp %eax, %eax; je 1f", "jump=1, forward=1", 1, "ud2; 1:", \
		"taken, either side of a \what boundary", \boundary, 2
	.endm

	code_across "cache line", 64
	straddling "jmp 1f", "jump=2", 0, "ud2; 1:", "across a cache line", 64
	straddling "call 1f", "jump=2, call=1, return=1", 0, "jmp 2f; 1: ret; 2:", "across a cache line", 64
	straddling "add $1000, %eax", "jump=1", 1, "", "across a cache line", 64
	code_across "page", 4096

/* The stores leave the bytes from 0(%r14) as they were. */
	.macro	data_across what, offset
	form	"mov \offset(%r14), %rax", shape="across a \what", flags=UNDEFINED_MEMORY
	form	"movq $0, \offset(%r14)", shape="across a \what", flags=UNDEFINED_MEMORY
	form	"addq $0, \offset(%r14)", shape="across a \what", flags=UNDEFINED_MEMORY
	form	"movdqu \offset(%r14), %xmm0", shape="across a \what", flags=UNDEFINED_MEMORY
	form	"movdqu %xmm0, \offset(%r14)", plain=2, before="pxor %xmm0, %xmm0", \
		shape="across a \what", flags=UNDEFINED_MEMORY
	.endm

	data_across "cache line", 380
	data_across "page", -4
	form	"mov 64(%r14), %rax", plain=2, before="mov %rdx, 64(%r14)", shape="just stored", \
		flags=UNDEFINED_MEMORY
	form	"mov 64(%r14), %rax", plain=2, before="mov %dl, 65(%r14)", shape="partly just stored", \
		flags=UNDEFINED_MEMORY

/* The bytes are those of "ret", and of "xor %eax, %eax; je 1f; int3; 1: ret". */
	form	"call *%rax", "indirect_call=1, return=1", 2, \
		"lea 65536(%r14), %rax; movb $0xc3, (%rax)", shape="to a return that was just written", \
		flags=UNDEFINED_MEMORY
	form	"call *%rax", "indirect_call=1, return=1, forward=1", 4, \
		"lea 65536(%r14), %rax; movabs $0xc3cc0174c031, %rdx; mov %rdx, (%rax)", \
		shape="to a branch that was just written", flags=UNDEFINED_MEMORY

/* With DAZ and FTZ clear, and the smallest denormal in %xmm0. */
	.macro	denormal list, operands="%xmm0, %xmm0"
	each	"\list", "\operands", "", 7, \
		"movl $0x1f80, 64(%r14); ldmxcsr 64(%r14); mov $1, %eax; movd %eax, %xmm0", \
		"movl $0x9fc0, 64(%r14); ldmxcsr 64(%r14)", "denormal", UNDEFINED_BOTH
	.endm

	denormal "addsd mulsd mulps divsd sqrtsd cvtss2sd"
	needs_avx FMA
	denormal "vfmadd231sd", "%xmm0, %xmm0, %xmm0"
