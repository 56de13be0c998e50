/* overflow: the interrupt comes, never early; how late; and which periods the kernel takes. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "judge/inquiry.h"

/* An interrupt this near to a later multiple of the period belongs to that one. */
#define MULTIPLE_TOLERANCE 64
#define LAST_MULTIPLE 4

static bool at_multiple(const struct bin *bin, int64_t period, int64_t tolerance)
{
	for (int64_t multiple = 2; multiple <= LAST_MULTIPLE; multiple++)
		if (bin->low >= multiple * period - MULTIPLE_TOLERANCE &&
		    bin->high <= multiple * period + tolerance)
			return true;
	return false;
}

/*
 * Where interrupts are otherwise prompt, one that comes just after twice the period is the second:
 * the first was lost. Where they are late anyway, one may land there by chance, so all must.
 */
static void sort_counts(const struct series *counts, struct overflows *overflows)
{
	int64_t usual = series_quantile(counts, 500) - counts->period;
	bool prompt = usual <= WIDEST_MARGIN;
	int64_t tolerance = MULTIPLE_TOLERANCE + (prompt ? 2 * MAX(usual, 0) : WIDEST_MARGIN / 10);
	bool all = series_times(counts) > 2;

	for (size_t i = 0; i < counts->bin_count; i++)
		all &= at_multiple(&counts->bins[i], counts->period, tolerance);
	for (size_t i = 0; i < counts->bin_count; i++) {
		const struct bin *bin = &counts->bins[i];

		if (bin->low < counts->period)
			overflows->early += bin->times;
		else if ((prompt || all) && at_multiple(bin, counts->period, tolerance))
			overflows->lost += bin->times;
		else
			overflows->most_skid =
				MAX(overflows->most_skid, bin->high - counts->period);
	}
}

static void judge_delivered(struct inquiry *inquiry, const struct series *counts,
			    struct overflows *overflows)
{
	struct overflows before = *overflows;
	const struct gauge *gauge = inquiry_gauge(inquiry, counts);

	sort_counts(counts, overflows);
	inquiry_conclude(inquiry, OUTCOME_PASS);
	if (overflows->early > before.early)
		CLAIM(inquiry, .cause = "early-interrupt",
		      .headline = "the overflow interrupt comes before the period is over",
		      .detail = phrase(inquiry,
				       "period %" PRId64 ": interrupted at %" PRId64 ", in %" PRId64
				       " of %" PRId64 " trials",
				       counts->period, series_min(counts),
				       overflows->early - before.early, series_times(counts)),
		      .gauge = gauge);
	if (overflows->lost > before.lost)
		CLAIM(inquiry, .cause = "lost-interrupt",
		      .headline = "an overflow interrupt is lost, and only the next one arrives",
		      .detail = phrase(inquiry,
				       "period %" PRId64
				       ": interrupted only at a multiple of it, in %" PRId64
				       " of %" PRId64 " trials",
				       counts->period, overflows->lost - before.lost,
				       series_times(counts)),
		      .gauge = gauge);
}

static void judge_unreached(struct inquiry *inquiry, const struct series *counts)
{
	const struct gauge *gauge = inquiry_gauge(inquiry, counts);

	if (!gauge || !gauge->settled || is_discredited(inquiry->subject, gauge)) {
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
		return;
	}
	inquiry->subject->miscounts[counts->role] = true;
	CLAIM(inquiry, .cause = "undercount",
	      .headline =
		      phrase(inquiry, "%s undercounted when sampling", gauge_words(inquiry, gauge)),
	      .detail = phrase(inquiry,
			       "period %" PRId64 ": only %" PRId64
			       " counted in a run of many periods",
			       counts->period, series_max(counts)),
	      .gauge = gauge);
}

static void judge_undelivered(struct inquiry *inquiry, const struct series *counts,
			      struct overflows *overflows)
{
	int64_t trials = series_times(counts);
	bool only_changed = counts->slot && overflows->counts && !overflows->lost;

