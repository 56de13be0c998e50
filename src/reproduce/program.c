/* From a recipe to the words and values that the templates take. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <string.h>

#include "arch/arch.h"
#include "measure/point.h"
#include "reproduce/recipe.h"
#include "reproduce/template.h"
#include "tables/generic.h"

#define COMMENT_WIDTH 96

/* What a part of the templates needs of the others. A row may build on those above it. */
static const struct {
	const char *when, *then;
} implied[] = {
	{ "with=paired", "with=each-counter" },
	{ "with=extended-type", "with=own-type" },
	{ "kind=user-read", "with=enable" },
	{ "with=ring|difference !with=stopped", "with=enable" },
	{ "with=enable|stopped", "with=disabled" },
	{ "kind=overflow|top-down|sampler", "with=own-event with=disabled needs=ioctl" },
	{ "kind=multiplex", "with=own-event needs=stdlib" },
	{ "kind=count|samples|top-down", "with=window" },
	{ "kind=sampler", "needs=mman" },
	{ "sampler=ibs|spe", "with=in-loop with=own-type" },
	{ "kind=top-down", "with=group-read" },
	{ "with=difference|group", "with=group-read" },
	{ "loop=pointer-chase", "with=measure needs=mman needs=stdlib" },
	{ "with=random", "with=measure needs=stdlib" },
	{ "with=scratch|traced|stepped", "needs=stdlib" },
	{ "cgroup=own|other", "with=cgroup needs=stdlib" },
	{ "with=ring|scratch|traced|stepped|carry", "with=measure" },
	{ "loop=page-fault|scripted-calls|fork", "with=measure" },
	{ "kind=count with=overhead !tolerant", "with=warm-up" },
	{ "with=enable|reenabled|carry", "needs=ioctl" },
	{ "with=ring|scratch|page-fault", "needs=mman" },
	{ "kind=user-read", "needs=mman with=measure" },
	{ "with=scratch|migration", "needs=string" },
	{ "loop=scripted-calls", "needs=string" },
	{ "with=signal|traced|stepped|busy-sibling|contended", "needs=signal" },
};

static const char *const type_names[] = { [PERF_TYPE_HARDWARE] = "PERF_TYPE_HARDWARE",
					  [PERF_TYPE_HW_CACHE] = "PERF_TYPE_HW_CACHE",
					  [PERF_TYPE_RAW] = "PERF_TYPE_RAW" };

static bool takes(const char *words, const char *part)
{
	return conditions_hold(words, part);
}

static uint64_t config1_of(const struct recipe *recipe)
{
	const struct pmu *pmu = recipe->finding->example->cpu->pmu;

	return takes(recipe->words, "kind=user-read") ? pmu_user_access(pmu) : 0;
}

/*
 * A PMU's name and number differ between machines. Unless another PMU has claimed raw events, the
 * kernel gives them to the one that covers the CPU.
 */
static bool needs_own_type(const struct recipe *recipe)
{
	if (generic_name(recipe->encoding.config))
		return false;
	for_each_pmu(pmu, &recipe->evidence->machine)
		if (pmu->type == PERF_TYPE_RAW && pmu != recipe->finding->example->cpu->pmu)
			return !takes(recipe->words, "with=generic");
	return false;
}

static bool uses_scratch(const struct recipe *recipe)
{
	return !recipe->loop.text ||
	       strstr(recipe->loop.text,
		      arch_info[recipe->evidence->machine.arch]->scratch_register);
}

static const char *words_of(const struct recipe *recipe)
{
	const struct series *series = recipe->series;
	const struct grid *grid = recipe->finding->example;
	const struct {
		bool holds;
		const char *word;
	} facts[] = {
		{ needs_own_type(recipe), "with=own-type" },
		{ !recipe->pmu &&
			  (series->role == ROLE_NONE || series->role != grid->kind->core.ticks),
		  "with=exclude-hv" },
		{ recipe->encoding.subtract && takes(recipe->words, "kind=count"),
		  "with=difference" },
		{ last_copy_is_unfiltered(recipe->evidence, recipe->encoding),
		  "with=unfiltered-last" },
		{ config1_of(recipe), "with=config1" },
		{ recipe->period, "with=period" },
		{ recipe->tolerated, "tolerant" },
		{ recipe->loop.body_size, "with=body with=float" },
		{ recipe->loop.body_size && uses_scratch(recipe), "with=scratch" },
		{ series->role == ROLE_FLOPS, "with=float" },
		{ recipe->loop.flags & CONTENDED, "with=contended" },
	};
	const char *words = recipe->words;

	if (!recipe->loop.body_size)
		TEXT_ADD(words, " ", "loop=%s", recipe->loop.name);
	for_each_condition(condition, recipe->conditions)
		TEXT_ADD(words, " ", "with=%s", condition_info[condition].name);
	for_each_of(fact, facts)
		words = text_join(words, " ", fact->holds ? fact->word : NULL);
	for_each_of(row, implied)
		words = text_join(words, " ", takes(words, row->when) ? row->then : NULL);
	return words;
}

/* As lines of the first comment, broken at spaces. */
static const char *comment_lines(const char *text)
{
	const char *lines = NULL;

	for (char *rest = text_copy(text), *line; (line = strsep(&rest, "\n"));) {
		do {
			size_t length = strlen(line);
			const char *space = memrchr(line, ' ', MIN(length, COMMENT_WIDTH));

			length = length > COMMENT_WIDTH && space ? (size_t)(space - line) : length;
			TEXT_ADD(lines, "\n", " *%s%s", length ? " " : "",
				 c_comment_text(textf("%.*s", (int)length, line)));
			line += length + (line[length] != 0);
		} while (*line);
	}
	return lines;
}

