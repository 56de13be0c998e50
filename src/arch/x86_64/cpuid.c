/* What CPUID says of an x86 CPU, read through libcpuid. */
#include "os/internal.h"

#ifdef __x86_64__
#include <libcpuid.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

/* Version 0.7 moved the fields that 0.6 has, and still fills in the old ones. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

#define LEAF_FEATURES 7
#define LEAF_INTEL_PMU 0xa
#define LEAF_XSAVE 0xd
#define LEAF_HYBRID 0x1a
#define LEAF_INTEL_PMU_EXTENDED 0x23
#define LEAF_SECOND_HYPERVISOR 0x40000100
#define LEAF_AMD_PMU 0x80000022
#define AMD_SIX_COUNTERS (UINT32_C(1) << 23)
#define XCR0_AVX 0x06
#define XCR0_AVX512 0xe6

static const char *const hypervisor_names[NUM_HYPERVISOR_VENDORS] = {
	[HYPERVISOR_BHYVE] = "bhyve",	[HYPERVISOR_HYPERV] = "hyperv",
	[HYPERVISOR_KVM] = "kvm",	[HYPERVISOR_PARALLELS] = "parallels",
	[HYPERVISOR_QEMU] = "tcg",	[HYPERVISOR_VIRTUALBOX] = "virtualbox",
	[HYPERVISOR_VMWARE] = "vmware", [HYPERVISOR_XEN] = "xen",
};

static const char *hypervisor_name(struct cpu_raw_data_t *raw, struct cpu_id_t *decoded)
{
	hypervisor_vendor_t vendor = cpuid_get_hypervisor(raw, decoded);
	uint32_t second[NUM_REGS];

	if (vendor == HYPERVISOR_NONE)
		return NULL;
	/* KVM and Xen move to the next block of leaves when they pose as Hyper-V. */
	cpu_exec_cpuid(LEAF_SECOND_HYPERVISOR, second);
	if (!memcmp(&second[EBX], "KVMKVMKVM", 9))
		vendor = HYPERVISOR_KVM;
	else if (!memcmp(&second[EBX], "XenVMMXenVMM", 12))
		vendor = HYPERVISOR_XEN;
	return vendor == HYPERVISOR_UNKNOWN ? NULL : hypervisor_names[vendor];
}

static uint32_t usable_extensions(const uint8_t *flags, uint32_t xcr0)
{
	if ((xcr0 & XCR0_AVX) != XCR0_AVX || !flags[CPU_FEATURE_AVX])
		return 0;
	return NEEDS_AVX | (flags[CPU_FEATURE_FMA3] ? NEEDS_FMA : 0) |
	       (flags[CPU_FEATURE_AVX512F] && (xcr0 & XCR0_AVX512) == XCR0_AVX512 ? NEEDS_AVX512
										  : 0);
}

static void read_leaf(uint32_t leaf, uint32_t subleaf, uint32_t registers[NUM_REGS])
{
	memcpy(registers, (uint32_t[NUM_REGS]){ [EAX] = leaf, [ECX] = subleaf },
	       NUM_REGS * sizeof(uint32_t));
	cpu_exec_cpuid_ext(registers);
}

/* An extension is usable only if the kernel saves its registers, which XCR0 tells. */
static struct capabilities read_capabilities(const struct cpu_raw_data_t *raw, bool has_xcr0)
{
	const uint32_t *one = raw->basic_cpuid[1], *extended = raw->ext_cpuid[1];
	uint32_t seven[NUM_REGS] = { 0 }, seven_1[NUM_REGS] = { 0 }, xsave[NUM_REGS] = { 0 };
	uint32_t xcr0 = 0, high;

