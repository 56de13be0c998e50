/* Direct jumps. */
	probe	"jump"
	mix	plain=1, back=1, jump=2
	code
CODE(
1:	jmp	2f;
	ud2;
2:	jmp	3f;
	ud2;
3:	dec	%r12;
	jnz	1b;
	ret)
	end_probe
