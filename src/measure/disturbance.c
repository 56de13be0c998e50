/* disturbance: windows that hold signals, sleep, a fork or a migration, or have a busy sibling. */
#include "measure/visit.h"

#define SIBLING_ITERATIONS 1000000

static void take(struct visit *visit, const char *trial, enum os_disturbance disturbance,
		 struct os_run run)
{
	struct counter counter = counter_of(visit, visit->gauges.lead, trial);

	counter.manner = MANNER_LONG | MANNER_DETOUR;
	run.disturbance = disturbance;
	/* The event must follow the thread. It runs no branch while it is away. */
	if (disturbance == OS_MIGRATE)
		counter.attr.cpu = -1;
	counter_take_once(&counter, &run, REPEATS);
}

/* The next usable CPU of the set after ours, going round; or -1. */
static int partner_in(const struct visit *visit, struct cpuset cpus)
{
	int own = visit->cpu->number;

	cpuset_intersect(&cpus, visit->usable);
	int partner = cpuset_next(&cpus, own);

	if (partner < 0)
		partner = cpuset_next(&cpus, -1);
	return partner == own ? -1 : partner;
}

static void take_migrating(struct visit *visit)
{
	struct os_run run = visit_run(visit, "scripted-calls", 2);

	run.other_cpu = visit->cpu->pmu ? partner_in(visit, visit->cpu->pmu->cpus) : -1;
	if (run.other_cpu >= 0)
		take(visit, "migrating", OS_MIGRATE, run);
}

static void take_beside_sibling(struct visit *visit)
{
	struct cpuset siblings;

	if (!visit->cpu->siblings || cpuset_parse(&siblings, visit->cpu->siblings))
		return;
	int sibling = partner_in(visit, siblings);
	struct os_load *load = sibling >= 0 ? os_load_start(sibling) : NULL;

	if (!load)
		return;
	take(visit, "busy-sibling", OS_QUIET,
	     visit_run(visit, "volatile-match", SIBLING_ITERATIONS));
	os_load_stop(load);
}

void measure_disturbance(struct visit *visit)
{
	if (!visit->gauges.lead)
		return;
	take(visit, "signalled", OS_SIGNALS, visit_run(visit, "scripted-calls", 8));
	take(visit, "sleeping", OS_SLEEP, visit_run(visit, "scripted-calls", 4));
	take(visit, "forking", OS_FORK, visit_run(visit, "fork", 1));
	take_migrating(visit);
	take_beside_sibling(visit);
}
