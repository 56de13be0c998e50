/* What an event counts instead, and which other encoding would be right. */
#include "judge/inquiry.h"
#include "judge/solve.h"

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

static bool has_other_weights(const struct inquiry *inquiry, const struct gauge *gauge,
			      int *weights)
{
	return solve_weights(gauge, inquiry->record, inquiry->evidence->probes, weights) &&
	       !weights_agree(weights, gauge->event.weights);
}

/* One that works on like CPUs, or has the right weights and slips now and then, is not. */
static bool encoding_is_suspect(const struct inquiry *inquiry, const struct gauge *gauge)
{
	enum role role = gauge->event.role;
	int weights[CLASS_COUNT];

	return !inquiry->peers[role].right && (!inquiry->subject->grades[role].unsteady ||
					       has_other_weights(inquiry, gauge, weights));
}

void report_with_alternative(struct inquiry *inquiry, struct claim claim)
{
	enum role role = claim.gauge->event.role;
	const char *alternative = encoding_is_suspect(inquiry, claim.gauge)
					  ? exact_alternative(inquiry, claim.gauge)
					  : NULL;

	if (alternative) {
		add_line(inquiry, &claim, phrase(inquiry, "%s is exact here.", alternative));
		claim.tags = "alternative";
		claim.value = text_join(inquiry->scratch, cpu_pmu_name(inquiry->cpu), "/",
					phrase(inquiry, "%s=%s", role_names[role], alternative));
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

bool explain(const struct inquiry *inquiry, struct claim *claim)
{
	const struct event *event = &claim->gauge->event;
	enum arch arch = inquiry->machine->arch;
	int weights[CLASS_COUNT];

	if (!has_other_weights(inquiry, claim->gauge, weights))
		return false;
	if (event->weights[CLASS_SYSTEM_CALL] == WEIGHT_UNKNOWN)
		weights[CLASS_SYSTEM_CALL] = WEIGHT_UNKNOWN;
	add_line(inquiry, claim,
		 phrase(inquiry, "It counts %s; this core's table expects %s.",
			weights_words(inquiry->scratch, weights, arch),
			weights_words(inquiry->scratch, event->weights, arch)));
	return all_zero_or_one(weights, event);
}

/*
 * The table or the kernel is to blame. The other checks go on with the weights that the event
 * turned out to have, so that they still catch a count that is not steady.
 */
void excuse(struct inquiry *inquiry, enum role role)
{
	struct gauge *gauge = &inquiry->subject->gauges.of[role];
	struct event event = gauge->event;

	inquiry->subject->excused[role] = true;
	if (has_other_weights(inquiry, gauge, event.weights))
		gauge_read(gauge, &event, inquiry->record, inquiry->evidence->probes);
	else
		inquiry->subject->unexplained[role] = true;
}
