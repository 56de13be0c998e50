/* The extensions beyond SSE2, by their bits in CPUID. */
#define SSE3 (CPUID_1_ECX+0)
#define PCLMUL (CPUID_1_ECX+1)
#define SSSE3 (CPUID_1_ECX+9)
#define FMA (CPUID_1_ECX+12)
#define CX16 (CPUID_1_ECX+13)
#define SSE4_1 (CPUID_1_ECX+19)
#define SSE4_2 (CPUID_1_ECX+20)
#define MOVBE (CPUID_1_ECX+22)
#define POPCNT (CPUID_1_ECX+23)
#define AES (CPUID_1_ECX+25)
#define OSXSAVE (CPUID_1_ECX+27)
#define AVX (CPUID_1_ECX+28)
#define F16C (CPUID_1_ECX+29)
#define RDRAND (CPUID_1_ECX+30)
#define CLFLUSH (CPUID_1_EDX+19)
#define BMI1 (CPUID_7_EBX+3)
#define AVX2 (CPUID_7_EBX+5)
#define BMI2 (CPUID_7_EBX+8)
#define AVX512F (CPUID_7_EBX+16)
#define AVX512DQ (CPUID_7_EBX+17)
#define RDSEED (CPUID_7_EBX+18)
#define ADX (CPUID_7_EBX+19)
#define AVX512IFMA (CPUID_7_EBX+21)
#define CLFLUSHOPT (CPUID_7_EBX+23)
#define CLWB (CPUID_7_EBX+24)
#define AVX512CD (CPUID_7_EBX+28)
#define SHA (CPUID_7_EBX+29)
#define AVX512BW (CPUID_7_EBX+30)
#define AVX512VL (CPUID_7_EBX+31)
#define AVX512VBMI (CPUID_7_ECX+1)
#define OSPKE (CPUID_7_ECX+4)
#define AVX512VBMI2 (CPUID_7_ECX+6)
#define GFNI (CPUID_7_ECX+8)
#define VAES (CPUID_7_ECX+9)
#define VPCLMUL (CPUID_7_ECX+10)
#define AVX512VNNI (CPUID_7_ECX+11)
#define AVX512BITALG (CPUID_7_ECX+12)
#define AVX512VPOPCNTDQ (CPUID_7_ECX+14)
#define LAHF (CPUID_80000001_ECX+0)
#define LZCNT (CPUID_80000001_ECX+5)
#define PREFETCHW (CPUID_80000001_ECX+8)
#define FMA4 (CPUID_80000001_ECX+16)
#define XSAVEC (CPUID_D_1_EAX+1)

/* These also need the kernel to save the registers. */
	.macro	needs_avx extension=0
	needs	(XCR0+1), (XCR0+2), AVX, \extension
	.endm

	.macro	needs_avx512 extension=0, another=0
	needs	(XCR0+7), AVX512F, \extension, \another
	.endm
