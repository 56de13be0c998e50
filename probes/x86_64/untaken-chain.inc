/* Nearly every instruction is a conditional branch that falls through: no code has more of them. */
	probe	"untaken-chain"
	mix	plain=1, back=1, not_taken=30
	code	setup=1, sets=0
CODE(
	test	%r12, %r12;
1:	.rept	30;
	jz	2f;
	.endr;
	dec	%r12;
	jnz	1b;
	ret;
2:	ud2)
	end_probe
