/* Questions about a machine, found here or read from a report. None of them does I/O. */
#include "machine/machine.h"

#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "tables/event.h"

void machine_assign_pmus(struct machine *machine)
{
	for_each_cpu(cpu, machine)
		for_each_pmu(pmu, machine)
			if (!cpu->pmu && cpuset_has(&pmu->cpus, cpu->number))
				cpu->pmu = pmu;
}

/* A CPU's number is its first member. */
static int compare_numbers(const void *a, const void *b)
{
	return COMPARE(*(const int *)a, *(const int *)b);
}

void machine_sort_cpus(struct machine *machine)
{
	SORT(machine->cpus, machine->cpu_count, compare_numbers);
}

struct cpu *machine_cpu(const struct machine *machine, int number)
{
	/* CPUs are mostly numbered without gaps. */
	if ((size_t)number < machine->cpu_count && machine->cpus[number].number == number)
		return &machine->cpus[number];
	return machine->cpu_count ? bsearch(&number, machine->cpus, machine->cpu_count,
					    sizeof(struct cpu), compare_numbers)
				  : NULL;
}

struct cpuset machine_cpus_that_are(const struct machine *machine, enum presence presence)
{
	struct cpuset cpus = { 0 };

	for_each_cpu(cpu, machine)
		if (cpu->presence == presence)
			cpuset_add(&cpus, cpu->number);
	return cpus;
}

/* The setting is 1 without an NMI too, if the CPUs watch each other as in Debian's 6.12. */
bool machine_watchdog_has_counter(const struct machine *machine)
{
	const char *parameter = arch_info[machine->arch]->nmi_parameter;
	bool has_nmi = arch_info[machine->arch]->has_nmi;

	for (size_t i = 0; parameter && i < machine->parameters.count; i++)
		if (text_starts(machine->parameters.items[i], parameter))
			has_nmi = !strstr(machine->parameters.items[i], "=0");
	return has_nmi && machine_setting(machine, "nmi_watchdog", 0);
}

/* A kernel without perf events, or a strict security policy, hides only the PMUs. */
bool machine_lacks_sysfs(const struct machine *machine)
{
	for_each_cpu(cpu, machine)
		if (cpu->siblings)
			return false;
	return !machine->pmus_listed;
}

static int compare_properties(const void *a, const void *b)
{
	return strcmp(((const struct property *)a)->name, ((const struct property *)b)->name);
}

void properties_sort(struct properties *properties)
{
	SORT(properties->items, properties->count, compare_properties);
}

const char *property_get(const struct properties *properties, const char *name)
{
	for (size_t i = 0; i < properties->count; i++)
		if (!strcmp(properties->items[i].name, name))
			return properties->items[i].value;
	return NULL;
}

const char *pmu_file(const struct pmu *pmu, const char *name)
{
	return pmu ? property_get(&pmu->sysfs, name) : NULL;
}

int64_t machine_setting(const struct machine *machine, const char *name, int64_t absent)
{
	const char *value = property_get(&machine->settings, name);

	return value ? strtoll(value, NULL, 10) : absent;
}

const struct os_rr_trial *rr_trial_for(const struct machine *machine, const struct cpu *cpu)
{
	const struct confirmation *confirmation = &machine->confirmation;

	for (size_t i = 0; i < confirmation->count; i++)
		if (cpus_alike(cpu, machine_cpu(machine, confirmation->trials[i].cpu)))
			return &confirmation->trials[i];
	return NULL;
}

bool boot_line_is_about_the_driver(const char *line)
{
	for (enum arch arch = 0; arch < ARCH_COUNT; arch++)
		for (const char *const *start = arch_info[arch]->driver_lines; *start; start++)
			if (text_starts(line, *start))
				return true;
	return false;
}

bool pmu_shares_instruction_clock(const struct machine *machine, const struct pmu *pmu)
{
	const char *const *lacked = arch_info[machine->arch]->emulated_pmu_lacks;

	return *lacked && pmu && machine->cpu_count > 1 &&
	       text_equal(machine->environment.hypervisor, "qemu") &&
	       !property_get(&pmu->sysfs, lacked[0]) && !property_get(&pmu->sysfs, lacked[1]);
}

const char *counters_text(struct os_counters counters)
{
	return textf("%d general counter%s%s", counters.number, plural((uint64_t)counters.number),
		     counters.bits ? textf(" of %d bits", counters.bits) : "");
}

/* Debian's release stays at "6.1.0", and its build names the true one. */
const char *machine_kernel_version(const struct machine *machine)
{
	const char *debian = strstr(machine->build, "Debian ");

	return debian ? debian + strlen("Debian ") : machine->release;
}
