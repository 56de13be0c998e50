#include "tables/generic.h"

#include <linux/perf_event.h>
#include <string.h>

#define TYPE_SHIFT 56
#define GENERIC(type, config) (UINT64_C(1) << 63 | (uint64_t)(type) << TYPE_SHIFT | (config))
#define HARDWARE(name) GENERIC(PERF_TYPE_HARDWARE, PERF_COUNT_HW_##name)
#define ACCESSES(name, cache, plural, singular, operation)                                         \
	{ name "-" plural, GENERIC(PERF_TYPE_HW_CACHE, (cache) | (operation) << 8) },              \
	{                                                                                          \
		name "-" singular "-misses",                                                       \
			GENERIC(PERF_TYPE_HW_CACHE, (cache) | (operation) << 8 | 1 << 16)          \
	}
#define CACHE(name, cache)                                                                         \
	ACCESSES(name, PERF_COUNT_HW_CACHE_##cache, "loads", "load", 0),                           \
		ACCESSES(name, PERF_COUNT_HW_CACHE_##cache, "stores", "store", 1),                 \
		ACCESSES(name, PERF_COUNT_HW_CACHE_##cache, "prefetches", "prefetch", 2)

/* As `perf list hw cache` has them. The first name of each is its own. */
static const struct {
	const char *name;
	uint64_t config;
} events[] = {
	{ "cycles", HARDWARE(CPU_CYCLES) },
	{ "cpu-cycles", HARDWARE(CPU_CYCLES) },
	{ "instructions", HARDWARE(INSTRUCTIONS) },
	{ "cache-references", HARDWARE(CACHE_REFERENCES) },
	{ "cache-misses", HARDWARE(CACHE_MISSES) },
	{ "branches", HARDWARE(BRANCH_INSTRUCTIONS) },
	{ "branch-instructions", HARDWARE(BRANCH_INSTRUCTIONS) },
	{ "branch-misses", HARDWARE(BRANCH_MISSES) },
	{ "bus-cycles", HARDWARE(BUS_CYCLES) },
	{ "stalled-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND) },
	{ "idle-cycles-frontend", HARDWARE(STALLED_CYCLES_FRONTEND) },
	{ "stalled-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND) },
	{ "idle-cycles-backend", HARDWARE(STALLED_CYCLES_BACKEND) },
	{ "ref-cycles", HARDWARE(REF_CPU_CYCLES) },
	CACHE("L1-dcache", L1D),
	CACHE("L1-icache", L1I),
	CACHE("LLC", LL),
	CACHE("dTLB", DTLB),
	CACHE("iTLB", ITLB),
	CACHE("branch", BPU),
	CACHE("node", NODE),
};

uint64_t generic_config(const char *name)
{
	for_each_of(event, events)
		if (!strcasecmp(event->name, name))
			return event->config;
	return 0;
}

const char *generic_name(uint64_t config)
{
	for (size_t i = 0; config >> 63 && i < ARRAY_SIZE(events); i++)
		if (events[i].config == config)
			return events[i].name;
	return NULL;
}

void generic_resolve(uint32_t *type, uint64_t *config)
{
	if (generic_name(*config)) {
		*type = *config >> TYPE_SHIFT & 0x7f;
		*config &= UINT32_MAX;
	}
}
