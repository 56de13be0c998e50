/* The tightest loop. */
	probe	"countdown"
	mix	plain=1, back=1
	code
#if NATIVE
1:	dec	%r12
	jnz	1b
	ret
#endif
	end_probe
