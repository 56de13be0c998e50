/* From a description to a whole machine: whatever it leaves unsaid gets a healthy default. */
#include "model.h"

#include <linux/perf_event.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_DYNAMIC_TYPE 8

struct machine machine;

static const struct {
	const char *pmu_name;
	int64_t counters;
	uint64_t config_mask, wide_mask;
} drivers[] = {
	[DRIVER_INTEL] = { "cpu", 4, 0xff84ffff, UINT64_C(0xff) << 40 },
	[DRIVER_AMD] = { "cpu", 6, 0xfff84ffff, 0 },
	[DRIVER_PMUV3] = { "armv8_pmuv3_0", 6, 0xffff, 0 },
	[DRIVER_APPLE] = { "apple_firestorm_pmu", 10, 0xff, 0xff00 },
	[DRIVER_SBI] = { "cpu", 4, BIT(48) - 1, 0 },
};

/* An Apple identity over Arm's events is a guest on a Mac. */
static enum driver driver_of(const struct core *core)
{
	if (core->arch == ARCH_X86_64)
		return strcmp(core->cpuid.vendor, "GenuineIntel") ? DRIVER_AMD : DRIVER_INTEL;
	if (core->arch == ARCH_RISCV64)
		return DRIVER_SBI;
	return strncmp(core->uarch, "apple", strlen("apple")) ? DRIVER_PMUV3 : DRIVER_APPLE;
}

static bool needs_wide_configs(const struct pmu *pmu)
{
	for (size_t i = 0; i < pmu->core->meaning_count; i++)
		if (pmu->core->meanings[i].config & drivers[pmu->driver].wide_mask)
			return true;
	return false;
}

static void claim_cpus(struct pmu *pmu)
{
	struct cpuset present = { 0 };

	for (int cpu = 0; cpu < machine.cpu_count; cpu++)
		cpuset_add(&present, cpu);
	cpuset_intersect(&pmu->cpus, &present);
	cpuset_for_each(cpu, &pmu->cpus) {
		if (machine.cpus[cpu].pmu)
			die("CPU %d has two PMUs", cpu);
		machine.cpus[cpu].pmu = pmu;
	}
}

static void register_pmu(struct pmu *pmu)
{
	claim_cpus(pmu);

	int first = cpuset_next(&pmu->cpus, -1);
	bool raw = !strcmp(pmu->name, "cpu") || !strcmp(pmu->name, "cpu_core");

	pmu->core = machine.cpus[first < 0 ? 0 : first].core;
	pmu->driver = driver_of(pmu->core);
	if (!pmu->type)
		pmu->type = raw ? PERF_TYPE_RAW : FIRST_DYNAMIC_TYPE + (pmu - machine.pmus);
	if (!pmu->counters)
		pmu->counters = drivers[pmu->driver].counters;
	if (pmu->counters > CYCLE_COUNTER)
		die("%s has more than %d counters", pmu->name, CYCLE_COUNTER);
	if (pmu->wide == UNSET)
		pmu->wide = needs_wide_configs(pmu);
	pmu->config_mask = drivers[pmu->driver].config_mask;
	if (pmu->wide)
		pmu->config_mask |= drivers[pmu->driver].wide_mask;
	if (pmu->driver == DRIVER_SBI)
		sbi_register(pmu);
}

static void set_defaults(void)
{
	machine.kernel = "6.12.0";
	machine.build = "#1 SMP PREEMPT_DYNAMIC";
	machine.brand = "Model CPU";
	machine.rr = "";
	machine.seed = 1;
	machine.paranoid = 1;
	machine.user_access = 1;
	machine.rdpmc = 1;
	machine.freeze_on_smi = 1;
	machine.file_limit = 1024;
	machine.lse = 1;
	machine.breakpoints = 4;
	machine.mux_ms = 4;
	machine.max_sample_rate = 100000;
	machine.extensions = UNSET;
	machine.isa = ISA_SSCOFPMF | ISA_SMCNTRPMF;
	machine.maps = MAPS_RAW | MAPS_GENERIC | MAPS_FIXED;
	machine.sbi_pmu = 1;
	machine.vendor_pmu = 1;
	machine.fixed_fallback = 1;
}

static bool among(const char *uarch, const char *list)
{
	return strstr(list, lasting_printf(" %s ", uarch));
}

/* A core that has AVX-512 only in some products gets it from the description. */
static int64_t usual_extensions(const struct core *core)
{
	if (core->arch != ARCH_X86_64 ||
	    among(core->uarch, " merom penryn nehalem westmere silvermont airmont goldmont "
			       "goldmont-plus tremont "))
		return 0;
	if (among(core->uarch, " sandy-bridge ivy-bridge bulldozer jaguar puma "))
		return NEEDS_AVX;
	if (among(core->uarch,
		  " knights-landing palm-cove willow-cove cypress-cove zen4 zen5 zen6 "))
		return NEEDS_AVX | NEEDS_FMA | NEEDS_AVX512;
	return NEEDS_AVX | NEEDS_FMA;
}

static void check_description(void)
{
	char *rest;
	long major = strtol(machine.kernel, &rest, 10);

	if (*rest != '.')
		die("'%s' is no kernel release", machine.kernel);
	machine.version = (int)LINUX(major, strtol(rest + 1, NULL, 10));
	for (int cpu = 0; cpu == 0 || cpu < machine.cpu_count; cpu++)
		if (!machine.cpus[cpu].core || machine.cpus[cpu].core->arch != machine.arch)
			die("CPU %d has no core, or one of another architecture", cpu);
}

static void boot_once(void)
{
	const char *path = getenv("PMUCHECK_MODEL");

	if (!path)
		die("set PMUCHECK_MODEL to a machine's description");
	set_defaults();
	description_load(path);
	check_description();
	if (machine.extensions == UNSET)
		machine.extensions = usual_extensions(machine.cpus[0].core);
	meanings_load();
	traces_load(machine.arch);
	if (!machine.pmu_count && !machine.no_pmu)
		pmu_named(drivers[driver_of(machine.cpus[0].core)].pmu_name);
	for (size_t i = 0; i < machine.pmu_count; i++)
		register_pmu(&machine.pmus[i]);
	for (size_t i = 0; i < machine.fault_count; i++)
		machine.faults[i].chances =
			lasting((size_t)machine.cpu_count * sizeof(*machine.faults[i].chances));
	files_populate();
}

void boot(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;

	pthread_once(&once, boot_once);
}

bool cpu_online(int cpu)
{
	return cpu >= 0 && cpu < machine.cpu_count && !machine.cpus[cpu].offline &&
	       !machine.cpus[cpu].unplugged;
}

bool cpu_usable(int cpu)
{
	return cpu_online(cpu) && !machine.cpus[cpu].forbidden;
}

/* Capabilities count only in the initial user namespace. */
bool capable(uint64_t capability)
{
	return !machine.user_namespace && (uint64_t)machine.caps & capability;
}
