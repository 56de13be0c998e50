/* NEON's integer instructions. */
	needs
	each	"and orr eor bic orn bit bif bsl", "v0.16b, v1.16b, v2.16b"
	each	"bit bif", "v0.8b, v1.8b, v2.8b"
	each	"cmeq cmhs cmhi cmgt cmtst addp umaxp uminp umin uqsub", "v0.16b, v1.16b, v2.16b"
	each	"add mul mla smax sqadd sqdmulh uzp1 uzp2 zip2 trn1", "v0.4s, v1.4s, v2.4s"
	each	"add sub ushl zip1", "v0.2d, v1.2d, v2.2d"
	each	"add sub", "v0.2s, v1.2s, v2.2s"
	each	"cmeq", "v0.16b, v1.16b, 0"
	each	"mov mvn abs neg rev32 rev64", "v0.16b, v1.16b"
	each	"cnt", "v0.8b, v1.8b"
	each	"addv", "b0, v1.8b"
	each	"uaddlv", "h0, v1.16b"
	each	"shl sshr ushr usra sli", "v0.2d, v1.2d, 3"
	each	"ushr", "d0, d1, 32"

	each	"sxtl uxtl", "v0.2d, v1.2s"
	each	"sxtl2 uxtl2", "v0.2d, v1.4s"
	each	"shll", "v0.4s, v1.4h, 16"
	each	"shll2", "v0.4s, v1.8h, 16"
	each	"saddw uaddw", "v0.2d, v1.2d, v2.2s"
	each	"saddw2", "v0.2d, v1.2d, v2.4s"
	each	"uaddl umull smlal pmull", "v0.8h, v1.8b, v2.8b"
	each	"xtn sqxtn", "v0.2s, v1.2d"
	each	"shrn", "v0.8b, v1.8h, 4"
	each	"addhn", "v0.8b, v1.8h, v2.8h"

	each	"movi", "d0, 0", "v0.2d, 0", "v0.16b, 1", "v0.2s, 1", "v0.2s, 1, lsl 24", "v0.4s, 0"
	each	"mvni", "v0.2s, 1, lsl 24", "v0.4s, 0"
	each	"dup", "v0.16b, w1", "v0.4s, w1", "v0.2d, x1", "v0.2d, v1.d[0]"
	each	"mov", "v0.b[1], w1", "v0.d[1], x1", "v0.b[1], v1.b[0]", "v0.d[1], v1.d[0]"
	each	"mov", "x0, v1.d[1]"
	each	"umov smov", "w0, v1.b[1]"
	each	"ext", "v0.16b, v1.16b, v2.16b, 8"
	each	"tbl tbx", "v0.16b, {v1.16b, v2.16b}, v3.16b"

	needs	HWCAP+12 /* asimdrdm */
	each	"sqrdmlah", "v0.4s, v1.4s, v2.4s"
	needs	HWCAP+20 /* asimddp */
	each	"sdot udot", "v0.4s, v1.16b, v2.16b"
	needs	HWCAP2+13 /* i8mm */
	each	"smmla", "v0.4s, v1.16b, v2.16b"
