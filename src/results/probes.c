/* An event on its probes under no condition: the cells of baseline, events and count. */
#include "arch/arch.h"
#include "results/evaluation.h"

bool pmu_is_dead(const struct grid *grid)
{
	const struct core_events *core = &grid->kind->core;
	bool any_ran = false;

	for (size_t i = 0; i < core->count && role_is_basic(core->events[i].role); i++) {
		const struct event_fit *fit = grid->fits[i];

		if (fit->by_row.liveness == NO_READING ||
		    (fit->by_row.liveness == NOT_TRIED && fit->planned && core->events[i].id) ||
		    (fit->state > EVENT_READS_ZERO && fit->state != EVENT_BITS_DROPPED))
			return false;
		any_ran |= fit->state == EVENT_READS_ZERO;
	}
	return any_ran;
}

static bool another_event_ran(const struct grid *grid)
{
	for (size_t i = 0; i < grid->kind->core.count; i++)
		if (grid->fits[i] && grid->fits[i]->state != EVENT_UNREAD)
			return true;
	return false;
}

void found_table_changed(struct evaluation *evaluation, enum role role,
			 const struct series *measured)
{
	FOUND(UNMEASURED, TABLE_CHANGED,
	      textf("%s were measured with %s, but today's tables give this core another event",
		    role_info(role)->words,
		    measured ? encoding_text(measured->encoding) : "an event"));
}

static void check_unread(struct evaluation *evaluation)
{
	const struct event *event = evaluation->cell->event;
	const struct series *tried = NULL, *stale = NULL;

	for_each_series(series, &evaluation->fit->readings) {
		if (series_is_plain(series, event))
			tried = tried ? tried : series;
		else if (series->role == event->role && series->check == CHECK_BASELINE &&
			 series->trial == TRIAL_WINDOW)
			stale = series;
	}
	/* An event that like CPUs have is not one that this machine lacks. */
	if ((open_was_unsupported(evaluation->machine, tried) ||
	     (arch_info[evaluation->machine->arch]->firmware_picks_counters &&
	      found_no_counter(tried))) &&
	    another_event_ran(evaluation->grid) && !grid_peers(evaluation->grid, event)->counting)
		add_draft(evaluation, missing_event_draft(evaluation, tried));
	else if (stale && !tried && !stale->halt)
		found_table_changed(evaluation, event->role, stale);
	else
		require_series(evaluation, tried ? tried : stale);
}

static struct draft zero_draft(const struct evaluation *evaluation)
{
	const struct event *event = evaluation->cell->event;
	const struct peers *peers = grid_peers(evaluation->grid, event);

	if (pmu_is_dead(evaluation->grid))
		return (struct draft){ .result = RESULT_WRONG };
	if (!event_is_unknown(event) && (peers->matching || peers->credible >= peers->silent))
		return (struct draft){
			RESULT_WRONG, CAUSE_UNDERCOUNT,
			textf("%s read 0, although other CPUs of this kind count them",
			      EVENT_WORDS),
			.needs_witness = true
		};
	if (event->overridden && event->required)
		return (struct draft){ RESULT_WRONG, CAUSE_EVENT_MEANING,
				       .headline = textf(
					       "the encoding given for %s counts nothing here",
					       EVENT_WORDS) };
	return missing_event_draft(evaluation, NULL);
}

static const char *solved_words(const struct evaluation *evaluation)
{
	const struct event_fit *fit = evaluation->fit;

	if (fit->steady)
		return textf("It counts %s.",
			     meaning_words(fit, fit->weights, evaluation->machine->arch));
	return fit->complete ? "Its readings do not repeat exactly." : NULL;
}

static struct draft state_draft(const struct evaluation *evaluation)
{
	const struct event_fit *fit = evaluation->fit;
	const struct event *event = evaluation->cell->event;

