/* Mostly plain instructions. */
	probe	"arithmetic"
	mix	plain=25, back=1
	code
CODE(
1:	.rept	8;
	add	%r12, %rax;
	xor	%r12, %rdx;
	lea	1(%rsi), %rsi;
	.endr;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
