/* wrap: one window counts past 2^32. */
#include "judge/inquiry.h"

void judge_wrap(struct inquiry *inquiry)
{
	if (inquiry_lead(inquiry))
		judge_trial(inquiry, "long", MANNER_LONG, "across 2^32");
}
