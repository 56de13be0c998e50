/* A report's "machine". */
#include <string.h>

#include "arch/arch.h"
#include "evidence/parts.h"
#include "machine/files.h"

#define MAX_ERRNO 4095
/* The tables are searched once for each. A real machine has a handful. */
#define MAX_CPU_KINDS 256

static const char *const presence_names[PRESENCE_COUNT] = { "usable", "offline", "not-allowed",
							    "left", "starved" };

static void read_lines(struct field field, struct lines *lines)
{
	for_each_field(line, field, MAX_PROPERTIES)
		APPEND(lines->items, lines->count, field_text(line));
}

static json_t *write_properties(const struct properties *properties)
{
	json_t *object = json_object();

	for_each_in(property, properties->items, properties->count)
		json_set_text(object, property->name, property->value);
	return object;
}

static void read_properties(struct field field, struct properties *properties)
{
	const char *name;
	json_t *value;

	if (field_size(field, MAX_PROPERTIES))
		json_object_foreach(field.json, name, value)
			properties_add(properties, text_clean(name),
				       field_text(field_of(&field, name)));
	properties_sort(properties);
}

static json_t *write_environment(const struct environment *found)
{
	return JSON_OBJECT({ "guest", json_boolean(found->guest) },
			   { "hypervisor", json_text(found->hypervisor) },
			   { "container", json_text(found->container) },
			   { "android", json_boolean(found->android) },
			   { "lse", json_boolean(found->lse) },
			   { "seccomp", json_boolean(found->seccomp) },
			   { "user_namespace", json_boolean(found->user_namespace) },
			   { "capabilities", json_hex(found->capabilities) },
			   { "ring_pages", json_nonzero(found->ring_pages) });
}

static void read_environment(struct field field, struct environment *found)
{
	field_is_object(field);
	found->guest = field_flag(field_of(&field, "guest"));
	found->hypervisor = field_text_or(field_of(&field, "hypervisor"), NULL);
	found->container = field_text_or(field_of(&field, "container"), NULL);
	found->android = field_flag(field_of(&field, "android"));
	found->lse = field_flag(field_of(&field, "lse"));
	found->seccomp = field_flag(field_of(&field, "seccomp"));
	found->user_namespace = field_flag(field_of(&field, "user_namespace"));
	found->capabilities = field_hex(field_of(&field, "capabilities"), UINT64_MAX);
	found->ring_pages = field_integer_or(field_of(&field, "ring_pages"), -1, INT64_MAX, 0);
}

static json_t *write_survey(const struct os_survey *survey)
{
	return JSON_OBJECT(
		{ "control_errno", json_integer(survey->control) },
		{ "null_attr_errno", json_integer(survey->null_attr) },
		{ "ring_errno", json_nonzero(survey->ring_error) },
		{ "killed", json_boolean(survey->killed) },
		{ "switch_signals", json_boolean(survey->switch_signals) },
		{ "rr_version", json_text(*survey->rr_version ? survey->rr_version : NULL) },
		{ "rr_capabilities", json_hex(survey->rr_capabilities) },
		{ "rr_failure", survey->rr_query.end ? rr_run_write(&survey->rr_query) : NULL });
}

static void read_survey(struct field field, struct os_survey *survey)
{
	struct field version = field_of(&field, "rr_version");
	const char *text = field_text_or(version, "");

	field_is_object(field);
	survey->control = (int)field_integer(field_of(&field, "control_errno"), 0, MAX_ERRNO);
	survey->null_attr = (int)field_integer(field_of(&field, "null_attr_errno"), 0, MAX_ERRNO);
	survey->ring_error = (int)field_integer_or(field_of(&field, "ring_errno"), 0, MAX_ERRNO, 0);
	survey->killed = field_flag(field_of(&field, "killed"));
	survey->switch_signals = field_flag(field_of(&field, "switch_signals"));
	if (text[strspn(text, "0123456789.")] && strcmp(text, "master") != 0)
		field_fail(version, "expected a version such as \"5.9.0\"");
	snprintf(survey->rr_version, sizeof(survey->rr_version), "%s", text);
	survey->rr_capabilities = field_hex(field_of(&field, "rr_capabilities"), UINT64_MAX);
	if (field_given(field_of(&field, "rr_failure")))
		rr_run_read(field_of(&field, "rr_failure"), &survey->rr_query);
}

static json_t *write_counters(struct os_counters counters)
{
	return counters.number ? JSON_OBJECT({ "number", json_integer(counters.number) },
					     { "bits", json_integer(counters.bits) })
			       : NULL;
}

static struct os_counters read_counters(struct field field)
{
	return (struct os_counters){ (int)field_integer_or(field_of(&field, "number"), 0, 255, 0),
				     (int)field_integer_or(field_of(&field, "bits"), 0, 255, 0) };
}

static void read_pmu(struct field field, struct pmu *pmu)
{
	/* Remedies put this name into paths under /sys, in commands that run as root. */
	pmu->name = text_file_name(field_text(field_of(&field, "name")));
	pmu->type = (uint32_t)field_integer(field_of(&field, "type"), 0, UINT32_MAX);
	field_cpus(field_of(&field, "cpus"), &pmu->cpus);
	read_properties(field_of(&field, "sysfs"), &pmu->sysfs);
	pmu->advertised = read_counters(field_of(&field, "cpuid_counters"));
	pmu->driver = read_counters(field_of(&field, "kernel_counters"));
	pmu_finish(pmu);
}

static bool same_kind(const struct cpu *a, const struct cpu *b)
{
	return a->presence == b->presence && identity_equal(&a->identity, &b->identity) &&
	       text_equal(a->microcode, b->microcode);
}

