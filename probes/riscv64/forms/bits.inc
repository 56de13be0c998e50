/* Bit manipulation and scalar cryptography. */
	needs	HWPROBE_IMA_EXT_0+3 /* Zba */
	each	"add.uw sh1add sh2add sh3add sh1add.uw sh2add.uw sh3add.uw", "a0, a1, a2"
	each	slli.uw, "a0, a1, 9"
	form	"sh3add a0, a1, s1; ld a0, 0(a0)", "load=1", 3, "li a1, 2"
	needs	HWPROBE_IMA_EXT_0+4 /* Zbb */
	each	"andn orn xnor max maxu min minu rol rolw ror rorw", "a0, a1, a2"
	each	"clz clzw ctz ctzw cpop cpopw sext.b sext.h zext.h orc.b rev8", "a0, a1"
	each	"rori roriw", "a0, a1, 9"
	needs	HWPROBE_IMA_EXT_0+5 /* Zbs */
	each	"bclr bext binv bset", "a0, a1, a2"
	each	"bclri bexti binvi bseti", "a0, a1, 40"
	needs	HWPROBE_IMA_EXT_0+7 /* Zbc */
	each	"clmul clmulh clmulr", "a0, a1, a2"

	needs	HWPROBE_IMA_EXT_0+8 /* Zbkb */
	each	"pack packh packw", "a0, a1, a2"
	each	brev8, "a0, a1"
	needs	HWPROBE_IMA_EXT_0+10 /* Zbkx */
	each	"xperm4 xperm8", "a0, a1, a2"
	needs	HWPROBE_IMA_EXT_0+11 /* Zknd */
	each	"aes64ds aes64dsm", "a0, a1, a2"
	each	aes64im, "a0, a1"
	needs	HWPROBE_IMA_EXT_0+12 /* Zkne */
	each	"aes64es aes64esm aes64ks2", "a0, a1, a2"
	each	aes64ks1i, "a0, a1, 1"
	needs	HWPROBE_IMA_EXT_0+13 /* Zknh */
	each	"sha256sig0 sha256sig1 sha256sum0 sha256sum1", "a0, a1"
	each	"sha512sig0 sha512sig1 sha512sum0 sha512sum1", "a0, a1"
	needs	HWPROBE_IMA_EXT_0+14 /* Zksed */
	each	"sm4ed sm4ks", "a0, a1, a2, 1"
	needs	HWPROBE_IMA_EXT_0+15 /* Zksh */
	each	"sm3p0 sm3p1", "a0, a1"
