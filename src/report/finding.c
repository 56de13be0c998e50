/* One finding in words. */
#include "report/summary.h"
#include "reproduce/recipe.h"

#define INDENT "      "

/* "CPU 19 (cpu_atom): conditional branches (0x7ec4) overcounted" */
static const char *finding_title(const struct finding *finding)
{
	const char *cpus = text_cpus(&finding->cpus);

	if (finding->pmu)
		return textf("%s (%s): %s", cpus, finding->pmu->name, finding->headline);
	return textf("%s: %s", cpus, finding->headline);
}

const char *finding_message(const struct finding *finding)
{
	const char *title = finding_title(finding);

	return *finding->detail ? text_join(title, "\n", finding->detail) : title;
}

enum depth depth_below(const struct finding *above, const struct finding *finding)
{
	return above && text_equal(above->remedy, finding->remedy) ? DEPTH_SAME_REMEDY
								   : DEPTH_REMEDY;
}

/* --cpus can pick it only on a CPU where no other finding comes first. */
static bool is_reproduced(const struct verdict *verdict, const struct finding *finding,
			  bool *needs_probe)
{
	BLOCK_ARENA(scratch);
	struct error ignored = { 0 };
	struct recipe recipe = { 0 };
	bool found = recipe_choose(&recipe, verdict, finding->example->cpu->number, &ignored);

	*needs_probe = !recipe.loop.text;
	return found && recipe.finding == finding;
}

const char *reproducer_command(const struct verdict *verdict, const struct finding *finding)
{
	bool needs_probe;

	if (finding_is_minor(finding) || !is_reproduced(verdict, finding, &needs_probe))
		return NULL;
	return textf("pmucheck reproduce REPORT.json --cpus %d%s -o fault.c",
		     finding->example->cpu->number, needs_probe ? " --probe FILE" : "");
}

void print_finding(const struct view *view, const struct finding *finding, enum depth depth)
{
	static const char *const leads[SEVERITY_COUNT] = { "FAIL  ", "STOP  ", "note  " };
	static const char *const colours[SEVERITY_COUNT] = { "\033[1;31m", "\033[1;33m", "" };
	enum severity severity = finding->cause->severity;
	bool colour = view->colour && *colours[severity];
	bool only_rr = severity == SEVERITY_NOTE && finding->blocks_rr;

	fputs(colour ? colours[severity] : "", view->out);
	PRINT_WRAPPED(view->out, only_rr ? "rr    " : leads[severity], "%s [%s]",
		      finding_title(finding), finding->cause->id);
	fputs(colour ? "\033[0m" : "", view->out);
	if (depth >= DEPTH_EVIDENCE)
		print_wrapped(view->out, INDENT, finding->detail);
	if (depth > DEPTH_EVIDENCE && *finding->remedy)
		PRINT_WRAPPED(view->out, INDENT, "Fix: %s",
			      depth == DEPTH_REMEDY ? finding->remedy : "As above.");
	if (finding->reproduce)
		fprintf(view->out, INDENT "Again: %s\n", finding->reproduce);
}
