/* The sign-off sheet: for each kind of core, its grid with the worst result of any of its CPUs. */
#include <sys/param.h>

#include "report/layout.h"
#include "report/summary.h"

#define MAX_KINDS_SHOWN 4
/* The watchpoint, the steps and the setup are in the grid too. */
/* The events, and the rows that checks add. */
#define MAX_ROWS (MAX_EVENTS + 32)

/* The cells of one kind of core. */
struct sheet {
	const struct verdict *verdict;
	const struct kind *kind;
	struct cpuset cpus;
	/* The basic events come first, and each has a column. The others share the last one. */
	const struct event *events[MAX_ROWS];
	size_t basic, count;
};

/* "exact", "**wrong** on CPU 3" if only some CPUs have that, or NULL if none has the cell. */
static const char *cell_words(const struct sheet *sheet, size_t event, enum check check)
{
	enum result worst = RESULT_NOT_APPLICABLE;
	struct cpuset cpus = { 0 };

	for_each_grid(grid, sheet->verdict) {
		if (grid->kind != sheet->kind)
			continue;
		for_each_cell(cell, grid) {
			if (cell->event != sheet->events[event] ||
			    listed_check(cell->check) != check || cell->result < worst)
				continue;
			if (cell->result > worst)
				cpus = (struct cpuset){ 0 };
			worst = cell->result;
			cpuset_add(&cpus, grid->cpu->number);
		}
	}
	if (worst == RESULT_NOT_APPLICABLE)
		return NULL;
	const char *name = worst > RESULT_WITHIN_BOUNDS ? textf("**%s**", result_names[worst])
							: result_names[worst];

	if (cpuset_count(&cpus) == cpuset_count(&sheet->cpus))
		return name;
	return text_join(name, " on ", text_cpus(&cpus));
}

/* Takes the texts that equal the first out of the array, and lists their names. */
static const char *take_like(const char **texts, const char *const *names, size_t count)
{
	const char *first = *texts, *list = NULL;

	for (size_t i = 0; i < count; i++) {
		if (text_equal(texts[i], first)) {
			list = text_join(list, ", ", names[i]);
			texts[i] = NULL;
		}
	}
	return list;
}

/* "calls, returns: exact; loads: **wrong**" */
static const char *other_events_words(const struct sheet *sheet, enum check check)
{
	const char *results[MAX_ROWS], *names[MAX_ROWS], *all = NULL, *result;

	for (size_t i = sheet->basic; i < sheet->count; i++) {
		results[i] = cell_words(sheet, i, check);
		names[i] = sheet->events[i]->name;
	}
	for (size_t i = sheet->basic; i < sheet->count; i++)
		if ((result = results[i]))
			TEXT_ADD(all, "; ", "%s: %s",
				 take_like(results + i, names + i, sheet->count - i), result);
	return all;
}

/* All but the first column of a check's row; NULL if the check has no cell on this core. */
static const char *row_words(const struct sheet *sheet, enum check check)
{
	const char *row = NULL;
	bool any = false;

	for (size_t i = 0; i <= sheet->basic; i++) {
		const char *words = i < sheet->basic ? cell_words(sheet, i, check)
						     : other_events_words(sheet, check);

		any |= words != NULL;
		row = text_join(row, " | ", words ? words : "-");
	}
	return any ? row : NULL;
}

/* Checks with the same results share a row, so that a healthy machine fits on one page. */
static void print_rows(FILE *out, const struct sheet *sheet)
{
	const char *rows[CHECK_TOTAL] = { NULL }, *row;

	for_each_check(check)
		if (check_is_listed(sheet->verdict, check))
			rows[check] = row_words(sheet, check);
	for_each_check(check)
		if ((row = rows[check]))
			fprintf(out, "| %s | %s |\n",
				take_like(rows + check, check_names + check, CHECK_TOTAL - check),
				row);
}

/* False, and nothing is printed, if its CPUs counted nothing: the findings say why. */
static bool print_kind(const struct view *view, const struct verdict *verdict,
		       const struct kind *kind)
{
	struct sheet sheet = { .verdict = verdict, .kind = kind };
	bool counted = false;

	for_each_event(event, &kind->core) {
		sheet.events[sheet.count++] = event;
		sheet.basic += role_is_basic(event->role);
	}
	for_each_cell(cell, kind->members[0])
		if (cell->event->role == ROLE_NONE && cell->event != &setup_row &&
		    sheet.count < MAX_ROWS - 1)
			sheet.events[sheet.count++] = cell->event;
	sheet.events[sheet.count++] = &setup_row;
	for_each_grid(grid, verdict) {
		if (grid->kind != kind)
			continue;
		cpuset_add(&sheet.cpus, grid->cpu->number);
		for_each_cell(cell, grid)
			counted |= cell->windows && cell->event->role != ROLE_NONE;
	}
	if (!counted)
		return false;
	fprintf(view->out, "\n%s on %s:\n\n| checks |",
		markdown_code(grid_core_name(kind->members[0])), text_cpus(&sheet.cpus));
	for (size_t i = 0; i < sheet.basic; i++)
		fprintf(view->out, " %s%s |", sheet.events[i]->name,
			sheet.events[i]->role == kind->core.ticks ? " (ticks)" : "");
	fputs(" other |\n|", view->out);
	for (size_t i = 0; i < sheet.basic + 2; i++)
		fputs("---|", view->out);
	fputc('\n', view->out);
	print_rows(view->out, &sheet);
	return true;
}

void print_grids(const struct view *view, const struct verdict *verdict)
{
	size_t kinds = verdict->results.kind_count;
	size_t shown = view->verbose ? kinds : MIN(kinds, MAX_KINDS_SHOWN);
	bool any = false;

	for (size_t i = 0; i < shown; i++)
		any |= print_kind(view, verdict, verdict->results.kinds[i]);
	if (any)
		fputs("\nA cell has the worst result of its CPUs. exact: the counts match computed "
		      "values. within-bounds: no exact value exists, and the counts keep their "
		      "bounds. -: the check does not apply.\n",
		      view->out);
	if (shown < kinds)
		fprintf(view->out, "\n--verbose shows the grids of %zu more kinds of core.\n",
			kinds - shown);
}
