#include "plan/cells.h"

uint32_t checks_possible_for(const struct event *event, uint32_t checks)
{
	for (uint32_t left = checks; left; left &= left - 1) {
		const struct check_info *info = check_info[__builtin_ctz(left)];

		if (!(info->roles & ROLE_BIT(event->role)) ||
		    (info->one_counter && event->encoding.subtract))
			checks ^= left & -left;
	}
	return checks;
}

/*
 * Ticks matter most, even if they look wrong: the table may be what is wrong, and a corrected one
 * can only judge what was measured. But an event that hardly counts, or has no exact value, is a
 * poor choice. Without ticks, one that interrupts do not add to shows the smallest errors.
 */
static int merit_as_primary(const struct expectation *expectation, const struct core_events *core)
{
	const struct event *event = &expectation->event;
	bool counts = expectation->liveness == COUNTS;
	bool sound = counts && expectation->rate >= 0.5 && event->standing != STANDING_INEXACT &&
		     !event_lacks_weights(event);

	return 8 * counts + 4 * sound +
	       2 * (core->ticks == ROLE_NONE ? !event->inflated : event->role == core->ticks) +
	       (event->role == ROLE_INSTRUCTIONS);
}

static void prefer(const struct expectation **best, const struct expectation *candidate,
		   const struct core_events *core)
{
	if (!*best || merit_as_primary(candidate, core) > merit_as_primary(*best, core))
		*best = candidate;
}

/* An event for 512-bit vectors has nothing to count on a CPU without them. */
static bool some_probe_moves(const struct event *event, const struct probe *probes)
{
	for_each_probe_of(probe, event, probes)
		for_each_feature(feature)
			if (probe->mix.each[feature] && event->weights[feature] &&
			    feature != CLASS_SYSTEM_CALL)
				return true;
	return false;
}

static uint32_t checks_for(struct cell_choice choice, const struct expectation *basic)
{
	const struct request *request = &choice.evidence->request;
	const struct event *event = choice.event;
	uint32_t possible = checks_possible_for(event, request->checks), checks = 0;

	choice.liveness = basic ? basic->liveness : NOT_TRIED;
	for (; possible; possible &= possible - 1) {
		enum check check = __builtin_ctz(possible);
		const struct check_info *info = check_info[check];

		choice.every = event->required || event->overridden ||
			       (!request->ticks_only &&
				(request->level == LEVEL_FULL || info->level == LEVEL_FULL));
		choice.usual = basic ? (choice.every && basic->liveness == COUNTS) ||
					       basic == (info->one_counter ? choice.single
									   : choice.primary)
				     : !(info->roles & BASIC_ROLE_BITS) ||
					       (choice.every && runs_check(request, CHECK_EVENTS));
		if (info->has_cell ? info->has_cell(&choice) : choice.usual)
			checks |= CHECK_BIT(check);
	}
	if (checks && !basic && role_info(event->role)->probe_sets &&
	    !some_probe_moves(event, choice.evidence->probes))
		return 0;
	return checks;
}

void cells_plan(struct cells *cells, const struct evidence *evidence, const struct cpu *cpu,
		const struct core_events *core, const struct expectation *const *basic)
{
	struct cell_choice choice = { .evidence = evidence, .cpu = cpu, .core = core };

	*cells = (struct cells){ 0 };
	for (size_t i = 0; i < core->count && role_is_basic(core->events[i].role); i++) {
		prefer(&choice.primary, basic[i], core);
		if (!core->events[i].encoding.subtract)
			prefer(&choice.single, basic[i], core);
		if (choice.primary == basic[i])
			cells->primary = &core->events[i];
	}
	for (size_t i = 0; choice.primary && i < core->count; i++) {
		choice.event = &core->events[i];
		cells->checks[i] =
			checks_for(choice, role_is_basic(choice.event->role) ? basic[i] : NULL);
	}
}

int next_usable_cpu(const struct machine *machine, const struct cpu *own, const struct cpuset *cpus)
{
	for (size_t i = 1; i < machine->cpu_count; i++) {
		const struct cpu *other =
			&machine->cpus[((size_t)(own - machine->cpus) + i) % machine->cpu_count];

		if (other->presence == CPU_USABLE && (!cpus || cpuset_has(cpus, other->number)))
			return other->number;
	}
	return -1;
}

struct cpuset smt_siblings(const struct cpu *cpu)
{
	struct cpuset siblings = { 0 };

	if (cpu->siblings)
		cpuset_parse(&siblings, cpu->siblings);
	return siblings;
}

bool usual_or_single_event(const struct cell_choice *choice)
{
	return choice->usual ||
	       (choice->single && choice->event->role == choice->single->event.role &&
		!choice->evidence->request.ticks_only);
}
