/*
 * Vectors. HWCAP says that this process may use them, and hwprobe that they are of version 1.0. A
 * system call discards their state, so each row sets its own type. Whole registers of up to 4,096
 * bits fit in the scratch memory.
 */
	needs	HWCAP+21, HWPROBE_IMA_EXT_0+2

	.macro	vector flags, mnemonics, lists:vararg
	each_with "vsetivli zero, 4, e32, m1, ta, ma", 2, \flags, "\mnemonics", \lists
	.endm

/* A row for each of the stems with each of the suffixes, which say what its last operand is. */
	.macro	variants flags, suffixes, stems, mask=""
	.irp	stem, \stems
	.irp	suffix, \suffixes
	.irp	vectors, .vv, .wv, .vs, .mm, .vm, .vvm
	variant	\flags, \stem, \suffix, \vectors, "v24\mask"
	.endr
	.irp	integers, .vx, .wx, .vxm
	variant	\flags, \stem, \suffix, \integers, "a1\mask"
	.endr
	.irp	constants, .vi, .wi, .vim
	variant	\flags, \stem, \suffix, \constants, "3\mask"
	.endr
	.irp	floats, .vf, .wf, .vfm
	variant	\flags, \stem, \suffix, \floats, "fa1\mask"
	.endr
	.endr
	.endr
	.endm

	.macro	variant flags, stem, suffix, candidate, operand
	.ifc	\suffix, \candidate
	vector	\flags, \stem\suffix, "v8, v16, \operand"
	.endif
	.endm

	each	vsetvli, "a0, a1, e8, m8, ta, ma", "a0, zero, e64, m1, tu, mu"
	each	vsetivli, "a0, 4, e16, mf2, ta, ma"
	each_with "li a2, 0", 2, 0, vsetvl, "a0, a1, a2"
	vector	0, csrr, "a0, vl", "a0, vtype", "a0, vlenb"
	vector	0, csrwi, "vxrm, 0"

	variants 0, ".vv .vx .vi", "vadd vand vor vxor vsll vsrl vsra vmseq vmsne vmsleu vmsle"
	variants 0, ".vv .vx .vi", "vsaddu vsadd vssrl vssra vrgather"
	variants 0, ".vv .vx", "vsub vmsltu vmslt vminu vmin vmaxu vmax vmul vmulh vmulhu vmulhsu"
	variants 0, ".vv .vx", "vdivu vdiv vremu vrem vwmul vwmulu vwmulsu vssubu vssub vsmul"
	variants 0, ".vv .vx", "vaaddu vaadd vasubu vasub vmsbc"
	variants 0, ".vx .vi", "vrsub vmsgtu vmsgt vslideup vslidedown"
	variants 0, ".vv .vx .wv .wx", "vwaddu vwadd vwsubu vwsub"
	variants 0, ".wv .wx .wi", "vnsrl vnsra vnclipu vnclip"
	variants 0, ".vv .vx .vi", vmadc
	variants 0, ".vvm .vxm .vim", "vadc vmadc vmerge", ", v0"
	variants 0, ".vvm .vxm", "vsbc vmsbc", ", v0"
	variants 0, .vx, "vslide1up vslide1down"
	variants 0, .vv, vrgatherei16
	variants 0, .vm, vcompress
	variants 0, .vs, "vredsum vredmaxu vredmax vredminu vredmin vredand vredor vredxor"
	variants 0, .vs, "vwredsumu vwredsum"
	variants 0, .mm, "vmand vmnand vmandn vmxor vmor vmnor vmorn vmxnor"
	.irp	stem, vmacc., vnmsac., vmadd., vnmsub., vwmaccu., vwmacc., vwmaccsu.
	vector	0, \stem\()vv, "v8, v16, v24"
	vector	0, \stem\()vx, "v8, a1, v24"
	.endr
	vector	0, vwmaccus.vx, "v8, a1, v24"
	vector	0, "vmv.v.v vmv1r.v vmv2r.v vmv4r.v vmv8r.v vmsbf.m vmsif.m vmsof.m viota.m", "v8, v16"
	vector	0, "vzext.vf2 vsext.vf2 vzext.vf4 vsext.vf4", "v8, v16"
	each_with "vsetivli zero, 2, e64, m1, ta, ma", 2, 0, "vzext.vf8 vsext.vf8", "v8, v16"
	vector	0, "vmv.v.x vmv.s.x", "v8, a1"
	vector	0, vmv.v.i, "v8, 3"
	vector	0, "vmv.x.s vcpop.m vfirst.m", "a0, v16"
	vector	0, vid.v, v8

	variants UNDEFINED_FLOAT, ".vv .vf", "vfadd vfsub vfmul vfdiv vfwmul vfmin vfmax"
	variants UNDEFINED_FLOAT, ".vv .vf", "vfsgnj vfsgnjn vfsgnjx vmfeq vmfne vmflt vmfle"
	variants UNDEFINED_FLOAT, ".vv .vf .wv .wf", "vfwadd vfwsub"
	variants UNDEFINED_FLOAT, .vf, "vfrsub vfrdiv vmfgt vmfge vfslide1up vfslide1down"
	variants UNDEFINED_FLOAT, .vfm, vfmerge, ", v0"
	variants UNDEFINED_FLOAT, .vs, "vfredosum vfredusum vfredmax vfredmin vfwredosum vfwredusum"
	.irp	stem, vfmacc., vfnmacc., vfmsac., vfnmsac., vfmadd., vfnmadd., vfmsub., vfnmsub., \
		vfwmacc., vfwnmacc., vfwmsac., vfwnmsac.
	vector	UNDEFINED_FLOAT, \stem\()vv, "v8, v16, v24"
	vector	UNDEFINED_FLOAT, \stem\()vf, "v8, fa1, v24"
	.endr
	.irp	types, xu.f, x.f, rtz.xu.f, rtz.x.f, f.xu, f.x
	vector	UNDEFINED_FLOAT, "vfcvt.\types\().v vfwcvt.\types\().v vfncvt.\types\().w", "v8, v16"
	.endr
	vector	UNDEFINED_FLOAT, "vfwcvt.f.f.v vfncvt.f.f.w vfncvt.rod.f.f.w", "v8, v16"
	vector	UNDEFINED_FLOAT, "vfsqrt.v vfrsqrt7.v vfrec7.v vfclass.v", "v8, v16"
	vector	UNDEFINED_FLOAT, "vfmv.v.f vfmv.s.f", "v8, fa1"
	vector	UNDEFINED_FLOAT, vfmv.f.s, "fa0, v16"

