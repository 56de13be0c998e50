/* A jump through a register. */
	probe	"indirect-jump"
	mix	plain=1, back=1, indirect_jump=1
	code	setup=1
CODE(
	lea	2f(%rip), %rdx;
1:	jmp	*%rdx;
	ud2;
2:	dec	%r12;
	jnz	1b;
	ret)
	end_probe
