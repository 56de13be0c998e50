/* x86-64. A core is identified by running CPUID on it. */
#include <inttypes.h>

#include <string.h>

#include "arch/arch.h"
#include "machine/files.h"
#include "probes/window.h"
#include "rr/choice.h"

/* sysfs shows the microcode to root alone on some kernels; /proc/cpuinfo shows it to all. */
static void take_cpuinfo(struct cpu *cpu, const char *key, const char *value)
{
	if (text_equal(key, "microcode"))
		cpu->microcode = text_clean(value);
}

static void describe_cpus(struct machine *machine)
{
	machine_read_cpuinfo(machine, take_cpuinfo);
}

static char *name_identity(const struct identity *identity)
{
	return textf("%s family 0x%x model 0x%" PRIx64 "%s", identity->vendor, identity->family,
		     identity->model, identity_is_atom(identity) ? " atom" : "");
}

static char *name_revision(const struct identity *identity, const char *microcode)
{
	return textf("stepping %" PRIu64 ", microcode %s", identity->stepping, microcode);
}

static json_t *write_identity(const struct identity *identity)
{
	return JSON_OBJECT({ "vendor", json_string(identity->vendor) },
			   { "family", json_hex(identity->family) },
			   { "model", json_hex(identity->model) },
			   { "stepping", json_hex(identity->stepping) },
			   { "leaf_1a", json_hex(identity->hybrid) },
			   { "brand", json_string(identity->brand) });
}

static struct identity read_identity(struct field field)
{
	struct identity identity = { .known = true, .arch = ARCH_X86_64 };

	identity_set_names(&identity, field_text(field_of(&field, "vendor")),
			   field_text(field_of(&field, "brand")));
	identity.family = (uint32_t)field_hex(field_of(&field, "family"), UINT16_MAX);
	identity.model = field_hex(field_of(&field, "model"), UINT16_MAX);
	identity.stepping = field_hex(field_of(&field, "stepping"), UINT16_MAX);
	identity.hybrid = (uint32_t)field_hex(field_of(&field, "leaf_1a"), UINT32_MAX);
	return identity;
}

/*
 * rr never asks CPUID for the type of a core. It goes by the model number, and by the name of the
 * PMU whose list holds the CPU; and it reads such a list only if it is one number or one range.
 */
static struct rr_choice choose_on(struct rr_choices *choices, const struct cpu *cpu,
				  const bool *gaps)
{
	bool hybrid =
		choices->release->hybrid_pmus && cpu->pmu && text_starts(cpu->pmu->name, "cpu_");
	bool listed = hybrid && !gaps[cpu->pmu - choices->machine->pmus];
	bool listed_as_small = listed && !text_equal(cpu->pmu->name, "cpu_core");
	struct rr_choice choice = { .pmu = listed ? cpu->pmu : rr_pmu_of_raw_type(choices->machine),
				    .ignores_cpu_list = hybrid && !listed };
	const struct rr_microarch *actual = rr_identify(choices, &cpu->identity);
	struct identity assumed = cpu->identity;

	if (identity_is_atom(&assumed) != listed_as_small)
		assumed.hybrid = (uint32_t)(listed_as_small ? CORE_TYPE_ATOM : CORE_TYPE_CORE)
				 << 24;
	choice.microarch = actual ? rr_identify(choices, &assumed) : NULL;
	choice.small_as_large = choice.microarch != actual && !listed_as_small;
	return choice;
}

static void choose_as_rr(struct rr_choices *choices)
{
	const struct machine *machine = choices->machine;
	bool gaps[MAX_PMUS] = { false };

	for_each_pmu(pmu, machine)
		gaps[pmu - machine->pmus] = strchr(text_cpu_list(&pmu->cpus), ',');
	for (size_t i = 0; i < machine->cpu_count; i++)
		choices->of_cpu[i] = choose_on(choices, &machine->cpus[i], gaps);
}

const struct arch_info x86_64_info = {
	.describe_cpus = describe_cpus,
	.identity_text = name_identity,
	.revision_text = name_revision,
	.identity_write = write_identity,
	.identity_read = read_identity,
	.has_vendor = true,
	.family_key = "family",
	.model_key = "model",
	.most_family = 0xfff,
	.most_model = 0xfff,
	.driver_lines = { "Performance Events:" },
	.list_key = "UMask",
	.loop_start =
		"mov " NUMBER_TEXT(WINDOW_SCRATCH) "(%r15), %r14\n"
						   ".irp r, eax, ebx, ecx, edx, esi, edi, r8d, "
						   "r9d, r10d, r11d\nxor %\\r, %\\r\n.endr\n"
						   ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, "
						   "12, 13, 14, 15\npxor %xmm\\n, %xmm\\n\n.endr\n"
						   ".Lpmucheck_loop:\n",
	.loop_end = ".Lpmucheck_end:\n.att_syntax\ndec %r12\njnz .Lpmucheck_loop\nmov %r15, "
		    "(%r15)\nret\n",
	.loop_setup = 28,
	.scratch_register = "%r14",
	.forms_loop = { "mov ", "call ", "add ", "cmp ", "jne ", "dec ", "ret" },
	/* USR, OS, INT and EN. rr's encodings carry some of them. */
	.kernel_config_bits = UINT64_C(0x530000),
	.fixed_counter_index = UINT32_C(0x40000000),
	.user_read_switch = true,
	.has_nmi = true,
	.rr_choose = choose_as_rr,
	.conditional_ticks = true,
	.rr_counters = 1,
	.rr_has_newest_kernel = true,
};
