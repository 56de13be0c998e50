#include "findings/finding.h"

#include <string.h>

#include "arch/arch.h"
#include "base/text.h"
#include "plan/cells.h"
#include "results/words.h"

static void add_if(FILE *out, bool holds, const char *word)
{
	if (holds)
		fprintf(out, " %s", word);
}

/* A report may hold any text, which must not pass for further conditions. */
static void add_value(FILE *out, const char *key, const char *value)
{
	if (value)
		fprintf(out, " %s=%.*s", key, (int)strcspn(value, " "), value);
}

const char *symptoms_of(const struct draft *draft)
{
	struct text_stream symptoms;

	if (!draft->cell)
		return "";

	FILE *out = text_open(&symptoms);
	int power = draft->comparison ? error_power(draft->comparison) : 0;

	for_each_role(role)
		add_value(out, "role",
			  (draft->roles | ROLE_BIT(draft->cell->event->role)) & ROLE_BIT(role)
				  ? role_names[role]
				  : NULL);
	if (draft->where)
		fprintf(out, " %s", draft->where);
	if (power)
		fprintf(out, " jump jump=%d", power);
	add_if(out, draft->where ? draft->comes_and_goes : draft->cell->intermittent,
	       "intermittent");
	return text_close(&symptoms);
}

/* What the user of a guest can do about its host. */
static const char *kind_of_host(const char *hypervisor)
{
	static const char *const clouds[] = { "aws",	 "gcp",		 "azure",
					      "alibaba", "digitalocean", "oracle" };
	static const char *const not_on_linux[] = { "hyperv", "wsl2", "apple", "parallels",
						    "bhyve" };

	if (text_index(hypervisor, clouds, ARRAY_SIZE(clouds)) >= 0)
		return "cloud";
	return text_index(hypervisor, not_on_linux, ARRAY_SIZE(not_on_linux)) >= 0 ? ""
										   : "linux-host";
}

static void add_machine(FILE *out, const struct machine *machine)
{
	const struct environment *around = &machine->environment;
	const char *distribution = machine->distribution ? machine->distribution : "";
	int64_t percent = machine_setting(machine, "perf_cpu_time_max_percent", 25);

	add_if(out, true, arch_names[machine->arch]);
	add_if(out, arch_has_rr(machine->arch), "has-rr");
	add_value(out, "kernel", machine_kernel_version(machine));
	add_value(out, "hypervisor", around->hypervisor);
	add_value(out, "container", around->container);
	add_if(out, around->guest, "guest");
	add_if(out, around->guest, kind_of_host(around->hypervisor));
	add_if(out, around->container, "container");
	add_if(out, around->user_namespace, "user-namespace");
	add_if(out, around->android, "android");
	add_if(out, strstr(distribution, "Debian") || strstr(distribution, "Ubuntu"), "debian");
	add_if(out, machine_watchdog_has_counter(machine), "watchdog");
	add_if(out, machine_lacks_sysfs(machine), "no-sysfs");
	add_if(out, percent == 0 || percent == 100, "rate-locked");
	for (size_t i = 0; i < machine->boot_lines.count; i++)
		add_if(out, text_starts(machine->boot_lines.items[i], "No ACPI PMU IRQ"),
		       "no-acpi-irq");
}

static void add_cpu(FILE *out, const struct grid *grid, const struct machine *machine)
{
	const struct core_events *core = &grid->kind->core;
	const struct pmu *pmu = grid->cpu->pmu;
	const struct cpuset siblings = smt_siblings(grid->cpu);
	const char *bypass = property_get(&machine->settings, "spec_store_bypass");

	if (arch_info[machine->arch]->circumstances)
		fprintf(out, " %s", arch_info[machine->arch]->circumstances(machine, grid->cpu));
	add_value(out, "core", core->native ? core->native->name : NULL);
	add_value(out, "vendor", core->native ? core->native->vendor : NULL);
	add_if(out, !core->core, "unknown-core");
	add_if(out, core->ticks == ROLE_NONE, "no-ticks");
	add_if(out, core->row && !core_is_built_in(core->row), "own-row");
	add_if(out, next_usable_cpu(machine, grid->cpu, &siblings) >= 0, "smt");
	add_if(out, pmu_file(pmu, "format/in_tx"), "tsx");
	add_if(out, text_equal(pmu_file(pmu, "freeze_on_smi"), "0"), "smi-counted");
	/* On Zen and Zen+, the per-process store-bypass mitigation rewrites the same register. */
	add_if(out,
	       core->quirks.of[QUIRK_BYPASS_CLEARS_LOCK_MAP] && bypass && strstr(bypass, "prctl"),
	       "per-process-ssbd");
}

const char *circumstances_of(const struct finding *finding, const struct evidence *evidence)
{
	struct text_stream circumstances;
	FILE *out = text_open(&circumstances);

	fprintf(out, "%s%s", finding->conditions, finding->symptoms);
	add_value(out, "cause", finding->cause->id);
	add_machine(out, &evidence->machine);
	add_cpu(out, finding->example, &evidence->machine);
	add_if(out, evidence->request.ticks_only, "preflight");
	add_if(out, evidence->request.level == LEVEL_FULL, "full-level");
	add_if(out, finding->check == CHECK_SOAK, "soak");
	add_if(out, finding->blocks_rr, "blocks-rr");
	return text_close(&circumstances);
}
