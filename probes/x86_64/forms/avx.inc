/*
 * AVX, AVX2 and FMA, by the rules of sse.inc. A form that uses a YMM register ends in VZEROUPPER, or
 * the SSE instructions after it would be slow or need an assist.
 */
	.macro	ymm list, operands="%ymm1, %ymm0, %ymm2", is="", flags=0
	each	"\list", "\operands", "\is", 2, after="vzeroupper", flags=\flags
	.endm

	.macro	xmm_float list, operands="%xmm1, %xmm0, %xmm2"
	each	"\list", "\operands", flags=UNDEFINED_FLOAT
	.endm

	.macro	ymm_float list, operands="%ymm1, %ymm0, %ymm2"
	ymm	"\list", "\operands", flags=UNDEFINED_FLOAT
	.endm

	.macro	xmm_arithmetic list, is, operands="%xmm0, %xmm0, %xmm0"
	each	"\list", "\operands", "\is", 2, "vpxor %xmm0, %xmm0, %xmm0"
	.endm

	.macro	ymm_arithmetic list, is, operands="%ymm0, %ymm0, %ymm0"
	each	"\list", "\operands", "\is", 3, "vpxor %xmm0, %xmm0, %xmm0", "vzeroupper"
	.endm

	needs_avx
	each	"vzeroupper vzeroall", flags=UNDEFINED_FLOAT
	form	"vstmxcsr 64(%r14)", flags=UNDEFINED_BOTH
	form	"vldmxcsr 64(%r14)", plain=2, before="vstmxcsr 64(%r14)", flags=UNDEFINED_BOTH

	xmm_arithmetic "vaddss vsubss vmulss", "single=1"
	xmm_arithmetic "vaddsd vsubsd vmulsd", "double=1"
	xmm_arithmetic "vaddps vmulps", "single_128=1"
	xmm_arithmetic "vaddpd vmulpd", "double_128=1"
	ymm_arithmetic "vaddps vmulps", "single_256=1"
	ymm_arithmetic "vaddpd vsubpd vmulpd", "double_256=1"
	ymm_arithmetic "vaddpd", "double_256=1, wide_load=1", "(%r14), %ymm0, %ymm0"
	xmm_float "vdivss vdivsd vsqrtsd vminsd vmaxsd vcmplesd vcmpltsd vcmpnlesd vcmpnltsd"
	xmm_float "vandpd vandnpd vorpd vxorpd vxorps vunpckhpd vunpcklpd vcvtsd2ss vcvtss2sd"
	xmm_float "vcomiss vcomisd vucomiss vucomisd vcvtpd2ps vmovapd vmovaps vmovddup", "%xmm1, %xmm0"
	xmm_float "vblendvpd", "%xmm3, %xmm1, %xmm0, %xmm2"
	xmm_float "vpermilpd", "$1, %xmm1, %xmm0"
	xmm_float "vextractps", "$1, %xmm0, %eax"
	xmm_float "vcvtsi2sd", "%eax, %xmm0, %xmm0"
	xmm_float "vcvttsd2si", "%xmm0, %eax"
	ymm_float "vdivpd vmaxps vcmpltps vhaddps vandps"
	ymm_float "vsqrtpd vcvtdq2ps", "%ymm1, %ymm0"
	ymm_float "vshufps vperm2f128", "$1, %ymm1, %ymm0, %ymm2"
	ymm_float "vinsertf128", "$1, %xmm1, %ymm0, %ymm2"
	ymm_float "vextractf128", "$1, %ymm1, %xmm0"

	each	"vmovss vmovsd", "(%r14), %xmm0", "vector_load=1", flags=UNDEFINED_FLOAT
	each	"vmovss vmovsd", "%xmm0, 64(%r14)", "vector_store=1", flags=UNDEFINED_FLOAT
	each	"vmovq vmovdqa", "(%r14), %xmm0", "vector_load=1"
	each	"vmovq vmovdqa", "%xmm0, 64(%r14)", "vector_store=1"
	ymm	"vmovaps", "(%r14), %ymm0", "wide_load=1", UNDEFINED_FLOAT
	ymm	"vmovaps", "%ymm0, 64(%r14)", "wide_store=1", UNDEFINED_FLOAT
	ymm	"vmovups vbroadcastss", "(%r14), %ymm0", flags=UNDEFINED_BOTH
	ymm	"vmovups", "%ymm0, 64(%r14)", flags=UNDEFINED_BOTH
	ymm	"vmaskmovps", "(%r14), %ymm0, %ymm2", flags=UNDEFINED_BOTH
	ymm	"vmaskmovps", "%ymm2, %ymm0, 64(%r14)", flags=UNDEFINED_BOTH

