/* General-purpose instructions. */
	needs

/* Each opcode of a two-operand instruction. `update` is what it does to a destination in memory. */
	.macro	binary op, update="load=1, store=1"
	each	\op, "%dl, %al"
	each	\op, "%dx, %ax"
	each	\op, "%edx, %eax"
	each	\op, "%rdx, %rax"
	each	\op, "$1, %al"
	each	\op, "$1000, %ax"
	each	\op, "$1000, %eax"
	each	\op, "$1, %rdx"
	each	\op, "(%r14), %al", "load=1"
	each	\op, "(%r14), %ax", "load=1"
	each	\op, "(%r14), %eax", "load=1"
	each	\op, "%rax, 64(%r14)", "\update"
	each	"\op\()b \op\()w \op\()q", "$1, 64(%r14)", "\update"
	each	\op\()l, "$1000, 64(%r14)", "\update"
	.endm

	.irp	op, add, sub, and, or, xor
	binary	\op
	.endr
	binary	cmp, "load=1"
	binary	test, "load=1"
	binary	mov, "store=1"
	form	"andw $1000, 64(%r14)", "load=1, store=1"
	each	"xor sub", "%eax, %eax"
	each	"adc sbb", "%dl, %al"
	form	"sbb %dx, %ax"
	each	"adc sbb", "%edx, %eax"
	each	"adc sbb", "%rdx, %rax"
	each	"adc sbb", "$1, %al"
	each	"adc sbb", "$1000, %eax"
	each	"adc sbb", "(%r14), %rax", "load=1"
	each	"adcl adcq", "$1, 64(%r14)", "load=1, store=1"

	.irp	register, al, ax, eax, rax
	each	"inc dec neg not", "%\register"
	each	"shl shr sar rol ror", "$3, %\register"
	.endr
	each	"incb incw incl incq decl decq negl negq notl", "64(%r14)", "load=1, store=1"
	each	"shl shr sar rol rcr", "%eax"
	each	"shl shr sar ror rcl", "%cl, %rax"
	form	"shr %al"
	form	"shr %ax"
	form	"shl %cl, %al"
	each	"shll shlq shrq sarl rolq", "$3, 64(%r14)", "load=1, store=1"
	each	"shld shrd", "$3, %rdx, %rax"
	each	"shld shrd", "%cl, %rdx, %rax"

	each	"bt bts btr btc bsf bsr", "%edx, %eax"
	each	"bt bts btr btc", "$3, %rax"
	each	"bsf bsr", "(%r14), %rax", "load=1"
	form	"btl $3, (%r14)", "load=1"
	each	"btsq btrq btcq", "$3, 64(%r14)", "load=1, store=1"
	form	"bts %eax, 64(%r14)", plain=2, before="xor %eax, %eax", flags=UNDEFINED_MEMORY

/* Intel's FP_COMP_OPS_EXE.X87 is documented to count integer multiplications and divisions. */
	.irp	register, cl, cx, ecx, rcx
	each	"mul imul", "%\register", flags=UNDEFINED_FLOAT
	.endr
	each	"mulq imull", "(%r14)", "load=1", flags=UNDEFINED_FLOAT
	form	"imul %edx, %eax", flags=UNDEFINED_FLOAT
	form	"imul (%r14), %rax", "load=1", flags=UNDEFINED_FLOAT
	form	"imul $3, %rdx, %rax", flags=UNDEFINED_FLOAT
	form	"imul $1000, %edx, %eax", flags=UNDEFINED_FLOAT
