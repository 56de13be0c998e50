#include "tables/generic.h"

#include <linux/perf_event.h>
#include <string.h>
#include <sys/param.h>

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

/* perf's words for a cache event, each list in the order of the kernel's numbers. */
static const char *const caches[] = { "L1-dcache l1-d l1d L1-data",
				      "L1-icache l1-i l1i L1-instruction",
				      "LLC L2",
				      "dTLB d-tlb Data-TLB",
				      "iTLB i-tlb Instruction-TLB",
				      "branch branches bpu btb bpc",
				      "node" };
static const char *const operations[] = { "load loads read", "store stores write",
					  "prefetch prefetches speculative-read speculative-load" };
static const char *const results[] = { "refs Reference ops access", "misses miss" };

/* Which entry has the word that the text starts with, or -1. The text moves past it. */
static int take_word(const char **text, const char *const *entries, size_t count)
{
	for (size_t i = 0; i < count; i++)
		for (const char *word = entries[i]; *word; word += strspn(word, " ")) {
			size_t length = strcspn(word, " ");
			const char *rest = strncasecmp(*text, word, length) ? NULL : *text + length;

			if (rest && (!*rest || (*rest == '-' && rest[1]))) {
				*text = *rest ? rest + 1 : rest;
				return (int)i;
			}
			word += length;
		}
	return -1;
}

/* A cache, and then in either order an operation and a result. Those default to loads and all. */
static uint64_t cache_config(const char *name)
{
	int cache = take_word(&name, caches, ARRAY_SIZE(caches));
	int result = take_word(&name, results, ARRAY_SIZE(results));
	int operation = take_word(&name, operations, ARRAY_SIZE(operations));

	if (result < 0)
		result = take_word(&name, results, ARRAY_SIZE(results));
	if (cache < 0 || *name)
		return 0;
	return GENERIC(PERF_TYPE_HW_CACHE,
		       (uint64_t)(cache | MAX(operation, 0) << 8 | MAX(result, 0) << 16));
}

uint64_t generic_config(const char *name)
{
	for_each_of(event, events)
		if (!strcasecmp(event->name, name))
			return event->config;
	return cache_config(name);
}

const char *generic_listed(size_t index)
{
	return index < ARRAY_SIZE(events) ? events[index].name : NULL;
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
