/* What the machine says about itself. */
#include "model.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNTER_BITS 48
#define COPY(field, text) snprintf(field, sizeof(field), "%s", text)

void os_describe(struct os_system *system)
{
	/* The caller is the main thread, whose clock the others start from. */
	this_thread();
	*system = (struct os_system){
		.arch = machine.arch,
		.page_size = 4096,
		.lockable = 8 << 20,
		.lse = machine.arch == ARCH_AARCH64 && machine.lse,
	};
	COPY(system->release, machine.kernel);
	COPY(system->build, machine.build);
}

/* The signatures that libcpuid knows. */
static const char *hypervisor_named(const char *signature)
{
	static const char *const names[][2] = {
		{ "KVMKVMKVM", "kvm" },		  { "TCGTCGTCGTCG", "tcg" },
		{ "VMwareVMware", "vmware" },	  { "Microsoft Hv", "hyperv" },
		{ "XenVMMXenVMM", "xen" },	  { "bhyve bhyve", "bhyve" },
		{ "VBoxVBoxVBox", "virtualbox" }, { "prl hyperv", "parallels" },
	};

	for (size_t i = 0; signature && i < LENGTH(names); i++)
		if (!strncmp(signature, names[i][0], strlen(names[i][0])))
			return names[i][1];
	return NULL;
}

/* CPUID advertises the PMU's own counters, unless `file /cpuid/counters NUMBER BITS` says others.
 */
static struct os_counters advertised_counters(const struct pmu *pmu)
{
	struct os_counters counters = { 0 };
	char *text, *rest;

	if (pmu)
		counters = (struct os_counters){ (int)pmu->counters,
						 pmu->driver == DRIVER_INTEL ? COUNTER_BITS : 0 };
	if (!os_read("/cpuid/counters", &text)) {
		counters.number = (int)strtol(text, &rest, 10);
		counters.bits = (int)strtol(rest, NULL, 10);
		free(text);
	}
	return counters;
}

/* All, but for the vector extensions that the machine lacks. */
static struct capabilities capabilities(void)
{
	struct capabilities all;

	memset(&all, -1, sizeof(all));
	if (machine.arch == ARCH_X86_64) {
		all.words[XCR0 / 32] = 0x3 | (machine.extensions & NEEDS_AVX ? 0x4 : 0) |
				       (machine.extensions & NEEDS_AVX512 ? 0xe0 : 0);
		all.words[CPUID_1_ECX / 32] ^= machine.extensions & NEEDS_FMA ? 0 : 1 << 12;
	}
	return all;
}

int os_cpuid(struct os_cpuid *id)
{
	const struct cpu *cpu = &machine.cpus[this_thread()->cpu];

	*id = (struct os_cpuid){ 0 };
	if (machine.arch == ARCH_X86_64)
		*id = cpu->core->cpuid;
	id->capabilities = capabilities();
	if (machine.arch != ARCH_X86_64)
		return -ENOSYS;
	COPY(id->brand, machine.brand);
	id->guest = machine.hypervisor;
	id->hypervisor = hypervisor_named(machine.hypervisor);
	id->extensions = (uint32_t)machine.extensions;
	id->counters = advertised_counters(cpu->pmu);
	return 0;
}

struct os_counters os_driver_counters(uint32_t type, uint64_t config, int cpu)
{
	(void)type, (void)config;
	/* That takes a driver that refuses a group which is too large. */
	return perf_gate() || machine.arch == ARCH_RISCV64
		       ? (struct os_counters){ 0 }
		       : (struct os_counters){ (int)machine.cpus[cpu].pmu->counters, COUNTER_BITS };
}

uint64_t os_context_switches(void)
{
	return this_thread()->switches;
}

uint64_t os_file_limit(void)
{
	boot();
	return (uint64_t)machine.file_limit;
}

void os_survey_begin(void)
{
	this_thread();
}

bool os_survey_is_done(void)
{
	return true;
}

void os_survey_end(struct os_survey *survey)
{
	boot();
	*survey = (struct os_survey){
		.killed = machine.seccomp == SECCOMP_KILLS,
		/* Linux drops the capabilities that it does not know. */
		.rr_capabilities = (uint64_t)machine.rr_caps &
				   ~(machine.version < LINUX(5, 8) ? CAP_PERFMON_BIT : 0),
	};
	COPY(survey->rr_version, machine.rr);
	if (survey->killed)
		return;
	survey->control = perf_gate();
	survey->ring_error = !survey->control && machine.no_locked_memory ? EPERM : 0;
	survey->switch_signals =
		!survey->control && !survey->ring_error && machine.version >= LINUX(6, 10);
	/* A filter answers before the attr is copied; so did a security module, until Linux 6.2. */
	if (survey->control)
		survey->null_attr = machine.seccomp > 0 || machine.syscall_error ||
						    (machine.lsm && machine.version < LINUX(6, 2))
					    ? survey->control
					    : EFAULT;
}
