/* A direct call and its return. */
	probe	"call-return"
	mix	plain=1, back=1, call=1, return=1
	code
CODE(
1:	call	2f;
	dec	%r12;
	jnz	1b;
	ret;
2:	ret)
	end_probe
