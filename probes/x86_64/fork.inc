/* Forks a child that exits at once and sends no signal. The caller reaps the last one. */
	probe	"fork"
	mix	plain=6, back=1, not_taken=1, system_call=1, store=1
	code	sets=0
CODE(
	NR_clone = 56;
	NR_exit_group = 231;
1:	mov	$NR_clone, %eax;
	xor	%edi, %edi;
	xor	%esi, %esi;
	syscall;
	mov	%rax, WINDOW_RESULTS(%r15);
	test	%rax, %rax;
	jz	2f;
	dec	%r12;
	jnz	1b;
	ret;
2:	mov	$NR_exit_group, %eax;
	syscall)
	end_probe
