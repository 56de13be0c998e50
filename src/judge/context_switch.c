/* context-switch: exact in a traced child, whose counter is reset and read as rr does it. */
#include "judge/inquiry.h"

void judge_context_switch(struct inquiry *inquiry)
{
	const struct series *refusal = inquiry_find(inquiry, "ptrace");

	if (refusal)
		inquiry_has(inquiry, refusal);
	else if (inquiry_lead(inquiry))
		judge_trial(inquiry, "traced", MANNER_DETOUR,
			    "in a traced child, across context switches");
}
