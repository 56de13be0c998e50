/* RISC-V. A core is identified by three machine-mode registers, which /proc/cpuinfo shows. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "machine/files.h"
#include "probes/window.h"

/* The extensions that bear on counters, as the kernel spells them. */
static const char *const pmu_extensions[] = { "sscofpmf", "smcntrpmf", "xandespmu" };

static void note_extensions(struct identity *identity, const char *isa)
{
	for (size_t i = 0; i < ARRAY_SIZE(pmu_extensions); i++)
		identity->extensions |= (uint32_t) !!strstr(isa, pmu_extensions[i]) << i;
}

static const char *extensions_text(const struct identity *identity, const char *separator)
{
	const char *text = "";

	for (size_t i = 0; i < ARRAY_SIZE(pmu_extensions); i++)
		text = text_join(text, separator,
				 identity->extensions >> i & 1 ? pmu_extensions[i] : NULL);
	return text;
}

/* Before Linux 6.1 the registers are not shown. They then count as 0: "not implemented". */
static void take_cpuinfo(struct cpu *cpu, const char *key, const char *value)
{
	struct identity *identity = &cpu->identity;

	identity->known = true;
	if (text_equal(key, "mvendorid"))
		identity->family = (uint32_t)strtoull(value, NULL, 16);
	else if (text_equal(key, "marchid"))
		identity->model = strtoull(value, NULL, 16);
	else if (text_equal(key, "mimpid"))
		identity->stepping = strtoull(value, NULL, 16);
	else if (text_equal(key, "uarch"))
		identity_set_names(identity, "", value);
	else if (text_equal(key, "isa")) /* What all CPUs have, which is what the driver uses. */
		note_extensions(identity, value);
}

static void describe_cpus(struct machine *machine)
{
	machine_read_cpuinfo(machine, take_cpuinfo);
}

static char *name_identity(const struct identity *identity)
{
	return textf("mvendorid 0x%x marchid 0x%" PRIx64, identity->family, identity->model);
}

static char *name_revision(const struct identity *identity, const char *microcode)
{
	(void)microcode;
	return textf("mimpid 0x%" PRIx64 "%s%s", identity->stepping,
		     identity->extensions ? ", with " : "", extensions_text(identity, ", "));
}

static json_t *write_identity(const struct identity *identity)
{
	return JSON_OBJECT({ "mvendorid", json_hex(identity->family) },
			   { "marchid", json_hex(identity->model) },
			   { "mimpid", json_hex(identity->stepping) },
			   { "uarch", json_string(identity->brand) },
			   { "extensions", json_string(extensions_text(identity, " ")) });
}

static struct identity read_identity(struct field field)
{
	struct identity identity = { .known = true, .arch = ARCH_RISCV64 };

	identity.family = (uint32_t)field_hex(field_of(&field, "mvendorid"), UINT32_MAX);
	identity.model = field_hex(field_of(&field, "marchid"), UINT64_MAX);
	identity.stepping = field_hex(field_of(&field, "mimpid"), UINT64_MAX);
	identity_set_names(&identity, "", field_text(field_of(&field, "uarch")));
	note_extensions(&identity, field_text(field_of(&field, "extensions")));
	return identity;
}

static const char *circumstances(const struct machine *machine, const struct cpu *cpu)
{
	/* Only the driver for the SBI's PMU has formats. The other uses cycle and instret alone. */
	bool legacy = cpu->pmu && !pmu_file(cpu->pmu, "format/event");
	const char *extensions = extensions_text(&cpu->identity, " ");

	return textf("%s%s%s user-access=%" PRId64, extensions, legacy ? " legacy-driver" : "",
		     legacy || !strstr(extensions, "sscofpmf") ? " no-standard-filter" : "",
		     machine_setting(machine, "perf_user_access", -1));
}

const struct arch_info riscv64_info = {
	.describe_cpus = describe_cpus,
	.identity_text = name_identity,
	.revision_text = name_revision,
	.identity_write = write_identity,
	.identity_read = read_identity,
	.family_key = "mvendorid",
	.model_key = "marchid",
	.most_family = UINT32_MAX,
	.most_model = UINT64_MAX,
	.circumstances = circumstances,
	.driver_lines = { "riscv-pmu-sbi: ", "Legacy PMU implementation" },
	.loop_start = ".option norelax\nmv s5, ra\nld s1, " NUMBER_TEXT(
		WINDOW_SCRATCH) "(s2)\n"
				".irp r, a0, a1, a2, a3, a4, a5, a6, a7, t0, t1, t2, t3, t4, t5, "
				"t6\n"
				"li \\r, 0\n.endr\n"
				".irp n, 0, 1, 2, 3, 4, 5, 6, 7\nfmv.d.x f\\n, zero\n.endr\n"
				".Lpmucheck_loop:\n",
	.loop_end = ".Lpmucheck_end:\naddi s3, s3, -1\nbnez s3, .Lpmucheck_loop\nmv ra, s5\n"
		    "sd s2, 0(s2)\nret\n",
	.loop_setup = 27,
	.scratch_register = "s1",
	.forms_loop = { "ld ", "addi ", "jalr ", "bne ", "bnez ", "ret", "mv " },
	.user_read_switch = true,
	.cannot_step = true,
	.firmware_picks_counters = true,
	.last_fixed_index = 3, /* minstret is counter 2, and the page counts from 1 */
};
