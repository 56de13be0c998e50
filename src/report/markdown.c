/* The Markdown format: short enough to paste into an issue. Outside text goes in code spans. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "report/summary.h"

#define MAX_ROWS 10
#define MAX_FINDING_LINES 20
#define MAX_BRANDS 3

static const char *fence_for(struct arena *arena, const char *text, size_t least)
{
	for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
		least = MAX(least, strspn(at, "`") + 1);
	return memset(arena_array(arena, least + 1, 1), '`', least);
}

static const char *code(struct arena *arena, const char *text)
{
	const char *fence = fence_for(arena, text, 1);
	const char *pad = strchr(text, '`') || !*text ? " " : "";

	return arena_printf(arena, "%s%s%s%s%s", fence, pad, text, pad, fence);
}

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
	struct table table = summary_table(view->arena, verdict);
	size_t shown = view->verbose ? table.count : MIN(table.count, 1 + MAX_ROWS);

	for (size_t row = 0; row < shown; row++) {
		for (size_t i = 0; i < table.columns; i++) {
			bool is_name = row && (i == COLUMN_PMU || i == COLUMN_CORE);

			print_cell(view->out, is_name ? code(view->arena, table.rows[row][i])
						      : table.rows[row][i]);
		}
		fputs("|\n", view->out);
		for (size_t i = 0; !row && i <= table.columns; i++)
			fputs(i < table.columns ? "|---" : "|\n", view->out);
	}
	if (shown < table.count)
		fprintf(view->out, "\n%zu more rows are in the report's file.\n",
			table.count - shown);
	free(table.rows);
}

static const char *processor_words(struct arena *arena, const struct verdict *verdict)
{
	const char *seen[MAX_BRANDS], *list = "";
	size_t count = 0;

	for (size_t i = 0; i < verdict->cpu_count && count < MAX_BRANDS; i++) {
		const struct cpu *cpu = verdict->cpus[i].cpu;

		if (!cpu->identity.known || (i && cpus_alike(cpu, verdict->cpus[i - 1].cpu)))
			continue;
		const char *words = text_join(arena, cpu->identity.brand, ", ",
					      identity_text(arena, &cpu->identity));

		if (cpu->microcode && cpu->identity.arch == ARCH_X86_64)
			words = text_join(arena, words, ", microcode ", cpu->microcode);
		if (text_index(words, seen, count) < 0) {
			seen[count++] = words;
			list = text_join(arena, list, "; ", code(arena, words));
		}
	}
	return count ? list : "not identified";
}

static void print_machine(const struct view *view, const struct verdict *verdict)
{
	const struct evidence *evidence = verdict->evidence;
	const struct machine *machine = &evidence->machine;
	const char *hypervisor = machine->environment.hypervisor;
	const char *overrides = request_overrides_text(view->arena, &evidence->request, NULL);
	struct arena *arena = view->arena;

	fprintf(view->out, "### pmucheck: %s%s%s\n\n", outcome_names[verdict->outcome],
		evidence->label ? " on " : "", evidence->label ? code(arena, evidence->label) : "");
	fprintf(view->out, "- Processor: %s\n", processor_words(arena, verdict));
	fprintf(view->out, "- Linux %s on %s%s%s\n", code(arena, machine->release),
		arch_names[machine->arch],
		hypervisor		     ? ", under "
		: machine->environment.guest ? ", in a virtual machine"
					     : "",
		hypervisor ? code(arena, hypervisor) : "");
	fprintf(view->out, "- pmucheck %s at %s\n\n",
		code(arena, arena_printf(arena, "%s%s", evidence->version, overrides)),
		code(arena, evidence->time));
}

static size_t count_lines(const char *text)
{
	size_t lines = 0;

	for (; *text; text++)
		lines += *text == '\n';
	return lines;
}

static const char *findings_text(const struct view *view, const struct verdict *verdict,
				 size_t count, enum depth depth)
{
	struct text_stream text;
	struct view plain = { .out = text_open(&text), .arena = view->arena };

	for (size_t i = 0; i < count; i++) {
		const struct finding *finding = &verdict->findings[i];

		print_finding(&plain, finding,
			      finding_is_minor(finding) && !view->verbose ? DEPTH_TITLE : depth);
	}
	if (count < verdict->finding_count)
		fprintf(plain.out, "... and %zu more: see `pmucheck show`\n",
			verdict->finding_count - count);
	return text_close(view->arena, &text);
}

/* First the remedies go, then the evidence, then the least urgent findings, until it fits. */
static const char *fitting_findings(const struct view *view, const struct verdict *verdict)
{
	size_t count = view->verbose ? verdict->finding_count
				     : MIN(verdict->finding_count, MAX_FINDING_LINES);

	for (enum depth depth = DEPTH_REMEDY;;) {
		const char *text = findings_text(view, verdict, count, depth);

		if (view->verbose || count_lines(text) <= MAX_FINDING_LINES ||
		    (depth == DEPTH_TITLE && count <= 1))
			return text;
		if (depth > DEPTH_TITLE)
			depth--;
		else
			count--;
	}
}

static void print_block(const struct view *view, const char *text)
{
	const char *fence = fence_for(view->arena, text, 3);

	if (*text)
		fprintf(view->out, "\n%stext\n%s%s\n", fence, text + (*text == '\n'), fence);
}

static void print_soak_block(const struct view *view, const struct verdict *verdict)
{
	struct text_stream text;

	print_soak(&(struct view){ .out = text_open(&text), .arena = view->arena }, verdict);
	print_block(view, text_close(view->arena, &text));
}

void render_markdown(const struct view *view, const struct verdict *verdict)
{
	print_machine(view, verdict);
	print_cpus(view, verdict);
	print_soak_block(view, verdict);
	print_block(view, fitting_findings(view, verdict));
	fprintf(view->out, "\n%s\n%s\n%s\n", summary_count(view->arena, verdict),
		summary_coverage(view->arena, verdict), summary_rr(view->arena, verdict));
	if (verdict->outcome != OUTCOME_PASS || !verdict->evidence->request.checks[CHECK_COUNT])
		return;
	if (cpuset_count(&verdict->rr.cpus))
		fputs("\nThe counters are exact here. If rr fails all the same, take it to rr's "
		      "maintainers, with the report's file.\n",
		      view->out);
	else
		fputs("\nThe counters that could be read are exact here. If rr fails once its "
		      "obstacles are gone, take it to rr's maintainers, with the report's file.\n",
		      view->out);
}
