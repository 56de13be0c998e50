/* soak: windows and overflows by the million. */
#include "judge/inquiry.h"

void judge_soak(struct inquiry *inquiry)
{
	struct cpu_verdict *subject = inquiry->subject;

	if (!inquiry_lead(inquiry))
		return;
	for_each_series(series, inquiry->record) {
		if (series->check != CHECK_SOAK || !series_is(series, "repeated") ||
		    !series->bin_count)
			continue;
		const struct gauge *gauge = inquiry_gauge(inquiry, series);

		if (gauge && series->probe) {
			subject->soak_windows += series_times(series);
			subject->soak_errors +=
				gauge_compare(gauge, series, MANNER_LONG).wrong_times;
		}
	}
	judge_trial(inquiry, "repeated", MANNER_LONG, "now and then in a soak");
	judge_interrupts_of(inquiry, &subject->soak_overflows);
}
