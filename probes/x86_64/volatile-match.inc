/* Update a word in memory, compare it with its target, loop until they match. */
	probe	"volatile-match"
	mix	plain=4, back=1, load=1, store=1
	code
CODE(
1:	mov	WINDOW_WORD(%r15), %rax;
	inc	%rax;
	mov	%rax, WINDOW_WORD(%r15);
	cmp	%r12, %rax;
	jne	1b;
	ret)
	end_probe
