/* sysfs and procfs. Files that never change are made at boot; the rest, on demand. */
#include "model.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define DEVICES "/sys/bus/event_source/devices/"
#define CPUS "/sys/devices/system/cpu/"
#define SYSCTL "/proc/sys/kernel/"

static struct file *find_file(const char *path)
{
	/* The last of a description's lines about a path wins. */
	for (size_t i = machine.file_count; i--;)
		if (!strcmp(machine.files[i].path, path))
			return &machine.files[i];
	return NULL;
}

static void add_file(const char *path, const char *text, int error)
{
	if (!find_file(path))
		*APPEND(machine.files, machine.file_count) =
			(struct file){ path, lasting_printf("%s\n", text), error };
}

static const char *decimal(int64_t number)
{
	return lasting_printf("%" PRId64, number);
}

static void add_to_pmu(const struct pmu *pmu, const char *name, const char *text)
{
	add_file(lasting_printf(DEVICES "%s/%s", pmu->name, name), text, 0);
}

/* As the drivers print it: x86 in the terms of its format files, the others as one number. */
static const char *event_terms(const struct pmu *pmu, uint64_t config)
{
	if (machine.arch == ARCH_AARCH64)
		return lasting_printf("event=0x%04" PRIx64, config);

	uint64_t high = pmu->driver == DRIVER_AMD ? config >> 24 & 0xf00 : 0;
	const char *text = lasting_printf("event=0x%02" PRIx64, high | (config & 0xff));

	if (config >> 8 & 0xff)
		text = lasting_printf("%s,umask=0x%02" PRIx64, text, config >> 8 & 0xff);
	text = lasting_printf("%s%s%s", text, config & BIT(18) ? ",edge" : "",
			      config & BIT(23) ? ",inv" : "");
	if (config >> 24 & 0xff)
		text = lasting_printf("%s,cmask=0x%02" PRIx64, text, config >> 24 & 0xff);
	return text;
}

static void list_event(const struct pmu *pmu, const char *name, uint64_t config)
{
	if ((int64_t)config != pmu->lacks)
		add_to_pmu(pmu, lasting_printf("events/%s", name), event_terms(pmu, config));
}

static void add_event(const struct pmu *pmu, const char *name, const char *role)
{
	const struct meaning *meaning = meaning_for(pmu->core, role);

	if (meaning)
		list_event(pmu, name, meaning->config);
}

/* Each event of a range has its code after the name. */
static void list_custom_event(const struct pmu *pmu, const struct custom_event *custom)
{
	const struct meaning *meaning = &custom->meaning;
	struct cpuset shared = custom->cpus;

	cpuset_intersect(&shared, &pmu->cpus);
	if (!meaning->name || !cpuset_count(&shared))
		return;
	if (meaning->config == custom->last) {
		list_event(pmu, meaning->name, meaning->config);
		return;
	}
	for (uint64_t code = meaning->config; code <= custom->last; code++)
		list_event(pmu, lasting_printf("%s_%" PRIx64, meaning->name, code), code);
}

static void list_named_events(const struct pmu *pmu)
{
	for (size_t i = 0; i < machine.custom_count; i++)
		list_custom_event(pmu, &machine.customs[i]);
	for (size_t i = 0; i < pmu->core->meaning_count; i++)
		if (pmu->core->meanings[i].name)
			list_event(pmu, pmu->core->meanings[i].name, pmu->core->meanings[i].config);
}