	/* A counter that never reached its period owed no interrupt. */
	if (series_max(counts) < counts->period) {
		judge_unreached(inquiry, counts);
		return;
	}
	overflows->lost += trials;
	CLAIM(inquiry, .cause = only_changed ? "period-ignored" : "lost-interrupt",
	      .headline = only_changed ? "a changed sampling period does not take effect"
				       : "the overflow interrupt does not arrive",
	      .detail =
		      phrase(inquiry,
			     "period %" PRId64 ": no signal by a count of %" PRId64 ", in %" PRId64
			     " trial%s",
			     counts->period, series_max(counts), trials, plural((uint64_t)trials)),
	      .gauge = inquiry_gauge(inquiry, counts));
}

static void note_refused(struct inquiry *inquiry, const char *what, int error)
{
	CLAIM(inquiry, .cause = "sampling-refused",
	      .headline = phrase(inquiry, "the PMU counts, but the kernel refuses %s (%s)", what,
				 errno_name(inquiry->scratch, error)));
}

static void judge_halted(struct inquiry *inquiry, const struct series *series,
			 struct overflows *overflows)
{
	if (is_unsupported(inquiry, series)) {
		overflows->refused = true;
		note_refused(inquiry, "sampling", series->error);
	} else if (series->halt == HALT_ERROR && series->error == EINVAL) {
		note_refused(inquiry, "to change a period", series->error);
	} else {
		inquiry_has(inquiry, series);
	}
}

static int64_t period_floor(const struct inquiry *inquiry)
{
	const struct series *floor =
		record_find(inquiry->record, CHECK_OVERFLOW, "shortest-period");

	return series_done(floor) ? series_min(floor) : 1;
}

/* rr allows the core's skid plus the shortest period that it can set. */
static void judge_skid(struct inquiry *inquiry, struct overflows *overflows)
{
	const struct plan *plan = &inquiry->subject->plan;

	if (!overflows->counts || overflows->counts->role != plan->ticks || !plan->row ||
	    !plan->row->skid)
		return;
	overflows->margin = plan->row->skid;
	overflows->too_late = overflows->most_skid > overflows->margin + period_floor(inquiry);
	if (overflows->too_late)
		CLAIM(inquiry, .cause = "skid",
		      .headline = phrase(inquiry,
					 "the overflow interrupt comes later than the %" PRId64
					 " ticks that rr allows",
					 overflows->margin),
		      .detail = phrase(inquiry, "On CPU %d it came up to %" PRId64 " late.",
				       inquiry->cpu->number, overflows->most_skid));
}

void judge_interrupts_of(struct inquiry *inquiry, struct overflows *overflows)
{
	if (!inquiry_find(inquiry, "signalled"))
		inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
	/* "signalled" sorts before "unsignalled"; slot 1 marks a period that was changed. */
	for_each_series(series, inquiry->record) {
		if (series->check != inquiry->check || !series->period ||
		    series_is(series, "overflowing"))
			continue;
		overflows->trials += series_times(series);
		if (series->halt)
			judge_halted(inquiry, series, overflows);
		if (series->bin_count && series_is(series, "signalled")) {
			if (!series->slot)
				overflows->counts = series;
			judge_delivered(inquiry, series, overflows);
		} else if (series->bin_count && series_is(series, "unsignalled")) {
			judge_undelivered(inquiry, series, overflows);
		}
	}
	judge_skid(inquiry, overflows);
}

void judge_overflow(struct inquiry *inquiry)
{
	const struct rr_release *release = inquiry->verdict->rr.release;
	int64_t floor = period_floor(inquiry);

	if (!inquiry_lead(inquiry))
		return;
	judge_interrupts_of(inquiry, &inquiry->subject->overflows);
	if (inquiry_find(inquiry, "overflowing"))
		judge_overflowing_window(inquiry);
	if (floor > 1)
		CLAIM(inquiry, .cause = "minimum-period",
		      .headline = phrase(
			      inquiry, "the kernel takes no sampling period below %" PRId64, floor),
		      .rr = floor > release->period_floor ? CLAIM_BLOCKS_RR : CLAIM_SPARES_RR);
}
