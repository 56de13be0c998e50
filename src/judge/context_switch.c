/* context-switch: exact in a traced child, whose counter is reset and read as rr does it. */
#include <inttypes.h>

#include "judge/inquiry.h"

/* Harmless in a window; but rr stops a program more often in a replay than while recording. */
static void judge_offset(struct inquiry *inquiry, const struct series *rounds)
{
	const struct gauge *gauge = series_done(rounds) ? inquiry_gauge(inquiry, rounds) : NULL;

	if (!gauge || !gauge->offset || !rounds->probe ||
	    gauge->event.role != inquiry->subject->plan.ticks ||
	    is_discredited(inquiry->subject, gauge))
		return;
	struct range plain = event_expect(&gauge->event, rounds->probe, rounds->iterations);

	if (series_min(rounds) < plain.low || series_min(rounds) > plain.high)
		CLAIM(inquiry, .cause = "constant-offset",
		      .headline = phrase(inquiry,
					 "ticks are off by %+" PRId64
					 " between any two stops of a traced child",
					 gauge->offset),
		      .rr = CLAIM_BLOCKS_RR);
}

void judge_context_switch(struct inquiry *inquiry)
{
	const struct series *refusal = inquiry_find(inquiry, "ptrace");

	if (refusal) {
		inquiry_has(inquiry, refusal);
	} else if (inquiry_lead(inquiry)) {
		judge_trial(inquiry, "traced", MANNER_DETOUR,
			    "in a traced child, across context switches");
		judge_offset(inquiry, inquiry_find(inquiry, "traced"));
	}
}
