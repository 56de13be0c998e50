/*
 * The first per-task event waits for an RCU grace period. That ends sooner if each CPU is awake to
 * report its quiescent state, than if RCU must scan for idle ones. So a thread goes from CPU to CPU
 * until the wait is over.
 */
#include "measure/sweep.h"

#include "measure/cpu_run.h"
#include "os/host.h"

#define LONGEST_WAIT_NS 100000000
#define NAP_NS 200000

struct wait {
	struct evidence *evidence;
	const struct tables *tables;
	uint64_t until;
};

static bool is_over(const struct wait *wait)
{
	return os_survey_is_done() || os_now() > wait->until;
}

static void visit_cpus(void *context)
{
	const struct wait *wait = context;
	struct cpu_run run = { .evidence = wait->evidence };
	const struct match *match;

	while (!is_over(wait)) {
		cpuset_for_each(number, &wait->evidence->request.cpus) {
			if (is_over(wait))
				return;
			run.cpu = machine_cpu(&wait->evidence->machine, number);
			cpu_run_pin(&run);
			/* A row is parsed when it is first asked for, which is best done now. */
			tables_core_for(wait->tables, &run.cpu->identity, &match);
		}
		tables_rr(wait->tables);
		os_sleep(NAP_NS);
	}
}

void await_first_open(struct evidence *evidence, const struct tables *tables)
{
	struct wait wait = { evidence, tables, os_now() + LONGEST_WAIT_NS };

	find_probes(evidence);
	/* If no thread can start, the sweep will say so. */
	if (!is_over(&wait))
		host_run_workers(&(struct host_workers){ 1, visit_cpus, NULL, &wait });
}