static void populate_x86(const struct pmu *pmu)
{
	bool intel = pmu->driver == DRIVER_INTEL;

	add_to_pmu(pmu, "format/event", intel ? "config:0-7" : "config:0-7,32-35");
	add_to_pmu(pmu, "format/umask", intel && pmu->wide ? "config:8-15,40-47" : "config:8-15");
	add_to_pmu(pmu, "format/edge", "config:18");
	add_to_pmu(pmu, "format/inv", "config:23");
	add_to_pmu(pmu, "format/cmask", "config:24-31");
	add_to_pmu(pmu, "caps/max_precise", intel ? "3" : "0");
	add_event(pmu, "cpu-cycles", "cycles");
	add_event(pmu, "instructions", "instructions");
	add_event(pmu, "branch-instructions", "all-branches");
	add_file(lasting_printf(DEVICES "%s/rdpmc", pmu->name), decimal(machine.rdpmc),
		 capable(CAP_SYS_ADMIN_BIT) ? 0 : EACCES);
	if (!intel)
		return;
	add_to_pmu(pmu, "format/pc", "config:19");
	add_to_pmu(pmu, "freeze_on_smi", decimal(machine.freeze_on_smi));
	if (pmu->chip)
		add_to_pmu(pmu, "caps/pmu_name", pmu->chip);
	if (pmu->tsx) {
		add_to_pmu(pmu, "format/in_tx", "config:32");
		add_to_pmu(pmu, "format/in_tx_cp", "config:33");
	}
}

static void populate_pmuv3(const struct pmu *pmu)
{
	add_to_pmu(pmu, "format/event", "config:0-15");
	add_to_pmu(pmu, "format/long", "config1:0");
	add_to_pmu(pmu, "format/rdpmc", "config1:1");
	add_to_pmu(pmu, "caps/slots", "0x00000000");
	add_event(pmu, "cpu_cycles", "cycles");
	add_event(pmu, "inst_retired", "instructions");
	add_event(pmu, "br_retired", "all-branches");
	add_event(pmu, "pc_write_retired", "taken-branches");
	add_file(SYSCTL "perf_user_access", decimal(machine.user_access), 0);
}

static void populate_apple(const struct pmu *pmu)
{
	add_to_pmu(pmu, "format/event", pmu->wide ? "config:0-15" : "config:0-7");
	add_event(pmu, "cycles", "cycles");
	add_event(pmu, "instructions", "instructions");
}

/* The legacy driver has no files of its own, and neither lists any event. */
static void populate_sbi(const struct pmu *pmu)
{
	if (!machine.sbi_pmu)
		return;
	add_to_pmu(pmu, "format/event",
		   machine.version < LINUX(6, 18) ? "config:0-47" : "config:0-55");
	add_to_pmu(pmu, "format/firmware", "config:62-63");
	add_file(SYSCTL "perf_user_access", decimal(machine.user_access), 0);
}

/* Intel drops an offline CPU from the list, and Arm keeps it. */
static const char *listed_cpus(const struct pmu *pmu)
{
	struct cpuset cpus = { 0 };

	if (pmu->listed)
		return pmu->listed;
	cpuset_for_each(cpu, &pmu->cpus)
		if (machine.arch == ARCH_AARCH64 || cpu_online(cpu))
			cpuset_add(&cpus, cpu);

	char *list = cpuset_format(&cpus);
	const char *copy = lasting_printf("%s", list);

	free(list);
	return copy;
}

static void populate_pmu(const struct pmu *pmu)
{
	add_to_pmu(pmu, "type", decimal(pmu->type));
	add_to_pmu(pmu, "perf_event_mux_interval_ms", decimal(machine.mux_ms));
	if (strcmp(pmu->name, "cpu"))
		add_to_pmu(pmu, "cpus", listed_cpus(pmu));
	if (pmu->driver == DRIVER_SBI) {
		populate_sbi(pmu);
		return;
	}
	list_named_events(pmu);
	if (pmu->driver == DRIVER_PMUV3)
		populate_pmuv3(pmu);
	else if (pmu->driver == DRIVER_APPLE)
		populate_apple(pmu);
	else
		populate_x86(pmu);
}

