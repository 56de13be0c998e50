/* What `pmucheck perf` prints: a row for each use, and for each set of CPUs that did alike in it.
 */
#include "results/uses.h"

#include <string.h>

#include "report/summary.h"

#define USE_WIDTH 17
#define TRUST_WIDTH 8
#define LONGEST_ALIGNED_CPUS 12
/* A long list of reasons is better read as the findings of --verbose. */
#define MOST_REASONS 4

struct row {
	const struct use *use;
	const char *trust, *command, *remarks;
	struct cpuset cpus;
};

static const char *trust_word(enum result result, bool partly)
{
	static const char *const words[RESULT_COUNT] = {
		[RESULT_EXACT] = "yes",		 [RESULT_WITHIN_BOUNDS] = "yes",
		[RESULT_UNCONFIRMED] = "unsure", [RESULT_UNAVAILABLE] = "absent",
		[RESULT_EXPLAINED] = "inexact",	 [RESULT_UNMEASURED] = "unknown",
		[RESULT_WRONG] = "NO",
	};

	return partly && result == RESULT_UNAVAILABLE ? "partly" : words[result];
}

/* Findings of one cause may have been merged across checks, and their headlines filled in. */
static const struct finding *finding_for(const struct verdict *verdict, const struct grid *grid,
					 const struct draft *draft)
{
	const struct finding *found = NULL;

	for_each_finding(finding, &verdict->findings)
		if (finding->cause->code == draft->cause &&
		    cpuset_has(&finding->cpus, grid->cpu->number) &&
		    (!found || text_equal(finding->headline, draft->headline)))
			found = finding;
	return found;
}

/* Its first command, or else its first line. */
static const char *short_remedy(const char *remedy)
{
	const char *command = strstr(remedy, "\n "), *start = command ? command + 1 : remedy;

	return textf("%sFix: %s", command ? " " : "", text_trim(start, strcspn(start, "\n")));
}

static bool is_reason(const struct draft *draft, const struct use *use, enum result result)
{
	if (result <= RESULT_WITHIN_BOUNDS)
		return use->check == CHECK_GROUPS && draft->cause == CAUSE_FEW_COUNTERS;
	return draft->result == result &&
	       !(result == RESULT_UNAVAILABLE && draft_has_condition(draft, "refused"));
}

/* Why a use is not simply good. A fault or an obstacle is printed in full below the table. */
static const char *reasons_for(const struct verdict *verdict, const struct grid *grid,
			       const struct use *use, enum result result)
{
	const char *reasons = "", *fix = NULL, *folded = NULL;
	const struct finding *refused = NULL;
	int count = 0;

	if (result >= RESULT_UNMEASURED)
		return "See below.";
	for_each_cell(cell, grid) {
		for_each_draft_of(draft, cell) {
			const struct finding *finding = finding_for(verdict, grid, draft);

			if (!use_has_cell(use, cell))
				continue;
			/* The finding that accounts for it has another cause. */
			if (!finding && !folded && draft->result == RESULT_UNAVAILABLE)
				folded = draft->headline;
			if (!finding)
				continue;
			refused =
				refused || draft->result != RESULT_UNAVAILABLE ? refused : finding;
			if (!is_reason(draft, use, result) || strstr(reasons, finding->headline) ||
			    ++count > MOST_REASONS)
				continue;
			reasons = text_join(reasons, "; ", finding->headline);
			fix = fix ? fix : finding->remedy;
		}
	}
	if (!*reasons && result == RESULT_UNAVAILABLE) {
		reasons = refused ? refused->headline : folded;
		fix = refused ? refused->remedy : NULL;
	}
	return text_join(reasons, "\n", fix && *fix ? short_remedy(fix) : NULL);
}

static struct row row_for(const struct verdict *verdict, const struct grid *grid,
			  const struct use *use)
{
	enum result result = use_result(use, grid);
	struct use_advice advice = { 0 };
	bool works = result < RESULT_UNMEASURED && use_works(use, grid);

	if (works && check_info[use->check]->advise)
		advice = check_info[use->check]->advise(verdict->evidence, grid);
	return (struct row){ use, trust_word(result, works), advice.command,
			     text_join(advice.fact, "\n", reasons_for(verdict, grid, use, result)),
			     .cpus = { { 0 } } };
}

static void add_row(struct row **rows, size_t *count, struct row row, int cpu)
{
	size_t place = 0;

	while (place < *count &&
	       ((*rows)[place].use != row.use || !text_equal((*rows)[place].trust, row.trust) ||
		!text_equal((*rows)[place].command, row.command) ||
		!text_equal((*rows)[place].remarks, row.remarks)))
		place++;
	if (place == *count)
		APPEND(*rows, *count, row);
	cpuset_add(&(*rows)[place].cpus, cpu);
}

