/* The first lines: whether the counters are right, whether rr can record, and what to do next. */
#include <string.h>

#include "arch/arch.h"
#include "report/summary.h"
#include "rr/demands.h"

#define RR_COMMAND "pmucheck preflight -- rr record ./prog"

static const char *passed_words(const struct verdict *verdict)
{
	const struct request *request = &verdict->evidence->request;
	struct cpuset passed = verdict_cpus(verdict, OUTCOME_PASS);
	size_t count = verdict->results.count;
	const char *scope =
		textf("%s%s%s", request->strict ? "strict, " : "",
		      runs_check(request, CHECK_SOAK) ? "soak and " : "", summary_level(verdict));

	return textf("%s on %s (%s)%s.",
		     !runs_check(request, CHECK_BASELINE)
			     ? "No counter was checked. Watchpoints pass"
		     : summary_is_exact(verdict) ? "The counters are exact"
						 : "The counters pass",
		     count > 1 && count == verdict->evidence->machine.cpu_count
			     ? textf("all %zu CPUs", count)
			     : text_cpus(&passed),
		     scope, summary_caveat(verdict));
}

const char *answer_counters(const struct verdict *verdict)
{
	struct cpuset failed = verdict_cpus(verdict, OUTCOME_FAIL),
		      unmeasured = verdict_cpus(verdict, OUTCOME_UNMEASURED),
		      passed = verdict_cpus(verdict, OUTCOME_PASS);
	const char *text = "";

	if (verdict->outcome == OUTCOME_PASS)
		return passed_words(verdict);
	if (cpuset_count(&failed))
		text = textf("are WRONG on %s", text_cpus(&failed));
	if (cpuset_count(&unmeasured))
		TEXT_ADD(text, ", and ", "could NOT be verified on %s", text_cpus(&unmeasured));
	return textf("The counters %s.%s", text,
		     cpuset_count(&passed) ? textf(" They pass on %s.", text_cpus(&passed)) : "");
}

/* Its first command. Those that follow it without a word between are steps of the same action. */
static const char *command_of(const struct finding *finding)
{
	const char *command = NULL;

	for (char *rest = text_copy(finding->remedy), *line; (line = strsep(&rest, "\n"));) {
		if (*line == ' ')
			command = text_join(command, " && ", line + strspn(line, " "));
		else if (command)
			break;
	}
	return command;
}

static const char *action_for(const struct verdict *verdict, const struct finding *finding)
{
	return finding_is_cured_by_upgrade(finding) ? textf("upgrade to rr %s", verdict->rr.upgrade)
						    : command_of(finding);
}

static bool needs_action(const struct finding *finding)
{
	return !finding_is_minor(finding) && !finding_is_the_rr_line(finding);
}

static const char *next_if_healthy(const struct verdict *verdict)
{
	const struct request *request = &verdict->evidence->request;

	if (request->ticks_only ||
	    (cpuset_count(&verdict->rr.cpus) && request->level == LEVEL_QUICK &&
	     verdict->rr.origin <= RR_INSTALLED))
		return !cpuset_count(&verdict->rr.cpus) ? NULL
		       : rr_needs_privilege(&verdict->evidence->machine, verdict->rr.release)
			       ? "sudo " RR_COMMAND
			       : RR_COMMAND;
	if (request->level == LEVEL_QUICK)
		return "pmucheck --level full";
	for_each_finding(finding, &verdict->findings)
		if (finding->cause->code == CAUSE_PERMISSION_NEEDED)
			return "sudo pmucheck --level full";
	return runs_check(request, CHECK_SOAK)
		       ? NULL
		       : textf("pmucheck soak%s --duration 10m --load",
			       request->strict ? " --level full --strict" : "");
}

/* What --strict lacks is in notes. Some of those have a setting that provides it. */
static const struct finding *way_to_strictness(const struct verdict *verdict)
{
	for_each_finding(finding, &verdict->findings)
		if (finding_is_normal(finding) && command_of(finding) &&
		    strstr(command_of(finding), "sudo "))
			return finding;
	return NULL;
}

static const char *next_step(const struct view *view, const struct verdict *verdict)
{
	const struct finding *first = NULL;
	const char *action = NULL;
	size_t cleared = 0;

	/* The most urgent comes first. While rr has CPUs, what keeps it off the others can wait. */
	for_each_finding(finding, &verdict->findings) {
		if (!needs_action(finding) ||
		    (finding->cause->severity == SEVERITY_NOTE && !action_for(verdict, finding) &&
		     cpuset_count(&verdict->rr.cpus)))
			continue;
		if (!first)
			action = action_for(verdict, first = finding);
		cleared += action && text_equal(action, action_for(verdict, finding));
	}
	if (!first)
		return next_if_healthy(verdict);
	if (!action && conditions_hold(first->conditions, "strict")) {
		const struct finding *way = way_to_strictness(verdict);

		if (way)
			action = command_of(first = way);
	}
	if (!action && first->cause->severity == SEVERITY_FAULT && !view->from_file)
		action = finding_report_command(first, &verdict->evidence->request);
	if (!action)
		return textf("read the finding [%s] below", first->cause->id);
	if (finding_is_cured_by_upgrade(first))
		return cleared > 1 ? textf("%s, which clears %zu findings below", action, cleared)
				   : action;
	return cleared > 1 ? textf("%s  # for %zu findings below", action, cleared)
			   : textf("%s  # see [%s] below", action, first->cause->id);
}

void print_next(const struct view *view, const struct verdict *verdict)
{
	const char *next = next_step(view, verdict);

	/* Unwrapped, so that it can be copied. */
	if (next)
		fprintf(view->out, "Next: %s\n", next);
}
