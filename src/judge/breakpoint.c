/* breakpoint: the control. A debug register counts the stores of `volatile-match`. */
#include <errno.h>

#include "judge/inquiry.h"

static void judge_stores(struct inquiry *inquiry, const struct series *series)
{
	struct comparison comparison = {
		.fit = series_max(series) > series->iterations ? FIT_OVER : FIT_UNDER,
		.series = series,
		.expected = { series->iterations, series->iterations },
		.wrong = { series_min(series), series_max(series) },
	};

	inquiry_expect(inquiry, series, comparison.expected);
	for (size_t i = 0; i < series->bin_count; i++)
		if (series->bins[i].low != series->iterations ||
		    series->bins[i].high != series->iterations)
			comparison.wrong_times += series->bins[i].times;
	if (comparison.wrong_times && series->probe)
		CLAIM(inquiry, .cause = "breakpoint-miscount",
		      .headline = "a hardware watchpoint miscounts the stores to a word",
		      .detail = comparison_words(inquiry, &comparison), .machine_wide = true);
	inquiry_conclude(inquiry, series->probe ? OUTCOME_PASS : OUTCOME_UNMEASURED);
}

void judge_breakpoint(struct inquiry *inquiry)
{
	const struct series *last = inquiry_find(inquiry, "stores");

	if (inquiry->machine->environment.survey.killed)
		report_denied(inquiry, 0);
	/* ENOSPC is the answer both where all are taken and where there are none. */
	if (is_unsupported(inquiry, last) || (last && last->error == ENOSPC)) {
		CLAIM(inquiry, .cause = "breakpoint-unavailable",
		      .headline =
			      phrase(inquiry, "the kernel has no hardware watchpoint to spare (%s)",
				     errno_name(inquiry->scratch, last->error)),
		      .machine_wide = true);
		return;
	}
	inquiry_has(inquiry, last);
	for_each_series(series, inquiry->record)
		if (series->check == CHECK_BREAKPOINT && inquiry_has(inquiry, series))
			judge_stores(inquiry, series);
}
