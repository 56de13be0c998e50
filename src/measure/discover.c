/* discover: the whole grid, and a window with interrupts, for events of which nothing is assumed.
 */
#include "measure/visit.h"

static void take_candidate(struct visit *visit, struct encoding encoding)
{
	/* Inflated for the sake of short windows; long, since there is no expectation to meet. */
	struct gauge unknown = {
		.event = { .role = ROLE_NONE, .encoding = encoding, .inflated = true }
	};
	struct counter counter = counter_of(visit, &unknown, TRIAL_ALONE);

	counter.manner = MANNER_LONG;
	if (!counter_start(&counter))
		return;
	if (grid_take(&counter, visit->evidence->probes, 4 * REPEATS))
		interrupts_take(&counter);
	counter_close(&counter);
}

void measure_discover(struct visit *visit)
{
	const struct request *request = &visit->evidence->request;
	const struct encoding *candidates = request->candidates;
	size_t count = request->candidate_count;
	struct encoding known[MAX_CANDIDATES];

	if (!count) {
		candidates = known;
		count = tables_candidates(visit->tables,
					  visit->plan.row ? visit->plan.row->vendor : NULL,
					  ROLE_NONE, known);
	}
	for (size_t i = 0; i < count; i++)
		take_candidate(visit, candidates[i]);
}
