/* A report's "evidence": one entry for each experiment, in which CPUs with equal results share. */
#include <stdlib.h>

#include "evidence/parts.h"

#define MAX_SERIES_PER_CPU 32768

/*
 * One result can name thousands of CPUs, and is judged for each. So the number of such results
 * and readings is limited by the size of the file. A real report has about one for each byte.
 */
#define COPIES_IN_ANY_FILE (256 << 10)
#define COPIES_PER_BYTE 4

static const char *const flag_names[OPEN_FLAG_COUNT] = {
	"pinned", "exclude_guest", "exclude_hv", "one_cpu", "tracee", "cpu_wide", "kernel_mode",
};

/* A series that is the same on a run of CPUs, given as indices into the machine's. */
struct entry {
	const struct series *series;
	size_t first, last;
};

struct entries {
	struct entry *all;
	size_t *previous; /* the entry of each series of the CPU that was added last */
	size_t count, previous_count;
};

static json_t *write_conditions(const struct series *series)
{
	uint32_t named = series->conditions & ~trial_info[series->trial].implies;
	json_t *names = named ? json_array() : NULL;

	for_each_condition(condition, named)
		json_array_append_new(names, json_string(condition_info[condition].name));
	return names;
}

static json_t *write_experiment(const struct series *series)
{
	const struct probe *probe = series->probe;

	return JSON_OBJECT(
		{ "check", json_string(check_names[series->check]) },
		{ "trial", json_string(trial_info[series->trial].name) },
		{ "conditions", write_conditions(series) },
		{ "role",
		  json_string(series->role < ROLE_COUNT ? role_names[series->role] : NULL) },
		{ "event", json_string(encoding_text(series->encoding)) },
		{ "probe", json_string(probe && !probe->count ? probe->name : NULL) },
		{ "batch", probe && probe->count ? json_pack("[II]", (json_int_t)probe->first,
							     (json_int_t)probe->count)
						 : NULL },
		{ "iterations", json_nonzero(series->iterations) },
		{ "period", json_nonzero(series->period) }, { "slot", json_nonzero(series->slot) });
}

static const struct probe *read_probe(struct field field, const struct probe *probes)
{
	if (!field_given(field))
		return NULL;
	for (; probes->name; probes++)
		if (text_equal(probes->name, json_string_value(field.json)))
			return probes;
	field_fail(field, "expected the name of one of this report's probes");
	return NULL;
}

static void read_trial(const struct field *row, struct series *series, bool older)
{
	struct field conditions = field_of(row, "conditions");
	const char *name = field_text(field_of(row, "trial"));

	series->slot = (uint32_t)field_integer_or(field_of(row, "slot"), 0, UINT32_MAX, 0);
	if (!older || !migrate_trial(series, name))
		while (series->trial < TRIAL_TOTAL &&
		       !text_equal(name, trial_info[series->trial].name))
			series->trial++;
	if (series->trial == TRIAL_TOTAL) {
		field_fail(field_of(row, "trial"),
			   "no trial has this name; a newer pmucheck may know it");
		series->trial = TRIAL_COPIES;
	}
	series->conditions |= trial_info[series->trial].implies;
	for_each_field(entry, conditions, CONDITION_TOTAL) {
		enum condition condition = 0;

		name = field_text(entry);
		while (condition < CONDITION_TOTAL &&
		       !text_equal(name, condition_info[condition].name))
			condition++;
		if (condition == CONDITION_TOTAL)
			field_fail(conditions,
				   "no condition has this name; a newer pmucheck may know it");
		else
			series->conditions |= CONDITION_BIT(condition);
	}
}

static struct series read_experiment(const struct field *row, const struct evidence *evidence)
{
	struct field role = field_of(row, "role"), batch = field_of(row, "batch");
	struct series series = { .role = ROLE_NONE };

	series.check = field_choice(field_of(row, "check"), "check", check_names, CHECK_TOTAL);
	read_trial(row, &series, evidence->as_saved);
	if (field_given(role))
		series.role = field_choice(role, "role", role_names, ROLE_COUNT);
	series.encoding = encoding_read(field_of(row, "event"));
	series.probe = field_given(batch) ? batch_read(batch, evidence->catalogue)
					  : read_probe(field_of(row, "probe"), evidence->probes);
	series.iterations = field_integer_or(
		field_of(row, "iterations"), 0,
		probe_is_unproven(series.probe) ? MAX_UNPROVEN_ITERATIONS : MAX_ITERATIONS, 0);
	series.period = field_integer_or(field_of(row, "period"), 0, MAX_ITERATIONS, 0);
	return series;
}

static json_t *write_open(const struct failed_open *open)
{
	json_t *attr = JSON_OBJECT(
		{ "type", json_integer(open->type) }, { "config1", json_hex(open->config1) },
		{ "exclude_kernel", json_boolean(!(open->flags >> OPEN_KERNEL_MODE & 1)) });

	for (size_t i = 0; i < OPEN_FLAG_COUNT; i++)
		json_object_set_new(attr, flag_names[i], json_boolean(open->flags >> i & 1));
	return attr;
}

