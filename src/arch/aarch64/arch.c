/* arm64. A core is identified by MIDR_EL1, which sysfs shows. */
#include <inttypes.h>
#include <stdlib.h>

#include "arch/arch.h"
#include "machine/files.h"
#include "probes/window.h"
#include "rr/choice.h"

#define REGISTER "/sys/devices/system/cpu/cpu%d/regs/identification/%s"

static struct identity identity_from_midr(uint64_t midr)
{
	return (struct identity){
		.known = true,
		.arch = ARCH_AARCH64,
		.family = midr >> 24 & 0xff,
		.model = midr >> 4 & 0xfff,
		.stepping = (midr >> 16 & 0xf0) | (midr & 0xf),
		.midr = midr,
	};
}

static void describe_cpus(struct machine *machine)
{
	for_each_in(cpu, machine->cpus, machine->cpu_count) {
		const char *midr = file_text(REGISTER, cpu->number, "midr_el1");

		if (midr)
			cpu->identity = identity_from_midr(strtoull(midr, NULL, 16));
		cpu->microcode = file_text(REGISTER, cpu->number, "revidr_el1");
	}
}

static char *name_identity(const struct identity *identity)
{
	return textf("implementer 0x%x part 0x%" PRIx64, identity->family, identity->model);
}

static char *name_revision(const struct identity *identity, const char *revidr)
{
	return textf("r%" PRIu64 "p%" PRIu64 ", REVIDR %s", identity->stepping >> 4,
		     identity->stepping & 0xf, revidr);
}

static json_t *write_identity(const struct identity *identity)
{
	return JSON_OBJECT({ "midr", json_hex(identity->midr) });
}

static struct identity read_identity(struct field field)
{
	return identity_from_midr(field_hex(field_of(&field, "midr"), UINT64_MAX));
}

/* rr looks at every CPU before it starts, not only at those that it may use. */
static void choose_as_rr(struct rr_choices *choices)
{
	const struct machine *machine = choices->machine;
	const struct cpu *misnamed = NULL;
	const char *name = NULL;
	bool mixed = false;

	for (size_t i = 0; i < machine->cpu_count; i++)
		if (machine->cpus[i].presence == CPU_OFFLINE)
			rr_refuse(choices, RR_CPU_OFFLINE, &machine->cpus[i]);
	for (size_t i = 0; i < machine->cpu_count; i++) {
		const struct rr_microarch *microarch =
			rr_identify(choices, &machine->cpus[i].identity);

		choices->of_cpu[i] =
			(struct rr_choice){ .microarch = microarch,
					    .pmu = rr_pmu_of_entry(machine, microarch) };
		if (!microarch) {
			rr_refuse(choices, RR_CPU_UNKNOWN, &machine->cpus[i]);
		} else if (!microarch->usable) {
			mixed = true;
		} else if (microarch->pmu) {
			mixed |= name && !text_equal(name, microarch->pmu);
			name = microarch->pmu;
			if (!misnamed && !rr_pmu_named(machine, name))
				misnamed = &machine->cpus[i];
		}
	}
	if (mixed && misnamed && machine->pmu_count)
		rr_refuse(choices, RR_PMU_NAME_MISSING, misnamed);
}

const struct arch_info aarch64_info = {
	.describe_cpus = describe_cpus,
	.identity_text = name_identity,
	.revision_text = name_revision,
	.identity_write = write_identity,
	.identity_read = read_identity,
	.family_key = "implementer",
	.model_key = "part",
	.most_family = 0xfff,
	.most_model = 0xfff,
	/* Of a line that the kernel repeats for each CPU, the first is enough. */
	.driver_lines = { "hw perfevents:", "armv8-pmu ", "No ACPI PMU IRQ for CPU0",
			  "Unable to parse ACPI PMU IRQ for CPU0" },
	.list_key = "ArchStdEvent",
	.loop_start = "mov x22, x30\nldr x14, [x19, " NUMBER_TEXT(
		WINDOW_SCRATCH) "]\n"
				".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12\nmov x\\n, "
				"0\n.endr\n"
				".irp n, 0, 1, 2, 3, 4, 5, 6, 7\nmovi v\\n\\().2d, 0\n.endr\n"
				".Lpmucheck_loop:\n",
	.loop_end = ".Lpmucheck_end:\nsubs x20, x20, 1\nb.ne .Lpmucheck_loop\nstr x19, [x19]\nret "
		    "x22\n",
	.loop_setup = 24,
	.scratch_register = "x14",
	.forms_loop = { "ldr x", "blr ", "cmp x", "b.ne ", "subs x", "ret", "mov x" },
	.compare_branches = true,
	.nmi_parameter = "irqchip.gicv3_pseudo_nmi=",
	/* A Cortex-A72 under KVM lacks only the first. */
	.emulated_pmu_lacks = { "events/br_retired", "events/br_mis_pred" },
	.rr_choose = choose_as_rr,
	/* rr groups its ticks with an event that counts exclusive stores. */
	.rr_counters = 2,
	/* The first with PTRACE_SYSEMU, which replay needs. */
	.rr_oldest_kernel = "5.3",
	.rr_first_with_loader = "5.10",
};
