/* Locked instructions. None crosses a cache line: such a lock traps or is throttled. */
	needs

	.macro	locked list, operands
	.irp	op, \list
	form	"lock \op \operands", flags=(UNDEFINED_MEMORY|ATOMIC)
	.endr
	.endm

	.macro	contended text
	form	"\text", plain=2, before="mov 4088(%r14), %rsi", shape="contended", \
		flags=(UNDEFINED_MEMORY|ATOMIC|CONTENDED)
	.endm

	locked	"add adc sub sbb and or xor xadd cmpxchg", "%edx, 128(%r14)"
	locked	"add xadd cmpxchg", "%rdx, 128(%r14)"
	locked	"or xadd cmpxchg", "%dx, 128(%r14)"
	locked	"or xadd cmpxchg", "%dl, 128(%r14)"
	locked	"addl addq subl subq orb orl btsl btrl btcl", "$1, 128(%r14)"
	locked	"andl", "$1000, 128(%r14)"
	locked	"incb incl incq decl decq negl notl cmpxchg8b", "128(%r14)"
	.irp	register, dl, dx, edx, rdx
	form	"xchg %\register, 128(%r14)", flags=(UNDEFINED_MEMORY|ATOMIC)
	.endr
	form	"lock cmpxchg %edx, 128(%r14)", plain=2, before="mov 128(%r14), %eax", \
		shape="succeeding", flags=(UNDEFINED_MEMORY|ATOMIC)
	form	"lock cmpxchg %edx, 128(%r14)", plain=3, before="mov 128(%r14), %eax; not %eax", \
		shape="failing", flags=(UNDEFINED_MEMORY|ATOMIC)
/* What compilers use for a fence. */
	locked	"orq", "$0, (%rsp)"

	contended "lock incq (%rsi)"
	contended "lock xadd %rdx, (%rsi)"
	contended "lock cmpxchg %rdx, (%rsi)"
	contended "xchg %rdx, (%rsi)"

	needs	CX16
	locked	"cmpxchg16b", "128(%r14)"