static void read_open(struct field attr, struct failed_open *open)
{
	open->type = (uint32_t)field_integer(field_of(&attr, "type"), 0, UINT32_MAX);
	open->config1 = field_hex(field_of(&attr, "config1"), UINT64_MAX);
	for (size_t i = 0; i < OPEN_FLAG_COUNT; i++)
		open->flags |= (uint32_t)field_flag(field_of(&attr, flag_names[i])) << i;
}

/* [value, times], or [lowest, highest, times] */
static json_t *write_bin(const struct bin *bin)
{
	json_int_t low = bin->low, high = bin->high, times = bin->times;

	return low == high ? json_pack("[II]", low, times) : json_pack("[III]", low, high, times);
}

static struct bin read_bin(struct field field)
{
	bool wide = field_length(field, 3) == 3;
	struct bin bin = { .low = field_integer(field_at(&field, 0), -MAX_READING, MAX_READING) };

	bin.high = wide ? field_integer(field_at(&field, 1), bin.low, MAX_READING) : bin.low;
	bin.times = field_integer(field_at(&field, wide ? 2 : 1), 1, MAX_TIMES);
	return bin;
}

static int compare_bins(const void *a, const void *b)
{
	return COMPARE(((const struct bin *)a)->low, ((const struct bin *)b)->low);
}

static void read_durations(struct field durations, struct series *series)
{
	series->timed = field_given(durations);
	if (series->timed && field_length(durations, MAX_BINS) != series->bin_count)
		field_fail(durations, "expected one entry for each entry of readings");
	for (size_t i = 0; series->timed && i < series->bin_count; i++) {
		struct field pair = field_at(&durations, i);

		series->bins[i].microseconds =
			field_integer(field_at(&pair, 0), 0, MAX_MICROSECONDS);
		series->bins[i].fast = field_integer(field_at(&pair, 1), 0, series->bins[i].times);
	}
}

/* Its durations are [microseconds, fast] for each bin. */
static json_t *write_result(const struct series *series, const struct cpuset *cpus)
{
	BLOCK_ARENA(scratch);
	json_t *bins = json_array(), *durations = series->timed ? json_array() : NULL;

	for_each_bin(bin, series) {
		json_array_append_new(bins, write_bin(bin));
		if (durations)
			json_array_append_new(durations,
					      json_pack("[II]", (json_int_t)bin->microseconds,
							(json_int_t)bin->fast));
	}
	return JSON_OBJECT(
		{ "cpus", json_cpu_list(cpus) }, { "readings", bins }, { "durations", durations },
		{ "interrupted", json_nonzero(series->interrupted) },
		{ "halt", json_string(series->halt ? halt_names[series->halt] : NULL) },
		{ "errno", json_nonzero(series->error) },
		{ "error", json_string(series->error ? errno_name(series->error) : NULL) },
		{ "attr", series->halt == HALT_OPEN ? write_open(&series->open) : NULL });
}

static void read_result(const struct field *result, struct series *series)
{
	struct field readings = field_of(result, "readings"), halt = field_of(result, "halt");

	series->bin_count = field_length(readings, MAX_BINS);
	struct bin *bins = NEW_ARRAY(series->bins, series->bin_count);

	for (size_t i = 0; i < series->bin_count; i++)
		bins[i] = read_bin(field_at(&readings, i));
	read_durations(field_of(result, "durations"), series);
	qsort(bins, series->bin_count, sizeof(*bins), compare_bins);
	for (size_t i = 1; i < series->bin_count; i++)
		if (bins[i].high < bins[i - 1].high)
			field_fail(readings, "expected ranges that do not overlap");
	series->interrupted = field_integer_or(field_of(result, "interrupted"), 0, MAX_TIMES, 0);
	if (field_given(halt))
		series->halt = field_choice(halt, "halt", halt_names, HALT_COUNT);
	series->error = (int)field_integer_or(field_of(result, "errno"), 0, INT16_MAX, 0);
	if (series->halt == HALT_OPEN)
		read_open(field_of(result, "attr"), &series->open);
}

static int compare_entries(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return series_compare_whole(a->series, b->series);
}

/* Adds the CPU to each entry of the CPU before it that has the same series, or starts an entry. */
static void add_cpu(struct entries *entries, const struct record *record, size_t cpu)
{
	size_t *own = must(calloc(record->count + 1, sizeof(*own))), next = 0;

	for (size_t i = 0; i < record->count; i++) {
		int order = 1;

		while (order > 0 && next < entries->previous_count) {
			own[i] = entries->previous[next];
			order = series_compare_whole(&record->series[i],
						     entries->all[own[i]].series);
			next += order >= 0;
		}
		if (order) {
			own[i] = entries->count;
			APPEND(entries->all, entries->count,
			       (struct entry){ &record->series[i], cpu, cpu });
		}
		entries->all[own[i]].last = cpu;
	}
	free(entries->previous);
	entries->previous = own;
	entries->previous_count = record->count;
}