/* With a divisor of 3, the quotient fits even when it is signed. */
	each	"div idiv", "%cl", plain=3, before="mov $9, %eax; mov $3, %ecx", flags=UNDEFINED_FLOAT
	.irp	register, cx, ecx, rcx
	each	"div idiv", "%\register", plain=3, before="xor %edx, %edx; mov $3, %ecx", \
		flags=UNDEFINED_FLOAT
	.endr
	each	"divl divq idivl idivq", "64(%r14)", plain=3, \
		before="xor %edx, %edx; movq $3, 64(%r14)", flags=UNDEFINED_BOTH

	form	"mov (%r14), %rax", "load=1"
	form	"mov 0(%rip), %al", "load=1"
	form	"mov (%r14,%rcx,8), %rax", "load=1", 2, "xor %ecx, %ecx"
	form	"mov %al, 64(%r14)", "store=1"
	form	"mov %ax, 64(%r14)", "store=1"
	form	"mov %eax, 64(%r14)", "store=1"
	form	"mov %ah, %dl"
	form	"movabs $0x123456789a, %rax"
	each	"movzbw movsbw", "%dl, %ax"
	each	"movzbl movsbl", "%dl, %eax"
	each	"movzwl movswl", "%dx, %eax"
	form	"movslq %edx, %rax"
	each	"movzbl movsbl movzwl movswl", "(%r14), %eax", "load=1"
	each	"movsbq movswq movslq", "(%r14), %rax", "load=1"
	each	"cbtw cwtl cltq cwtd cltd cqto clc stc cmc"
	form	"lea 8(%rdx), %eax"
	form	"lea 8(%rdx,%rcx,4), %rax"
	form	"lea 8(%edx), %eax"
	form	"lea 0(%rip), %rax"
	form	"xchg %ecx, %eax"
	form	"xchg %rdx, %rax"
	form	"xchg %rdx, %rcx"
	form	"xchg %dl, %cl"
	each	"xadd cmpxchg", "%edx, %ecx"
	each	"xadd cmpxchg", "%edx, 64(%r14)", flags=UNDEFINED_MEMORY

	.irp	condition, o, no, b, ae, e, ne, be, a, s, ns, p, np, l, ge, le, g
	form	"set\condition %al"
	form	"cmov\condition %edx, %eax"
	.endr
	form	"sete 64(%r14)", "store=1"
	form	"cmovne %dx, %ax"
	form	"cmovne %rdx, %rax"
	form	"cmovne (%r14), %rax", "load=1"

/* These have the register's number in the opcode, and here are all eight. */
	.irp	register, rax, rcx, rdx, r11, r12, r13, rsi, rdi
	form	"push %\register", "load=1, store=1", 2, after="pop %\register"
	form	"pop %\register", "load=1, store=1", 2, before="push %\register"
	.endr
	.irp	register, eax, ecx, edx, r11d, esi, edi
	form	"mov $1, %\register"
	form	"bswap %\register"
	.endr
	.irp	register, r12, r13
	form	"mov $1, %\register\()d", "load=1, store=1", 3, "push %\register", "pop %\register"
	form	"bswap %\register", plain=2, after="bswap %\register"
	.endr

	form	"push $1", "load=1, store=1", 2, after="pop %rax"
	form	"push $1000", "load=1, store=1", 2, after="pop %rax"
	form	"pushq (%r14)", "load=2, store=1", 2, after="pop %rax"
	form	"popq 64(%r14)", "load=1, store=2", 2, before="push %rax"
	form	"pushfq", plain=2, after="pop %rax", flags=UNDEFINED_MEMORY
	form	"popfq", plain=2, before="pushfq", flags=UNDEFINED_MEMORY
	form	"leave", plain=3, before="push %rbp; mov %rsp, %rbp", flags=UNDEFINED_MEMORY
	form	"enter $16, $0", plain=2, after="leave", flags=UNDEFINED_MEMORY

/* Thread-local storage. %fs:0 holds the segment's base, from which the scratch memory is reached. */
	each	"mov add sub xor cmp", "%fs:0, %rax", "load=1"
	form	"mov %fs:0, %al", "load=1"
	form	"cmp %rax, %fs:0", "load=1"
	each	"cmpb cmpl", "$0, %fs:0", "load=1"
	form	"mov %eax, %fs:64(%rdx)", "load=1, store=1", 3, "mov %r14, %rdx; sub %fs:0, %rdx"
	each	"movb movl", "$1, %fs:64(%rdx)", "load=1, store=1", 3, "mov %r14, %rdx; sub %fs:0, %rdx"
	form	"data16 lea 0(%rip), %rdi"

	needs	LAHF
	each	"lahf sahf"
	needs	POPCNT
	form	"popcnt %edx, %eax"
	form	"popcnt (%r14), %rax", "load=1"
	needs	LZCNT
	form	"lzcnt %edx, %eax"
	form	"lzcnt (%r14), %rax", "load=1"
	needs	MOVBE
	form	"movbe (%r14), %eax", "load=1"
	form	"movbe %rax, 64(%r14)", "store=1"
	needs	BMI1
	each	"tzcnt blsi blsmsk blsr", "%edx, %eax"
	each	"tzcnt blsmsk", "%rdx, %rcx"
	each	"andn bextr", "%rcx, %rdx, %rax"
	needs	BMI2
	each	"bzhi sarx shlx shrx pdep pext", "%ecx, %edx, %eax"
	form	"rorx $3, %rdx, %rax"
	form	"mulx %rcx, %rsi, %rax", flags=UNDEFINED_FLOAT
	needs	ADX
	each	"adcx adox", "%rdx, %rax"