/* With %r14 for a base, these would not have the two-byte VEX prefix that is usual for them. */
	.macro	through_rax text, is="", flags=0
	form	"\text", "\is", 3, "mov %r14, %rax", "vzeroupper", flags=\flags
	.endm

	through_rax "vmovdqa (%rax), %ymm0", "wide_load=1"
	through_rax "vmovdqa %ymm0, 64(%rax)", "wide_store=1"
	through_rax "vmovdqu (%rax), %ymm0", flags=UNDEFINED_MEMORY
	through_rax "vmovdqu %ymm0, 64(%rax)", flags=UNDEFINED_MEMORY
	through_rax "vmovdqu (%rax), %xmm0", flags=UNDEFINED_MEMORY
	through_rax "vmovdqu %xmm0, 64(%rax)", flags=UNDEFINED_MEMORY
	through_rax "vmovntdq %ymm0, 192(%rax)", flags=UNDEFINED_MEMORY

	each	"vpxor vpcmpeqb", "%xmm1, %xmm0, %xmm2"
	each	"vmovd vpmovmskb", "%xmm0, %eax"
	form	"vmovd %eax, %xmm0"
	form	"vmovq %xmm1, %xmm0"
	ymm	"vptest", "%ymm1, %ymm0"

	needs_avx AVX2
	ymm	"vpand vpandn vpor vpxor vpaddb vpaddd vpsubb vpmulld"
	ymm	"vpcmpeqb vpcmpeqd vpcmpgtb vpminub vpminud"
	ymm	"vpshufb vpermd vpunpcklbw vpsllvd"
	ymm	"vpcmpeqb", "(%r14), %ymm0, %ymm2", "wide_load=1"
	ymm	"vpalignr vperm2i128", "$1, %ymm1, %ymm0, %ymm2"
	ymm	"vpermq vpslld", "$1, %ymm1, %ymm0"
	ymm	"vpbroadcastb vpbroadcastd vpmovzxbw", "%xmm1, %ymm0"
	ymm	"vinserti128", "$1, %xmm1, %ymm0, %ymm2"
	ymm	"vextracti128", "$1, %ymm1, %xmm0"
	ymm	"vpmovmskb", "%ymm0, %eax"
	each	"vpgatherdd vgatherdps", "%ymm2, (%r14,%ymm1,4), %ymm0", "", 4, \
		"vpxor %xmm1, %xmm1, %xmm1; vpcmpeqd %ymm2, %ymm2, %ymm2", "vzeroupper", \
		flags=UNDEFINED_BOTH

	needs_avx F16C
	xmm_float "vcvtph2ps", "%xmm1, %xmm0"
	xmm_float "vcvtps2ph", "$1, %xmm1, %xmm0"

	needs_avx FMA
	.irp	order, 132, 213, 231
	xmm_arithmetic "vfmadd\order\()ss", "fused_single=1"
	xmm_arithmetic "vfmadd\order\()sd vfmsub\order\()sd vfnmadd\order\()sd", "fused_double=1"
	xmm_arithmetic "vfmadd\order\()pd", "fused_double_128=1"
	.endr
	xmm_arithmetic "vfnmsub231sd", "fused_double=1"
	xmm_arithmetic "vfmadd231sd", "fused_double=1, vector_load=1", "(%r14), %xmm0, %xmm0"
	xmm_arithmetic "vfmadd231ps", "fused_single_128=1"
	ymm_arithmetic "vfmadd231ps", "fused_single_256=1"
	ymm_arithmetic "vfmadd231pd", "fused_double_256=1"
	xmm_float "vfmaddsub231pd"

	needs_avx FMA4
	xmm_arithmetic "vfmaddss", "fused_single=1", "%xmm0, %xmm0, %xmm0, %xmm0"
	xmm_arithmetic "vfmaddsd vfmsubsd vfnmaddsd", "fused_double=1", "%xmm0, %xmm0, %xmm0, %xmm0"
