/* A call that never returns: only this tells the weight of a call from that of a return. */
	probe	"call-only"
	mix	plain=2, back=1, call=1, load=1
	code
CODE(
1:	call	2f;
	ud2;
2:	pop	%rax;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
