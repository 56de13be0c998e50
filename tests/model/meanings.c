/* What each raw code counts on each CPU: meanings.tsv, operations.tsv and `event` statements. */
#include "model.h"

#include <linux/perf_event.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define UNIT_MASK 0xff00
#define SIFIVE_COMMIT_EVENTS UINT64_C(0x3ffff00)

static const char *const occurrence_names[OCCURRENCES] = {
	[INTERRUPT] = "interrupt",
	[EXCEPTION] = "exception",
	[LOCKED] = "locked",
	[SPECULATED] = "speculated",
	[MULTIPLY] = "multiply",
	[FLOAT_MULTIPLY] = "float-multiply",
	[MISPREDICTION] = "misprediction",
	[FIRST_LEVEL_MISS] = "l1-miss",
	[LAST_LEVEL_MISS] = "llc-miss",
	[TLB_MISS] = "tlb-miss",
};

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

static bool holds_on_this_kernel(const struct meaning *meaning)
{
	return machine.version >= meaning->since &&
	       (!meaning->before || machine.version < meaning->before);
}

/* No core has these codes. They stand for whatever a driver maps perf's names to. */
#define MISSES(code, occurrence)                                                                   \
	{                                                                                          \
		code, "misses", .weights[occurrence] = 1, .jitter = 40,                            \
				.counters = GENERAL_COUNTERS                                       \
	}
static const struct meaning miss_events[] = {
	MISSES(CODE_BRANCH_MISSES, MISPREDICTION),
	MISSES(CODE_CACHE_MISSES, LAST_LEVEL_MISS),
	MISSES(CODE_CACHE + PERF_COUNT_HW_CACHE_L1D, FIRST_LEVEL_MISS),
	MISSES(CODE_CACHE + PERF_COUNT_HW_CACHE_LL, LAST_LEVEL_MISS),
	MISSES(CODE_CACHE + PERF_COUNT_HW_CACHE_DTLB, TLB_MISS),
};

/* SiFive's class 0 has a bit for each kind of instruction: too many masks to work out at boot. */
static const struct meaning *sum_of_bits(const struct core *core, uint64_t config)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static struct sum {
		struct sum *next;
		const struct core *core;
		struct meaning meaning;
	} * sums;
	struct sum *sum;

	pthread_mutex_lock(&lock);
	for (sum = sums; sum && (sum->core != core || sum->meaning.config != config);)
		sum = sum->next;
	if (!sum) {
		if (!(sum = malloc(sizeof(*sum))))
			die("out of memory");
		*sum = (struct sum){ sums, core, { config, "sum", .counters = GENERAL_COUNTERS } };
		sums = sum;
		for (uint64_t rest = config; rest; rest &= rest - 1) {
			const struct meaning *bit = meaning_of(core, rest & -rest);

			for (int i = 0; bit && i < OCCURRENCES; i++)
				sum->meaning.weights[i] += bit->weights[i];
		}
	}
	pthread_mutex_unlock(&lock);
	return &sum->meaning;
}

const struct meaning *meaning_on(int cpu, uint64_t config)
{
	for (size_t i = machine.custom_count; i--;) {
		const struct custom_event *custom = &machine.customs[i];

		if (config >= custom->meaning.config && config <= custom->last &&
		    cpuset_has(&custom->cpus, cpu) && holds_on_this_kernel(&custom->meaning))
			return &custom->meaning;
	}
	for (size_t i = 0; i < LENGTH(miss_events); i++)
		if (miss_events[i].config == config)
			return &miss_events[i];

	const struct core *core = machine.cpus[cpu].core;

	if (!strncmp(core->uarch, "sifive", strlen("sifive")) && config & (config - 1) &&
	    !(config & ~SIFIVE_COMMIT_EVENTS))
		return sum_of_bits(core, config);
	return meaning_of(core, config);
}

static int64_t parse_cell(char *cell)
{
	cell[strcspn(cell, "*")] = '\0';
	return parse_number(cell);
}

static int64_t parse_loss(char *cell)
{
	int64_t loss = parse_cell(cell);

	if (loss < 0 || loss > MILLION)
		die("expected a loss of 0 to %d parts per million, not '%s'", MILLION, cell);
	return loss;
}

static int parse_version(char *word)
{
	const char *major = strsep(&word, ".");

	if (!word)
		die("expected MAJOR.MINOR, not '%s'", major);
	return (int)LINUX(parse_number(major), parse_number(word));
}

uint64_t parse_counters(char *words)
{
	uint64_t counters = 0;

	for (const char *word; (word = strsep(&words, "+,"));) {
		struct cpuset range;

		if (!strcmp(word, "any")) {
			counters |= GENERAL_COUNTERS;
		} else if (!strcmp(word, "cycle")) {
			counters |= BIT(CYCLE_COUNTER);
		} else if (!strncmp(word, "fixed", 5) && word[5] >= '0' && word[5] <= '2' &&
			   !word[6]) {
			counters |= BIT(FIXED_COUNTER + word[5] - '0');
		} else {
			parse_cpus(&range, word);
			counters |= range.words[0];
		}
	}
	return counters;
}

