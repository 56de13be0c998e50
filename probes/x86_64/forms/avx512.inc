/*
 * AVX-512, by the rules of sse.inc. The registers from 16 on are beyond the reach of SSE, and so need
 * no VZEROUPPER. Accesses are all UNDEFINED_MEMORY: no feature stands for one of 512 bits.
 */
	.macro	zmm list, operands="%zmm17, %zmm16, %zmm18", flags=0
	each	"\list", "\operands", flags=\flags
	.endm

	.macro	zmm_arithmetic list, is
	each	"\list", "%zmm16, %zmm16, %zmm16", "\is", 2, "vpxord %zmm16, %zmm16, %zmm16"
	.endm

	needs_avx512
	zmm_arithmetic "vaddps vmulps", "single_512=1"
	zmm_arithmetic "vaddpd vsubpd vmulpd", "double_512=1"
	zmm_arithmetic "vfmadd231ps", "fused_single_512=1"
	zmm_arithmetic "vfmadd231pd", "fused_double_512=1"
	zmm	"vdivpd vscalefpd", flags=UNDEFINED_FLOAT
	zmm	"vrcp14pd vcvtdq2ps", "%zmm17, %zmm16", UNDEFINED_FLOAT
	zmm	"vrndscalepd", "$1, %zmm17, %zmm16", UNDEFINED_FLOAT
	zmm	"vcmpltpd", "%zmm17, %zmm16, %k1", UNDEFINED_FLOAT
	zmm	"vaddpd", "%zmm17, %zmm16, %zmm18{%k1}", UNDEFINED_FLOAT
	zmm	"vaddpd", "{rz-sae}, %zmm17, %zmm16, %zmm18", UNDEFINED_FLOAT
	zmm	"vaddpd", "(%r14){1to8}, %zmm16, %zmm18", UNDEFINED_BOTH

	zmm	"vpaddd vpxord vpmulld vpermt2d vprolvd"
	zmm	"vpaddd vpblendmd", "%zmm17, %zmm16, %zmm18{%k1}"
	zmm	"vpternlogd valignd", "$1, %zmm17, %zmm16, %zmm18"
	zmm	"vpcompressd vpexpandd", "%zmm17, %zmm16{%k1}{z}"
	zmm	"vpcmpeqd vptestmd", "%zmm17, %zmm16, %k1"
	zmm	"vpbroadcastd", "%eax, %zmm16"
	zmm	"vpmovdb", "%zmm17, %xmm16"
	zmm	"vextracti64x4", "$1, %zmm17, %ymm16"
	zmm	"vmovdqa64 vmovdqu32 vmovdqu64", "(%r14), %zmm16", UNDEFINED_MEMORY
	zmm	"vmovdqa64 vmovdqu64", "%zmm16, 64(%r14)", UNDEFINED_MEMORY
	zmm	"vmovntdq", "%zmm16, 192(%r14)", UNDEFINED_MEMORY
	zmm	"vmovups", "(%r14), %zmm16", UNDEFINED_BOTH
	zmm	"vmovups", "%zmm16, 64(%r14)", UNDEFINED_BOTH
	form	"vpgatherdd (%r14,%zmm17,4), %zmm16{%k1}", plain=3, flags=UNDEFINED_MEMORY, \
		before="vpxord %zmm17, %zmm17, %zmm17; kxnorw %k0, %k0, %k1"
	form	"vpscatterdd %zmm16, 64(%r14,%zmm17,4){%k1}", plain=3, flags=UNDEFINED_MEMORY, \
		before="vpxord %zmm17, %zmm17, %zmm17; kxnorw %k0, %k0, %k1"

	each	"kandw kunpckbw", "%k1, %k0, %k2"
	each	"kmovw kortestw", "%k1, %k0"
	form	"kshiftlw $1, %k1, %k0"
	form	"kmovw %eax, %k1"

	needs_avx512 AVX512BW
	each	"kord kaddd kxnorq kunpckdq", "%k1, %k0, %k2"
	each	"kortestd kortestq ktestd", "%k1, %k0"
	form	"kmovd %k0, %eax"
	form	"kmovd %eax, %k1"
	form	"kmovq %k0, %rax"
	form	"kmovq %rax, %k1"
	form	"kmovq (%r14), %k1", flags=UNDEFINED_MEMORY
	form	"kmovq %k1, 64(%r14)", flags=UNDEFINED_MEMORY
	zmm	"vpaddb vpshufb vpermw"
	zmm	"vpcmpeqb vptestnmb", "%zmm17, %zmm16, %k1"
	zmm	"vpbroadcastb", "%eax, %zmm16"
	zmm	"vpmovb2m", "%zmm16, %k1"

/* The C library's string functions. */
	needs_avx512 AVX512BW, AVX512VL
	each	"vpcmpltub vpcmpneqb vpcmpnequb vpcmpneqd", "%ymm17, %ymm16, %k1"
	each	"vptestmb vptestnmb vptestnmd", "%ymm17, %ymm16, %k1"
	each	"vpcmpb vpcmpd", "$0, %ymm1, %ymm16, %k1"
	each	"vpaddb vpminub vpxorq", "%ymm17, %ymm16, %ymm18"
	form	"vmovdqu8 (%r14), %ymm16{%k1}{z}", flags=UNDEFINED_MEMORY
	form	"vmovdqu8 %ymm16, 64(%r14){%k1}", flags=UNDEFINED_MEMORY
	each	"vmovdqa64 vmovdqu64", "(%rax), %ymm16", "", 2, "mov %r14, %rax", flags=UNDEFINED_MEMORY
	each	"vmovdqa64 vmovdqu64", "%ymm16, 64(%rax)", "", 2, "mov %r14, %rax", \
		flags=UNDEFINED_MEMORY

	needs_avx512 AVX512DQ
	zmm	"vpmullq"
	zmm	"vcvtqq2pd", "%zmm17, %zmm16", UNDEFINED_FLOAT
	form	"kmovb %k0, %eax"
	needs_avx512 AVX512CD
	zmm	"vpconflictd", "%zmm17, %zmm16"
	needs_avx512 AVX512IFMA
	zmm	"vpmadd52luq", flags=UNDEFINED_FLOAT
	needs_avx512 AVX512VBMI
	zmm	"vpermb"
	needs_avx512 AVX512VBMI2
	zmm	"vpshldvd"
	zmm	"vpcompressb", "%zmm17, %zmm16{%k1}"
	needs_avx512 AVX512VNNI
	zmm	"vpdpbusd", flags=UNDEFINED_FLOAT
	needs_avx512 AVX512BITALG
	zmm	"vpopcntb", "%zmm17, %zmm16"
	needs_avx512 AVX512VPOPCNTDQ
	zmm	"vpopcntq", "%zmm17, %zmm16"
