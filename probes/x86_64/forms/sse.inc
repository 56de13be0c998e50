/*
 * MMX, and SSE to SSE4.2. Additions, subtractions and multiplications work on zeros, as in the
 * floating-point probes. Every other instruction for floating-point values is UNDEFINED_FLOAT, even
 * a move. Unaligned and non-temporal moves are UNDEFINED_MEMORY: some cores do them in parts.
 */
	needs
	form	"emms", flags=UNDEFINED_BOTH
	each	"movq paddb pxor pmullw", "%mm1, %mm0", plain=2, after="emms", \
		flags=UNDEFINED_BOTH
	form	"movq (%r14), %mm0", plain=2, after="emms", flags=UNDEFINED_BOTH
	form	"movq %mm0, 64(%r14)", plain=2, after="emms", flags=UNDEFINED_BOTH
	form	"movd %mm0, %eax", plain=2, after="emms", flags=UNDEFINED_BOTH

	.macro	sse_arithmetic type, feature
	each	"add\type sub\type mul\type", "%xmm0, %xmm0", "\feature=1", 2, "pxor %xmm0, %xmm0"
	each	"add\type", "(%r14), %xmm0", "\feature=1, vector_load=1", 2, "pxor %xmm0, %xmm0"
	each	"div\type sqrt\type min\type max\type", "%xmm1, %xmm0", flags=UNDEFINED_FLOAT
	each	"cmplt\type", "%xmm1, %xmm0", flags=UNDEFINED_FLOAT
	.endm

	.macro	sse_float list, operands="%xmm1, %xmm0", is=""
	each	"\list", "\operands", "\is", flags=UNDEFINED_FLOAT
	.endm

	.macro	sse_integer list
	each	"\list", "%xmm1, %xmm0"
	.endm

	sse_arithmetic ss, single
	sse_arithmetic sd, double
	sse_arithmetic ps, single_128
	sse_arithmetic pd, double_128
	sse_float "cmpless cmplesd cmpnless cmpnlesd comiss comisd ucomiss ucomisd"
	sse_float "rcpps rsqrtss"
	sse_float "andps andpd andnps andnpd orps orpd xorps xorpd"
	sse_float "unpcklps unpcklpd unpckhpd movhlps movlhps movaps movapd movss movsd"
	sse_float "shufps shufpd", "$1, %xmm1, %xmm0"
	sse_float "cvtss2sd cvtsd2ss cvtps2pd cvtpd2ps cvtdq2ps cvtdq2pd cvttps2dq cvttpd2dq"
	sse_float "cvtss2si cvtsd2si cvttss2si cvttsd2si movmskps movmskpd", "%xmm0, %eax"
	sse_float "cvtsi2ss cvtsi2sd", "%rax, %xmm0"
	each	"cvtsi2ssl cvtsi2sdl cvtsi2sdq", "(%r14), %xmm0", flags=UNDEFINED_BOTH
	sse_float "movss movsd movaps movapd movlps movlpd movhps movhpd", "(%r14), %xmm0", "vector_load=1"
	sse_float "movss movsd movaps movapd movlps movhps", "%xmm0, 64(%r14)", "vector_store=1"
	each	"movups movupd", "(%r14), %xmm0", flags=UNDEFINED_BOTH
	each	"movups movupd", "%xmm0, 64(%r14)", flags=UNDEFINED_BOTH
	form	"movntps %xmm0, 192(%r14)", flags=UNDEFINED_BOTH

	sse_integer "movdqa movq pand pandn por pxor"
	sse_integer "paddb paddw paddd paddq paddusb psubb psubd psubq psubusb"
	sse_integer "pmullw pmuludq pmaddwd psadbw pavgb pminub pmaxub pmaxsw"
	sse_integer "pcmpeqb pcmpeqd pcmpgtb pcmpgtw pcmpgtd packssdw packuswb"
	sse_integer "punpcklbw punpcklwd punpckldq punpcklqdq punpckhbw punpckhwd punpckhdq punpckhqdq"
	sse_integer "psllq psrld"
	each	"psllw pslld psllq pslldq psrlw psrld psrlq psrldq psrad", "$3, %xmm0"
	each	"pshufd pshuflw", "$1, %xmm1, %xmm0"
	each	"movd pmovmskb", "%xmm0, %eax"
	form	"movd %eax, %xmm0"
	form	"movq %rax, %xmm0"
	form	"movq %xmm0, %rax"
	form	"pinsrw $1, %eax, %xmm0"
	form	"pextrw $1, %xmm0, %eax"
	each	"movd movq movdqa pcmpeqb pminub", "(%r14), %xmm0", "vector_load=1"
	each	"movd movq movdqa", "%xmm0, 64(%r14)", "vector_store=1"
	form	"movdqu (%r14), %xmm0", flags=UNDEFINED_MEMORY
	form	"movdqu %xmm0, 64(%r14)", flags=UNDEFINED_MEMORY
	form	"movntdq %xmm0, 192(%r14)", flags=UNDEFINED_MEMORY

	needs	SSE3
	sse_float "addsubpd haddps movddup movshdup"
	form	"lddqu (%r14), %xmm0", flags=UNDEFINED_MEMORY

	needs	SSSE3
	sse_integer "pshufb pabsd phaddd pmaddubsw"
	form	"palignr $1, %xmm1, %xmm0"

	needs	SSE4_1
	sse_integer "pminud pmaxsd pmulld pcmpeqq ptest pmovzxbw"
	each	"pblendw", "$1, %xmm1, %xmm0"
	form	"pblendvb %xmm0, %xmm1, %xmm2"
	each	"pinsrd", "$1, %eax, %xmm0"
	each	"pextrb", "$1, %xmm0, %eax"
	form	"movntdqa (%r14), %xmm0", flags=UNDEFINED_MEMORY
	sse_float "roundss roundsd roundps dpps insertps", "$1, %xmm1, %xmm0"
	sse_float "blendvpd", "%xmm0, %xmm1, %xmm2"
	sse_float "extractps", "$1, %xmm0, %eax"

	needs	SSE4_2
	sse_integer "pcmpgtq"
	each	"pcmpistri pcmpistrm pcmpestri", "$26, %xmm1, %xmm0"
	form	"pcmpistri $26, (%r14), %xmm0", flags=UNDEFINED_MEMORY
