/* The description language; see README. */
#include "model.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct key {
	const char *name;
	size_t offset;
	void (*parse)(void *field, char *value);
};

static int find_name(const char *word, const char *const names[], int count, const char *what)
{
	for (int i = 0; i < count; i++)
		if (!strcmp(word, names[i]))
			return i;
	die("unknown %s '%s'", what, word);
}

static void as_number(void *field, char *value)
{
	*(int64_t *)field = parse_number(value);
}

static void as_positive(void *field, char *value)
{
	as_number(field, value);
	if (*(int64_t *)field < 1)
		die("expected 1 or more, not '%s'", value);
}

static void as_flags(void *field, char *value)
{
	*(int64_t *)field = 0;
	for (const char *word; (word = strsep(&value, ","));)
		*(int64_t *)field |= parse_number(word);
}

static void as_text(void *field, char *value)
{
	*(const char **)field = value;
}

static void as_cpus(void *field, char *value)
{
	parse_cpus(field, value);
}

static void as_counters(void *field, char *value)
{
	*(uint64_t *)field = parse_counters(value);
}

static void as_class(void *field, char *value)
{
	*(int64_t *)field = parse_feature(value);
}

static void as_rate(void *field, char *value)
{
	char *end;
	double rate = strtod(value, &end);

	if (*end || !(rate > 0 && rate <= 1))
		die("expected a rate above 0 and up to 1, not '%s'", value);
	*(double *)field = rate;
}

static void as_circumstances(void *field, char *value)
{
	for (const char *word; (word = strsep(&value, ","));)
		*(uint64_t *)field |=
			BIT(find_name(word, circumstance_names, CIRCUMSTANCES, "circumstance"));
}

static const struct key machine_keys[] = {
	{ "seed", offsetof(struct machine, seed), as_number },
	{ "kernel", offsetof(struct machine, kernel), as_text },
	{ "build", offsetof(struct machine, build), as_text },
	{ "brand", offsetof(struct machine, brand), as_text },
	{ "hypervisor", offsetof(struct machine, hypervisor), as_text },
	{ "rr", offsetof(struct machine, rr), as_text },
	{ "rr-caps", offsetof(struct machine, rr_caps), as_flags },
	{ "paranoid", offsetof(struct machine, paranoid), as_number },
	{ "ban", offsetof(struct machine, ban), as_number },
	{ "lsm", offsetof(struct machine, lsm), as_number },
	{ "caps", offsetof(struct machine, caps), as_flags },
	{ "user-namespace", offsetof(struct machine, user_namespace), as_number },
	{ "seccomp", offsetof(struct machine, seccomp), as_number },
	{ "syscall-error", offsetof(struct machine, syscall_error), as_number },
	{ "ptrace-scope", offsetof(struct machine, ptrace_scope), as_number },
	{ "ptrace-error", offsetof(struct machine, ptrace_error), as_number },
	{ "watchdog", offsetof(struct machine, watchdog), as_number },
	{ "user-access", offsetof(struct machine, user_access), as_number },
	{ "rdpmc", offsetof(struct machine, rdpmc), as_number },
	{ "freeze-on-smi", offsetof(struct machine, freeze_on_smi), as_number },
	{ "file-limit", offsetof(struct machine, file_limit), as_positive },
	{ "no-sysfs", offsetof(struct machine, no_sysfs), as_number },
	{ "lse", offsetof(struct machine, lse), as_number },
	{ "breakpoints", offsetof(struct machine, breakpoints), as_number },
	{ "mux-ms", offsetof(struct machine, mux_ms), as_positive },
	{ "max-sample-rate", offsetof(struct machine, max_sample_rate), as_positive },
	{ "coarse-clock", offsetof(struct machine, coarse_clock), as_number },
	{ "stopped", offsetof(struct machine, stopped), as_number },
	{ "extensions", offsetof(struct machine, extensions), as_flags },
	{ "no-locked-memory", offsetof(struct machine, no_locked_memory), as_number },
	{ "ring-error", offsetof(struct machine, ring_error), as_number },
	{ "isa", offsetof(struct machine, isa), as_flags },
	{ "maps", offsetof(struct machine, maps), as_flags },
	{ "sbi-pmu", offsetof(struct machine, sbi_pmu), as_number },
	{ "vendor-pmu", offsetof(struct machine, vendor_pmu), as_number },
	{ "fixed-fallback", offsetof(struct machine, fixed_fallback), as_number },
	{ 0 },
};

