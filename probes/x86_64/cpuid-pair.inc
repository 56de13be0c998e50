/* A branch between two CPUIDs, which a hypervisor may emulate as one block and not count. */
	probe	"cpuid-pair"
	mix	plain=7, back=1, not_taken=1, system_call=1
	code	sets=0
CODE(
	NR_getppid = 110;
1:	xor	%eax, %eax;
	cpuid;
	test	%r12, %r12;
	jz	2f;
	xor	%eax, %eax;
	cpuid;
	mov	$NR_getppid, %eax;
	syscall;
	dec	%r12;
	jnz	1b;
	ret;
2:	ud2)
	end_probe
