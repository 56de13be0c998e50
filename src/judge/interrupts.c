/* interrupts: exact in a window that provably held timer interrupts and a page fault. */
#include "judge/inquiry.h"
#include "judge/wants.h"

void judge_interrupts(struct inquiry *inquiry)
{
	const struct series *interrupts = inquiry_find(inquiry, "interrupts-inside");
	const struct series *faults = inquiry_find(inquiry, "page-faults-inside");

	if (!inquiry_lead(inquiry))
		return;
	judge_trial(inquiry, "interrupted", MANNER_LONG, "under interrupts");
	if (!series_done(interrupts) || series_max(interrupts) < WANTED_INTERRUPTS ||
	    !series_done(faults) || series_max(faults) < 1)
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
}
