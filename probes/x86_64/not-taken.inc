/* Conditional branches that fall through. */
	probe	"not-taken"
	mix	plain=2, back=1, not_taken=3
	code
CODE(
1:	test	%r12, %r12;
	jz	2f;
	js	2f;
	jo	2f;
	dec	%r12;
	jnz	1b;
	ret;
2:	ud2)
	end_probe
