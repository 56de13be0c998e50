/* Events by name: --list, and the names in --event. */
#include <ctype.h>
#include <string.h>

#include "cli/command.h"
#include "plan/core_events.h"

bool take_event(struct invocation *invocation, const char *text)
{
	struct overrides *overrides = &invocation->evidence.request.overrides;
	const char *equals = strchr(text, '=');
	bool named = equals && equals[1] &&
		     (!isdigit((unsigned char)equals[1]) || strchr(equals, ':')) &&
		     !encoding_parse(equals + 1, &(struct encoding){ 0 });

	/* A name waits for the machine to be known, and until then any encoding holds its place. */
	if (!overrides_add_event(overrides,
				 named ? textf("%.*s=0x0", (int)(equals - text), text) : text,
				 &invocation->error))
		return false;
	invocation->event_names[overrides->event_count - 1] = named ? equals + 1 : NULL;
	return true;
}

bool take_list(struct invocation *invocation, const char *path)
{
	return *path ? list_load(&invocation->list, path, &invocation->error)
		     : error_set(&invocation->error, "expected a file or a folder");
}

void add_kernel_names(const struct cpu *cpu, struct named_events *names)
{
	struct properties listed;

	if (!cpu->pmu)
		return;
	pmu_listed_events(cpu->pmu, &listed);
	names_add_kernel(names, &listed, cpu->pmu);
}

void add_known_names(struct invocation *invocation, const struct cpu *cpu,
		     struct named_events *names)
{
	struct core_events core;

	core_events_find(&core, &invocation->evidence, invocation->tables, cpu);
	names_add_list(names, &invocation->list, cpu);
	for (size_t i = 0; core.row && i < core.row->event_count; i++)
		names_add_row(names, core.row->events[i]);
	add_kernel_names(cpu, names);
}

static bool resolve_on_cpu(struct invocation *invocation, const char *name, const struct cpu *cpu,
			   struct encoding *encoding, struct error *error)
{
	struct named_events names = { 0 };
	struct named_event event;

	add_known_names(invocation, cpu, &names);
	if (!names_resolve(&names, cpu->pmu, name, &event))
		names_explain_miss(&names, name, error);
	else if (event.problem)
		error_set(error, "%.200s cannot be counted: %s", name, event.problem);
	else if (event.config1)
		error_set(error, "%.200s needs config1, which a role's event cannot have", name);
	*encoding = event.encoding;
	return !error_is_set(error);
}

/* Adds one override if the name has one encoding wherever it applies, and else one for each PMU. */
static bool resolve_name(struct invocation *invocation, struct event_override override,
			 const char *name, struct overrides *resolved)
{
	struct error *error = &invocation->error;
	const struct cpu **kinds = NULL; /* a CPU of each kind that the override applies to */
	struct results results;
	size_t count = 0;
	bool uniform = true;

	/* ROLE=PMU/EVENT/ chooses the PMU, as PMU/ROLE=EVENT does. */
	for_each_pmu(pmu, &invocation->evidence.machine)
		if (!override.pmu && text_starts(name, textf("%s/", pmu->name)))
			override.pmu = pmu->name;
	results_identify(&results, &invocation->evidence, invocation->tables);
	struct audit usable = audit_begin(&results);
	struct encoding *encodings = arena_array(usable.kind_count, sizeof(*encodings));

	for_each_kind(kind, &usable)
		if (event_override_applies(&override, cpu_pmu_name(kind->cpus[0])))
			APPEND(kinds, count, kind->cpus[0]);

	for (size_t i = 0; i < count; i++) {
		if (!resolve_on_cpu(invocation, name, kinds[i], &encodings[i], error))
			return count > 1 && kinds[i]->pmu && !names_refused_modifier(name) &&
			       error_prefix(error, "on %.64s (PMU/ROLE=EVENT would choose one PMU)",
					    kinds[i]->pmu->name);
		for (size_t j = 0; j < i; j++) {
			if (!encoding_compare(encodings[i], encodings[j]))
				continue;
			if (kinds[i]->pmu == kinds[j]->pmu || !kinds[i]->pmu || !kinds[j]->pmu)
				return error_set(
					error,
					"%.200s has different encodings on CPUs %d and %d, "
					"which no PMU tells apart; choose with --cpus",
					name, kinds[j]->number, kinds[i]->number);
			uniform = false;
		}
	}
	for (size_t i = 0; i < count && (!i || !uniform); i++) {
		override.pmu = uniform ? override.pmu : cpu_pmu_name(kinds[i]);
		override.encoding = encodings[i];
		overrides_add(resolved, override, error);
	}
	return true;
}

static bool list_suits_machine(struct invocation *invocation)
{
	enum arch ours = invocation->evidence.machine.arch;
	const char *vendor = invocation->list.vendor;
	struct os_cpuid id;

	for (enum arch arch = 0; arch < ARCH_COUNT; arch++)
		if (arch != ours && invocation->list.written_for[arch])
			return error_set(&invocation->error,
					 "--list: the list is for %s, and this machine is %s",
					 arch_names[arch], arch_names[ours]);
	/* Hygon's cores are Zens, and Zhaoxin's lists have Intel's form. */
	if (vendor && !os_cpuid(&id) &&
	    text_equal(vendor, "AuthenticAMD") != (text_equal(id.vendor, "AuthenticAMD") ||
						   text_equal(id.vendor, "HygonGenuine")))
		return error_set(&invocation->error,
				 "--list: the list is for %s, and this CPU is %.12s", vendor,
				 id.vendor);
	return true;
}

bool resolve_event_names(struct invocation *invocation)
{
	struct overrides *given = &invocation->evidence.request.overrides, resolved = *given;
	bool any = false;

	for (size_t i = 0; i < given->event_count; i++)
		any |= invocation->event_names[i] != NULL;
	if (!list_suits_machine(invocation) ||
	    (any && !on_each_cpu(&invocation->evidence.request.cpus, NULL, NULL,
				 &invocation->evidence, &invocation->error)))
		return false;
	resolved.event_count = 0;
	for (size_t i = 0; i < given->event_count; i++) {
		if (invocation->event_names[i])
			resolve_name(invocation, given->events[i], invocation->event_names[i],
				     &resolved);
		else
			overrides_add(&resolved, given->events[i], &invocation->error);
		if (error_is_set(&invocation->error))
			return error_prefix(&invocation->error, "--event");
	}
	*given = resolved;
	return true;
}
