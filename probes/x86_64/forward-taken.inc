/* Conditional branches taken forward, which newer Intel cores count apart. */
	probe	"forward-taken"
	mix	plain=2, back=1, forward=2
	code
CODE(
1:	test	%r12, %r12;
	jnz	2f;
	ud2;
2:	jns	3f;
	ud2;
3:	dec	%r12;
	jnz	1b;
	ret)
	end_probe
