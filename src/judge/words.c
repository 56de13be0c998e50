/* Weights and ranges in words. */
#include <inttypes.h>

#include "judge/solve.h"

#define BIT(class) (1U << CLASS_##class)
#define CONDITIONAL_TAKEN (BIT(COND_BACK) | BIT(COND_FORWARD) | BIT(COMPARE_BRANCH))
#define CONDITIONAL (CONDITIONAL_TAKEN | BIT(COND_NOT_TAKEN))
#define CALLS (BIT(CALL) | BIT(INDIRECT_CALL))
#define BRANCHES (CONDITIONAL | CALLS | BIT(JUMP) | BIT(INDIRECT_JUMP) | BIT(RETURN))

static const struct {
	unsigned int classes;
	const char *words;
} shapes[] = {
	{ BRANCHES | BIT(PLAIN), "every instruction" },
	{ BRANCHES, "all branches" },
	{ BRANCHES & ~BIT(COND_NOT_TAKEN), "all taken branches" },
	{ CONDITIONAL, "all conditional branches" },
	{ CONDITIONAL & ~BIT(COMPARE_BRANCH), "conditional branches other than CBZ and its kin" },
	{ CONDITIONAL & ~BIT(COND_FORWARD), "conditional branches except those taken forward" },
	{ CONDITIONAL_TAKEN, "taken conditional branches only" },
};

static const char *const class_words[CLASS_COUNT] = {
	[CLASS_PLAIN] = "plain instructions",
	[CLASS_COND_BACK] = "conditional branches taken backward",
	[CLASS_COND_FORWARD] = "conditional branches taken forward",
	[CLASS_COND_NOT_TAKEN] = "conditional branches not taken",
	[CLASS_JUMP] = "direct jumps",
	[CLASS_INDIRECT_JUMP] = "indirect jumps",
	[CLASS_CALL] = "direct calls",
	[CLASS_INDIRECT_CALL] = "indirect calls",
	[CLASS_RETURN] = "returns",
	[CLASS_SYSTEM_CALL] = "system calls",
	[CLASS_COMPARE_BRANCH] = "CBZ and its kin",
};

static const char *classes_words(struct arena *arena, unsigned int classes, unsigned int existing)
{
	const char *list = "";

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++)
		if ((shapes[i].classes & existing) == classes)
			return shapes[i].words;
	for_each_class(class)
		if (classes >> class & 1)
			list = text_join(arena, list, ", ", class_words[class]);
	return list;
}

const char *weights_words(struct arena *arena, const int *weights, enum arch arch)
{
	unsigned int existing = ~(arch == ARCH_X86_64 ? BIT(COMPARE_BRANCH) : 0);
	unsigned int left = existing & ~BIT(SYSTEM_CALL);
	int system_call = weights[CLASS_SYSTEM_CALL];
	const char *words = "";

	for_each_class(first) {
		unsigned int alike = 0;

		if (!(left >> first & 1) || weights[first] <= 0)
			continue;
		for_each_class(class)
			alike |= (unsigned int)(weights[class] == weights[first]) << class & left;
		left &= ~alike;
		words = text_join(arena, words, "; ", classes_words(arena, alike, existing));
		if (weights[first] > 1)
			words = arena_printf(arena, "%s %d times", words, weights[first]);
	}
	/* An instruction counter that counts a system call like any other has nothing to add. */
	if (system_call > 0 && system_call != weights[CLASS_PLAIN])
		words = text_join(arena, words, ", and ",
				  arena_printf(arena, "%d for each system call", system_call));
	return *words ? words : "nothing";
}

const char *range_words(struct arena *arena, struct range range)
{
	if (range.low == range.high)
		return arena_printf(arena, "%" PRId64, range.low);
	return arena_printf(arena, "%" PRId64 " to %" PRId64, range.low, range.high);
}