static const char *without_end_spaces(const char *text)
{
	return textf("%.*s%s", (int)strspn(text, " "), text, text_trim(text, strlen(text)));
}

/* A line that starts with a space is a command. It stays whole, if need be outside its column. */
static void print_row(FILE *out, const struct row *row, const char *lead)
{
	const char *text =
		text_join(row->command ? textf(" %s", row->command) : NULL, "\n", row->remarks);
	int indent = (int)strlen(lead);

	for (size_t length; text && *text; text += length + (text[length] == '\n')) {
		length = strcspn(text, "\n");

		const char *line = text_trim(text, length);

		if (*text != ' ' || indent + (int)strlen(line) <= SCREEN_WIDTH)
			print_wrapped(out, textf("%-*s", indent, lead), line);
		else
			fprintf(out, "%s%s  %s\n", without_end_spaces(lead), *lead ? "\n" : "",
				line);
		lead = "";
	}
	if (*lead)
		fprintf(out, "%s\n", without_end_spaces(lead));
}

void print_uses(const struct view *view, const struct verdict *verdict)
{
	struct row *rows = NULL;
	size_t count = 0;
	int width = (int)strlen("CPUs");

	for_each_use(use, &verdict->evidence->request)
		for_each_grid(grid, verdict)
			add_row(&rows, &count, row_for(verdict, grid, use), grid->cpu->number);
	for_each_in(row, rows, count)
		width = MAX(width,
			    MIN((int)strlen(text_cpu_list(&row->cpus)), LONGEST_ALIGNED_CPUS));
	fprintf(view->out, "%-*s%-*s%-*s  %s\n", USE_WIDTH, "use", TRUST_WIDTH, "trust", width,
		"CPUs", "what works here, or why not");
	for_each_in(row, rows, count) {
		const char *cpus = text_cpu_list(&row->cpus);
		bool is_long = (int)strlen(cpus) > width;
		const char *lead =
			textf("%-*s%-*s%-*s  ", USE_WIDTH,
			      row > rows && row[-1].use == row->use ? "" : row->use->name,
			      TRUST_WIDTH, row->trust, width, is_long ? "" : cpus);

		if (is_long)
			print_wrapped(view->out, textf("%.*s", USE_WIDTH + TRUST_WIDTH, lead),
				      cpus);
		print_row(view->out, row, is_long ? textf("%*s", (int)strlen(lead), "") : lead);
	}
}

json_t *json_uses(const struct verdict *verdict, const struct grid *grid)
{
	json_t *results = NULL;

	for_each_use(use, &verdict->evidence->request) {
		results = results ? results : json_object();
		json_set_text(results, use->name, result_names[use_result(use, grid)]);
	}
	return results;
}

json_t *json_worst_uses(const struct verdict *verdict)
{
	json_t *results = NULL;

	for_each_use(use, &verdict->evidence->request) {
		results = results ? results : json_object();
		json_set_text(results, use->name,
			      result_names[use_worst_result(use, &verdict->results)]);
	}
	return results;
}

const char *answer_uses(const struct verdict *verdict)
{
	const char *lists[RESULT_COUNT] = { 0 }, *text = NULL;
	int good = 0, all = 0;

	for_each_use(use, &verdict->evidence->request) {
		enum result worst = use_worst_result(use, &verdict->results);

		TEXT_ADD(lists[worst], ", ", "%s", use->name);
		good += worst <= RESULT_WITHIN_BOUNDS;
		all++;
	}
	if (lists[RESULT_WRONG])
		text = textf("perf can NOT be trusted for %s.", lists[RESULT_WRONG]);
	if (lists[RESULT_UNMEASURED])
		TEXT_ADD(text, " ", "Could NOT be verified: %s.", lists[RESULT_UNMEASURED]);
	TEXT_ADD(text, " ", "%d of %d uses of perf can be trusted fully on %s.", good, all,
		 verdict->results.count > 1 ? "every CPU checked" : "the CPU checked");
	return text;
}

const char *uses_not_checked(const struct verdict *verdict)
{
	uint32_t made = 0;

	for_each_grid(grid, verdict)
		for_each_cell(cell, grid)
			made |= cell->counted ? CHECK_BIT(cell->check) : 0;
	return textf("%sNot checked: %s.",
		     verdict->evidence->machine.pmu_count > 1
			     ? "A command counts only on its row's CPUs, so start it with `taskset "
			       "-c CPUS`.\n"
			     : "",
		     text_join(textf("%s%sother events than these; samples of cycles; %suncore, "
				     "energy and tracing PMUs",
				     made & CHECK_BIT(CHECK_PRIVILEGE) ? "" : "kernel mode; ",
				     made & CHECK_BIT(CHECK_SYSTEM_WIDE) ? "" : "perf stat -a; ",
				     made & CHECK_BIT(CHECK_WRAP) ? "" : "counts past 2^32; "),
			       "; ", summary_other_cpus(verdict, true)));
}
