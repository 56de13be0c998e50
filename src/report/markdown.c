/* The Markdown format: short enough to paste into an issue. Outside text goes in code spans. */
#include <string.h>
#include <sys/param.h>

#include "arch/arch.h"
#include "report/comparison.h"
#include "report/layout.h"
#include "report/summary.h"

#define MAX_ROWS 10
#define MAX_FINDING_LINES 20

/* In a table a bar ends the cell even inside a code span, and a backslash could undo its escape. */
static void print_cell(FILE *out, const char *text)
{
	fputs("| ", out);
	for (; *text; text++) {
		if (*text == '|')
			fputs("\\x7c", out);
		else
			fputc(*text, out);
	}
	fputc(' ', out);
}

static void print_cpus(const struct view *view, const struct verdict *verdict)
{
	struct table table = summary_table(verdict);
	size_t shown = view->verbose ? table.count : MIN(table.count, 1 + MAX_ROWS);

	for (size_t row = 0; row < shown; row++) {
		for (size_t i = 0; i < table.columns; i++) {
			bool is_name = row && (i == COLUMN_PMU || i == COLUMN_CORE);

			print_cell(view->out, is_name ? markdown_code(table.rows[row][i])
						      : table.rows[row][i]);
		}
		fputs("|\n", view->out);
		for (size_t i = 0; !row && i <= table.columns; i++)
			fputs(i < table.columns ? "|---" : "|\n", view->out);
	}
	if (shown < table.count)
		fprintf(view->out, "\n%zu more rows are in the report's file.\n",
			table.count - shown);
}

static void print_machine(const struct view *view, const struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const char *overrides = request_overrides_text(&evidence->request, NULL);
	struct header_line lines[HEADER_LINES];

	fprintf(view->out, "### pmucheck: %s%s%s%s%s%s%s\n\n", outcome_names[verdict->outcome],
		evidence->request.strict ? " (strict)" : "", evidence->label ? " on " : "",
		evidence->label ? markdown_code(evidence->label) : "", summary_caveat(verdict),
		view->change ? "; against the baseline: " : "",
		view->change ? change_word(view->change) : "");
	summary_header(verdict, markdown_code, lines);
	for (size_t i = 0; i < HEADER_LINES; i++)
		fprintf(view->out, "- %s: %s\n", lines[i].title, lines[i].text);
	fprintf(view->out, "- pmucheck %s at %s\n\n",
		markdown_code(textf("%s%s", evidence->version, overrides)),
		markdown_code(evidence->time));
}

static size_t count_lines(const char *text)
{
	size_t lines = 0;

	for (; *text; text++)
		lines += *text == '\n';
	return lines;
}

/* The first `count` findings, of which the first `detailed` go to this depth. */
struct excerpt {
	size_t count, detailed;
	enum depth depth;
};

static const char *findings_text(const struct view *view, const struct verdict *verdict,
				 struct excerpt excerpt)
{
	struct text_stream text;
	struct view plain = { .out = text_open(&text) };

	for (size_t i = 0; i < excerpt.count; i++) {
		const struct finding *finding = &verdict->findings.items[i];
		bool brief = i >= excerpt.detailed || (finding_is_minor(finding) && !view->verbose);

		/* The grid and the list of what was not checked have these. */
		if (finding->cause->code == CAUSE_RR_ARCHITECTURE ||
		    (finding->cause->code == CAUSE_FEATURE_ABSENT && !view->verbose))
			continue;
		print_finding(
			&plain, finding,
			brief ? DEPTH_TITLE
			      : MIN(excerpt.depth, depth_below(i ? finding - 1 : NULL, finding)));
	}
	if (excerpt.count < verdict->findings.count)
		fprintf(plain.out, "... and %zu more: see `pmucheck show`\n",
			verdict->findings.count - excerpt.count);
	else if (excerpt.depth < DEPTH_REMEDY)
		fputs("Shortened: `pmucheck show` has the rest, with the fixes.\n", plain.out);
	return text_close(&text);
}

/* Until it fits: the remedies go, then the evidence of the least urgent findings, then those. */
static const char *fitting_findings(const struct view *view, const struct verdict *verdict)
{
	size_t count = view->verbose ? verdict->findings.count
				     : MIN(verdict->findings.count, MAX_FINDING_LINES);

	for (struct excerpt excerpt = { count, count, DEPTH_REMEDY };;) {
		const char *text = findings_text(view, verdict, excerpt);

		if (view->verbose || count_lines(text) <= MAX_FINDING_LINES || !excerpt.detailed)
			return text;
		if (excerpt.depth == DEPTH_REMEDY)
			excerpt.depth = DEPTH_EVIDENCE;
		else if (excerpt.detailed > 1 || excerpt.count == 1)
			excerpt.detailed--;
		else
			excerpt.count--;
	}
}

static void print_block(const struct view *view, const char *text)
{
	const char *fence = markdown_fence(text, 3);

	if (*text)
		fprintf(view->out, "\n%stext\n%s%s\n", fence, text + (*text == '\n'), fence);
}

static void print_plain_parts(const struct view *view, const struct verdict *verdict)
{
	struct text_stream text;
	struct view plain = { .out = text_open(&text) };

	if (verdict->evidence->request.for_perf)
		print_uses(&plain, verdict);
	print_soak(&plain, verdict);
	if (view->change)
		print_change(&plain, "Against the baseline", view->change);
	print_block(view, text_close(&text));
}

/* As a list, since Markdown would run plain lines together into one paragraph. */
static void print_items(FILE *out, const char *lines)
{
	for (char *rest = text_copy(lines), *line; (line = strsep(&rest, "\n"));)
		if (*line)
			fprintf(out, "- %s\n", line);
}

static void print_first_reproducer(FILE *out, const struct verdict *verdict)
{
	const char *command = NULL;

	for (size_t i = 0; !command && i < verdict->findings.count; i++)
		command = reproducer_command(verdict, &verdict->findings.items[i]);
	if (command)
		fprintf(out, "- For a C program that repeats it: `%s`\n", command);
}

void render_markdown(const struct view *view, const struct verdict *verdict)
{
	print_machine(view, verdict);
	print_cpus(view, verdict);
	if (verdict->evidence->request.level == LEVEL_FULL)
		print_grids(view, verdict);
	print_plain_parts(view, verdict);
	print_block(view, fitting_findings(view, verdict));
	fputc('\n', view->out);
	print_first_reproducer(view->out, verdict);
	print_items(view->out, summary_count(verdict));
	print_items(view->out, summary_coverage(verdict));
	if (verdict->evidence->request.for_perf)
		return;
	print_items(view->out, summary_rr(verdict));
	if (verdict->outcome != OUTCOME_PASS || !summary_is_exact(verdict) ||
	    !arch_has_rr(verdict->evidence->machine.arch))
		return;
	fprintf(view->out, "\nThe counters were exact in this run. If rr fails %s, %s\n",
		cpuset_count(&verdict->rr.cpus) ? "all the same" : "once its obstacles are gone",
		runs_check(&verdict->evidence->request, CHECK_SOAK)
			? "take it to rr's maintainers, with the report's file."
			: "run `pmucheck soak --duration 10m --load -o soak.json` first: a run "
			  "this short cannot see a rare fault.");
}
