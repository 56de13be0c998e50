/* single-step: a short probe takes exactly its declared steps, and counts exactly meanwhile. */
#include <inttypes.h>

#include "judge/inquiry.h"

static void judge_steps(struct inquiry *inquiry, const struct series *steps)
{
	struct event every = event_for_role(ROLE_INSTRUCTIONS, steps->encoding);
	/* The window's one system call is where stepping ends. */
	int64_t expected = event_expect(&every, steps->probe, steps->iterations).low;
	int64_t got = series_min(steps) == expected ? series_max(steps) : series_min(steps);

	inquiry_expect(inquiry, steps, (struct range){ expected, expected });
	if (got != expected)
		CLAIM(inquiry, .cause = "step-mismatch",
		      .headline = "single-stepping does not stop once at each instruction",
		      .detail = phrase(inquiry,
				       "%s x %" PRId64 ": expected %" PRId64 " steps, got %" PRId64,
				       steps->probe->name, steps->iterations, expected, got),
		      .machine_wide = true);
}

void judge_single_step(struct inquiry *inquiry)
{
	const struct series *refusal = inquiry_find(inquiry, "ptrace");
	const struct series *steps = inquiry_find(inquiry, "steps");

	if (refusal) {
		inquiry_has(inquiry, refusal);
		return;
	}
	if (inquiry_has(inquiry, steps) && steps->probe)
		judge_steps(inquiry, steps);
	if (inquiry_lead(inquiry))
		judge_trial(inquiry, "stepped", MANNER_LONG | MANNER_DETOUR,
			    "while single-stepping");
}
