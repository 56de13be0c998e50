/* Every kind of near branch at once. Weights solved from the other probes must fit it too. */
	probe	"mixed"
	mix	plain=2, back=1, forward=1, not_taken=2, jump=1, indirect_jump=1, call=2, indirect_call=1, return=3
	code	setup=2
CODE(
	lea	4f(%rip), %rdx;
	lea	5f(%rip), %rsi;
1:	test	%r12, %r12;
	jz	6f;
	js	6f;
	jnz	2f;
	ud2;
2:	jmp	3f;
	ud2;
3:	jmp	*%rdx;
	ud2;
4:	call	5f;
	call	5f;
	call	*%rsi;
	dec	%r12;
	jnz	1b;
5:	ret;
6:	ud2)
	end_probe