/* `width` is as "8.v", and `first` as "8ff.v". The indices are all 0, whatever their width. */
	.macro	vector_accesses width, first
	vector	UNDEFINED_MEMORY, "vle\width vse\width vle\first", "v8, (s1)"
	vector	UNDEFINED_MEMORY, "vl1re\width vl2re\width vl4re\width vl8re\width", "v8, (s1)"
	each_with "vsetivli zero, 4, e32, m1, ta, ma; li a1, 64", 3, UNDEFINED_MEMORY, \
		"vlse\width vsse\width", "v8, (s1), a1"
	each_with "vsetivli zero, 4, e64, m2, ta, ma; vmv.v.i v16, 0", 3, UNDEFINED_MEMORY, \
		"vluxei\width vloxei\width vsuxei\width vsoxei\width", "v8, (s1), v16"
	.endm

	.irp	bits, 8, 16, 32, 64
	vector_accesses \bits\().v, \bits\()ff.v
	.endr
	vector	UNDEFINED_MEMORY, "vlm.v vsm.v vs1r.v vs2r.v vs4r.v", "v8, (s1)"
	each_with "vsetivli zero, 4, e32, m1, ta, ma; lui a1, 1; sub a1, s1, a1", 4, \
		UNDEFINED_MEMORY, vs8r.v, "v8, (a1)"

/* Segments, in one width. */
	.irp	fields, 2, 3, 4, 5, 6, 7, 8
	vector	UNDEFINED_MEMORY, "vlseg\fields\()e32.v vsseg\fields\()e32.v", "v8, (s1)"
	.endr
	vector	UNDEFINED_MEMORY, vlseg2e32ff.v, "v8, (s1)"
	each_with "vsetivli zero, 4, e32, m1, ta, ma; li a1, 64", 3, UNDEFINED_MEMORY, \
		"vlsseg2e32.v vssseg2e32.v", "v8, (s1), a1"
	each_with "vsetivli zero, 4, e32, m1, ta, ma; vmv.v.i v16, 0", 3, UNDEFINED_MEMORY, \
		"vluxseg2ei32.v vloxseg2ei32.v vsuxseg2ei32.v vsoxseg2ei32.v", "v8, (s1), v16"

/* A core may split a group of registers into several operations, or drop one with nothing to do. */
	.macro	vector_shape shape, plain, before, mask=""
	form	"vadd.vv v8, v16, v24\mask", "", \plain, "\before", "", "\shape"
	.irp	mnemonic, vle8.v, vse8.v
	form	"\mnemonic v8, (a1)\mask", "", (\plain+1), "addi a1, s1, -64; \before", "", "\shape", \
		UNDEFINED_MEMORY
	.endr
	.endm

	vector_shape "eight registers", 3, "li a0, 128; vsetvli zero, a0, e8, m8, ta, ma"
	vector_shape "part of a register", 2, "vsetivli zero, 2, e8, mf8, tu, mu"
	vector_shape "no elements", 2, "vsetivli zero, 0, e8, m1, ta, ma"
	vector_shape "all active", 3, "vsetivli zero, 16, e8, m1, ta, mu; vmset.m v0", ", v0.t"
	vector_shape "none active", 3, "vsetivli zero, 16, e8, m1, ta, mu; vmclr.m v0", ", v0.t"
