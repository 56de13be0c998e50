/* The tightest loop. */
	probe	"countdown"
	mix	plain=1, back=1
	code	sets=(PROBES_BRANCH|PROBES_MEMORY|PROBES_FLOAT)
CODE(
1:	subs	x20, x20, 1;
	b.ne	1b;
	ret)
	end_probe
