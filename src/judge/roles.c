/* The verdict on one event over the whole grid: whether a mismatch is a fault, and its cause. */
#include <inttypes.h>
#include <math.h>

#include "judge/inquiry.h"

#define DOCUMENTED_TOLERANCE 0.01

static bool stands_apart(const struct peers *peers, const struct grade *grade)
{
	return peers->right || grade->signature != peers->signature ||
	       2 * peers->sharing <= peers->wrong;
}

static bool is_fault(const struct inquiry *inquiry, const struct gauge *gauge,
		     const struct grade *grade, bool *by_peers)
{
	double ratio = grade->first_probe_ratio;

	if (gauge->event.standing == STANDING_PROVEN)
		return true;
	if (gauge->event.standing == STANDING_INEXACT)
		return !still_counts(ratio);
	/* No mistake in a table makes like windows read unlike. */
	if (fabs(ratio - 1) > DOCUMENTED_TOLERANCE || grade->leaks || grade->unsteady)
		return true;
	*by_peers = stands_apart(&inquiry->peers[gauge->event.role], grade);
	return *by_peers;
}

static void judge_wrong(struct inquiry *inquiry, const struct gauge *gauge,
			const struct grade *grade)
{
	const char *name = gauge_words(inquiry, gauge);
	bool over = grade->example.fit == FIT_OVER;
	struct claim claim = {
		.detail = comparison_words(inquiry, &grade->example),
		.gauge = gauge,
	};
	bool other_meaning = !grade->leaks && explain(inquiry, &claim);

	if (!is_fault(inquiry, gauge, grade, &claim.needs_witness)) {
		if (gauge->event.standing == STANDING_INEXACT)
			return;
		claim.cause = "unconfirmed-expectation";
		claim.headline = phrase(
			inquiry, "%s differ from the vendor's description, on all like CPUs alike",
			name);
		report_with_alternative(inquiry, claim);
		excuse(inquiry, gauge->event.role);
		return;
	}
	inquiry->subject->miscounts[gauge->event.role] = true;
	if (grade->leaks) {
		claim.cause = "kernel-leak";
		claim.headline = phrase(
			inquiry, "%s include the kernel's, although only user mode was asked for",
			name);
	} else if (other_meaning) {
		claim.cause = "event-meaning";
		claim.headline =
			phrase(inquiry, "the encoding for %s means something else here", name);
	} else {
		claim.cause = over ? "overcount" : "undercount";
		claim.headline = phrase(inquiry, "%s %scounted", name, over ? "over" : "under");
	}
	report_with_alternative(inquiry, claim);
}

static void judge_silent(struct inquiry *inquiry, const struct gauge *gauge, struct grade *grade)
{
	const struct peers *peers = &inquiry->peers[gauge->event.role];
	const char *name = gauge_words(inquiry, gauge);
	struct claim claim = { .gauge = gauge };

	if (peers_count(peers)) {
		claim.cause = "undercount";
		claim.headline = phrase(inquiry, "%s read 0, although like CPUs count them", name);
		claim.needs_witness = true;
	} else if (inquiry->subject->plan.overridden[gauge->event.role]) {
		claim.cause = "event-meaning";
		claim.headline =
			phrase(inquiry, "the encoding given for %s counts nothing here", name);
	} else {
		claim.cause = "event-unavailable";
		claim.headline =
			phrase(inquiry, "the event for %s reads 0, while others count", name);
		grade->mark = MARK_UNAVAILABLE;
	}
	inquiry->subject->miscounts[gauge->event.role] = grade->mark == MARK_SILENT;
	report_with_alternative(inquiry, claim);
}

/* What was counted is not the event that was asked for, so it says nothing about the core. */
static bool judge_dropped_bits(struct inquiry *inquiry, const struct gauge *gauge,
			       struct grade *grade)
{
	struct encoding encoding = gauge->event.encoding;
	uint64_t dropped = pmu_dropped_bits(inquiry->cpu->pmu, inquiry->machine->arch,
					    encoding.config | encoding.minus);

	if (!dropped)
		return false;
	struct claim claim = {
		.cause = "config-bits-dropped",
		.headline = phrase(inquiry, "this kernel drops config bit %d of the event for %s",
				   __builtin_ctzll(dropped), gauge_words(inquiry, gauge)),
		.detail = "That is the kernel's limit, not a fault of the core.",
		.gauge = gauge,
	};

	explain(inquiry, &claim);
	inquiry_report(inquiry, claim);
	excuse(inquiry, gauge->event.role);
	grade->mark = MARK_UNAVAILABLE;
	return true;
}

static void note_offset(struct inquiry *inquiry, const struct gauge *gauge)
{
	CLAIM(inquiry, .cause = "constant-offset",
	      .headline = phrase(inquiry,
				 "%s are off by a constant %+" PRId64
				 " in every window, and exact per iteration",
				 gauge_words(inquiry, gauge), gauge->offset),
	      .gauge = gauge);
}

static void note_erratum(struct inquiry *inquiry, const struct gauge *gauge)
{
	CLAIM(inquiry, .cause = "known-erratum",
	      .headline = phrase(inquiry, "%s are known not to be exact on this core",
				 gauge_words(inquiry, gauge)),
	      .detail = gauge->event.note, .gauge = gauge);
}

void judge_role(struct inquiry *inquiry, enum role role)
{
	struct cpu_verdict *subject = inquiry->subject;
	const struct gauge *gauge = &subject->gauges.of[role];
	struct grade *grade = &subject->grades[role];
	bool inexact = gauge->event.standing == STANDING_INEXACT;
	bool mismatch = grade->mark == MARK_WRONG || grade->mark == MARK_UNSURE;

	if ((grade->mark == MARK_WRONG || grade->mark == MARK_SILENT) &&
	    judge_dropped_bits(inquiry, gauge, grade))
		return;
	if (grade->mark == MARK_SILENT)
		judge_silent(inquiry, gauge, grade);
	else if (grade->mark == MARK_WRONG)
		judge_wrong(inquiry, gauge, grade);
	else if (grade->mark == MARK_UNSURE && !inexact)
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
	else if (grade->mark == MARK_EXACT && gauge->offset && !inexact)
		note_offset(inquiry, gauge);
	/* An erratum that is rare would escape a short sweep, and rr must not be left to find it.
	 */
	if (inexact && gauge->state == GAUGE_LIVE && !subject->miscounts[role] &&
	    (mismatch || gauge->offset || role == subject->plan.ticks)) {
		note_erratum(inquiry, gauge);
		subject->excused[role] = true;
	}
	if (grade->mark >= MARK_UNSURE)
		inquiry_conclude(inquiry, OUTCOME_PASS);
}
