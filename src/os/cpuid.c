/* The identity of an x86 CPU. */
#include "os/internal.h"

#ifdef __x86_64__
#include <libcpuid.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>

#define LEAF_HYBRID 0x1a
#define LEAF_HYPERVISOR 0x40000000
#define HYPERVISOR_BIT (UINT32_C(1) << 31)

static void read_signature(uint32_t leaf, char signature[13])
{
	uint32_t registers[4];

	cpu_exec_cpuid(leaf, registers);
	memcpy(signature, &registers[EBX], 12);
	signature[12] = '\0';
}

/* KVM and Xen move to the next block of leaves when they pose as Hyper-V. */
static void read_hypervisor(char signature[13])
{
	char behind[13];

	read_signature(LEAF_HYPERVISOR, signature);
	read_signature(LEAF_HYPERVISOR + 0x100, behind);
	if (!strcmp(behind, "KVMKVMKVM") || !strcmp(behind, "XenVMMXenVMM"))
		memcpy(signature, behind, sizeof(behind));
}

/*
 * Only the one-CPU calls of libcpuid are used: its *_all calls change the affinity and stop at a
 * hole in it. Its code names are not used either, being often wrong for new parts.
 */
int os_cpuid(struct os_cpuid *id)
{
	/* cpu_identify keeps its error code and other state in globals. */
	static pthread_mutex_t library = PTHREAD_MUTEX_INITIALIZER;
	struct cpu_raw_data_t raw;
	struct cpu_id_t decoded = { 0 };

	pthread_mutex_lock(&library);
	int result = cpuid_get_raw_data(&raw);

	/* This fails for a vendor that it does not know, but has the vendor string by then. */
	if (!result)
		cpu_identify(&raw, &decoded);
	pthread_mutex_unlock(&library);
	if (result)
		return -ENOTSUP;
	*id = (struct os_cpuid){
		.family = (uint32_t)decoded.ext_family,
		.model = (uint32_t)decoded.ext_model,
		.stepping = (uint32_t)decoded.stepping,
		.guest = raw.basic_cpuid[1][ECX] & HYPERVISOR_BIT,
	};
	snprintf(id->vendor, sizeof(id->vendor), "%.12s", decoded.vendor_str);
	snprintf(id->brand, sizeof(id->brand), "%.48s", decoded.brand_str);
	if (raw.basic_cpuid[0][EAX] >= LEAF_HYBRID)
		id->hybrid = raw.basic_cpuid[LEAF_HYBRID][EAX];
	if (id->guest)
		read_hypervisor(id->hypervisor);
	return 0;
}
#else
int os_cpuid(struct os_cpuid *id)
{
	(void)id;
	return -ENOTSUP;
}
#endif
