#include "results/consensus.h"

#include <math.h>

#include "evidence/catalogue.h"

/* Without the same experiment, a wider one that was right shows that it would be right too. */
static bool vote(const struct voter *voter, const struct series *experiment, double preferred,
		 double *excess)
{
	bool wider_is_right = false;

	for_each_series(series, &voter->readings) {
		/* Of its right points, a soak keeps only the totals. */
		wider_is_right |= series->trial == TRIAL_DRAWN && series->conditions &&
				  !(series->conditions & ~experiment->conditions) &&
				  !series_moved(series);
		if (!voter->expectation || !series_done(series) ||
		    series->conditions & WITH(OVERFLOW) || series->trial == TRIAL_GAP ||
		    (series->probe != experiment->probe &&
		     !batch_contains(series->probe, experiment->probe)))
			continue;

		bool right = has_excess(voter->expectation, series, preferred);

		if (series->probe == experiment->probe && series->slot == experiment->slot &&
		    series->conditions == experiment->conditions &&
		    series->iterations == experiment->iterations) {
			*excess = right ? preferred : steady_excess(voter->expectation, series);
			return true;
		}
		wider_is_right |=
			right &&
			!(experiment->conditions & ~ON_ANY_COUNTER & ~series->conditions) &&
			(!experiment->slot || !series->slot || series->slot == experiment->slot);
	}
	*excess = wider_is_right ? preferred : NAN;
	return wider_is_right;
}

struct consensus consensus_find(const struct voter *voters, size_t count,
				const struct series *experiment, double preferred)
{
	struct consensus found = { preferred, NAN, .rival = NAN };
	BLOCK_ARENA(scratch);
	double *votes = arena_array(count, sizeof(*votes));
	int lead = 0;

	/* A value that over half of the CPUs share outlasts all the others. */
	for (size_t i = 0; i < count; i++) {
		found.voters += vote(&voters[i], experiment, preferred, &votes[i]);
		if (isnan(votes[i]))
			continue;
		if (!lead || votes[i] == preferred) {
			found.value = votes[i];
			found.witness = i;
		}
		if (votes[i] == preferred)
			return found;
		lead += votes[i] == found.value ? 1 : -1;
	}
	lead = 0;
	for (size_t i = 0; i < count; i++) {
		lead += isnan(votes[i]) ? 0 : votes[i] == found.value ? 1 : -1;
		if (!isnan(votes[i]) && votes[i] != found.value) {
			found.rival = votes[i];
			found.rival_witness = i;
		}
	}
	found.rival = lead > 0 ? NAN : found.rival;
	return found;
}

struct standing_among_peers consensus_compare(const struct consensus *consensus,
					      const struct expectation *expectation,
					      const struct series *series)
{
	struct standing_among_peers own = { AS_PREFERRED, consensus->preferred,
					    .witness = consensus->witness };
	double against = consensus->value;

	if (!has_excess(expectation, series, consensus->preferred)) {
		own.excess = steady_excess(expectation, series);
		own.kind = isnan(own.excess) ? NOT_STEADY : AS_PEERS;
	}
	if (own.kind == AS_PEERS && has_excess(expectation, series, against)) {
		against = consensus->rival;
		own.witness = consensus->rival_witness;
	}
	if (own.kind == AS_PREFERRED || isnan(against) ||
	    has_excess(expectation, series, against)) {
		double typical =
			round((double)(typical_reading(&expectation->event, series) -
				       compare_with_excess(expectation, series, 0).expected.low) /
			      (double)MAX(series->iterations, 1));

		against = !isnan(own.excess)		 ? own.excess
			  : !isnan(consensus->preferred) ? consensus->preferred
							 : fmin(fabs(typical), MAX_BODY_COUNT);
		own.comparison = compare_with_excess(expectation, series, against);
		return own;
	}
	own.comparison = compare_with_excess(expectation, series, against);
	/* Caches and interrupts may spoil some windows on any CPU, but not all on just one. */
	if (own.kind == AS_PEERS || own.comparison.wrong_windows == series_times(series))
		own.kind = UNLIKE_PEERS;
	return own;
}
