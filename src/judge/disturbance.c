/* disturbance: exact through signals, sleep, fork, migration and a busy SMT sibling. */
#include "judge/inquiry.h"

void judge_disturbance(struct inquiry *inquiry)
{
	const unsigned int manner = MANNER_LONG | MANNER_DETOUR;
	const struct series *migrating = inquiry_find(inquiry, "migrating");

	if (!inquiry_lead(inquiry))
		return;
	judge_trial(inquiry, "signalled", manner, "through signals");
	judge_trial(inquiry, "sleeping", manner, "through sleep");
	judge_trial(inquiry, "forking", manner, "through a fork");
	/* These two need another CPU, which may not exist or may have gone offline. */
	if (migrating && migrating->halt != HALT_ERROR)
		judge_series(inquiry, migrating, manner, "through a migration");
	if (inquiry_find(inquiry, "busy-sibling"))
		judge_trial(inquiry, "busy-sibling", manner, "beside a busy SMT sibling");
}
