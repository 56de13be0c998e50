/* The verdict on one event over the whole grid: whether a mismatch is a fault, and its cause. */
#include <inttypes.h>
#include <math.h>

#include "judge/inquiry.h"
#include "judge/solve.h"

#define DOCUMENTED_TOLERANCE 0.01

static const char *exact_alternative(const struct inquiry *inquiry, const struct gauge *gauge)
{
	struct event other = gauge->event;

	for_each_series(series, inquiry->record) {
		struct gauge other_gauge;
		struct grade grade;

		if (series->role != other.role || !series_is(series, TRIAL_ALONE) ||
		    !encoding_compare(series->encoding, other.encoding) ||
		    !encoding_compare(series->encoding, gauge->event.encoding))
			continue;
		other.encoding = series->encoding;
		gauge_read(&other_gauge, &other, inquiry->record, inquiry->evidence->probes);
		grade_event(&grade, &other_gauge, inquiry->record, inquiry->evidence->probes);
		if (grade.mark == MARK_EXACT && grade.cells > GRID_LENGTHS)
			return encoding_text(inquiry->scratch, other.encoding);
	}
	return NULL;
}

static void add_line(const struct inquiry *inquiry, struct claim *claim, const char *line)
{
	claim->detail = text_join(inquiry->scratch, claim->detail, "\n", line);
}

static void report_with_alternative(struct inquiry *inquiry, struct claim claim)
{
	const char *alternative = exact_alternative(inquiry, claim.gauge);

	if (alternative) {
		add_line(inquiry, &claim,
			 inquiry_printf(inquiry, "%s is exact here.", alternative));
		claim.tags = "alternative";
		claim.value =
			text_join(inquiry->scratch, cpu_pmu_name(inquiry->cpu), "/",
				  inquiry_printf(inquiry, "%s=%s",
						 role_names[claim.gauge->event.role], alternative));
	}
	inquiry_report(inquiry, claim);
}

static bool all_zero_or_one(const int *weights, const struct event *event)
{
	bool any = false;

	for_each_class(class) {
		if (weights[class] > 1 && event->weights[class] != WEIGHT_UNKNOWN)
			return false;
		any |= weights[class] > 0;
	}
	return any;
}

/* Adds what the event does count, if that can be solved. True if it is a sound other meaning. */
static bool explain(const struct inquiry *inquiry, struct claim *claim)
{
	const struct event *event = &claim->gauge->event;
	enum arch arch = inquiry->machine->arch;
	int weights[CLASS_COUNT];

	if (!solve_weights(claim->gauge, inquiry->record, inquiry->evidence->probes, weights) ||
	    weights_agree(weights, event->weights))
		return false;
	if (event->weights[CLASS_SYSTEM_CALL] == WEIGHT_UNKNOWN)
		weights[CLASS_SYSTEM_CALL] = WEIGHT_UNKNOWN;
	add_line(inquiry, claim,
		 inquiry_printf(inquiry, "It counts %s; this core's table expects %s.",
				weights_words(inquiry->scratch, weights, arch),
				weights_words(inquiry->scratch, event->weights, arch)));
	return all_zero_or_one(weights, event);
}

/*
 * The table or the kernel is to blame. The other checks go on with the weights that the event
 * turned out to have, so that they still catch a count that is not steady.
 */
static void excuse(struct inquiry *inquiry, enum role role)
{
	struct gauge *gauge = &inquiry->subject->gauges.of[role];
	struct event event = gauge->event;

	inquiry->subject->excused[role] = true;
	if (solve_weights(gauge, inquiry->record, inquiry->evidence->probes, event.weights) &&
	    !weights_agree(event.weights, gauge->event.weights))
		gauge_read(gauge, &event, inquiry->record, inquiry->evidence->probes);
	else
		inquiry->subject->unexplained[role] = true;
}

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
		claim.headline = inquiry_printf(
			inquiry, "%s differ from the vendor's description, on all like CPUs alike",
			name);
		report_with_alternative(inquiry, claim);
		excuse(inquiry, gauge->event.role);
		return;
	}
	inquiry->subject->miscounts[gauge->event.role] = true;
	if (grade->leaks) {
		claim.cause = "kernel-leak";
		claim.headline = inquiry_printf(
			inquiry, "%s include the kernel's, although only user mode was asked for",
			name);
	} else if (other_meaning) {
		claim.cause = "event-meaning";
		claim.headline = inquiry_printf(
			inquiry, "the encoding for %s means something else here", name);
	} else {
		claim.cause = over ? "overcount" : "undercount";
		claim.headline =
			inquiry_printf(inquiry, "%s %scounted", name, over ? "over" : "under");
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
		claim.headline =
			inquiry_printf(inquiry, "%s read 0, although like CPUs count them", name);
		claim.needs_witness = true;
	} else if (inquiry->subject->plan.overridden[gauge->event.role]) {
		claim.cause = "event-meaning";
		claim.headline = inquiry_printf(
			inquiry, "the encoding given for %s counts nothing here", name);
	} else {
		claim.cause = "event-unavailable";
		claim.headline = inquiry_printf(
			inquiry, "the event for %s reads 0, while others count", name);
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
		.headline = inquiry_printf(inquiry,
					   "this kernel drops config bit %d of the event for %s",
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
	      .headline = inquiry_printf(inquiry,
					 "%s are off by a constant %+" PRId64
					 " in every window, and exact per iteration",
					 gauge_words(inquiry, gauge), gauge->offset),
	      .gauge = gauge);
}

static void note_erratum(struct inquiry *inquiry, const struct gauge *gauge)
{
	CLAIM(inquiry, .cause = "known-erratum",
	      .headline = inquiry_printf(inquiry, "%s are known not to be exact on this core",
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
