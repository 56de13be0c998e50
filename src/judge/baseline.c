/* Whether the events open and count at all. */
#include "judge/inquiry.h"

static void note_unknown_core(struct inquiry *inquiry)
{
	CLAIM(inquiry, .cause = "unknown-cpu",
	      .headline = phrase(
		      inquiry,
		      "no table knows this core (%s); only its architectural events are checked",
		      identity_text(inquiry->scratch, &inquiry->cpu->identity)));
}

static bool judge_other_pmu(struct inquiry *inquiry)
{
	for_each_series(series, inquiry->record) {
		if (!series_is(series, "other-pmu") || !series_done(series) ||
		    series_max(series) <= 0)
			continue;
		for (size_t i = 0; i < inquiry->machine->pmu_count; i++) {
			if (inquiry->machine->pmus[i].type != series->slot)
				continue;
			CLAIM(inquiry, .cause = "wrong-pmu",
			      .headline = phrase(
				      inquiry,
				      "events of this PMU do not count here, and those of %s do",
				      inquiry->machine->pmus[i].name));
			return true;
		}
	}
	return false;
}

/* Tables may have changed since the evidence was taken. */
static void judge_stale(struct inquiry *inquiry, const struct series *series)
{
	CLAIM(inquiry, .cause = "table-changed",
	      .headline = phrase(
		      inquiry, "%s were measured with %s, which these tables do not give this core",
		      role_words[series->role], encoding_text(inquiry->scratch, series->encoding)));
}

static void judge_halted(struct inquiry *inquiry, const struct series *series, bool any_counts)
{
	const struct gauge *gauge = inquiry_gauge(inquiry, series);

	/* An event that like CPUs have is not one that this machine lacks. */
	if (!gauge || !any_counts || !is_unsupported(inquiry, series) ||
	    peers_count(&inquiry->peers[series->role])) {
		inquiry_has(inquiry, series);
		return;
	}
	inquiry->subject->grades[series->role].mark = MARK_UNAVAILABLE;
	CLAIM(inquiry, .cause = "event-unavailable",
	      .headline = phrase(inquiry, "the event for %s does not open (%s), while others count",
				 gauge_words(inquiry, gauge),
				 errno_name(inquiry->scratch, series->error)),
	      .gauge = gauge);
}

static bool any_marked(const struct cpu_verdict *subject, enum mark least, enum mark most)
{
	for_each_role(role)
		if (subject->grades[role].mark >= least && subject->grades[role].mark <= most)
			return true;
	return false;
}

bool counts_anything(const struct cpu_verdict *subject)
{
	return any_marked(subject, MARK_UNSURE, MARK_WRONG);
}

static void judge_attempts(struct inquiry *inquiry)
{
	bool any_ran = any_marked(inquiry->subject, MARK_SILENT, MARK_WRONG);

	for_each_series(series, inquiry->record) {
		if (series->check != CHECK_BASELINE || !series_is(series, TRIAL_ALONE))
			continue;
		if (series->halt)
			judge_halted(inquiry, series, any_ran);
		else if (series->role < ROLE_COUNT && !inquiry_gauge(inquiry, series))
			judge_stale(inquiry, series);
	}
}

void judge_baseline(struct inquiry *inquiry)
{
	struct cpu_verdict *subject = inquiry->subject;
	const struct request *request = &inquiry->evidence->request;

	if (!subject->plan.core && inquiry->cpu->presence == CPU_USABLE)
		note_unknown_core(inquiry);
	if (inquiry->machine->environment.survey.killed)
		report_denied(inquiry, 0);
	if (judge_other_pmu(inquiry))
		return;
	judge_attempts(inquiry);
	if (counts_anything(subject)) {
		inquiry_conclude(inquiry, OUTCOME_PASS);
		/* The other checks lean on these few windows, so somebody must judge them. */
		if (!request->checks[CHECK_COUNT] && !request->checks[CHECK_DISCOVER])
			for_each_role(role)
				judge_role(inquiry, role);
	} else if (any_marked(subject, MARK_SILENT, MARK_SILENT) &&
		   !any_marked(subject, MARK_BLOCKED, MARK_BLOCKED)) {
		CLAIM(inquiry, .cause = "dead-counter",
		      .headline = "every event opens, runs and reads 0");
	} else if (!inquiry->cpu->pmu && inquiry->machine->pmus_listed &&
		   inquiry->cpu->presence == CPU_USABLE) {
		/* Being denied hides whether there is a PMU; sysfs still tells of the next
		 * obstacle. */
		report_no_pmu(inquiry);
	}
}