/* Worked out from the feature's name, so as not to share a mistake with feature_info. */
static void weigh_operations(struct meaning *meaning, const char *precision, int64_t weight)
{
	int64_t bits = strcmp(precision, "single") ? 64 : 32;

	for_each_feature(f) {
		const char *name = feature_names[f], *rest = strstr(name, precision);

		if (!rest)
			continue;
		rest += strlen(precision);

		int64_t lanes = *rest ? parse_number(rest + 1) / bits : 1;

		meaning->weights[f] = weight * lanes * (strstr(name, "fused") ? 2 : 1);
	}
}

static void set_weight(struct meaning *meaning, const char *key, int64_t weight)
{
	for (int i = FEATURE_COUNT; i < OCCURRENCES; i++) {
		if (!strcmp(key, occurrence_names[i])) {
			meaning->weights[i] = weight;
			return;
		}
	}
	if (!strcmp(key, "instruction")) {
		for_each_class(c)
			meaning->weights[c] = weight;
	} else if (!strcmp(key, "single-lane")) {
		weigh_operations(meaning, "single", weight);
	} else if (!strcmp(key, "double-lane")) {
		weigh_operations(meaning, "double", weight);
	} else {
		meaning->weights[parse_feature(key)] = weight;
	}
}

void meaning_parse(struct meaning *meaning, char *pairs)
{
	meaning->counters = GENERAL_COUNTERS;
	for (char *value; (value = next_word(&pairs));) {
		const char *key = strsep(&value, "=");

		if (!value)
			die("expected KEY=VALUE, not '%s'", key);
		if (!strcmp(key, "name"))
			meaning->name = value;
		else if (!strcmp(key, "counters"))
			meaning->counters = parse_counters(value);
		else if (!strcmp(key, "jitter"))
			meaning->jitter = parse_cell(value);
		else if (!strcmp(key, "interrupt-jitter"))
			meaning->interrupt_jitter = parse_cell(value);
		else if (!strcmp(key, "excess"))
			meaning->excess = parse_cell(value);
		else if (!strcmp(key, "varies"))
			meaning->varies = parse_cell(value);
		else if (!strcmp(key, "shortfall"))
			meaning->shortfall = parse_loss(value);
		else if (!strcmp(key, "deficit"))
			meaning->deficit = parse_loss(value);
		else if (!strcmp(key, "since"))
			meaning->since = parse_version(value);
		else if (!strcmp(key, "before"))
			meaning->before = parse_version(value);
		else if (!strcmp(key, "pair"))
			meaning->pair = parse_cell(value);
		else if (!strcmp(key, "combines"))
			meaning->combines = parse_cell(value);
		else
			set_weight(meaning, key, parse_cell(value));
	}
}

static void forget(struct core *core, uint64_t config)
{
	const struct meaning *old = meaning_of(core, config);

	if (old)
		core->meanings[old - core->meanings] = core->meanings[--core->meaning_count];
}

/* Adds the new unit-mask bit to each mask that the event has so far. */
static void combine(struct core *core, const struct meaning *bit)
{
	for (size_t i = 0, count = core->meaning_count; i < count; i++) {
		struct meaning sum = core->meanings[i];

		if (!sum.combines || (sum.config ^ bit->config) & ~(uint64_t)UNIT_MASK)
			continue;
		sum.config |= bit->config;
		for (int j = 0; j < OCCURRENCES; j++)
			sum.weights[j] += bit->weights[j];
		*APPEND(core->meanings, core->meaning_count) = sum;
	}
}

static void teach(char *keys, const struct meaning *meaning)
{
	for (const char *key; (key = strsep(&keys, ","));) {
		for (size_t i = 0; i < machine.core_count; i++) {
			struct core *core = &machine.cores[i];

			if (strcmp(key, core->uarch) && strcmp(key, core->identity))
				continue;
			forget(core, meaning->config);
			if (meaning->combines)
				combine(core, meaning);
			if (strcmp(meaning->role, "absent"))
				*APPEND(core->meanings, core->meaning_count) = *meaning;
		}
	}
}

/* The columns that both tables begin with. Returns the cores. */
static char *begin_row(char **line, struct meaning *meaning)
{
	char *keys = need_word(line, "cores");

	*meaning =
		(struct meaning){ .config = (uint64_t)parse_number(need_word(line, "a config")) };
	meaning->role = need_word(line, "a role");
	return keys;
}

static void take_meaning(char *line)
{
	struct meaning meaning;
	char *keys = begin_row(&line, &meaning);

	for_each_class(c)
		meaning.weights[c] = parse_cell(need_word(&line, "a weight"));
	for (int i = INTERRUPT; i <= SPECULATED; i++)
		meaning.weights[i] = parse_cell(need_word(&line, "a weight"));
	meaning.jitter = parse_cell(need_word(&line, "a jitter"));
	meaning.counters = parse_counters(need_word(&line, "counters"));
	teach(keys, &meaning);
}

static void take_operation(char *line)
{
	struct meaning meaning;
	char *keys = begin_row(&line, &meaning);

	meaning_parse(&meaning, strsep(&line, "\t"));
	if (holds_on_this_kernel(&meaning))
		teach(keys, &meaning);
}

void meanings_load(void)
{
	read_lines(MODEL_FOLDER "/meanings.tsv", take_meaning);
	read_lines(MODEL_FOLDER "/operations.tsv", take_operation);
	for (size_t i = 0; i < machine.core_count; i++)
		if (!meaning_for(&machine.cores[i], "instructions"))
			die("meanings.tsv has no core '%s'", machine.cores[i].uarch);
}
