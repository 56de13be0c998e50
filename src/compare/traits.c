#include "compare/fleet.h"
#include "results/uses.h"

#include <inttypes.h>

static void set(json_t *traits, const char *name, const char *value)
{
	if (value && *value)
		json_set_text(traits, name, value);
}

enum {
	CORE,
	PMU,
	MICROCODE,
	COUNTERS,
	FREE_COUNTERS
};

static const char *cpu_trait(const struct grid *grid, int trait)
{
	const struct cpu *cpu = grid->cpu;

	if (trait == CORE)
		return textf("%s (%s stepping %" PRIu64 ")", grid_core_name(grid),
			     identity_text(&cpu->identity), cpu->identity.stepping);
	if (trait < COUNTERS)
		return trait == MICROCODE ? cpu->microcode : cpu->pmu ? cpu->pmu->name : "none";
	int64_t counters = trait == COUNTERS ? grid_counters(grid) : grid_free_counters(grid);

	return counters ? textf("%" PRId64, counters) : NULL;
}

/* "zen4" if all CPUs have one value; else "8 x golden-cove, 4 x gracemont". */
static void set_tally(json_t *traits, const char *name, const struct verdict *verdict, int trait)
{
	json_t *tally = json_object(), *count;
	const char *separator = "", *value;
	struct text_stream list;

	for_each_grid(grid, verdict)
		if ((value = cpu_trait(grid, trait)))
			json_add_one(tally, value);
	text_open(&list);
	json_object_foreach(tally, value, count) {
		size_t cpus = (size_t)json_integer_value(count);

		if (cpus == verdict->results.count)
			fputs(value, list.file);
		else
			fprintf(list.file, "%s%zu x %s", separator, cpus, value);
		separator = ", ";
	}
	set(traits, name, text_close(&list));
	json_decref(tally);
}

static void set_findings(json_t *traits, const struct findings *findings)
{
	for_each_finding(finding, findings) {
		const char *name = textf("%s %s", severity_names[finding->cause->severity],
					 finding->cause->id);
		struct cpuset cpus = { 0 };

		if (json_object_get(traits, name))
			continue;
		for_each_finding(other, findings)
			if (other->cause == finding->cause)
				cpuset_unite(&cpus, &other->cpus);
		set(traits, name, text_cpus(&cpus));
	}
}

static void set_uses(json_t *traits, const struct verdict *verdict)
{
	for_each_use(use, &verdict->evidence->request) {
		enum result worst = use_worst_result(use, &verdict->results);

		set(traits, textf("use %s", use->name),
		    worst > RESULT_WITHIN_BOUNDS ? result_names[worst] : "trusted");
	}
}

static void set_kernel(json_t *traits, const struct machine *machine)
{
	struct text_stream parameters;

	text_open(&parameters);
	set(traits, "kernel", machine->release);
	for (size_t i = 0; i < machine->parameters.count; i++)
		fprintf(parameters.file, "%s%s", i ? " " : "", machine->parameters.items[i]);
	set(traits, "kernel parameters", text_close(&parameters));
	/* The kernel lowers the sample rate by itself, to another value on every machine. */
	for_each_in(setting, machine->settings.items, machine->settings.count)
		if (!text_equal(setting->name, "perf_event_max_sample_rate"))
			set(traits, setting->name, setting->value);
	for_each_pmu(pmu, machine) {
		set(traits, "freeze_on_smi", pmu_file(pmu, "freeze_on_smi"));
		set(traits, "rdpmc", pmu_file(pmu, "rdpmc"));
	}
	set(traits, "hypervisor", machine->environment.hypervisor);
}

json_t *traits_of(const struct verdict *verdict)
{
	const struct request *request = &verdict->evidence->request;
	BLOCK_ARENA(scratch);
	const char *overrides = request_overrides_text(request, NULL);
	json_t *traits = json_object();

	set(traits, "verdict", outcome_names[verdict->outcome]);
	set_findings(traits, &verdict->findings);
	set_uses(traits, verdict);
	set(traits, "CPUs", text_cpu_list(&request->cpus));
	set_tally(traits, "core", verdict, CORE);
	set_tally(traits, "PMU", verdict, PMU);
	set_tally(traits, "microcode", verdict, MICROCODE);
	set_tally(traits, "counters", verdict, COUNTERS);
	set_tally(traits, "free counters", verdict, FREE_COUNTERS);
	set_kernel(traits, &verdict->evidence->machine);
	set(traits, "rr", verdict->rr.version);
	set(traits, "checks",
	    text_list(check_names, CHECK_TOTAL, request->checks & ~CHECK_BIT(CHECK_BASELINE)));
	set(traits, "overrides", overrides + (*overrides == ' '));
	return traits;
}

struct differences traits_differ(json_t *from, json_t *to)
{
	struct differences differences = { 0 };
	json_t *all = json_copy(to), *unused;
	const char *name;

	json_object_update_missing(all, from);
	json_object_foreach(all, name, unused) {
		const char *old = json_string_value(json_object_get(from, name));
		const char *new = json_string_value(json_object_get(to, name));

		if (!text_equal(old, new))
			APPEND(differences.items, differences.count,
			       (struct difference){ text_copy(name), text_copy(old),
						    text_copy(new) });
	}
	json_decref(all);
	return differences;
}