static const char *report_comment(const struct recipe *recipe)
{
	const struct finding *finding = recipe->finding;
	const struct cpu *cpu = finding->example->cpu;
	const struct evidence *evidence = recipe->evidence;

	return comment_lines(textf("A test of the hardware performance counters: %s.\n\n"
				   "pmucheck %s saw this under Linux %s, on CPU %d (%s: %s).%s%s",
				   finding->headline, evidence->version, evidence->machine.release,
				   cpu->number, grid_core_name(finding->example),
				   identity_text(&cpu->identity),
				   *finding->detail ? " Its evidence:\n" : "", finding->detail));
}

/* How much of the statement is a label such as "1:" or ".Lloop:". */
static int label_length(const char *statement)
{
	size_t length = strcspn(statement, ": \t");

	return statement[length] == ':' ? (int)length + 1 : 0;
}

/* A string literal for each statement, with its label at the left. */
static void write_statements(FILE *out, const char *text, const char *separators)
{
	for (char *rest = text_copy(text), *next; (next = strsep(&rest, separators));) {
		const char *statement = text_trim(next, strlen(next));
		int label = label_length(statement);
		const char *code = statement + label + strspn(statement + label, " \t");

		if (*statement)
			fprintf(out, "\n\t%s",
				c_string(textf("%.*s%s%s\n", label, statement, *code ? "\t" : "",
					       code)));
	}
}

static const char *loop_source(const struct recipe *recipe, const char *own_text)
{
	const struct arch_info *arch = arch_info[recipe->evidence->machine.arch];
	struct text_stream source;
	FILE *out = text_open(&source);

	if (!recipe->loop.body_size) {
		write_statements(out, recipe->loop.text, ";");
		return text_close(&source) + 1;
	}
	write_statements(out, arch->loop_start, "\n");
	fputs("\n\t/* The code under test. */", out);
	/* The user's text may have a semicolon in a comment. */
	if (recipe->loop.text)
		write_statements(out, recipe->loop.text, ";");
	else
		write_statements(out, own_text, "\n");
	fputs("\n\t/* The end of the loop. */", out);
	write_statements(out, arch->loop_end, "\n");
	return text_close(&source) + 1;
}

static const char *number(int64_t value)
{
	return textf("%" PRId64, value);
}

static const char *hex(uint64_t value)
{
	return textf("0x%" PRIx64, value);
}

static const char *event_comment(const struct recipe *recipe)
{
	const struct event *event = recipe->expectation ? &recipe->expectation->event : NULL;

	if (recipe->series->role == ROLE_NONE)
		return recipe->event_words ? recipe->event_words : "raw";
	return c_comment_text(text_join(role_info(recipe->series->role)->words, ", ",
					event ? event->vendor_name : NULL));
}

void recipe_write(FILE *out, const struct recipe *recipe, const char *own_text)
{
	const struct cpu *cpu = recipe->finding->example->cpu;
	const char *words = words_of(recipe);
	struct encoding encoding = recipe->encoding;
	struct range expected = recipe->expected;
	bool has_ceiling = expected.high < MAX_READING;
	uint32_t type = takes(words, "with=generic") ? PERF_TYPE_HARDWARE : PERF_TYPE_RAW;
	const char *pmu = recipe->pmu ? recipe->pmu
			  : cpu->pmu  ? text_file_name(cpu->pmu->name)
				      : "cpu";
	const char *count =
		takes(words, "child=exits|reads") ? "count_in_child(fd)" : "count(fd, loop)";
	int64_t read_words = takes(words, "with=group") ? 1 + recipe->copies : 3;

	generic_resolve(&type, &encoding.config);

	struct property values[] = {
		{ "report", report_comment(recipe) },
		{ "cpu", number(cpu->number) },
		{ "type", type_names[type] },
		{ "type_file", c_string(textf("/sys/bus/event_source/devices/%s/type", pmu)) },
		{ "event", event_comment(recipe) },
		{ "config", hex(takes(words, "with=extended-type") ? (uint32_t)encoding.config
								   : encoding.config) },
		{ "minus", hex(encoding.minus) },
		{ "config1", hex(config1_of(recipe)) },
		{ "period",
		  number(takes(words, "with=new-period") ? OS_DISTANT_PERIOD : recipe->period) },
		{ "loop", loop_source(recipe, own_text) },
		{ "count", count },
		{ "measure", takes(words, "with=measure") ? "measure(fd)" : count },
		{ "read_words", number(read_words) },
		{ "read_size", number(8 * read_words) },
		{ "copies", number(recipe->copies) },
		{ "bytes", number(recipe->bytes) },
		{ "runs", number(recipe->runs) },
		{ "parts", recipe->parts },
		{ "share", recipe->share },
		{ "iterations", number(recipe->iterations) },
		{ "lowest", number(expected.low) },
		{ "highest", has_ceiling ? number(expected.high) : "INT64_MAX" },
		{ "expected",
		  has_ceiling ? range_words(expected) : textf("at least %" PRId64, expected.low) },
		{ "reason", recipe->reason },
		{ "most_overhead", number(recipe->most_overhead) },
		{ "per_microsecond", number(tolerance.interrupts.per_microsecond) },
		{ "tries", number(recipe->tries) },
		{ "tolerated", number(recipe->tolerated) },
	};

	template_write(out, "program",
		       &(struct filling){ recipe->evidence->machine.arch,
					  words,
					  { values, ARRAY_SIZE(values) } });
}
