/* Ciphers, hashes and checksums. */
	needs	SSE4_2
	form	"crc32b %dl, %eax"
	form	"crc32l %edx, %eax"
	form	"crc32q (%r14), %rax", "load=1"

	needs	AES
	each	"aesenc aesenclast aesdec aesdeclast aesimc", "%xmm1, %xmm0"
	form	"aeskeygenassist $1, %xmm1, %xmm0", flags=UNDEFINED_MEMORY
	needs_avx AES
	each	"vaesenc vaesdec", "%xmm1, %xmm0, %xmm2"
	needs_avx VAES
	ymm	"vaesenc"
	needs_avx512 VAES
	zmm	"vaesenc"

	needs	PCLMUL
	form	"pclmulqdq $0, %xmm1, %xmm0"
	needs_avx PCLMUL
	form	"vpclmulqdq $0, %xmm1, %xmm0, %xmm2"
	needs_avx512 VPCLMUL
	zmm	"vpclmulqdq", "$0, %zmm17, %zmm16, %zmm18"

	needs	SHA
	each	"sha1msg1 sha1msg2 sha1nexte sha256msg1 sha256msg2", "%xmm1, %xmm0"
	form	"sha1rnds4 $1, %xmm1, %xmm0"
	form	"sha256rnds2 %xmm0, %xmm1, %xmm2"

	needs	GFNI
	form	"gf2p8mulb %xmm1, %xmm0"
	form	"gf2p8affineqb $1, %xmm1, %xmm0"
