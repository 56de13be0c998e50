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

enum depth depth_above(const struct finding *finding, const struct finding *below)
{
	return below && text_equal(below->remedy, finding->remedy) ? DEPTH_EVIDENCE : DEPTH_REMEDY;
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
	if (depth == DEPTH_REMEDY && *finding->remedy)
		PRINT_WRAPPED(view->out, INDENT, "%s%s",
			      finding_is_normal(finding) ? "" : "Fix: ", finding->remedy);
	if (finding->reproduce)
		fprintf(view->out, INDENT "Again: %s\n", finding->reproduce);
}

/* Each of several findings may have a way round it, but only this clears them all. */
static const struct finding *with_only_the_upgrade(const struct finding *finding,
						   const char *release)
{
	struct finding *copy = arena_array(1, sizeof(*copy));

	*copy = *finding;
	copy->remedy =
		textf("Upgrade to rr %s, from https://github.com/rr-debugger/rr/releases\nIf you "
		      "cannot, --verbose shows any other way round each.",
		      release);
	return copy;
}

void print_findings(const struct view *view, const struct verdict *verdict,
		    bool (*is_shown)(const struct view *view, const struct verdict *verdict,
				     const struct finding *finding))
{
	const struct finding **shown = NULL;
	size_t count = 0, sharing = 0, cured = 0;

	for_each_finding(finding, &verdict->findings)
		if (is_shown(view, verdict, finding))
			APPEND(shown, count, finding);
	for (size_t i = 0; i < count; i++)
		cured += finding_is_cured_by_upgrade(shown[i]);
	for (size_t i = 0; cured > 1 && !view->verbose && i < count; i++)
		if (finding_is_cured_by_upgrade(shown[i]))
			shown[i] = with_only_the_upgrade(shown[i], verdict->rr.upgrade);
	for (size_t i = 0; i < count; i++) {
		const struct finding *finding = shown[i];
		const char *command = reproducer_command(verdict, finding);
		bool brief = finding_is_minor(finding) && finding->cause->brief && !view->verbose &&
			     verdict_of(verdict, finding->example) == OUTCOME_PASS;
		enum depth depth = depth_above(finding, i + 1 < count ? shown[i + 1] : NULL);

		if (!sharing)
			fputc('\n', view->out);
		print_finding(view, finding,
			      brief	? DEPTH_TITLE
			      : sharing ? DEPTH_EVIDENCE
					: depth);
		if (command)
			fprintf(view->out, INDENT "In C: %s\n", command);
		if (sharing && depth == DEPTH_REMEDY && !brief && *finding->remedy)
			PRINT_WRAPPED(view->out, INDENT, "Fix for these %zu: %s", sharing + 1,
				      finding->remedy);
		sharing = depth == DEPTH_REMEDY ? 0 : sharing + 1;
	}
}
