/* Ciphers, hashes and checksums. */
	needs	HWCAP+3 /* aes */
	each	"aese aesd aesmc aesimc", "v0.16b, v1.16b"
/* Most cores fuse these pairs. */
	form	"aese v0.16b, v1.16b; aesmc v0.16b, v0.16b", plain=2
	form	"aesd v0.16b, v1.16b; aesimc v0.16b, v0.16b", plain=2
	needs	HWCAP+4 /* pmull */
	each	"pmull", "v0.1q, v1.1d, v2.1d"
	each	"pmull2", "v0.1q, v1.2d, v2.2d"
	needs	HWCAP+5 /* sha1 */
	each	"sha1c sha1m sha1p", "q0, s1, v2.4s"
	each	"sha1h", "s0, s1"
	each	"sha1su0", "v0.4s, v1.4s, v2.4s"
	each	"sha1su1", "v0.4s, v1.4s"
	needs	HWCAP+6 /* sha2 */
	each	"sha256h sha256h2", "q0, q1, v2.4s"
	each	"sha256su0", "v0.4s, v1.4s"
	each	"sha256su1", "v0.4s, v1.4s, v2.4s"
	needs	HWCAP+21 /* sha512 */
	each	"sha512h", "q0, q1, v2.2d"
	each	"sha512su0", "v0.2d, v1.2d"
	needs	HWCAP+17 /* sha3 */
	each	"eor3 bcax", "v0.16b, v1.16b, v2.16b, v3.16b"
	each	"rax1", "v0.2d, v1.2d, v2.2d"
	needs	HWCAP+18 /* sm3 */
	each	"sm3partw1", "v0.4s, v1.4s, v2.4s"
	needs	HWCAP+19 /* sm4 */
	each	"sm4e", "v0.4s, v1.4s"
	needs	HWCAP+7 /* crc32 */
	each	"crc32b crc32h crc32w crc32cb crc32ch crc32cw", "w0, w1, w2"
	each	"crc32x crc32cx", "w0, w1, x2"
