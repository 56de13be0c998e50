/* Two system calls of the caller's choice: to signal itself, to sleep, to migrate and come back. */
	probe	"scripted-calls"
	mix	plain=11, back=1, system_call=2, load=8, store=2
	code	sets=0
	CODE(1:)
	.irp	call, 0, 1
CODE(
	mov	WINDOW_CALLS+32*\call(%r15), %rax;
	mov	WINDOW_CALLS+32*\call+8(%r15), %rdi;
	mov	WINDOW_CALLS+32*\call+16(%r15), %rsi;
	mov	WINDOW_CALLS+32*\call+24(%r15), %rdx;
	syscall;
	mov	%rax, WINDOW_RESULTS+8*\call(%r15))
	.endr
CODE(
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
