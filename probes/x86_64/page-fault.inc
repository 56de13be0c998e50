/* Stores to a page that the first store must fault in. */
	probe	"page-fault"
	mix	plain=3, back=1, load=1, store=1
	code	setup=1, setup_loads=1, sets=0
CODE(
	mov	WINDOW_PAGE(%r15), %rdx;
1:	mov	%r12, (%rdx);
	mov	(%rdx), %rax;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
