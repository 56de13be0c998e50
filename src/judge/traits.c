/* The traits by which machines are told apart. Skid is not one: it differs from run to run. */
#include <stdlib.h>
#include <string.h>

#include "judge/fleet.h"

static void set(json_t *traits, const char *name, const char *value)
{
	if (value && *value)
		json_object_set_new(traits, name, json_string(value));
}

typedef const char *cpu_trait(struct arena *arena, const struct cpu_verdict *cpu);

static const char *core_of(struct arena *arena, const struct cpu_verdict *cpu)
{
	const struct identity *identity = &cpu->cpu->identity;

	return arena_printf(arena, "%s (%s stepping %u)", cpu_core_word(cpu),
			    identity_text(arena, identity), identity->stepping);
}

static const char *pmu_of(struct arena *arena, const struct cpu_verdict *cpu)
{
	(void)arena;
	return cpu->cpu->pmu ? cpu->cpu->pmu->name : "none";
}

static const char *microcode_of(struct arena *arena, const struct cpu_verdict *cpu)
{
	(void)arena;
	return cpu->cpu->microcode;
}

static const char *counters_of(struct arena *arena, const struct cpu_verdict *cpu)
{
	return cpu->counters ? arena_printf(arena, "%d", cpu->counters) : NULL;
}

/* "zen4" if all CPUs have one value; else "8 x golden-cove, 4 x gracemont". */
static void set_tally(json_t *traits, struct arena *arena, const char *name,
		      const struct verdict *verdict, cpu_trait *trait)
{
	json_t *tally = json_object(), *count;
	const char *list = "", *value;

	for (size_t i = 0; i < verdict->cpu_count; i++)
		if ((value = trait(arena, &verdict->cpus[i])))
			json_object_set_new(
				tally, value,
				json_integer(json_integer_value(json_object_get(tally, value)) +
					     1));
	json_object_foreach(tally, value, count) {
		size_t cpus = (size_t)json_integer_value(count);

		list = text_join(arena, list, ", ",
				 cpus == verdict->cpu_count
					 ? value
					 : arena_printf(arena, "%zu x %s", cpus, value));
	}
	set(traits, name, list);
	json_decref(tally);
}

static void set_findings(json_t *traits, struct arena *arena, const struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->finding_count; i++) {
		const struct cause *cause = verdict->findings[i].cause;
		const char *name =
			arena_printf(arena, "%s %s", severity_names[cause->severity], cause->id);
		struct cpuset cpus = { 0 };

		if (json_object_get(traits, name))
			continue;
		for (size_t j = i; j < verdict->finding_count; j++)
			if (verdict->findings[j].cause == cause)
				cpuset_for_each(cpu, &verdict->findings[j].cpus)
					cpuset_add(&cpus, cpu);
		set(traits, name, text_cpus(arena, &cpus));
	}
}

static void set_kernel(json_t *traits, struct arena *arena, const struct machine *machine)
{
	const char *parameters = "";

	set(traits, "kernel", machine->release);
	for (size_t i = 0; i < machine->parameters.count; i++)
		parameters = text_join(arena, parameters, " ", machine->parameters.items[i]);
	set(traits, "kernel parameters", parameters);
	/* The kernel lowers the sample rate by itself, to another value on every machine. */
	for (size_t i = 0; i < machine->settings.count; i++)
		if (strcmp(machine->settings.items[i].name, "perf_event_max_sample_rate") != 0)
			set(traits, machine->settings.items[i].name,
			    machine->settings.items[i].value);
	for (size_t i = 0; i < machine->pmu_count; i++) {
		set(traits, "freeze_on_smi",
		    property_get(&machine->pmus[i].sysfs, "freeze_on_smi"));
		set(traits, "rdpmc", property_get(&machine->pmus[i].sysfs, "rdpmc"));
	}
	set(traits, "hypervisor", machine->environment.hypervisor);
}

json_t *traits_of(const struct verdict *verdict)
{
	const struct request *request = &verdict->evidence->request;
	const char *checks = "", *overrides;
	json_t *traits = json_object();
	struct arena arena = { 0 };

	set(traits, "verdict", outcome_names[verdict->outcome]);
	set_findings(traits, &arena, verdict);
	set(traits, "CPUs", text_cpu_list(&arena, &request->cpus));
	set_tally(traits, &arena, "core", verdict, core_of);
	set_tally(traits, &arena, "PMU", verdict, pmu_of);
	set_tally(traits, &arena, "microcode", verdict, microcode_of);
	set_tally(traits, &arena, "counters", verdict, counters_of);
	set_kernel(traits, &arena, &verdict->evidence->machine);
	set(traits, "rr", verdict->rr.version);
	for_each_check(check)
		if (request->checks[check] && check != CHECK_BASELINE)
			checks = text_join(&arena, checks, ", ", check_names[check]);
	set(traits, "checks", checks);
	overrides = request_overrides_text(&arena, request, NULL);
	set(traits, "overrides", overrides + (*overrides == ' '));
	arena_free(&arena);
	return traits;
}

struct difference *traits_differ(struct arena *arena, json_t *from, json_t *to, size_t *count)
{
	struct difference *differences = arena_array(
		arena, json_object_size(from) + json_object_size(to), sizeof(*differences));
	json_t *all = json_copy(to), *unused;
	const char *name;

	*count = 0;
	json_object_update_missing(all, from);
	json_object_foreach(all, name, unused) {
		const char *old = json_string_value(json_object_get(from, name));
		const char *new = json_string_value(json_object_get(to, name));

		if (!text_equal(old, new))
			differences[(*count)++] = (struct difference){ arena_copy(arena, name),
								       arena_copy(arena, old),
								       arena_copy(arena, new) };
	}
	json_decref(all);
	return differences;
}
