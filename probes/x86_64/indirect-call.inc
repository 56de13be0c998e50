/* A call through a register, and its return. */
	probe	"indirect-call"
	mix	plain=1, back=1, indirect_call=1, return=1
	code	setup=1
CODE(
	lea	2f(%rip), %rdx;
1:	call	*%rdx;
	dec	%r12;
	jnz	1b;
	ret;
2:	ret)
	end_probe