static const struct key cpu_keys[] = {
	{ "offline", offsetof(struct cpu, offline), as_number },
	{ "forbidden", offsetof(struct cpu, forbidden), as_number },
	{ "smt", offsetof(struct cpu, smt), as_number },
	{ "held", offsetof(struct cpu, held), as_number },
	{ "held-for", offsetof(struct cpu, held_for), as_number },
	{ "skid", offsetof(struct cpu, skid), as_number },
	{ "interrupt-gap", offsetof(struct cpu, interrupt_gap), as_positive },
	{ "spec-lock-map", offsetof(struct cpu, spec_lock_map), as_number },
	{ "microcode", offsetof(struct cpu, microcode), as_number },
	{ "busy", offsetof(struct cpu, busy), as_number },
	{ 0 },
};

static const struct key pmu_keys[] = {
	{ "cpus", offsetof(struct pmu, cpus), as_cpus },
	{ "listed", offsetof(struct pmu, listed), as_text },
	{ "chip", offsetof(struct pmu, chip), as_text },
	{ "type", offsetof(struct pmu, type), as_positive },
	{ "counters", offsetof(struct pmu, counters), as_positive },
	{ "wide", offsetof(struct pmu, wide), as_number },
	{ "tsx", offsetof(struct pmu, tsx), as_number },
	{ "min-period", offsetof(struct pmu, min_period), as_number },
	{ "interrupt", offsetof(struct pmu, interrupt), as_number },
	{ "lacks", offsetof(struct pmu, lacks), as_number },
	{ 0 },
};

static const struct key fault_keys[] = {
	{ "cpus", offsetof(struct fault, cpus), as_cpus },
	{ "event", offsetof(struct fault, event), as_number },
	{ "counter", offsetof(struct fault, counters), as_counters },
	{ "when", offsetof(struct fault, when), as_circumstances },
	{ "amount", offsetof(struct fault, amount), as_number },
	{ "errno", offsetof(struct fault, amount), as_positive },
	{ "to", offsetof(struct fault, amount), as_number },
	{ "class", offsetof(struct fault, class), as_class },
	{ "probe", offsetof(struct fault, probe), as_text },
	{ "name", offsetof(struct fault, instruction), as_text },
	{ "nth", offsetof(struct fault, nth), as_positive },
	{ "every", offsetof(struct fault, every), as_positive },
	{ "after", offsetof(struct fault, after), as_positive },
	{ "rate", offsetof(struct fault, rate), as_rate },
	{ 0 },
};

/* Cuts KEY=VALUE or KEY="VALUE" off the line, and finds the key. */
static const struct key *next_pair(char **line, const struct key *keys, char **value)
{
	const char *name = strsep(line, "=");

	if (!*line)
		die("expected KEY=VALUE, not '%s'", name);

	bool quoted = **line == '"';

	*line += quoted;
	*value = strsep(line, quoted ? "\"" : " \t");
	if (*line)
		*line += strspn(*line, " \t");
	for (; keys->name; keys++)
		if (!strcmp(keys->name, name))
			return keys;
	die("unknown key '%s'", name);
}

static void set_keys(void *object, const struct key *keys, char *line)
{
	while (line && *line) {
		char *value;
		const struct key *key = next_pair(&line, keys, &value);

		key->parse((char *)object + key->offset, value);
	}
}

static uint32_t identity_field(char **rest)
{
	return *rest ? (uint32_t)parse_number(strsep(rest, "/")) : 0;
}

/* These use all 64 bits. */
static uint64_t identity_register(char **rest)
{
	const char *word = strsep(rest, "/");
	char *end;
	uint64_t value = strtoull(word, &end, 16);

	if (end == word || *end)
		die("expected a number in hex, not '%s'", word);
	return value;
}

static void parse_identity(struct core *core)
{
	char *rest = lasting_printf("%s", core->identity);

	if (!strchr(rest, '/'))
		die("expected VENDOR/FAMILY/MODEL[/LEAF-1A], IMPLEMENTER/PART or "
		    "MVENDORID/MARCHID/MIMPID");
	if (*rest == '0' && strchr(rest, '/') != strrchr(rest, '/')) {
		core->arch = ARCH_RISCV64;
		core->mvendorid = identity_register(&rest);
		core->marchid = identity_register(&rest);
		core->mimpid = identity_register(&rest);
		return;
	}
	if (*rest == '0') {
		uint32_t implementer = identity_field(&rest);

		core->arch = ARCH_AARCH64;
		core->midr = implementer << 24 | 0xf0000 | identity_field(&rest) << 4;
		return;
	}
	core->arch = ARCH_X86_64;
	snprintf(core->cpuid.vendor, sizeof(core->cpuid.vendor), "%s", strsep(&rest, "/"));
	/* A description cannot hold the spaces of Zhaoxin's "  Shanghai  ". */
	for (char *at = core->cpuid.vendor; (at = strchr(at, '_'));)
		*at = ' ';
	core->cpuid.family = identity_field(&rest);
	core->cpuid.model = identity_field(&rest);
	core->cpuid.hybrid = identity_field(&rest);
}