/* Like CPUs share an entry. */
static json_t *write_cpus(const struct machine *machine)
{
	const struct arch_info *arch = arch_info[machine->arch];
	json_t *array = json_array();
	struct cpuset written = { 0 };

	for_each_cpu(cpu, machine) {
		if (cpuset_has(&written, cpu->number))
			continue;
		struct cpuset alike = { 0 };

		for_each_cpu(other, machine)
			if (same_kind(cpu, other))
				cpuset_add(&alike, other->number);
		cpuset_unite(&written, &alike);
		JSON_APPEND(array, { "cpus", json_cpu_list(&alike) },
			    { "state", json_string(presence_names[cpu->presence]) },
			    { "identity", cpu->identity.known ? arch->identity_write(&cpu->identity)
							      : json_null() },
			    { "microcode", json_text(cpu->microcode) });
	}
	return array;
}

static void read_cpus(struct field groups, struct machine *machine)
{
	struct cpuset all = { 0 }, cpus;

	for_each_field(group, groups, MAX_CPU_KINDS) {
		struct field identity = field_of(&group, "identity"),
			     list = field_of(&group, "cpus");
		struct cpu like = { .identity.arch = machine->arch, .package = -1, .core = -1 };

		like.presence = field_choice(field_of(&group, "state"), "state", presence_names,
					     PRESENCE_COUNT);
		if (field_given(identity))
			like.identity = arch_info[machine->arch]->identity_read(identity);
		like.microcode = field_text_or(field_of(&group, "microcode"), NULL);
		field_cpus(list, &cpus);
		cpuset_for_each(number, &cpus) {
			like.number = number;
			if (cpuset_has(&all, number))
				field_fail(list, "CPU %d is listed twice", number);
			APPEND(machine->cpus, machine->cpu_count, like);
		}
		cpuset_unite(&all, &cpus);
	}
	machine_sort_cpus(machine);
}

static void read_place(struct field field, struct machine *machine)
{
	struct field number = field_of(&field, "cpu");
	struct cpu *cpu = machine_cpu(machine, (int)field_integer(number, 0, MAX_CPUS - 1));

	if (!cpu) {
		field_fail(number, "expected one of machine.cpus");
		return;
	}
	cpu->package = (int)field_integer(field_of(&field, "package"), -1, INT32_MAX);
	cpu->core = (int)field_integer(field_of(&field, "core"), -1, INT32_MAX);
	cpu->siblings = field_text_or(field_of(&field, "siblings"), NULL);
}

json_t *machine_write(const struct machine *machine)
{
	json_t *pmus = json_array(), *topology = json_array();

	for_each_pmu(pmu, machine)
		JSON_APPEND(pmus, { "name", json_string(pmu->name) },
			    { "type", json_integer(pmu->type) },
			    { "cpus", json_cpu_list(&pmu->cpus) },
			    { "sysfs", write_properties(&pmu->sysfs) },
			    { "cpuid_counters", write_counters(pmu->advertised) },
			    { "kernel_counters", write_counters(pmu->driver) });
	for_each_cpu(cpu, machine)
		JSON_APPEND(topology, { "cpu", json_integer(cpu->number) },
			    { "package", json_integer(cpu->package) },
			    { "core", json_integer(cpu->core) },
			    { "siblings", json_text(cpu->siblings) });
	return JSON_OBJECT({ "arch", json_string(arch_names[machine->arch]) },
			   { "kernel", json_string(machine->release) },
			   { "kernel_build", json_string(machine->build) },
			   { "distribution", json_text(machine->distribution) },
			   { "parameters",
			     json_strings(machine->parameters.items, machine->parameters.count) },
			   { "boot_lines",
			     json_strings(machine->boot_lines.items, machine->boot_lines.count) },
			   { "settings", write_properties(&machine->settings) },
			   { "environment", write_environment(&machine->environment) },
			   { "survey", write_survey(&machine->environment.survey) },
			   { "pmus_listed", json_boolean(machine->pmus_listed) }, { "pmus", pmus },
			   { "cpus", write_cpus(machine) }, { "topology", topology },
			   { "rr_trials", confirmation_write(&machine->confirmation) });
}

void machine_read(struct field field, struct machine *machine)
{
	struct field pmus = field_of(&field, "pmus"), topology = field_of(&field, "topology");

	field_is_object(field);
	machine->arch =
		field_choice(field_of(&field, "arch"), "architecture", arch_names, ARCH_COUNT);
	machine->release = field_text(field_of(&field, "kernel"));
	machine->build = field_text(field_of(&field, "kernel_build"));
	machine->distribution = field_text_or(field_of(&field, "distribution"), NULL);
	read_lines(field_of(&field, "parameters"), &machine->parameters);
	read_lines(field_of(&field, "boot_lines"), &machine->boot_lines);
	read_properties(field_of(&field, "settings"), &machine->settings);
	read_environment(field_of(&field, "environment"), &machine->environment);
	read_survey(field_of(&field, "survey"), &machine->environment.survey);
	machine->pmus_listed = field_flag(field_of(&field, "pmus_listed"));
	machine->pmu_count = field_length(pmus, MAX_PMUS);
	NEW_ARRAY(machine->pmus, machine->pmu_count);
	for (size_t i = 0; i < machine->pmu_count; i++)
		read_pmu(field_at(&pmus, i), &machine->pmus[i]);
	read_cpus(field_of(&field, "cpus"), machine);
	for_each_field(place, topology, MAX_CPUS)
		read_place(place, machine);
	machine_assign_pmus(machine);
	confirmation_read(field_of(&field, "rr_trials"), machine);
}
