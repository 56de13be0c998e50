/*
 * The memory set. Accesses are aligned and a cache line apart, so that no core can merge two, and
 * nothing is loaded that was stored, so that none is forwarded or replayed.
 */
	.macro	accesses name, feature, move, register, stores=0, wide=0
	probe	"\name"
	mix	plain=5, back=1, \feature=4
	code	setup=\wide, sets=PROBES_MEMORY, needs=(\wide*NEEDS_AVX)
	CODE(1:)
	.irp	line, 0, 1, 2, 3
	.if	\stores
	CODE(\move \register, WINDOW_SINK+64*\line(%r15))
	.else
	CODE(\move WINDOW_SOURCE+64*\line(%r15), \register)
	.endif
	.endr
CODE(
	dec	%r12;
	jnz	1b)
	.if	\wide
	CODE(vzeroupper)
	.endif
	CODE(ret)
	end_probe
	.endm

	accesses "loads", load, mov, %rax
	accesses "stores", store, mov, %r12, stores=1
	accesses "vector-loads", vector_load, movaps, %xmm0
	accesses "vector-stores", vector_store, movaps, %xmm0, stores=1
	accesses "wide-loads", wide_load, vmovaps, %ymm0, wide=1
	accesses "wide-stores", wide_store, vmovaps, %ymm0, stores=1, wide=1

/* Weights solved from the others must fit this one too. Every x86-64 CPU can run it. */
	probe	"mixed-memory"
	mix	plain=10, back=1, load=3, store=1, vector_load=1, vector_store=2
	code	sets=PROBES_MEMORY
CODE(
1:	mov	WINDOW_SOURCE(%r15), %rax;
	movaps	%xmm0, WINDOW_SINK(%r15);
	mov	WINDOW_SOURCE+64(%r15), %rdx;
	mov	%r12, WINDOW_SINK+64(%r15);
	movaps	WINDOW_SOURCE+128(%r15), %xmm1;
	add	%rax, %rdx;
	movaps	%xmm0, WINDOW_SINK+128(%r15);
	mov	WINDOW_SOURCE+192(%r15), %rsi;
	xor	%rdx, %rsi;
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