json_t *records_write(const struct evidence *evidence)
{
	json_t *array = json_array(), *results = NULL;
	struct entries folded = { 0 };
	BLOCK_ARENA(scratch);

	/* Neighbouring CPUs mostly read the same, so folding them first leaves little to sort. */
	for (size_t i = 0; i < evidence->machine.cpu_count; i++)
		add_cpu(&folded, &evidence->records[i], i);
	free(folded.previous);
	SORT(folded.all, folded.count, compare_entries);
	const struct entry *entries = folded.all;
	size_t count = folded.count;

	for (size_t first = 0, end = 0; first < count; first = end) {
		const struct series *series = entries[first].series;
		struct cpuset cpus = { 0 };

		if (!first || series_compare(series, entries[first - 1].series)) {
			json_t *experiment = write_experiment(series);

			results = json_array();
			json_object_set_new(experiment, "results", results);
			json_array_append_new(array, experiment);
		}
		for (; end < count && !compare_entries(&entries[first], &entries[end]); end++)
			for (size_t i = entries[end].first; i <= entries[end].last; i++)
				cpuset_add(&cpus, evidence->machine.cpus[i].number);
		json_array_append_new(results, write_result(series, &cpus));
	}
	return array;
}

/* A series as the file has it, for a list of CPUs. */
struct result {
	struct series series;
	const char *cpus;
};

static int compare_results(const void *left, const void *right)
{
	const struct result *a = left, *b = right;

	return series_compare_whole(&a->series, &b->series);
}

/* Counts it in the record of each of its CPUs. */
static struct result admit_result(struct field result, struct series series,
				  struct evidence *evidence, size_t *allowance)
{
	struct field list = field_of(&result, "cpus");
	struct cpuset cpus;

	read_result(&result, &series);
	field_cpus(list, &cpus);
	cpuset_for_each(number, &cpus) {
		const struct cpu *cpu = machine_cpu(&evidence->machine, number);

		if (!cpu)
			field_fail(list, "CPU %d is not in machine.cpus", number);
		else if (evidence_record(evidence, cpu)->count++ == MAX_SERIES_PER_CPU)
			field_fail(result, "CPU %d is past the limit of %d results", number,
				   MAX_SERIES_PER_CPU);
		else if (1 + series.bin_count > *allowance)
			field_fail(result, "past the limit on readings for a file of this size, "
					   "counting each once for every CPU that shares it");
		if (error_is_set(result.error))
			break;
		*allowance -= 1 + series.bin_count;
	}
	return (struct result){ series, json_string_value(list.json) };
}

/*
 * No run makes one experiment twice on a CPU, except that it may fail twice to open an event, and
 * that the kernel may give two copies of an event the same counter, one after the other.
 */
static bool contradicts(const struct series *a, const struct series *b)
{
	return !series_compare(a, b) && (a->bin_count || b->bin_count) &&
	       !(a->conditions & WITH(EACH_COUNTER));
}

/* Sorting the results once sorts every record. */
static void unfold_results(struct field field, struct result *results, size_t count,
			   struct evidence *evidence)
{
	size_t total = 0;

	for_each_in(record, evidence->records, evidence->machine.cpu_count)
		total += record->count;

	struct series *room = arena_adopt(reallocarray(NULL, total + 1, sizeof(*room)));

	for_each_in(record, evidence->records, evidence->machine.cpu_count) {
		record->series = room;
		room += record->count;
		record->count = 0;
	}
	SORT(results, count, compare_results);
	for_each_in(result, results, count) {
		const struct series *series = &result->series;
		bool repeats = result > results && !series_compare(&result[-1].series, series);
		struct cpuset cpus;

		cpuset_parse(&cpus, result->cpus);
		cpuset_for_each(number, &cpus) {
			struct record *record =
				evidence_record(evidence, machine_cpu(&evidence->machine, number));

			if (repeats && record->count &&
			    contradicts(&record->series[record->count - 1], series))
				field_fail(field,
					   "CPU %d has two results for one experiment (%s, %s)",
					   number, check_names[series->check],
					   trial_info[series->trial].name);
			record->series[record->count++] = *series;
			/* The hardware's prefetcher cannot follow a stream for each CPU. */
			__builtin_prefetch(&record->series[record->count], 1);
			__builtin_prefetch(&record->series[record->count].open, 1);
		}
	}
}

void records_read(struct field field, struct evidence *evidence, size_t file_size)
{
	size_t allowance = COPIES_IN_ANY_FILE + COPIES_PER_BYTE * file_size, count = 0;
	struct result *all = NULL;

	for_each_field(row, field, SIZE_MAX) {
		struct field results = field_of(&row, "results");
		struct series series = read_experiment(&row, evidence);

		for_each_field(result, results, MAX_CPUS) {
			all = grow(all, count, sizeof(*all));
			all[count++] = admit_result(result, series, evidence, &allowance);
		}
	}
	unfold_results(field, all, error_is_set(field.error) ? 0 : count, evidence);
	free(all);
}
