/* Which CPUs there are, which of them we may use, and what each one is. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "machine/files.h"

#define CPUS "/sys/devices/system/cpu"

/* Without sysfs, as in a bare chroot, only the affinity tells of CPUs. */
static struct cpuset read_list(const char *path, const struct cpuset *at_least)
{
	const char *text = file_whole(path);
	struct cpuset cpus;

	cpuset_parse(&cpus, text ? text : "");
	cpuset_unite(&cpus, at_least);
	return cpus;
}

static int read_topology(int cpu, const char *name)
{
	const char *text = file_text(CPUS "/cpu%d/topology/%s", cpu, name);
	long value = text ? strtol(text, NULL, 10) : -1;

	return value >= 0 && value <= INT32_MAX ? (int)value : -1;
}

void machine_read_cpuinfo(struct machine *machine, cpuinfo_visitor *visit)
{
	struct cpu *cpu = NULL;

	for (char *rest = file_whole("/proc/cpuinfo"), *line; (line = strsep(&rest, "\n"));) {
		char *end = strstr(line, ": ");

		if (!end)
			continue;
		const char *value = end + 2;

		while (end > line && isblank((unsigned char)end[-1]))
			end--;
		*end = '\0';
		if (text_equal(line, "processor"))
			cpu = machine_cpu(machine, (int)strtol(value, NULL, 10));
		else if (cpu)
			visit(cpu, line, value);
	}
}

static void find_cpus(struct machine *machine)
{
	struct cpuset allowed = { 0 };

	os_allowed_cpus(&allowed);
	struct cpuset online = read_list(CPUS "/online", &allowed);
	struct cpuset present = read_list(CPUS "/present", &online);

	NEW_ARRAY(machine->cpus, (size_t)cpuset_count(&present));
	cpuset_for_each(number, &present) {
		struct cpu *cpu = &machine->cpus[machine->cpu_count++];

		cpu->number = number;
		cpu->identity.arch = machine->arch;
		if (!cpuset_has(&allowed, number))
			cpu->presence = cpuset_has(&online, number) ? CPU_NOT_ALLOWED : CPU_OFFLINE;
		cpu->package = read_topology(number, "physical_package_id");
		cpu->core = read_topology(number, "core_id");
		cpu->siblings = file_text(CPUS "/cpu%d/topology/thread_siblings_list", number);
	}
	arch_info[machine->arch]->describe_cpus(machine);
}

void machine_discover(struct machine *machine)
{
	struct os_system system;

	os_describe(&system);
	*machine = (struct machine){
		.arch = system.arch,
		.release = text_clean(system.release),
		.build = text_clean(system.build),
		.environment.lse = system.lse,
	};
	find_cpus(machine);
	machine_find_pmus(machine);
}

void machine_identify(const struct machine *machine, struct cpu *cpu)
{
	struct os_cpuid id;

	if (os_cpuid(&id))
		return;
	cpu->identity = (struct identity){
		.known = true,
		.arch = machine->arch,
		.family = id.family,
		.model = id.model,
		.stepping = id.stepping,
		.hybrid = id.hybrid,
	};
	cpu->advertised = id.counters;
	identity_set_names(&cpu->identity, id.vendor, id.brand);
}
