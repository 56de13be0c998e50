#include "rr/choice.h"

#include <linux/perf_event.h>
#include <sys/param.h>

#include "arch/arch.h"

struct rr_recognised {
	struct identity identity;
	const struct rr_microarch *microarch;
};

/* A table may be large, and a machine has few kinds of core: each is looked up once. */
const struct rr_microarch *rr_identify(struct rr_choices *choices, const struct identity *identity)
{
	for_each_in(known, choices->recognised, choices->recognised_count)
		if (identity_equal(&known->identity, identity))
			return known->microarch;

	const struct rr_microarch *microarch =
		rr_recognise(choices->table, choices->release, identity);

	APPEND(choices->recognised, choices->recognised_count,
	       (struct rr_recognised){ *identity, microarch });
	return microarch;
}

const struct pmu *rr_pmu_named(const struct machine *machine, const char *name)
{
	for (size_t i = 0; i < machine->pmu_count; i++)
		if (text_equal(machine->pmus[i].name, name))
			return &machine->pmus[i];
	return NULL;
}

/* Of several Arm PMUs, the kernel gives PERF_TYPE_RAW to whichever it asks first. */
const struct pmu *rr_pmu_of_raw_type(const struct machine *machine)
{
	for (size_t i = 0; i < machine->pmu_count; i++)
		if (machine->pmus[i].type == PERF_TYPE_RAW)
			return &machine->pmus[i];
	return machine->pmu_count == 1 ? machine->pmus : NULL;
}

/* An entry of rr's table opens the PMU that it names, if there is one, and else the raw type. */
const struct pmu *rr_pmu_of_entry(const struct machine *machine,
				  const struct rr_microarch *microarch)
{
	const struct pmu *named = microarch ? rr_pmu_named(machine, microarch->pmu) : NULL;

	return named ? named : rr_pmu_of_raw_type(machine);
}

void rr_refuse(struct rr_choices *choices, enum rr_refusal refusal, const struct cpu *culprit)
{
	if (choices->refusal)
		return;
	choices->refusal = refusal;
	choices->culprit = culprit;
}

/* The kernel's masks have room for every CPU that could be plugged in. */
static bool has_too_many_possible_cpus(const struct machine *machine)
{
	const char *list = property_get(&machine->settings, "possible");
	struct cpuset possible;

	return list && !cpuset_parse(&possible, list) &&
	       cpuset_next(&possible, RR_MOST_CPUS - 1) >= 0;
}

void rr_choose(struct rr_choices *choices, const struct machine *machine,
	       const struct rr_table *table, const struct rr_release *release)
{
	*choices = (struct rr_choices){
		.machine = machine,
		.table = table,
		.release = release,
		.of_cpu = arena_array(machine->cpu_count, sizeof(struct rr_choice)),
	};
	for (size_t i = 0; i < machine->pmu_count; i++)
		choices->dropped_bits[i] =
			pmu_dropped_bits(&machine->pmus[i], machine->arch, UINT64_MAX);
	for_each_cpu(cpu, machine)
		if (cpu->number >= RR_MOST_CPUS)
			rr_refuse(choices, RR_TOO_MANY_CPUS, cpu);
	if (has_too_many_possible_cpus(machine))
		rr_refuse(choices, RR_TOO_MANY_CPUS, machine->cpus);
	if (arch_has_rr(machine->arch))
		arch_info[machine->arch]->rr_choose(choices);
}

const struct rr_choice *rr_choice_for(const struct rr_choices *choices, const struct cpu *cpu)
{
	return &choices->of_cpu[cpu - choices->machine->cpus];
}

/* As the kernel will take the two: rr sets bit 40 for some cores whose PMU drops it. */
static bool same_event(const struct rr_choices *choices, const struct cpu *cpu, struct encoding a,
		       struct encoding b)
{
	uint64_t ignored = arch_info[choices->machine->arch]->kernel_config_bits;

	if (cpu->pmu)
		ignored |= choices->dropped_bits[cpu->pmu - choices->machine->pmus];
	a.config &= ~ignored;
	b.config &= ~ignored;
	return !encoding_compare(a, b);
}

enum rr_obstacle rr_obstacle(const struct rr_choices *choices, const struct cpu *cpu,
			     const struct encoding *ticks)
{
	const struct rr_choice *choice = rr_choice_for(choices, cpu);

	if (!choice->microarch)
		return RR_UNKNOWN_CORE;
	if (!choice->microarch->usable)
		return RR_UNUSABLE_CORE;
	if (cpu->pmu && choice->pmu != cpu->pmu)
		return choice->ignores_cpu_list ? RR_CPU_LIST_GAP : RR_OTHER_PMU;
	if (!ticks || same_event(choices, cpu, choice->microarch->ticks, *ticks))
		return RR_NO_OBSTACLE;
	return choice->small_as_large && cpu->pmu ? RR_SMALL_AS_LARGE : RR_OTHER_EVENT;
}

/*
 * With --microarch, rr identifies no CPU and uses that one entry everywhere. Of those that would
 * do, this takes the narrowest margin that is wide enough, since a wider one slows replay. Where
 * the core's own is not known, a few trials are too little to go by, so it takes the widest.
 */
const struct rr_microarch *rr_forced_microarch(const struct rr_choices *choices,
					       const struct cpu *cpu, struct encoding ticks,
					       int64_t margin, int64_t most_skid)
{
	const struct rr_microarch *best = NULL;

	if (!cpu->pmu || choices->refusal == RR_TOO_MANY_CPUS)
		return NULL;
	for_each_in(entry, choices->table->microarchs, choices->table->microarch_count)

		if (entry->option && entry->usable && rr_has(choices->release, entry->span) &&
		    entry->skid >= MAX(margin, most_skid) &&
		    (!best || (margin ? entry->skid < best->skid : entry->skid > best->skid)) &&
		    same_event(choices, cpu, entry->ticks, ticks) &&
		    rr_pmu_of_entry(choices->machine, entry) == cpu->pmu)
			best = entry;
	return best;
}
