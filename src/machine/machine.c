/* Questions about a machine, found here or read from a report. None of them does I/O. */
#include "machine/machine.h"

#include <stdlib.h>
#include <string.h>

#include "tables/event.h"

void machine_assign_pmus(struct machine *machine)
{
	for (size_t i = 0; i < machine->cpu_count; i++) {
		struct cpu *cpu = &machine->cpus[i];

		for (size_t j = 0; j < machine->pmu_count && !cpu->pmu; j++)
			if (cpuset_has(&machine->pmus[j].cpus, cpu->number))
				cpu->pmu = &machine->pmus[j];
	}
}

static int compare_number(const void *number, const void *cpu)
{
	return COMPARE(*(const int *)number, ((const struct cpu *)cpu)->number);
}

struct cpu *machine_cpu(const struct machine *machine, int number)
{
	return bsearch(&number, machine->cpus, machine->cpu_count, sizeof(struct cpu),
		       compare_number);
}

void machine_cpus_that_are(const struct machine *machine, enum presence one, enum presence other,
			   struct cpuset *cpus)
{
	*cpus = (struct cpuset){ 0 };
	for (size_t i = 0; i < machine->cpu_count; i++)
		if (machine->cpus[i].presence == one || machine->cpus[i].presence == other)
			cpuset_add(cpus, machine->cpus[i].number);
}

static int compare_properties(const void *a, const void *b)
{
	return strcmp(((const struct property *)a)->name, ((const struct property *)b)->name);
}

void properties_sort(struct properties *properties)
{
	if (properties->count)
		qsort(properties->items, properties->count, sizeof(struct property),
		      compare_properties);
}

const char *property_get(const struct properties *properties, const char *name)
{
	for (size_t i = 0; i < properties->count; i++)
		if (!strcmp(properties->items[i].name, name))
			return properties->items[i].value;
	return NULL;
}

int64_t machine_setting(const struct machine *machine, const char *name, int64_t absent)
{
	const char *value = property_get(&machine->settings, name);

	return value ? strtoll(value, NULL, 10) : absent;
}

/* The bits that a format such as "config:0-7,32-35" gives to `field`. */
static uint64_t format_bits(const char *format, const char *field)
{
	struct cpuset bits;

	if (!format || !text_starts(format, field) || cpuset_parse(&bits, format + strlen(field)))
		return 0;
	return bits.words[0];
}

uint64_t pmu_dropped_bits(const struct pmu *pmu, enum arch arch, uint64_t config)
{
	uint64_t listed = 0;

	for (size_t i = 0; pmu && i < pmu->sysfs.count; i++)
		if (text_starts(pmu->sysfs.items[i].name, "format/"))
			listed |= format_bits(pmu->sysfs.items[i].value, "config:");
	if (!listed)
		return 0;
	return config & ~listed & ~(arch == ARCH_X86_64 ? X86_KERNEL_BITS : 0);
}

bool pmu_named_event(const struct pmu *pmu, const char *name, uint64_t *config)
{
	const char *terms = pmu ? property_get(&pmu->sysfs, name) : NULL;
	char *end;

	if (!terms || !text_starts(terms, "event="))
		return false;
	*config = strtoull(terms + strlen("event="), &end, 0);
	return !*end;
}

uint64_t pmu_user_access(const struct pmu *pmu)
{
	return pmu ? format_bits(property_get(&pmu->sysfs, "format/rdpmc"), "config1:") : 0;
}
