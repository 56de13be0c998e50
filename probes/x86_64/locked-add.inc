/* Locked additions, which Zen runs speculatively unless SpecLockMap is off. */
	probe	"locked-add"
	mix	plain=2, back=1, load=1, store=1
	code	sets=0
CODE(
1:	lock	addq $1, WINDOW_WORD(%r15);
	dec	%r12;
	jnz	1b;
	ret)
	end_probe
