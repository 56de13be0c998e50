/* Judging a batch of the catalogue or the user's probe, by what the like CPUs count there. */
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "results/consensus.h"
#include "results/evaluation.h"

struct known_consensus {
	const struct series *experiment;
	struct consensus consensus;
};

static struct voter voter_of(const struct grid *peer, const struct event *event, enum check check)
{
	const struct event_fit *fit = grid_event_fit(peer, event);

	if (!fit || !event_fit_has_meaning(fit) || fit->state == EVENT_WRONG)
		return (struct voter){ 0 };
	return (struct voter){ record_of_event(peer->record, check, event), &fit->in_use };
}

/* All the like CPUs ask the same, so each answer is kept. */
static struct consensus consensus_on(const struct evaluation *evaluation,
				     const struct series *series, double preferred)
{
	const struct kind *kind = evaluation->grid->kind;
	struct consensuses *known = kind->consensuses;

	for_each_in(item, known->items, known->count)
		if (!series_compare(item->experiment, series) &&
		    !islessgreater(item->consensus.preferred, preferred))
			return item->consensus;

	struct voter *voters = must(reallocarray(NULL, kind->member_count, sizeof(*voters)));
	struct consensus consensus;
	size_t count = 0;

	/* One vote for `preferred` settles it, so the first few CPUs mostly do. */
	do {
		for (size_t end = MIN(8 * count + 8, kind->member_count); count < end; count++)
			voters[count] = voter_of(kind->members[count], evaluation->cell->event,
						 series->check);
		consensus = consensus_find(voters, count, series, preferred);
	} while (consensus.value != preferred && count < kind->member_count);
	APPEND(known->items, known->count, (struct known_consensus){ series, consensus });
	free(voters);
	return consensus;
}

/* A note lists all the cell's instructions that it holds for. */
static void add_to_note(struct evaluation *evaluation, struct draft note)
{
	for_each_draft_of(earlier, evaluation->cell) {
		if (text_equal(earlier->headline, note.headline) &&
		    !strstr(earlier->detail, note.detail) &&
		    strlen(earlier->detail) < MAX_TEXT_LENGTH / 2)
			TEXT_ADD(earlier->detail, "; ", "%s", note.detail);
	}
	add_draft(evaluation, note);
}

void note_trapped_form(struct evaluation *evaluation, const struct series *series)
{
	add_to_note(evaluation,
		    (struct draft){ RESULT_NOT_APPLICABLE, CAUSE_INSTRUCTION_SKIPPED,
				    "some instructions trap although the CPU and the kernel offer "
				    "them, and were skipped",
				    probe_words(series->probe), .machine_wide = true });
}

static void note_oddity(struct evaluation *evaluation, const struct consensus *consensus,
			const struct standing_among_peers *own)
{
	const struct series *series = own->comparison.series;
	const char *where =
		text_join(probe_words(series->probe), " ",
			  series->conditions ? conditions_words(series->conditions) : NULL);

	add_to_note(evaluation,
		    (struct draft){
			    RESULT_UNCONFIRMED, CAUSE_ODD_INSTRUCTION,
			    textf("%s are odd on some instructions, %s", EVENT_WORDS,
				  evaluation->grid->kind->member_count == 1
					  ? "and no other CPU of this kind was measured"
					  : "with no clear difference between CPUs of this kind"),
			    textf("%s %s", where,
				  excess_words(own->excess - (isnan(consensus->preferred)
								      ? 0
								      : consensus->preferred),
					       "expected")),
			    .series = series, .follows_miscount = true,
			    .comes_and_goes = own->kind == NOT_STEADY });
}

void check_unproven(struct evaluation *evaluation, const struct expectation *expectation,
		    const struct series *series, double preferred)
{
	const struct event *event = evaluation->cell->event;
	struct consensus consensus = consensus_on(evaluation, series, preferred);
	struct standing_among_peers own = consensus_compare(&consensus, expectation, series);
	struct wrong_point wrong = { .comparison = own.comparison };
	bool is_stated = series->check == CHECK_PROBE && !isnan(preferred);

	if (own.kind == AS_PEERS && is_stated)
		wrong.comparison = compare_with_excess(expectation, series, preferred);
	if (series->check == CHECK_PROBE)
		count_comparison(evaluation, &wrong.comparison);
	if (own.kind == UNLIKE_PEERS ||
	    (own.kind == NOT_STEADY &&
	     (is_stated || event->role == evaluation->grid->kind->core.ticks)))
		add_wrong_point(evaluation, wrong);
	else if (own.kind == AS_PEERS && is_stated)
		FOUND(WRONG, PROBE_MISMATCH,
		      textf("%s are not what %s expects: one iteration counts %.10g, not %.10g",
			    EVENT_WORDS, probe_words(series->probe), own.excess, preferred),
		      SHOWN_BY(wrong.comparison), .follows_miscount = true);
	else if (own.kind == AS_PREFERRED && own.comparison.fit == FIT_EXACT)
		conclude_right(evaluation, RESULT_EXACT);
	else if (own.kind == AS_PREFERRED || (own.kind == AS_PEERS && isnan(preferred)))
		conclude_right(evaluation, RESULT_WITHIN_BOUNDS);
	/* The architecture leaves it to the core whether such a form is a branch. */
	else if (own.kind == NOT_STEADY || !(series->probe->flags & UNDEFINED_BRANCHES))
		note_oddity(evaluation, &consensus, &own);
}
