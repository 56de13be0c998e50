#include "base/cpuset.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

#define WORDS (MAX_CPUS / 64)

static const struct cpuset none;
static const char bad_syntax[] = "expected CPU numbers and ranges, such as 0-3,8";

void cpuset_add(struct cpuset *set, int cpu)
{
	set->words[cpu / 64] |= UINT64_C(1) << cpu % 64;
}

bool cpuset_has(const struct cpuset *set, int cpu)
{
	return cpu >= 0 && cpu < MAX_CPUS && set->words[cpu / 64] >> cpu % 64 & 1;
}

int cpuset_next(const struct cpuset *set, int cpu)
{
	if (++cpu >= MAX_CPUS)
		return -1;
	const uint64_t *word = &set->words[cpu / 64];

	if (*word >> cpu % 64)
		return cpu + __builtin_ctzll(*word >> cpu % 64);
	/* Most sets end early, and memcmp() finds that out many words at a time. */
	if (!memcmp(word + 1, none.words, (size_t)(WORDS - 1 - cpu / 64) * sizeof(*word)))
		return -1;
	while (!*++word)
		;
	return (int)(word - set->words) * 64 + __builtin_ctzll(*word);
}

int cpuset_count(const struct cpuset *set)
{
	int count = 0;

	for (size_t i = 0; i < WORDS; i++)
		count += set->words[i] ? __builtin_popcountll(set->words[i]) : 0;
	return count;
}

void cpuset_unite(struct cpuset *set, const struct cpuset *other)
{
	for (size_t i = 0; i < WORDS; i++)
		set->words[i] |= other->words[i];
}

void cpuset_intersect(struct cpuset *set, const struct cpuset *other)
{
	for (size_t i = 0; i < WORDS; i++)
		set->words[i] &= other->words[i];
}

void cpuset_subtract(struct cpuset *set, const struct cpuset *other)
{
	for (size_t i = 0; i < WORDS; i++)
		set->words[i] &= ~other->words[i];
}

static const char *skip_blanks(const char *text)
{
	return text + strspn(text, " \t\r\n");
}

static const char *parse_number(const char **text, int *cpu)
{
	const char *start = skip_blanks(*text);
	char *end;

	if (!isdigit((unsigned char)*start))
		return bad_syntax;
	unsigned long number = strtoul(start, &end, 10);

	if (number >= MAX_CPUS)
		return "CPU numbers go up to 8191";
	*cpu = (int)number;
	*text = skip_blanks(end);
	return NULL;
}

static const char *parse_range(struct cpuset *set, const char **text)
{
	int first = 0;
	const char *problem = parse_number(text, &first);
	int last = first;

	if (!problem && **text == '-') {
		++*text;
		problem = parse_number(text, &last);
	}
	if (problem)
		return problem;
	if (last < first)
		return "a range must go from low to high";
	/* A word at a time, so that a long list of wide ranges costs no more than its length. */
	for (int word = first / 64; word <= last / 64; word++)
		set->words[word] |=
			(word == first / 64 ? UINT64_MAX << first % 64 : UINT64_MAX) &
			(word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX);
	return NULL;
}

const char *cpuset_parse(struct cpuset *set, const char *list)
{
	*set = (struct cpuset){ 0 };
	if (!*skip_blanks(list))
		return NULL;
	for (;; list++) {
		const char *problem = parse_range(set, &list);

		if (problem || !*list)
			return problem;
		if (*list != ',')
			return bad_syntax;
	}
}

char *cpuset_format(const struct cpuset *set)
{
	char *list = must(calloc((size_t)cpuset_count(set) + 1, sizeof("8191")));
	char *end = list;

	cpuset_for_each(cpu, set) {
		if (!cpuset_has(set, cpu - 1))
			end += sprintf(end, "%s%d", end == list ? "" : ",", cpu);
		else if (!cpuset_has(set, cpu + 1))
			end += sprintf(end, "-%d", cpu);
	}
	return list;
}
