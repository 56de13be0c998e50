/* A cheap system call. None of the kernel's work may be counted. */
	probe	"system-call"
	mix	plain=2, back=1, system_call=1
	code
CODE(
	NR_getppid = 173;
1:	mov	x8, NR_getppid;
	svc	0;
	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