static void populate_perf(void)
{
	add_file(SYSCTL "perf_event_paranoid", decimal(machine.paranoid), 0);
	add_file(SYSCTL "perf_event_max_sample_rate", decimal(machine.max_sample_rate), 0);
	/* Not core PMUs, though one has a CPU list and the others none. */
	add_file(DEVICES "software/type", "1", 0);
	if (machine.arch != ARCH_RISCV64)
		add_file(DEVICES "breakpoint/type", "5", 0);
	add_file(DEVICES "uncore_0/type", "7", 0);
	add_file(DEVICES "uncore_0/cpumask", "0", 0);
	for (size_t i = 0; i < machine.pmu_count; i++)
		populate_pmu(&machine.pmus[i]);
}

void files_populate(void)
{
	if (!machine.syscall_error)
		populate_perf();
	add_file(SYSCTL "nmi_watchdog", decimal(machine.watchdog), 0);
	add_file(SYSCTL "yama/ptrace_scope", decimal(machine.ptrace_scope), 0);
	add_file("/proc/cmdline",
		 machine.watchdog && machine.arch == ARCH_AARCH64
			 ? "root=/dev/sda1 ro quiet irqchip.gicv3_pseudo_nmi=1"
			 : "root=/dev/sda1 ro quiet",
		 0);
	add_file("/proc/self/status",
		 lasting_printf("Name:\tpmucheck\nCapPrm:\t%016" PRIx64 "\nCapEff:\t%016" PRIx64
				"\nNoNewPrivs:\t0\nSeccomp:\t%d\nSeccomp_filters:\t%d",
				machine.caps, machine.caps, machine.seccomp ? 2 : 0,
				machine.seccomp != 0),
		 0);
	add_file("/proc/self/uid_map",
		 machine.user_namespace ? "         0       1000          1"
					: "         0          0 4294967295",
		 0);
	add_file(CPUS "vulnerabilities/spec_store_bypass", "Not affected", 0);
}

static void print_cpus(FILE *out, bool only_online)
{
	struct cpuset cpus = { 0 };

	for (int cpu = 0; cpu < machine.cpu_count; cpu++)
		if (!only_online || cpu_online(cpu))
			cpuset_add(&cpus, cpu);

	char *list = cpuset_format(&cpus);

	fprintf(out, "%s\n", list);
	free(list);
}

/* As arch/riscv/kernel/cpu.c prints it. Linux 6.12 does not know Smcntrpmf, and 7.3 does. */
static void print_hart(FILE *out, int cpu)
{
	const struct core *core = machine.cpus[cpu].core;
	char isa[128];

	snprintf(isa, sizeof(isa), "rv64imafdc_zicntr_zicsr_zifencei_zihpm_zca_zcd%s%s%s",
		 machine.isa & ISA_SMCNTRPMF && machine.version >= LINUX(7, 3) ? "_smcntrpmf" : "",
		 machine.isa & ISA_SSCOFPMF ? "_sscofpmf" : "",
		 machine.isa & ISA_XANDESPMU ? "_xandespmu" : "");
	fprintf(out, "hart\t\t: %d\nisa\t\t: %s\nmmu\t\t: sv39\n", cpu, isa);
	fprintf(out, "mvendorid\t: 0x%" PRIx64 "\n", core->mvendorid);
	fprintf(out, "marchid\t\t: 0x%" PRIx64 "\n", core->marchid);
	fprintf(out, "mimpid\t\t: 0x%" PRIx64 "\n", core->mimpid);
	fprintf(out, "hart isa\t: %s\n", isa);
}

static void print_cpuinfo(FILE *out)
{
	for (int cpu = 0; cpu < machine.cpu_count; cpu++) {
		if (!cpu_online(cpu))
			continue;
		fprintf(out, "processor\t: %d\n", cpu);
		if (machine.arch == ARCH_X86_64)
			fprintf(out, "microcode\t: 0x%" PRIx64 "\n", machine.cpus[cpu].microcode);
		if (machine.arch == ARCH_RISCV64)
			print_hart(out, cpu);
		fputc('\n', out);
	}
}

