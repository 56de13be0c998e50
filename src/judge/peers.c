/* Like CPUs, which tell a broken core from a table that is wrong for all of them. */
#include "judge/inquiry.h"

struct peer_group {
	const struct pmu *pmu;
	const struct core *row;
	uint32_t model, hybrid;
	struct peers roles[ROLE_COUNT];
};

static struct peer_group *find_group(const struct peer_groups *groups,
				     const struct cpu_verdict *cpu)
{
	for (size_t i = 0; i < groups->count; i++) {
		struct peer_group *group = &groups->groups[i];

		if (group->pmu == cpu->cpu->pmu && group->row == cpu->plan.row &&
		    group->model == cpu->cpu->identity.model &&
		    group->hybrid == cpu->cpu->identity.hybrid)
			return group;
	}
	return NULL;
}

static struct peer_group *group_for(struct peer_groups *groups, const struct cpu_verdict *cpu)
{
	struct peer_group *group = find_group(groups, cpu);

	if (group)
		return group;
	groups->groups = grow(groups->groups, groups->count, sizeof(*group));
	group = &groups->groups[groups->count++];
	*group = (struct peer_group){ .pmu = cpu->cpu->pmu,
				      .row = cpu->plan.row,
				      .model = cpu->cpu->identity.model,
				      .hybrid = cpu->cpu->identity.hybrid };
	for_each_role(role)
		group->roles[role].witness = -1;
	return group;
}

/* `sharing` serves as the lead in a majority vote here, and is counted properly afterwards. */
static void count_peer(struct peers *peers, const struct grade *grade, int cpu)
{
	if (grade->mark == MARK_EXACT || grade->mark == MARK_BOUNDED) {
		if (!peers->right++)
			peers->witness = cpu;
	} else if (grade->mark == MARK_WRONG) {
		if (!peers->sharing) {
			peers->signature = grade->signature;
			peers->witness = peers->right ? peers->witness : cpu;
		}
		peers->sharing += peers->signature == grade->signature ? 1 : -1;
		peers->wrong++;
	}
}

void peers_gather(struct peer_groups *groups, const struct verdict *verdict)
{
	*groups = (struct peer_groups){ 0 };
	for (size_t i = 0; i < verdict->cpu_count; i++) {
		const struct cpu_verdict *cpu = &verdict->cpus[i];
		struct peer_group *group = group_for(groups, cpu);

		for_each_role(role)
			count_peer(&group->roles[role], &cpu->grades[role], cpu->cpu->number);
	}
	for (size_t i = 0; i < groups->count; i++)
		for_each_role(role)
			groups->groups[i].roles[role].sharing = 0;
	for (size_t i = 0; i < verdict->cpu_count; i++) {
		const struct grade *grades = verdict->cpus[i].grades;
		struct peers *roles = group_for(groups, &verdict->cpus[i])->roles;

		for_each_role(role)
			roles[role].sharing += grades[role].mark == MARK_WRONG &&
					       grades[role].signature == roles[role].signature;
	}
}

const struct peers *peers_of(const struct peer_groups *groups, const struct cpu_verdict *cpu)
{
	return find_group(groups, cpu)->roles;
}