	switch (fit->state) {
	case EVENT_READS_ZERO:
		return zero_draft(evaluation);
	case EVENT_UNDECIDED:
		return (struct draft){ .result = RESULT_UNMEASURED };
	case EVENT_BITS_DROPPED:
		return (struct draft){
			RESULT_UNAVAILABLE, CAUSE_CONFIG_BITS_DROPPED,
			textf("this kernel drops config bit %d of the event for %s",
			      __builtin_ctzll(pmu_dropped_bits(
				      evaluation->grid->cpu->pmu, evaluation->machine->arch,
				      event->encoding.config | event->encoding.minus)),
			      EVENT_WORDS),
			.detail = "That is a limit of the kernel, not a fault of the core."
		};
	case EVENT_OTHER_WEIGHTS:
		return (struct draft){ RESULT_UNCONFIRMED, CAUSE_UNCONFIRMED_EXPECTATION,
				       textf("%s differ from the vendor's description, %s",
					     EVENT_WORDS,
					     grid_peers(evaluation->grid, event)->counting == 1
						     ? "and no other CPU of this kind was measured"
						     : "in the same way on each CPU of this kind"),
				       SHOWN_BY(fit->mismatch) };
	case EVENT_NO_WEIGHTS:
		return (struct draft){ RESULT_UNCONFIRMED, CAUSE_UNCONFIRMED_EXPECTATION,
				       textf("no source says exactly how this core counts %s%s",
					     EVENT_WORDS,
					     fit->steady || !event_is_unknown(event)
						     ? ""
						     : ", and here their count varies"),
				       .detail = solved_words(evaluation) };
	case EVENT_UNLIKE_PEERS:
		return (struct draft){
			RESULT_WRONG, CAUSE_EVENT_MEANING,
			textf("%s are counted differently than on other CPUs of this kind",
			      EVENT_WORDS),
			solved_words(evaluation), .needs_witness = true
		};
	default:
		return (struct draft){ .result = fit->state == EVENT_WRONG
							 ? RESULT_WRONG
							 : RESULT_NOT_APPLICABLE };
	}
}

bool check_probes(struct evaluation *evaluation, bool all_probes)
{
	const struct event_fit *fit = evaluation->fit;
	const struct event *event = evaluation->cell->event;
	bool counts = event_fit_has_meaning(fit);
	struct draft draft = state_draft(evaluation);
	size_t first_lengths = 0;

	if (fit->state == EVENT_UNREAD) {
		check_unread(evaluation);
		return false;
	}
	if (fit->state == EVENT_BITS_DROPPED || fit->state == EVENT_OTHER_WEIGHTS)
		draft_add_meaning(&draft, evaluation->grid, event);
	if (fit->state == EVENT_READS_ZERO || fit->state == EVENT_OTHER_WEIGHTS)
		draft_add_alternative(&draft, evaluation->grid, event);
	add_draft(evaluation, draft);
	for_each_series(series, &fit->readings) {
		if (!series_is_plain(series, event))
			continue;
		first_lengths += series->probe == fit->by_row.first_probe;
		if (fit->state == EVENT_WRONG)
			check_windows(evaluation, series);
		else if (counts)
			compare_windows(evaluation, &fit->in_use, series);
		else
			require_series(evaluation, series);
	}
	if (all_probes ? !fit->complete : first_lengths < PROBE_LENGTHS)
		conclude(evaluation, RESULT_UNMEASURED);
	if (fit->state == EVENT_MATCHES && fit->by_row.offset && !event->erratum)
		FOUND(NOT_APPLICABLE, CONSTANT_OFFSET,
		      textf("%s are exact for each iteration, but off by a constant %+" PRId64
			    " in each window",
			    EVENT_WORDS, fit->by_row.offset));
	/* A short sweep may miss a rare erratum, which would still break rr. */
	if (fit->state == EVENT_MATCHES && event->standing == STANDING_INEXACT &&
	    event->role == evaluation->grid->kind->core.ticks)
		add_draft(evaluation, erratum_draft(event));
	return counts;
}
