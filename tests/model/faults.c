/* When a fault strikes. Chance depends on the seed and the CPU, never on the order of threads. */
#include <string.h>

#include "model.h"

const char *const fault_names[FAULT_KINDS] = {
	[FAULT_ADD] = "add",
	[FAULT_ADD_EACH] = "add-each",
	[FAULT_SCALE] = "scale",
	[FAULT_ZERO] = "zero",
	[FAULT_WEIGHT] = "weight",
	[FAULT_KERNEL_LEAK] = "kernel-leak",
	[FAULT_MUTE_KERNEL] = "mute-kernel",
	[FAULT_USER_AS_KERNEL] = "user-as-kernel",
	[FAULT_CROSS_TALK] = "cross-talk",
	[FAULT_CGROUP_LEAK] = "cgroup-leak",
	[FAULT_LOST_SAMPLES] = "lost-samples",
	[FAULT_EXTRA_SAMPLES] = "extra-samples",
	[FAULT_STRAY_SAMPLES] = "stray-samples",
	[FAULT_SILENT_THROTTLE] = "silent-throttle",
	[FAULT_NEVER_STOPS] = "never-stops",
	[FAULT_LOST_INTERRUPT] = "lost-interrupt",
	[FAULT_EARLY_INTERRUPT] = "early-interrupt",
	[FAULT_LATE_INTERRUPT] = "late-interrupt",
	[FAULT_SLOW_INTERRUPT] = "slow-interrupt",
	[FAULT_PERIOD_IGNORED] = "period-ignored",
	[FAULT_USER_ADD] = "user-add",
	[FAULT_USER_TRAP] = "user-trap",
	[FAULT_PAGE_CHANGES] = "page-changes",
	[FAULT_NO_ROTATION] = "no-rotation",
	[FAULT_STEPS] = "steps",
	[FAULT_TRACEE_HANGS] = "tracee-hangs",
	[FAULT_TRACEE_KILLED] = "tracee-killed",
	[FAULT_REFUSE] = "refuse",
	[FAULT_NEVER_RUNS] = "never-runs",
	[FAULT_EVICT] = "evict",
	[FAULT_STRAY] = "stray",
	[FAULT_UNPLUG] = "unplug",
	[FAULT_PAUSE] = "pause",
	[FAULT_INSTRUCTION] = "instruction",
	[FAULT_TRAP] = "trap",
};

const char *const circumstance_names[CIRCUMSTANCES] = {
	[WHEN_INTERRUPT] = "interrupt",
	[WHEN_PAGE_FAULT] = "page-fault",
	[WHEN_SIGNAL] = "signal",
	[WHEN_SLEEP] = "sleep",
	[WHEN_MIGRATE] = "migrate",
	[WHEN_FORK] = "fork",
	[WHEN_SIBLING] = "sibling",
	[WHEN_TRACED] = "traced",
	[WHEN_STEPPED] = "stepped",
	[WHEN_CPUID] = "cpuid",
	[WHEN_LOCKED] = "locked",
	[WHEN_WRAP] = "wrap",
	[WHEN_LONG_COUNT] = "long-count",
	[WHEN_OVERFLOW] = "overflow",
	[WHEN_COMPANY] = "company",
	[WHEN_MULTIPLEXED] = "multiplexed",
	[WHEN_REENABLED] = "reenabled",
	[WHEN_TXCP] = "txcp",
	[WHEN_SAMPLING] = "sampling",
	[WHEN_GENERIC] = "generic",
	[WHEN_CPU_WIDE] = "cpu-wide",
	[WHEN_KERNEL] = "kernel",
	[WHEN_RING] = "ring",
	[WHEN_TIMER] = "timer",
	[WHEN_INHERITED] = "inherited",
	[WHEN_THREAD] = "thread",
	[WHEN_RUNNING_CHILD] = "running-child",
	[WHEN_CGROUP] = "cgroup",
	[WHEN_OTHER_CGROUP] = "other-cgroup",
};

/* SplitMix64's finaliser. */
static uint64_t scramble(uint64_t x)
{
	x = (x ^ x >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
	x = (x ^ x >> 27) * UINT64_C(0x94d049bb133111eb);
	return x ^ x >> 31;
}

/* The draw at a position of one of a CPU's streams. */
static uint64_t draw(int cpu, uint64_t stream, uint64_t position)
{
	uint64_t origin = scramble((uint64_t)machine.seed << 24 | stream << 16 | (uint64_t)cpu);

	return scramble(origin + position * UINT64_C(0x9e3779b97f4a7c15));
}

static uint64_t advance(_Atomic uint64_t *position)
{
	/* A locked addition is slow, and only the thread on a CPU draws from its streams often. */
	uint64_t next = atomic_load_explicit(position, memory_order_relaxed) + 1;

	atomic_store_explicit(position, next, memory_order_relaxed);
	return next;
}

static int owner_of_streams(int cpu)
{
	return this_thread()->visiting ? this_thread()->home : cpu;
}

uint64_t cpu_random(int cpu, uint64_t bound)
{
	cpu = owner_of_streams(cpu);
	return draw(cpu, 0, advance(&machine.cpus[cpu].draws)) % bound;
}

static bool applies(const struct fault *fault, const struct occasion *occasion)
{
	if (fault->event == UNSET ? occasion->code == BREAKPOINT_CODE
				  : occasion->code != fault->event)
		return false;
	if (fault->counters &&
	    (occasion->counter == NO_COUNTER || !(fault->counters & BIT(occasion->counter))))
		return false;
	if (fault->probe && (!occasion->trace || strcmp(fault->probe, occasion->trace->name) != 0))
		return false;
	if (fault->kind != FAULT_WEIGHT && fault->class != UNSET &&
	    (!occasion->trace || occasion->trace->stepped[2][fault->class] ==
					 occasion->trace->stepped[1][fault->class]))
		return false;
	return !(fault->when & ~occasion->when) && cpuset_has(&fault->cpus, occasion->cpu);
}

bool fault_strikes(const struct fault *fault, const struct occasion *occasion)
{
	if (!applies(fault, occasion))
		return false;

	int cpu = owner_of_streams(occasion->cpu);
	uint64_t chance = advance(&fault->chances[cpu]);
	uint64_t stream = (uint64_t)(fault - machine.faults) + 1;

	if (chance <= (uint64_t)fault->after || chance % (uint64_t)fault->every)
		return false;
	if (fault->nth && chance != (uint64_t)fault->nth)
		return false;
	return (double)(draw(cpu, stream, chance) >> 11) < fault->rate * 0x1p53;
}

const struct fault *fault_find(enum fault_kind kind, const struct occasion *occasion)
{
	for (size_t i = 0; i < machine.fault_count; i++)
		if (machine.faults[i].kind == kind && fault_strikes(&machine.faults[i], occasion))
			return &machine.faults[i];
	return NULL;
}
