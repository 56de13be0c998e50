/* Judging a law. One that is broken on all like CPUs says more about the law than about them. */
#include <math.h>

#include "results/evaluation.h"

void found_absent(struct evaluation *evaluation, const char *headline, const char *condition)
{
	FOUND(UNAVAILABLE, FEATURE_ABSENT, headline, .when = { condition });
}

bool require_feature(struct evaluation *evaluation, const struct series *series, const char *name)
{
	const struct series *others[MAX_COMPARED];
	const struct grid *grids[MAX_COMPARED];

	if (open_was_denied(evaluation->machine, series))
		add_draft(evaluation, not_permitted_draft(evaluation));
	else if (open_was_unsupported(evaluation->machine, series) &&
		 !same_series_on_like_cpus(evaluation->grid, series, others, grids))
		found_absent(evaluation, textf("the kernel does not offer %s here", name),
			     "refused");
	else if (found_no_counter(series))
		add_draft(evaluation, no_room_draft(evaluation, series));
	else
		return require_series(evaluation, series);
	return false;
}

static const char *percent(double share)
{
	return textf("%.15g%%", round(1000 * share) / 10);
}

static const char *shares_words(struct shares shares)
{
	return shares.least <= 0 ? textf("at most %s", percent(shares.most))
				 : textf("%s to %s", percent(shares.least), percent(shares.most));
}

void check_law(struct evaluation *evaluation, const struct series *series, struct law_claim claim)
{
	const struct series *others[MAX_COMPARED];
	const struct grid *grids[MAX_COMPARED];
	double share = law_best_share(claim.law, series, claim.whole);
	bool moved = series_moved(series);
	int witness = -1, lead = 0;

	evaluation->cell->windows += series_times(series);
	if (shares_have(claim.law->kept, share)) {
		conclude(evaluation, RESULT_WITHIN_BOUNDS);
		return;
	}
	for (size_t i = same_series_on_like_cpus(evaluation->grid, series, others, grids); i--;) {
		bool kept = law_is_kept(claim.law, others[i], claim.whole);

		witness = kept ? (int)i : witness;
		lead += kept ? 1 : -1;
		moved |= series_moved(others[i]);
	}

	struct draft draft = { RESULT_UNCONFIRMED,
			       CAUSE_LAW_UNCONFIRMED,
			       textf("%s is too %s %s", claim.subject,
				     share < claim.law->kept.least ? "low" : "high", claim.where),
			       textf("It was %s of %s, where %s is expected.", percent(share),
				     claim.of, shares_words(claim.law->kept)),
			       .when = { claim.is_event ? claim.subject : NULL },
			       .series = series,
			       .allowed = law_near_range(claim.law, claim.whole),
			       .comes_and_goes = shares_have(claim.law->near, share),
			       .follows_roles = claim.roles,
			       .follows_miscount = true };

	if (witness >= 0) {
		TEXT_ADD(draft.detail, " ", "On CPU %d it was %s.", grids[witness]->cpu->number,
			 percent(law_best_share(claim.law, others[witness], claim.whole)));
		/* One lucky window is no evidence against most of the CPUs. */
		if (!draft.comes_and_goes && lead >= 0) {
			draft.result = RESULT_WRONG;
			draft.cause = claim.cause;
			draft.needs_witness = true;
		}
	}
	if (!moved && claim.is_event)
		FOUND(UNAVAILABLE, FEATURE_ABSENT, textf("%s opens, but reads 0", claim.subject),
		      .when = { "reads-zero" });
	else
		add_draft(evaluation, draft);
}
