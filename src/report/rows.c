/* The table of CPUs, in which like ones share a row and outliers get their own. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "report/summary.h"

#define ROLE_COLUMNS 3
#define LARGEST_SPELLED_OUT 9999

static const char off[] = "off", skid[] = "skid", nothing[] = "-";

/* CPUs share a row if their words are equal; the numbers that go with the words are pooled. */
struct row {
	const char *words[COLUMN_COUNT];
	struct cpuset cpus;
	struct range errors[ROLE_COLUMNS];
	int64_t skid;
	bool too_late;
};

static const char *role_word(const struct cpu_verdict *cpu, enum role role)
{
	static const char *const words[] = {
		[MARK_ABSENT] = nothing,    [MARK_BLOCKED] = nothing, [MARK_SILENT] = "zero",
		[MARK_UNAVAILABLE] = "n/a", [MARK_UNSURE] = "unsure", [MARK_BOUNDED] = "bounded",
		[MARK_EXACT] = "exact",	    [MARK_WRONG] = off,
	};

	if (role >= ROLE_COUNT)
		return nothing;
	if (cpu->excused[role] && cpu->plan.events[role].standing == STANDING_INEXACT)
		return "inexact";
	return words[cpu->grades[role].mark];
}

static const char *overflow_word(const struct cpu_verdict *cpu)
{
	if (cpu->overflows.early || cpu->soak_overflows.early)
		return "early";
	if (cpu->overflows.lost || cpu->soak_overflows.lost)
		return "lost";
	if (cpu->overflows.refused)
		return "refused";
	return cpu_most_skid(cpu) >= 0 ? skid : nothing;
}

static struct row row_of(const struct cpu_verdict *cpu)
{
	const enum role roles[ROLE_COLUMNS] = { ROLE_INSTRUCTIONS, ROLE_BRANCHES, cpu->plan.ticks };
	struct row row = { .skid = cpu_most_skid(cpu),
			   .too_late = cpu->overflows.too_late || cpu->soak_overflows.too_late };

	row.words[COLUMN_PMU] = cpu->cpu->pmu ? cpu->cpu->pmu->name : nothing;
	row.words[COLUMN_CORE] = cpu_core_word(cpu);
	for (size_t i = 0; i < ROLE_COLUMNS; i++) {
		row.words[COLUMN_INSTRUCTIONS + i] = role_word(cpu, roles[i]);
		if (roles[i] < ROLE_COUNT)
			row.errors[i] = cpu->grades[roles[i]].error;
	}
	row.words[COLUMN_OVERFLOW] = overflow_word(cpu);
	row.words[COLUMN_VERDICT] =
		cpu->outcome == OUTCOME_FAIL ? "FAIL" : outcome_names[cpu->outcome];
	return row;
}

static bool pool(struct row *into, const struct row *row)
{
	for (size_t i = COLUMN_PMU; i < COLUMN_COUNT; i++)
		if (!text_equal(into->words[i], row->words[i]) || into->too_late != row->too_late)
			return false;
	for (size_t i = 0; i < ROLE_COLUMNS; i++)
		into->errors[i] = (struct range){ MIN(into->errors[i].low, row->errors[i].low),
						  MAX(into->errors[i].high, row->errors[i].high) };
	into->skid = MAX(into->skid, row->skid);
	return true;
}

/* "+1..3"; the finding has the figures where they would not fit. */
static const char *error_words(struct arena *arena, struct range error)
{
	if (error.low < -LARGEST_SPELLED_OUT || error.high > LARGEST_SPELLED_OUT ||
	    (!error.low && !error.high))
		return error.low > 0 ? "high" : error.high < 0 ? "low" : off;
	if (error.low == error.high)
		return arena_printf(arena, "%+" PRId64, error.low);
	return arena_printf(arena, "%+" PRId64 "..%" PRId64, error.low, error.high);
}

static void add_row(struct arena *arena, struct table *table, struct row *row)
{
	row->words[COLUMN_CPUS] = text_cpu_list(arena, &row->cpus);
	for (size_t i = 0; i < ROLE_COLUMNS; i++)
		if (row->words[COLUMN_INSTRUCTIONS + i] == off)
			row->words[COLUMN_INSTRUCTIONS + i] = error_words(arena, row->errors[i]);
	if (row->words[COLUMN_OVERFLOW] == skid)
		row->words[COLUMN_OVERFLOW] = arena_printf(arena, "skid %" PRId64, row->skid);
	table_add(table, row->words);
}

static void drop_empty_columns(struct table *table)
{
	for (size_t column = COLUMN_OVERFLOW; column >= COLUMN_INSTRUCTIONS; column--) {
		size_t row = 1;

		while (row < table->count && table->rows[row][column] == nothing)
			row++;
		if (row == table->count)
			table_drop_column(table, column);
	}
}

struct table summary_table(struct arena *arena, const struct verdict *verdict)
{
	static const char *const headings[COLUMN_COUNT] = { "CPUs",	"PMU",	    "core",
							    "insns",	"branches", "ticks",
							    "overflow", "verdict" };
	struct table table = { .columns = COLUMN_COUNT };
	struct row *rows = NULL;
	size_t count = 0;

	for (size_t i = 0; i < verdict->cpu_count; i++) {
		struct row row = row_of(&verdict->cpus[i]);
		size_t place = 0;

		while (place < count && !pool(&rows[place], &row))
			place++;
		if (place == count) {
			rows = grow(rows, count, sizeof(row));
			rows[count++] = row;
		}
		cpuset_add(&rows[place].cpus, verdict->cpus[i].cpu->number);
	}
	table_add(&table, headings);
	for (size_t i = 0; i < count; i++)
		add_row(arena, &table, &rows[i]);
	drop_empty_columns(&table);
	free(rows);
	return table;
}
