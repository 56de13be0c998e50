#include "measure/visit.h"

#define PATIENCE_NS 100000000
#define MAX_STRAYS 4

bool visit_begin(struct visit *visit)
{
	struct cpu *cpu = visit->cpu;

	if (visit_is_over(visit))
		return false;
	if (os_pin(cpu->number)) {
		cpu->presence = CPU_LEFT;
		return false;
	}
	if (!cpu->identity.known)
		machine_identify(&visit->evidence->machine, cpu);
	/* An identity that was read elsewhere is worse than none. */
	if (os_current_cpu() != cpu->number) {
		cpu->presence = CPU_LEFT;
		cpu->identity.known = false;
		return false;
	}
	visit->record = evidence_record(visit->evidence, cpu);
	visit->patience = PATIENCE_NS;
	evidence_plan(visit->evidence, visit->tables, cpu, &visit->plan);
	visit_read_gauges(visit);
	return true;
}

bool visit_stayed(struct visit *visit)
{
	if (os_current_cpu() == visit->cpu->number)
		return true;
	if (++visit->strays > MAX_STRAYS || os_pin(visit->cpu->number))
		visit->cpu->presence = CPU_LEFT;
	return false;
}

bool visit_is_over(const struct visit *visit)
{
	return visit->cpu->presence != CPU_USABLE;
}

void visit_read_gauges(struct visit *visit)
{
	gauges_read(&visit->gauges, &visit->plan, visit->record, visit->evidence->probes);
}

const struct probe *visit_probe(const struct visit *visit, const char *name)
{
	return probe_find(visit->evidence->machine.arch, name);
}

struct os_run visit_run(const struct visit *visit, const char *probe, uint64_t iterations)
{
	return (struct os_run){ .probe = visit_probe(visit, probe), .iterations = iterations };
}