static void take_core(char *line)
{
	struct core *core = APPEND(machine.cores, machine.core_count);
	struct cpuset cpus;

	parse_cpus(&cpus, need_word(&line, "a CPU list"));
	core->uarch = need_word(&line, "a core of meanings.tsv");
	core->identity = need_word(&line, "an identity");
	parse_identity(core);
	machine.arch = core->arch;
	cpuset_for_each(cpu, &cpus) {
		if (!machine.cpus[cpu].core) {
			machine.cpus[cpu].skid = 30;
			machine.cpus[cpu].interrupt_gap = 100000;
			machine.cpus[cpu].microcode = 1;
		}
		machine.cpus[cpu].core = core;
		if (cpu >= machine.cpu_count)
			machine.cpu_count = cpu + 1;
	}
}

static void take_on(char *line)
{
	struct cpuset cpus;

	parse_cpus(&cpus, need_word(&line, "a CPU list"));
	while (line && *line) {
		char *value;
		const struct key *key = next_pair(&line, cpu_keys, &value);

		cpuset_for_each(cpu, &cpus) {
			if (!machine.cpus[cpu].core)
				die("CPU %d has no core", cpu);
			key->parse((char *)&machine.cpus[cpu] + key->offset, value);
		}
	}
}

struct pmu *pmu_named(const char *name)
{
	for (size_t i = 0; i < machine.pmu_count; i++)
		if (!strcmp(machine.pmus[i].name, name))
			return &machine.pmus[i];

	struct pmu *pmu = APPEND(machine.pmus, machine.pmu_count);

	*pmu = (struct pmu){ .name = name, .wide = UNSET, .lacks = UNSET, .interrupt = 1 };
	memset(&pmu->cpus, 0xff, sizeof(pmu->cpus));
	return pmu;
}

static void take_pmu(char *line)
{
	const char *name = need_word(&line, "a PMU's name");

	machine.no_pmu = !strcmp(name, "none");
	if (machine.no_pmu)
		machine.pmu_count = 0;
	else
		set_keys(pmu_named(name), pmu_keys, line);
}

static void take_fault(char *line)
{
	struct fault *fault = APPEND(machine.faults, machine.fault_count);
	int kind = find_name(need_word(&line, "a fault"), fault_names, FAULT_KINDS, "fault");

	*fault = (struct fault){
		.kind = kind, .event = UNSET, .class = UNSET, .every = 1, .rate = 1
	};
	memset(&fault->cpus, 0xff, sizeof(fault->cpus));
	set_keys(fault, fault_keys, line);
}

static void take_event(char *line)
{
	struct custom_event *custom = APPEND(machine.customs, machine.custom_count);

	parse_cpus(&custom->cpus, need_word(&line, "a CPU list"));

	char *codes = need_word(&line, "a code, or a range of them");

	custom->meaning.config = (uint64_t)parse_number(strsep(&codes, "-"));
	custom->meaning.role = "custom";
	custom->last = codes ? (uint64_t)parse_number(codes) : custom->meaning.config;
	if (custom->last < custom->meaning.config)
		die("the range of codes runs backwards");
	meaning_parse(&custom->meaning, line);
}

static void take_set(char *line)
{
	set_keys(&machine, machine_keys, line);
}

static void take_file(char *line)
{
	const char *path = need_word(&line, "a path");

	*APPEND(machine.files, machine.file_count) =
		(struct file){ .path = path, .text = lasting_printf("%s\n", line) };
}

static void take_unreadable(char *line)
{
	const char *path = need_word(&line, "a path");
	int error = (int)parse_number(need_word(&line, "an errno"));

	*APPEND(machine.files, machine.file_count) = (struct file){ .path = path, .error = error };
}

static void take_log(char *line)
{
	*APPEND(machine.log, machine.log_count) = line;
	machine.log_readable = true;
}

static void take_include(char *line)
{
	const char *name = need_word(&line, "a machine");

	description_load(lasting_printf("%s/machines/%s.txt", MODEL_FOLDER, name));
}

static const struct {
	const char *word;
	void (*take)(char *line);
} statements[] = {
	{ "include", take_include }, { "core", take_core },
	{ "pmu", take_pmu },	     { "on", take_on },
	{ "set", take_set },	     { "fault", take_fault },
	{ "file", take_file },	     { "unreadable", take_unreadable },
	{ "log", take_log },	     { "event", take_event },
};

static void take_line(char *line)
{
	const char *word = need_word(&line, "a statement");

	for (size_t i = 0; i < LENGTH(statements); i++) {
		if (!strcmp(word, statements[i].word)) {
			statements[i].take(line);
			return;
		}
	}
	die("unknown statement '%s'", word);
}

void description_load(const char *path)
{
	read_lines(path, take_line);
}
