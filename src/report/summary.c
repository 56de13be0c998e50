/* The closing lines: how many CPUs count exactly, what that covers, and what it means for rr. */
#include "report/summary.h"

#include <inttypes.h>
#include <sys/param.h>

bool check_is_listed(const struct verdict *verdict, enum check check)
{
	return check != CHECK_BASELINE && verdict->evidence->request.checks[check];
}

static bool is_whole_level(const struct request *request)
{
	for_each_check(check)
		if (check_info[check].level <= request->level && !request->checks[check])
			return false;
	return true;
}

static const char *effort_words(struct arena *arena, const struct verdict *verdict)
{
	const struct request *request = &verdict->evidence->request;
	int64_t windows = INT64_MAX;

	for (size_t i = 0; i < verdict->cpu_count; i++)
		if (verdict->cpus[i].outcome != OUTCOME_UNMEASURED)
			windows = MIN(windows,
				      verdict->cpus[i].windows + verdict->cpus[i].soak_windows);
	return arena_printf(arena, "%s %s, at least %" PRId64 " windows each",
			    is_whole_level(request) ? level_names[request->level] : "selected",
			    is_whole_level(request) ? "level" : "checks", windows);
}

static bool any_excused(const struct verdict *verdict)
{
	for (size_t i = 0; i < verdict->cpu_count; i++)
		for_each_role(role)
			if (verdict->cpus[i].excused[role] &&
			    verdict->cpus[i].outcome == OUTCOME_PASS)
				return true;
	return false;
}

const char *summary_count(struct arena *arena, const struct verdict *verdict)
{
	struct cpuset passed, unmeasured;

	verdict_cpus(verdict, OUTCOME_PASS, &passed);
	verdict_cpus(verdict, OUTCOME_UNMEASURED, &unmeasured);
	int good = cpuset_count(&passed), unknown = cpuset_count(&unmeasured);
	bool counted = verdict->evidence->request.checks[CHECK_COUNT];

	if ((size_t)unknown == verdict->cpu_count)
		return "No CPU could be measured in full, so none has passed and none has failed.";
	return arena_printf(arena, "%d of %zu CPU%s %s%s%s (%s).%s", good, verdict->cpu_count,
			    plural(verdict->cpu_count), counted ? "count" : "passed",
			    counted && verdict->cpu_count == 1 ? "s" : "",
			    !counted		   ? ""
			    : any_excused(verdict) ? " exactly, except as noted"
						   : " exactly",
			    effort_words(arena, verdict),
			    unknown ? arena_printf(arena, " %d could not be measured.", unknown)
				    : "");
}

static bool check_was_made(const struct verdict *verdict, enum check check)
{
	for (size_t i = 0; i < verdict->cpu_count; i++)
		if (verdict->cpus[i].checks[check] == OUTCOME_PASS ||
		    verdict->cpus[i].checks[check] == OUTCOME_FAIL)
			return true;
	return false;
}

static const char *counters_words(struct arena *arena, const struct verdict *verdict)
{
	struct range counters = { INT64_MAX, 0 };

	for (size_t i = 0; i < verdict->cpu_count; i++)
		if (verdict->cpus[i].counters)
			counters = (struct range){ MIN(counters.low, verdict->cpus[i].counters),
						   MAX(counters.high, verdict->cpus[i].counters) };
	return arena_printf(arena, "each-counter (the %s free on each CPU)",
			    range_words(arena, counters));
}

static const char *other_omissions(struct arena *arena, const struct verdict *verdict,
				   const char *list)
{
	const struct machine *machine = &verdict->evidence->machine;
	const struct request *request = &verdict->evidence->request;
	struct cpuset others = { 0 };

	for_each_role(role) {
		size_t i = 0;

		while (i < verdict->cpu_count &&
		       verdict->cpus[i].grades[role].mark != MARK_UNAVAILABLE)
			i++;
		if (i < verdict->cpu_count)
			list = text_join(arena, list, ", ",
					 arena_printf(arena, "the %s event", role_names[role]));
	}
	if (request->checks[CHECK_EACH_COUNTER] && machine_setting(machine, "nmi_watchdog", 0))
		list = text_join(arena, list, ", ", "the NMI watchdog's counter");
	for (size_t i = 0; i < machine->cpu_count; i++)
		if (!cpuset_has(&request->cpus, machine->cpus[i].number))
			cpuset_add(&others, machine->cpus[i].number);
	return cpuset_count(&others) ? text_join(arena, list, ", ", text_cpus(arena, &others))
				     : list;
}

const char *summary_coverage(struct arena *arena, const struct verdict *verdict)
{
	const struct request *request = &verdict->evidence->request;
	const char *made = "", *omitted = "";
	bool any_full = false;

	for_each_check(check) {
		bool selected = check_is_listed(verdict, check);

		any_full |= selected && check_info[check].level == LEVEL_FULL;
		if (selected && check_was_made(verdict, check))
			made = text_join(arena, made, ", ",
					 check == CHECK_EACH_COUNTER
						 ? counters_words(arena, verdict)
						 : check_names[check]);
		else if (selected ||
			 check_info[check].level <= (any_full ? LEVEL_FULL : request->level))
			omitted = text_join(arena, omitted, ", ", check_names[check]);
	}
	if (!any_full && request->level == LEVEL_QUICK)
		omitted = text_join(arena, omitted, ", ", "--level full");
	omitted = other_omissions(arena, verdict, omitted);
	return arena_printf(arena, "Checked: %s.%s%s%s", *made ? made : "nothing",
			    *omitted ? "\nNot checked: " : "", omitted, *omitted ? "." : "");
}

size_t summary_blockers(const struct verdict *verdict, const char **causes, size_t room)
{
	size_t count = 0;

	for (size_t i = 0; i < verdict->finding_count && count < room; i++) {
		const struct finding *finding = &verdict->findings[i];

		if (finding->blocks_rr && text_index(finding->cause->id, causes, count) < 0)
			causes[count++] = finding->cause->id;
	}
	return count;
}

static const char *summary_rr_version(struct arena *arena, const struct verdict *verdict)
{
	static const char *const origins[] = { [RR_GIVEN] = "",
					       [RR_INSTALLED] = " (installed)",
					       [RR_ASSUMED] = " (assumed; none on PATH)" };

	return arena_printf(arena, "rr %s%s", verdict->rr.version, origins[verdict->rr.origin]);
}

const char *summary_rr(struct arena *arena, const struct verdict *verdict)
{
	const char *rr = summary_rr_version(arena, verdict), *list = "", *causes[MAX_BLOCKERS];
	size_t count = summary_blockers(verdict, causes, MAX_BLOCKERS);

	if (cpuset_count(&verdict->rr.cpus))
		return arena_printf(arena, "%s can record on %s.", rr,
				    text_cpus(arena, &verdict->rr.cpus));
	if (count == 1 && text_equal(causes[0], "rr-not-checked"))
		return "Whether rr can record was not checked.";
	for (size_t i = 0; i < count; i++)
		if (!text_equal(causes[i], "rr-not-checked"))
			list = text_join(arena, list, ", ", causes[i]);
	return arena_printf(arena, "%s is not cleared to record here: %s.", rr, list);
}
