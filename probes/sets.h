/* The constants that a probe's declaration shares with C. */
#ifndef PMUCHECK_SETS_H
#define PMUCHECK_SETS_H

/* Bits of probe.sets. The probes of a set are enough to solve for the weights of its features. */
#define PROBES_BRANCH 1
#define PROBES_MEMORY 2
#define PROBES_FLOAT 4

/* Bits of probe.needs: extensions beyond the architecture's baseline (SSE2, NEON). */
#define NEEDS_AVX 1
#define NEEDS_FMA 2
#define NEEDS_AVX512 4

/* Bits of form.flags. The first three say that no source gives its count for events of that set. */
#define UNDEFINED_BRANCHES PROBES_BRANCH
#define UNDEFINED_MEMORY PROBES_MEMORY
#define UNDEFINED_FLOAT PROBES_FLOAT
#define CONTENDED 8 /* it works on the word at SCRATCH_CONTENDED */
#define ATOMIC 16   /* it is locked, which SpecLockMap bears on */

/* A capability's number is one of these plus the number of its bit there. */
#define CPUID_1_ECX 32
#define CPUID_1_EDX 64
#define CPUID_7_EBX 96
#define CPUID_7_ECX 128
#define CPUID_7_EDX 160
#define CPUID_80000001_ECX 192
#define CPUID_80000001_EDX 224
#define CPUID_7_1_EAX 256
#define CPUID_D_1_EAX 288
#define XCR0 320
#define HWCAP 32
#define HWCAP2 96
#define HWPROBE_IMA_EXT_0 96
#define HWPROBE_MISALIGNED                                                                         \
	160 /* the core itself does misaligned accesses, and not its firmware                      \
	     */
#define CAPABILITY_BITS 352

/* sizeof(struct probe) */
#define PROBE_SIZE 336

/* The dependent integer multiplications in one iteration of `multiply-chain`. */
#define PROBE_CHAIN_LENGTH 8
/* Between the loads of `pointer-chase`: two lines, since some cores fetch lines in pairs. */
#define CHASE_STRIDE 128
/* Bytes from the start of `lone-branch` to its branch. */
#define PROBE_LONE_BRANCH 64
/* `branch-ring` has so many blocks of so many bytes, each with its branch so far in. */
#define PROBE_RING_BLOCKS 8
#define PROBE_RING_BLOCK 16
#define PROBE_RING_BRANCH 4

#endif
