/* quirks: stimuli for the traps that this core's row lists. The others are read off the machine. */
#include "measure/visit.h"

#define LOCKED_ITERATIONS 1000
#define CPUID_ITERATIONS 8
#define BRANCHES 500

/* The probes for quirks are x86 code, and a user's table may name them for any core. */
static void take_ticks(struct visit *visit, const char *trial, struct os_run run)
{
	struct counter counter = counter_of(visit, visit->gauges.lead, trial);

	counter.manner = MANNER_LONG;
	if (run.probe)
		counter_take_once(&counter, &run, REPEATS);
}

static void take_spec_lock_map(struct visit *visit, uint64_t config)
{
	struct counter commits = counter_raw(
		visit, ROLE_NONE, (struct encoding){ .config = config }, "spec-lock-map");
	struct os_run run = visit_run(visit, "locked-add", LOCKED_ITERATIONS);

	if (run.probe)
		counter_take_once(&commits, &run, 1);
	take_ticks(visit, "locked", run);
}

static void take_in_txcp(struct visit *visit, uint64_t bit)
{
	struct encoding encoding = visit->gauges.lead->event.encoding;
	struct os_run run = visit_run(visit, "volatile-match", BRANCHES);

	/* Without transactions the kernel ignores the bit, and there is nothing to learn. */
	if (pmu_dropped_bits(visit->cpu->pmu, visit->evidence->machine.arch, bit))
		return;
	encoding.config |= bit;
	struct counter counter = counter_raw(visit, visit->plan.ticks, encoding, "in-txcp");

	/* Only one counter can do it, and somebody may have that one. */
	counter.waiting = WAIT_NEVER;
	if (!counter_start(&counter))
		return;
	if (counter_take(&counter, &run, 1)) {
		os_event_disable(&counter.event);
		os_event_enable(&counter.event);
		counter.label.trial = "in-txcp-reenabled";
		counter_take(&counter, &run, REPEATS);
	}
	counter_close(&counter);
}

void measure_quirks(struct visit *visit)
{
	const uint64_t *quirks = visit->plan.quirks.of;
	const struct gauge *lead = visit->gauges.lead;

	if (lead && quirks[QUIRK_SPEC_LOCK_MAP])
		take_spec_lock_map(visit, quirks[QUIRK_SPEC_LOCK_MAP]);
	if (!lead || lead->event.role != visit->plan.ticks)
		return;
	if (quirks[QUIRK_IN_TXCP])
		take_in_txcp(visit, quirks[QUIRK_IN_TXCP]);
	if (quirks[QUIRK_CPUID_PAIR])
		take_ticks(visit, "cpuid-pair", visit_run(visit, "cpuid-pair", CPUID_ITERATIONS));
	if (quirks[QUIRK_XEN_INTERRUPT])
		overflow_take_window(visit);
}
