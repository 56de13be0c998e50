/* No-ops, hints, fences, and instructions that read or save the CPU's state. */
	needs
	each	"nop pause endbr64"
	form	"fwait", flags=UNDEFINED_BOTH
	form	"xchg %ax, %ax"
	each	"nopl nopw", "(%rax)"
	each	"nopl nopw", "1(%rax,%rax)"
	form	"nopl 256(%rax)"
/* The assembler pads code with these, but would put the prefixes of "cs nopw" in another order. */
	form	".byte 0x66; nopl %cs:256(%rax,%rax)", shape="padding of 10 bytes"
	form	".byte 0x66, 0x66; nopl %cs:256(%rax,%rax)", shape="padding of 11 bytes"

	each	"lfence sfence mfence", flags=UNDEFINED_MEMORY
	each	"prefetchnta prefetcht0 prefetcht1 prefetcht2", "(%r14)", flags=UNDEFINED_MEMORY
	form	"movnti %rax, 192(%r14)", flags=UNDEFINED_MEMORY
	needs	PREFETCHW
	form	"prefetchw 64(%r14)", flags=UNDEFINED_MEMORY
	needs	CLFLUSH
	form	"clflush 256(%r14)", flags=UNDEFINED_MEMORY
	needs	CLFLUSHOPT
	form	"clflushopt 256(%r14)", flags=UNDEFINED_MEMORY
	needs	CLWB
	form	"clwb 256(%r14)", flags=UNDEFINED_MEMORY

/* These are in microcode, which may use memory of its own. */
	needs
	form	"rdtsc", flags=UNDEFINED_MEMORY
	needs	RDRAND
	form	"rdrand %eax", flags=UNDEFINED_MEMORY
	needs	RDSEED
	form	"rdseed %eax", flags=UNDEFINED_MEMORY
	needs	OSPKE
	form	"rdpkru", plain=2, before="xor %ecx, %ecx", flags=UNDEFINED_MEMORY

	needs
	form	"stmxcsr 64(%r14)", flags=UNDEFINED_BOTH
	form	"ldmxcsr 64(%r14)", plain=2, before="stmxcsr 64(%r14)", flags=UNDEFINED_BOTH
	form	"fxsave 1024(%r14)", flags=UNDEFINED_BOTH
	form	"fxrstor 1024(%r14)", plain=2, before="fxsave 1024(%r14)", flags=UNDEFINED_BOTH

/* These save only the SSE state. XRSTOR faults unless the rest of the area's header is 0. */
	needs	OSXSAVE
	form	"xgetbv", plain=2, before="xor %ecx, %ecx", flags=UNDEFINED_MEMORY
	form	"xsave 1024(%r14)", plain=3, before="mov $2, %eax; xor %edx, %edx", \
		flags=UNDEFINED_BOTH
	form	"xrstor 1024(%r14)", plain=8, flags=UNDEFINED_BOTH, \
		before="lea 1536(%r14), %rdi; mov $8, %ecx; xor %eax, %eax; rep stosq; mov $2, %eax; xor %edx, %edx; xsave 1024(%r14)"
	needs	OSXSAVE, XSAVEC
	form	"xsavec 1024(%r14)", plain=3, before="mov $2, %eax; xor %edx, %edx", \
		flags=UNDEFINED_BOTH
