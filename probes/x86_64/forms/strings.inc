/* String instructions. One with a repeat prefix retires once, however often it repeats. */
	needs

	.macro	string_form text, plain, before, after="", shape=""
	form	"\text", "", \plain, "\before", "\after", "\shape", UNDEFINED_MEMORY
	.endm

	.irp	size, b, w, l, q
	string_form "movs\size", 3, "mov %r14, %rsi; lea 64(%r14), %rdi"
	string_form "stos\size", 2, "lea 64(%r14), %rdi"
	string_form "rep movs\size", 4, "mov %r14, %rsi; lea 64(%r14), %rdi; mov $4, %ecx"
	string_form "rep stos\size", 3, "lea 64(%r14), %rdi; mov $4, %ecx"
	.endr
	.irp	size, b, q
	string_form "lods\size", 2, "mov %r14, %rsi"
	string_form "scas\size", 2, "mov %r14, %rdi"
	string_form "cmps\size", 3, "mov %r14, %rsi; mov %r14, %rdi"
	.endr
	string_form "repe cmpsb", 4, "mov %r14, %rsi; mov %r14, %rdi; mov $4, %ecx"
	string_form "repne cmpsb", 4, "mov %r14, %rsi; mov %r14, %rdi; mov $4, %ecx"
	string_form "repne scasb", 4, "mov %r14, %rdi; mov $1, %eax; mov $4, %ecx"
	string_form "xlat", 4, "push %rbx; mov %r14, %rbx", "pop %rbx"

/* Microcode takes other paths for these. */
	string_form "rep movsb", 2, "xor %ecx, %ecx", shape="of no bytes"
	string_form "rep stosb", 2, "xor %ecx, %ecx", shape="of no bytes"
	string_form "rep movsq", 4, "lea 1024(%r14), %rsi; lea 2048(%r14), %rdi; mov $32, %ecx", \
		shape="of 256 bytes"
	string_form "rep stosq", 3, "lea 2048(%r14), %rdi; mov $32, %ecx", shape="of 256 bytes"
	string_form "rep movsb", 6, "lea 8(%r14), %rsi; lea 72(%r14), %rdi; mov $4, %ecx; std", "cld", \
		"backward"

	form	"cld"
	form	"std", plain=2, after="cld"
