/* A cheap system call. None of the kernel's work may be counted. */
	probe	"system-call"
	mix	plain=2, back=1, system_call=1
	code
CODE(
	NR_getppid = 110;
1:	mov	$NR_getppid, %eax;
	syscall;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
