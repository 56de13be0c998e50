/* For `discover`: what an event counts on the catalogue's odd forms, and on the user's probe. */
#include <inttypes.h>
#include <math.h>

#include "judge/discovery.h"
#include "results/consensus.h"

struct like_cpus {
	struct audited_event *event;
	struct voter *voters;
	size_t count;
};

/* Whether it is a fault follows the rules of unknown_event.c. */
static void blame(const struct like_cpus *cpus, size_t cpu, const struct standing_among_peers *own)
{
	struct unknown_event *found = &cpus->event->found;
	const struct series *series = own->comparison.series;
	bool fault = !found->counts_sibling && (!isnan(own->excess) || !found->may_vary);

	if (series->probe->count &&
	    (!measured_features(&found->reference) ||
	     series->probe->flags & forms_unsuited_to(&cpus->voters[cpu].expectation->event)))
		return;
	if (!found->discrepancy.probe || (fault && found->result != AUDIT_DIFFERS))
		found->discrepancy = (struct discrepancy){ series->probe,
							   series->iterations,
							   false,
							   own->comparison.expected,
							   own->comparison.got,
							   cpu };
	found->result = fault ? AUDIT_DIFFERS : MIN(found->result, AUDIT_UNEVEN);
	found->measurements[cpu].disagrees = true;
	found->measurements[own->witness].thorough = true;
}

/* Each experiment is compared once, for all the CPUs that have it. */
static void compare_experiment(const struct like_cpus *cpus, const struct series *experiment)
{
	const struct probe *probe = experiment->probe;
	json_t *seen = probe->count ? cpus->event->odd_forms : cpus->event->own_probe;
	const char *key = probe->count ? probe->name : textf("%" PRId64, experiment->iterations);

	if (json_object_get(seen, key))
		return;

	struct consensus consensus =
		consensus_find(cpus->voters, cpus->count, experiment, probe->count ? 0 : NAN);
	double excess = consensus.value;

	for (size_t cpu = 0; cpu < cpus->count; cpu++) {
		const struct voter *voter = &cpus->voters[cpu];

		for_each_series(series, &voter->readings) {
			if (series_compare(series, experiment) || !series_done(series))
				continue;

			struct standing_among_peers own =
				consensus_compare(&consensus, voter->expectation, series);

			excess = probe->count && own.kind != AS_PREFERRED ? own.excess : excess;
			if (own.kind == UNLIKE_PEERS)
				blame(cpus, cpu, &own);
		}
	}
	json_object_set_new(seen, key, isnan(excess) ? json_null() : json_real(excess));
}

void audit_judge_oddities(struct audited_event *event, const struct record *records, size_t count,
			  const struct probe *probes)
{
	struct like_cpus cpus = { event, .count = count };
	struct expectation *expectations = arena_array(count, sizeof(*expectations));
	const struct unknown_event *found = &event->found;

	json_object_clear(event->odd_forms);
	json_object_clear(event->own_probe);
	NEW_ARRAY(cpus.voters, count);
	for (size_t i = 0; i < count; i++) {
		if (!measurements_agree(&found->reference, &found->measurements[i]) ||
		    found->measurements[i].disagrees)
			continue;

		struct event measured =
			measured_event(&found->measurements[i], event->named.encoding);

		expectations[i] =
			with_solved_weights(&measured, measured.weights, &records[i], probes);
		cpus.voters[i] = (struct voter){ records[i], &expectations[i] };
	}
	for_each_in(voter, cpus.voters, count)
		for_each_series(series, &voter->readings)
			if (probe_is_unproven(series->probe) && series_done(series) &&
			    series->check != CHECK_SOAK &&
			    (series->probe->body_size ||
			     is_miscount(compare_series(voter->expectation, series).fit)))
				compare_experiment(&cpus, series);
}