	if (raw->basic_cpuid[0][EAX] >= LEAF_FEATURES)
		memcpy(seven, raw->basic_cpuid[LEAF_FEATURES], sizeof(seven));
	if (seven[EAX])
		read_leaf(LEAF_FEATURES, 1, seven_1);
	if (has_xcr0) {
		read_leaf(LEAF_XSAVE, 1, xsave);
		__asm__("xgetbv" : "=a"(xcr0), "=d"(high) : "c"(0));
	}
	return (struct capabilities){ { [CPUID_1_ECX / 32] = one[ECX],
					one[EDX],
					seven[EBX],
					seven[ECX],
					seven[EDX],
					extended[ECX],
					extended[EDX],
					seven_1[EAX],
					xsave[EAX],
					xcr0 } };
}

/* The same leaves, in the same order, as Linux's intel_pmu_init() and amd_core_pmu_init(). */
static struct os_counters advertised_counters(const struct cpu_raw_data_t *raw)
{
	uint32_t last = raw->basic_cpuid[0][EAX], leaf[NUM_REGS];
	uint32_t intel = last >= LEAF_INTEL_PMU ? raw->basic_cpuid[LEAF_INTEL_PMU][EAX] : 0;
	struct os_counters counters = { (int)(intel >> 8 & 0xff), (int)(intel >> 16 & 0xff) };

	if (intel && last >= LEAF_INTEL_PMU_EXTENDED) {
		read_leaf(LEAF_INTEL_PMU_EXTENDED, 1, leaf);
		counters.number = leaf[EAX] ? __builtin_popcount(leaf[EAX]) : counters.number;
	}
	if (!intel && raw->ext_cpuid[1][ECX] & AMD_SIX_COUNTERS) {
		read_leaf(LEAF_AMD_PMU, 0, leaf);
		counters.number = raw->ext_cpuid[0][EAX] >= LEAF_AMD_PMU && leaf[EAX] & 1
					  ? (int)(leaf[EBX] & 0xf)
					  : 6;
	}
	return counters;
}

/* Its code names are not used: they are often wrong for a part that is newer than the library. */
int os_cpuid(struct os_cpuid *id)
{
	/* libcpuid keeps its error code and more in globals. */
	static pthread_mutex_t library = PTHREAD_MUTEX_INITIALIZER;
	struct cpu_raw_data_t raw;
	struct cpu_id_t decoded;
	uint32_t *vendor = raw.basic_cpuid[0];

	*id = (struct os_cpuid){ 0 };
	pthread_mutex_lock(&library);
	if (cpuid_get_raw_data(&raw)) {
		pthread_mutex_unlock(&library);
		return -ENOTSUP;
	}
	memcpy(id->vendor, (uint32_t[]){ vendor[EBX], vendor[EDX], vendor[ECX] }, 12);
	/*
	 * What we need lies in the same bits for every vendor. But libcpuid 0.6 decodes nothing for
	 * Zhaoxin, no hypervisor for Hygon and no AVX-512 for AMD, so it is told that all are
	 * Intel's.
	 */
	memcpy(&vendor[EBX], "GenuntelineI", 12);
	/* Caches and topology are not needed, and odd values there make it warn or divide by 0. */
	memset(raw.intel_fn4, 0, sizeof(raw.intel_fn4));
	memset(raw.intel_fn11, 0, sizeof(raw.intel_fn11));
	cpu_identify(&raw, &decoded);
	id->hypervisor = hypervisor_name(&raw, &decoded);
	pthread_mutex_unlock(&library);

	snprintf(id->brand, sizeof(id->brand), "%.48s", decoded.brand_str);
	id->family = (uint32_t)decoded.ext_family;
	id->model = (uint32_t)decoded.ext_model;
	id->stepping = (uint32_t)decoded.stepping;
	id->hybrid = vendor[EAX] >= LEAF_HYBRID ? raw.basic_cpuid[LEAF_HYBRID][EAX] : 0;
	id->guest = decoded.flags[CPU_FEATURE_HYPERVISOR];
	id->capabilities = read_capabilities(&raw, decoded.flags[CPU_FEATURE_OSXSAVE]);
	id->extensions = usable_extensions(decoded.flags, id->capabilities.words[XCR0 / 32]);
	id->counters = advertised_counters(&raw);
	return 0;
}
#endif