static bool print_cpu_file(FILE *out, int cpu, const char *name)
{
	bool smt = machine.cpus[cpu].smt, arm = machine.arch == ARCH_AARCH64;
	int first = smt ? cpu & ~1 : cpu;

	if (!strcmp(name, "topology/core_id"))
		fprintf(out, "%d\n", first);
	else if (!strcmp(name, "topology/physical_package_id"))
		fputs("0\n", out);
	else if (!strcmp(name, "topology/thread_siblings_list"))
		if (smt && cpu_online(cpu ^ 1))
			fprintf(out, "%d-%d\n", first, first + 1);
		else
			fprintf(out, "%d\n", cpu);
	else if (arm && !strcmp(name, "regs/identification/midr_el1"))
		fprintf(out, "0x%016" PRIx32 "\n", machine.cpus[cpu].core->midr);
	else if (arm && !strcmp(name, "regs/identification/revidr_el1"))
		fputs("0x0000000000000000\n", out);
	else
		return false;
	return true;
}

static bool print_live_file(FILE *out, const char *path)
{
	if (!strncmp(path, CPUS "cpu", strlen(CPUS "cpu"))) {
		char *rest;
		int cpu = (int)strtol(path + strlen(CPUS "cpu"), &rest, 10);

		return *rest == '/' && cpu_online(cpu) && print_cpu_file(out, cpu, rest + 1);
	}
	if (!strcmp(path, CPUS "online"))
		print_cpus(out, true);
	else if (!strcmp(path, CPUS "present") || !strcmp(path, CPUS "possible"))
		print_cpus(out, false);
	else if (!strcmp(path, "/proc/cpuinfo"))
		print_cpuinfo(out);
	else
		return false;
	return true;
}

static int read_live_file(const char *path, char **text)
{
	char *bytes;
	size_t size;
	FILE *out = open_memstream(&bytes, &size);

	if (!out)
		return -ENOMEM;

	bool found = print_live_file(out, path);

	fclose(out);
	if (!found) {
		free(bytes);
		return -ENOENT;
	}
	*text = bytes;
	return 0;
}

static bool is_unmounted(const char *path)
{
	return machine.no_sysfs && !strncmp(path, "/sys/", strlen("/sys/"));
}

int os_read(const char *path, char **text)
{
	boot();
	if (files_exhausted())
		return -EMFILE;
	if (is_unmounted(path))
		return -ENOENT;

	const struct file *file = find_file(path);

	if (!file)
		return read_live_file(path, text);
	if (file->error)
		return -file->error;
	*text = strdup(file->text);
	return *text ? 0 : -ENOMEM;
}

/* Does the file lie under the directory that is the first `length` bytes of `path`? */
static bool lies_under(const struct file *file, const char *path, size_t length)
{
	return file->error != ENOENT && !strncmp(file->path, path, length) &&
	       file->path[length] == '/' && find_file(file->path) == file;
}

static bool first_under(size_t index, size_t length)
{
	for (size_t i = 0; i < index; i++)
		if (lies_under(&machine.files[i], machine.files[index].path, length))
			return false;
	return true;
}

int os_list(const char *path, os_visitor *visit, void *context)
{
	size_t length = strlen(path);
	int result = -ENOENT;

	boot();
	if (files_exhausted())
		return -EMFILE;
	if (is_unmounted(path))
		return -ENOENT;
	if (length && path[length - 1] == '/')
		length--;
	/* Backwards, so that nothing comes to rely on the order. */
	for (size_t i = machine.file_count; i--;) {
		if (!lies_under(&machine.files[i], path, length))
			continue;

		const char *entry = machine.files[i].path + length + 1;
		size_t size = strcspn(entry, "/");
		char name[256];

		result = 0;
		snprintf(name, sizeof(name), "%.*s", (int)size, entry);
		if (first_under(i, length + 1 + size))
			visit(name, context);
	}
	return result;
}

int os_kernel_log(os_visitor *visit, void *context)
{
	boot();
	if (!machine.log_readable && !(machine.log_count && capable(CAP_SYS_ADMIN_BIT)))
		return -EPERM;
	for (size_t i = 0; i < machine.log_count; i++)
		visit(machine.log[i], context);
	return 0;
}
