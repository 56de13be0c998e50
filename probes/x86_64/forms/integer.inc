/* General-purpose instructions. */
	needs
	form	"nop"
	form	"add %edx, %eax"
	form	"add (%r14), %eax", "load=1"
	form	"cmovne %edx, %eax"
	form	"div %rcx", plain=3, before="xor %edx, %edx; mov $1, %ecx"
	form	"jz 1f", "forward=1", before="xor %eax, %eax", after="ud2; 1:", shape="taken"
	form	"rep stosq", plain=3, before="mov %r14, %rdi; mov $4, %ecx", flags=UNDEFINED_MEMORY
	form	"lock incq (%rax)", plain=2, before="mov 4088(%r14), %rax", shape="contended", flags=(UNDEFINED_MEMORY|CONTENDED)
	needs	CPUID_1_ECX+23
	form	"popcnt %edx, %eax"
