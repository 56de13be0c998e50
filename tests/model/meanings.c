/* What each raw code counts on each core: the reader of meanings.tsv. */
#include "model.h"

#include <string.h>

const struct meaning *meaning_of(const struct core *core, uint64_t config)
{
	for (size_t i = 0; i < core->meaning_count; i++)
		if (core->meanings[i].config == config)
			return &core->meanings[i];
	return NULL;
}

const struct meaning *meaning_for(const struct core *core, const char *role)
{
	for (size_t i = 0; i < core->meaning_count; i++)
		if (!strcmp(core->meanings[i].role, role))
			return &core->meanings[i];
	return NULL;
}

static int64_t parse_cell(char **line)
{
	char *cell = need_word(line, "a weight");

	cell[strcspn(cell, "*")] = '\0';
	return parse_number(cell);
}

static uint64_t parse_counters(const char *word)
{
	struct cpuset counters;

	if (!strcmp(word, "any"))
		return GENERAL_COUNTERS;
	if (!strcmp(word, "any+cycle"))
		return GENERAL_COUNTERS | BIT(CYCLE_COUNTER);
	if (!strcmp(word, "any+fixed0"))
		return GENERAL_COUNTERS | BIT(FIXED_COUNTER);
	if (!strcmp(word, "any+fixed1"))
		return GENERAL_COUNTERS | BIT(FIXED_COUNTER + 1);
	parse_cpus(&counters, word);
	return counters.words[0];
}

static void teach(struct core *core, const struct meaning *meaning)
{
	const struct meaning *old = meaning_of(core, meaning->config);

	if (old)
		core->meanings[old - core->meanings] = core->meanings[--core->meaning_count];
	if (strcmp(meaning->role, "absent"))
		*APPEND(core->meanings, core->meaning_count) = *meaning;
}

static void take_line(char *line)
{
	char *keys = need_word(&line, "cores");
	struct meaning meaning;

	meaning.config = (uint64_t)parse_number(need_word(&line, "a config"));
	meaning.role = need_word(&line, "a role");
	for (int i = 0; i < OCCURRENCES; i++)
		meaning.weights[i] = parse_cell(&line);
	meaning.jitter = parse_cell(&line);
	meaning.counters = parse_counters(need_word(&line, "counters"));

	for (const char *key; (key = strsep(&keys, ","));) {
		for (size_t i = 0; i < machine.core_count; i++) {
			struct core *core = &machine.cores[i];

			if (!strcmp(key, core->uarch) || !strcmp(key, core->identity))
				teach(core, &meaning);
		}
	}
}

void meanings_load(void)
{
	read_lines(MODEL_FOLDER "/meanings.tsv", take_line);
	for (size_t i = 0; i < machine.core_count; i++)
		if (!meaning_for(&machine.cores[i], "instructions"))
			die("meanings.tsv has no core '%s'", machine.cores[i].uarch);
}
