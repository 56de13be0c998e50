/* The core PMUs. */
#include <stdlib.h>
#include <string.h>

#include "machine/files.h"

#define MAX_SET 5
#define DEVICES "/sys/bus/event_source/devices"

static const char *const event_attributes[] = { ".scale", ".unit", ".per-pkg", ".snapshot" };

static void describe_pmu(const char *device, struct properties *sysfs)
{
	/* An Arm PMU may list a hundred events. Only those that pmucheck uses are read here. */
	static const char *const files[] = {
		"rdpmc",
		"freeze_on_smi",
		"perf_event_mux_interval_ms",
		"events/instructions",
		"events/inst_retired",
		"events/cpu-cycles",
		"events/cpu_cycles",
		"events/cycles",
		"events/ref-cycles",
		"events/branch-instructions",
		"events/br_retired",
		"events/br_mis_pred",
		"events/branch-brs",
	};
	/* For top-down. Without the first of a row, the others are of no use. */
	static const char *const sets[][MAX_SET] = {
		{ "topdown-retiring", "topdown-be-bound", "topdown-fe-bound", "topdown-bad-spec",
		  "slots" },
		{ "topdown-slots-retired", "topdown-slots-issued", "topdown-fetch-bubbles" },
		{ "stall_slot", "stall_slot_backend", "stall_slot_frontend", "op_retired" },
	};
	static const char *const folders[] = { "format", "caps" };
	struct lines names;

	for (size_t i = 0; i < ARRAY_SIZE(files); i++)
		properties_add(sysfs, files[i], file_text("%s/%s", device, files[i]));
	for (size_t set = 0; set < ARRAY_SIZE(sets); set++) {
		for (size_t i = 0; i < MAX_SET && sets[set][i]; i++) {
			const char *name = textf("events/%s", sets[set][i]);
			const char *text = file_text("%s/%s", device, name);

			if (!text && !i)
				break;
			properties_add(sysfs, name, text);
		}
	}
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		directory_names(textf("%s/%s", device, folders[i]), &names);
		for (size_t j = 0; j < names.count; j++) {
			const char *name = textf("%s/%s", folders[i], names.items[j]);

			properties_add(sysfs, text_clean(name), file_text("%s/%s", device, name));
		}
	}
	properties_sort(sysfs);
}

void machine_find_pmus(struct machine *machine)
{
	struct lines names;

	machine->pmus_listed = directory_names(DEVICES, &names);
	NEW_ARRAY(machine->pmus, MAX_PMUS);
	for (size_t i = 0; i < names.count && machine->pmu_count < MAX_PMUS; i++) {
		const char *device = textf(DEVICES "/%s", names.items[i]);
		struct pmu pmu = { .name = text_clean(names.items[i]) };
		const char *list = file_whole(textf("%s/cpus", device));
		/* A core PMU is called "cpu" or has a file `cpus`, which may hold gaps or nothing.
		 */
		const char *type =
			list || text_equal(pmu.name, "cpu") ? file_text("%s/type", device) : NULL;

		if (!type)
			continue;
		cpuset_parse(&pmu.cpus, list ? list : "");
		for (size_t j = 0; !list && j < machine->cpu_count; j++)
			cpuset_add(&pmu.cpus, machine->cpus[j].number);
		pmu.type = (uint32_t)strtoul(type, NULL, 10);
		describe_pmu(device, &pmu.sysfs);
		pmu_finish(&pmu);
		machine->pmus[machine->pmu_count++] = pmu;
	}
	machine_assign_pmus(machine);
}

static int compare_numbered(const void *a, const void *b)
{
	return strverscmp(*(const char *const *)a, *(const char *const *)b);
}

struct lines machine_other_pmus(const struct machine *machine)
{
	static const char *const software[] = { "software", "breakpoint", "tracepoint", "kprobe",
						"uprobe" };
	struct lines names, others = { 0 };

	directory_names(DEVICES, &names);
	for (size_t i = 0; i < names.count; i++) {
		const char *name = text_clean(names.items[i]);
		bool other = text_index(name, software, ARRAY_SIZE(software)) < 0;

		for_each_pmu(pmu, machine)
			other &= !text_equal(pmu->name, name);
		if (other)
			APPEND(others.items, others.count, name);
	}
	SORT(others.items, others.count, compare_numbered);
	return others;
}

void pmu_listed_events(const struct pmu *pmu, struct properties *events)
{
	const char *folder = textf(DEVICES "/%s/events", pmu->name);
	struct lines names;

	*events = (struct properties){ 0 };
	directory_names(folder, &names);
	for (size_t i = 0; i < names.count; i++) {
		/* NAME.scale, NAME.unit and their like describe an event, and hold no terms. */
		const char *dot = strrchr(names.items[i], '.');

		if (text_index(dot, event_attributes, ARRAY_SIZE(event_attributes)) < 0)
			properties_add(events, text_clean(names.items[i]),
				       file_text("%s/%s", folder, names.items[i]));
	}
	properties_sort(events);
}
