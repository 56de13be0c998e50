/* Working sets for a pointer chase, from the sizes of a CPU's caches. */
#include <string.h>
#include <sys/param.h>

#include "machine/files.h"

#define KB ((size_t)1 << 10)
#define MB ((size_t)1 << 20)
/* Well beyond a system cache that the firmware does not describe. */
#define USUAL_MEMORY (256 * MB)
#define MOST_MEMORY (1024 * MB)
/* 8,192 small pages, which is twice the largest data TLB. */
#define LEAST_BEYOND (32 * MB)
/* Where the firmware describes no caches. */
#define SMALLEST_FIRST_LEVEL (16 * KB)
#define USUAL_LAST_LEVEL (32 * MB)
#define MAX_CACHES 8

static size_t power_of_two_within(size_t bytes)
{
	return (size_t)1 << (63 - __builtin_clzll(bytes | 1));
}

static size_t number_after(const char *text, const char *key, size_t unit)
{
	const char *at = text ? strstr(text, key) : NULL;

	return at ? strtoull(at + strlen(key), NULL, 10) * unit : 0;
}

/* A quarter of what is free, and of what a container may have. */
static size_t memory_allowed(void)
{
	size_t free = number_after(file_whole("/proc/meminfo"), "MemAvailable:", KB);
	size_t limit = number_after(file_text("/sys/fs/cgroup/memory.max"), "", 1);

	return MIN(MOST_MEMORY, MIN(free ? free : SIZE_MAX, limit ? limit : SIZE_MAX) / 4);
}

size_t working_set_bytes(int cpu, enum working_set set)
{
	size_t first = 0, last = 0;
	BLOCK_ARENA(scratch);

	for (int i = 0; set && i < MAX_CACHES; i++) {
		const char *folder = textf("/sys/devices/system/cpu/cpu%d/cache/index%d", cpu, i);
		const char *type = file_text("%s/type", folder);

		if (!type)
			break;

		size_t size = number_after(file_text("%s/size", folder), "", KB);

		first = text_equal(type, "Data") ? size : first;
		last = text_equal(type, "Unified") ? MAX(last, size) : last;
	}
	first = MAX(first, SMALLEST_FIRST_LEVEL);
	/* An SMT sibling shares the first level, and every core and guest the last. */
	if (set == WITHIN_FIRST_LEVEL || (set == WITHIN_LAST_LEVEL && !last))
		return power_of_two_within(first / 4);
	if (set != BEYOND_CACHES)
		return set ? power_of_two_within(MIN(last / 4, 4 * first)) : 0;

	/* The first call decides, since its own chase takes up some of the memory. */
	static _Atomic size_t allowed;

	allowed = allowed ? allowed : memory_allowed();
	last = last ? last : USUAL_LAST_LEVEL;

	size_t bytes = power_of_two_within(MIN(MAX(6 * last, USUAL_MEMORY), allowed));

	return bytes >= MAX(3 * last, LEAST_BEYOND) ? bytes : 0;
}
