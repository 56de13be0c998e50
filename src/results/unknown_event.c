#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "expect/expectation.h"
#include "machine/machine.h"
#include "results/unknown_event.h"
#include "tables/tables.h"

/*
 * An event that depends on caches or predictors can look exact on one CPU and not on the next. If
 * it varies at one rate on all, its wrong windows fall on one CPU less often than this.
 */
#define NEGLIGIBLE_CHANCE 1e-7
/* So many windows far above the reference are no accident of speculation. */
#define FAR_ABOVE_WINDOWS 4

struct event measured_event(const struct measurement *measurement, struct encoding encoding)
{
	struct event event = event_for_role(ROLE_OTHER, encoding);

	for_each_feature(feature)
		event.weights[feature] = measurement->weights[feature];
	event.standing = STANDING_DOCUMENTED;
	event.inflated = measurement->interrupts != INTERRUPTS_ADD_NOTHING;
	return event;
}

bool measurements_agree(const struct measurement *a, const struct measurement *b)
{
	if (!measurement_has_weights(a) || a->behaviour != b->behaviour)
		return false;
	for_each_feature(feature)
		if (feature != CLASS_SYSTEM_CALL && a->weights[feature] != b->weights[feature])
			return false;
	return true;
}

uint64_t measured_features(const struct measurement *measurement)
{
	uint64_t features = 0;

	for_each_feature(feature)
		if (feature != CLASS_SYSTEM_CALL && measurement->weights[feature] > 0)
			features |= FEATURE_BIT(feature);
	return features;
}

struct unknown_event unknown_event_on(const struct event *event, const struct core *core,
				      const struct pmu *pmu)
{
	struct unknown_event unknown = {
		.counts_sibling =
			pmu && event->encoding.config &
				       format_bits(property_get(&pmu->sysfs, "format/any"), 0)
	};

	for (size_t i = 0; core && !event->config1 && !unknown.row && i < core->event_count; i++)
		if (!encoding_compare(core->events[i]->encoding, event->encoding))
			unknown.row = core->events[i];
	return unknown;
}

static bool is_compared(const struct series *series)
{
	return series->trial == TRIAL_WINDOW && series->probe &&
	       !probe_is_unproven(series->probe) && series_done(series) &&
	       !(series->conditions & ~WITH(TIMER));
}

/* Holds every window to the solved weights, as the checks hold a table's event to its row. */
static void verify(struct measurement *result, const struct expectation *expectation,
		   const struct record *record)
{
	const struct series *inside = record_find(record, TRIAL_INTERRUPTS_INSIDE);
	bool some_off = false, tried = false, added = true;

	for_each_series(series, record) {
		if (!is_compared(series))
			continue;

		int64_t off = compare_with_range(series, expected_count(expectation, series))
				      .wrong_windows;

		some_off |= off != 0;
		if (series->conditions && series_moved(inside) &&
		    series->iterations == inside->iterations) {
			tried = true;
			added &= 2 * off > series_times(series);
		}
		if (!series->conditions && off == series_times(series))
			result->behaviour = BEHAVIOUR_REPEATABLE;
		else if (compare_series(expectation, series).fit > FIT_BOUNDED &&
			 result->behaviour != BEHAVIOUR_REPEATABLE)
			result->behaviour = BEHAVIOUR_VARIES;
	}
	result->interrupts = some_off ? INTERRUPTS_ADD
			     : tried  ? INTERRUPTS_ADD_NOTHING
				      : INTERRUPTS_UNTRIED;
	/* Then it was not interrupts that put a window off. */
	if (some_off && tried && !added && result->behaviour != BEHAVIOUR_REPEATABLE)
		result->behaviour = BEHAVIOUR_VARIES;
}

/* An event that never moved has run each probe once, which is enough to give it weight 0. */
static bool find_weights(const struct event *event, const struct record *record,
			 const struct probe *probes, bool moved, int *weights)
{
	if (moved)
		return solve_weights(event, record, probes, weights) &&
		       (weights_are_plausible(event, weights) ||
			weights_agree(weights, (int[FEATURE_COUNT]){ 0 }));
	for_each_feature(feature)
		weights[feature] = WEIGHT_UNKNOWN;
	for_each_probe_of(probe, event, probes)
		for_each_feature(feature)
			weights[feature] = probe->mix.each[feature] ? 0 : weights[feature];
	return true;
}

static struct measurement classify(const struct event *event, const struct record *record,
				   const struct probe *probes)
{
	struct measurement result = { .halt = HALT_MOVED };
	int weights[FEATURE_COUNT];
	bool moved = false, varies = false;
	int64_t windows = 0, count = 0;

	for_each_series(series, record) {
		if (!series_is_plain(series, event))
			continue;
		if (!series_done(series))
			return (struct measurement){ .halt = series->halt,
						     .error = (uint8_t)series->error };
		moved |= series_moved(series);
		varies |= !series_repeats(event, series);
		windows += series_times(series);
		count++;
	}
	if (!count)
		return result;
	if (varies || !find_weights(event, record, probes, moved, weights))
		return (struct measurement){ .behaviour = varies ? BEHAVIOUR_VARIES
								 : BEHAVIOUR_REPEATABLE };
	result = (struct measurement){ BEHAVIOUR_UNMOVED,
				       .thorough = 2 * windows >= ENOUGH_WINDOWS * count };
	for_each_feature(feature) {
		result.weights[feature] = (int8_t)weights[feature];
		result.behaviour = weights[feature] > 0 ? BEHAVIOUR_EXACT : result.behaviour;
	}

	struct expectation solved = with_solved_weights(event, weights, record, probes);

	/* Windows that all read 0 have no offset either. */
	solved.slope_is_right |= !moved;
	solved.system_call_weight = moved ? solved.system_call_weight : 0;
	verify(&result, &solved, record);
	return result;
}

/* By the tables every healthy CPU counts this event exactly. */
static bool row_is_exact(const struct event *row)
{
	return row && !row->speculative && !row->erratum;
}

static bool binds_system_calls(const struct event *row)
{
	return row_is_exact(row) && row->standing == STANDING_PROVEN &&
	       row->weights[CLASS_SYSTEM_CALL] != WEIGHT_UNKNOWN;
}

static bool is_as_in_row(const struct event *row, const struct measurement *measurement)
{
	for (enum feature feature = 0; row && feature < FEATURE_COUNT; feature++) {
		int measured = measurement->weights[feature], listed = row->weights[feature];

		if ((feature != CLASS_SYSTEM_CALL || binds_system_calls(row)) &&
		    measured != WEIGHT_UNKNOWN && listed != WEIGHT_UNKNOWN && measured != listed)
			return false;
	}
	return row;
}

bool matches_reference(const struct unknown_event *unknown, const struct measurement *measurement)
{
	const struct measurement *reference = &unknown->reference;

	return measurements_agree(reference, measurement) &&
	       is_as_in_row(unknown->row, reference) <= is_as_in_row(unknown->row, measurement) &&
	       (reference->interrupts != INTERRUPTS_ADD_NOTHING ||
		measurement->interrupts != INTERRUPTS_ADD);
}

/*
 * The exact meaning that the tables give the event, if any CPU shows it, since most CPUs may be the
 * broken ones. Otherwise the one that most CPUs have. False if no CPU is exact.
 */
static bool choose_reference(struct unknown_event *unknown, size_t count)
{
	const struct measurement *all = unknown->measurements;
	size_t best = 0, steady = 0, inflated = 0;

	for (size_t i = 0; i < count; i++) {
		size_t votes = is_as_in_row(unknown->row, &all[i]) ? count : 0;

		if (all[i].behaviour != BEHAVIOUR_EXACT ||
		    (measurements_agree(&all[i], &unknown->reference) && (!votes || best > count)))
			continue;
		for (size_t j = 0; j < count; j++)
			votes += measurements_agree(&all[i], &all[j]);
		unknown->tied = votes == best || (votes < best && unknown->tied);
		unknown->reference = votes > best ? all[i] : unknown->reference;
		best = MAX(best, votes);
	}
	for (size_t i = 0; i < count; i++) {
		steady += measurements_agree(&unknown->reference, &all[i]) &&
			  all[i].interrupts == INTERRUPTS_ADD_NOTHING;
		inflated += measurements_agree(&unknown->reference, &all[i]) &&
			    all[i].interrupts == INTERRUPTS_ADD;
	}
	if (steady || inflated)
		unknown->reference.interrupts = steady >= inflated || (steady && best > count &&
								       row_is_exact(unknown->row) &&
								       !unknown->row->inflated)
							? INTERRUPTS_ADD_NOTHING
							: INTERRUPTS_ADD;
	return best;
}

/* Where no CPU is exact, there is nothing to compare a CPU with. */
static enum audit_result result_without_reference(struct unknown_event *unknown, size_t count)
{
	static const enum audit_result results[] = {
		[BEHAVIOUR_UNMOVED] = AUDIT_UNMOVED,
		[BEHAVIOUR_REPEATABLE] = AUDIT_REPEATABLE,
		[BEHAVIOUR_VARIES] = AUDIT_VARIES,
	};
	struct measurement *typical = &unknown->reference;

	for_each_in(own, unknown->measurements, count) {
		if (!typical->behaviour && (own->behaviour || !typical->halt))
			*typical = *own;
		else if (own->behaviour && own->behaviour != typical->behaviour)
			return AUDIT_VARIES;
		typical->interrupts = MAX(typical->interrupts, own->interrupts);
	}
	if (typical->behaviour)
		return results[typical->behaviour];
	return typical->halt == HALT_OPEN ? AUDIT_REFUSED : AUDIT_UNREAD;
}

/* How one CPU's windows compare with the reference. */
struct disagreement {
	int64_t windows, wrong, far_above;
	struct discrepancy furthest; /* among the short windows, or else one with interrupts */
};

static struct disagreement compare_with_reference(const struct unknown_event *unknown,
						  const struct event *event,
						  const struct record *record,
						  const struct probe *probes)
{
	struct event reference = measured_event(&unknown->reference, event->encoding);
	struct disagreement found = { 0 };
	struct expectation expectation;
	int64_t furthest = 0;

	for_each_feature(feature)
		reference.weights[feature] = MAX(reference.weights[feature], 0);
	if (binds_system_calls(unknown->row) && is_as_in_row(unknown->row, &unknown->reference))
		reference.standing = STANDING_PROVEN;
	expectation_init(&expectation, &reference, record, probes);
	for_each_series(series, record) {
		if (!is_compared(series))
			continue;

		struct comparison comparison = compare_series(&expectation, series);
		struct range bounds = { 0, speculation_ceiling(comparison.expected.high, series) };
		int64_t distance = series->conditions
					   ? 0
					   : llabs(comparison.got.high - comparison.expected.low);

		found.windows += series_times(series);
		found.wrong += comparison.wrong_windows;
		for_each_bin(bin, series)
			found.far_above +=
				bin->low > allow_for_interrupts(bounds, &reference, bin).high
					? bin->times
					: 0;
		if (comparison.wrong_windows && (!found.furthest.probe || distance > furthest)) {
			found.furthest =
				(struct discrepancy){ series->probe,	  series->iterations,
						      series->conditions, comparison.expected,
						      comparison.got,	  0 };
			furthest = distance;
		}
	}
	return found;
}

/* How many of the like CPUs are of each sort. */
struct votes {
	size_t agreeing, witnesses, unsure;
	size_t steady, varied; /* of those that disagree: cache misses and speculation could explain
				  the second */
};

static enum audit_result result_of_votes(const struct unknown_event *unknown, struct votes votes)
{
	if (!votes.steady && !votes.varied)
		return votes.unsure ? AUDIT_VARIES : AUDIT_EXACT;
	if (votes.witnesses <= votes.unsure)
		return AUDIT_VARIES;
	/* A system call's weight may differ between like CPUs; see expect/tolerance.c. */
	if (!measured_features(&unknown->reference) || unknown->counts_sibling)
		return AUDIT_UNEVEN;
	if (!unknown->may_vary && is_as_in_row(unknown->row, &unknown->reference))
		return AUDIT_DIFFERS;
	if (votes.agreeing < votes.steady + votes.varied && (votes.agreeing < 2 || votes.varied))
		return AUDIT_UNEVEN;
	return votes.steady || !unknown->may_vary ? AUDIT_DIFFERS : AUDIT_UNEVEN;
}

/* One that follows loads, stores or instructions in general could be counting cache hits. */
static bool may_vary(const struct unknown_event *unknown)
{
	uint64_t safe = role_info(ROLE_BRANCHES)->promised | role_info(ROLE_FLOPS)->promised;

	if (unknown->row &&
	    (!row_is_exact(unknown->row) || is_as_in_row(unknown->row, &unknown->reference)))
		return !row_is_exact(unknown->row);
	return measured_features(&unknown->reference) & ~safe ||
	       unknown->reference.interrupts != INTERRUPTS_ADD_NOTHING;
}

static struct votes take_votes(struct unknown_event *unknown, const struct event *event,
			       const struct record *records, size_t count,
			       const struct probe *probes, bool *varied)
{
	struct measurement *all = unknown->measurements;
	struct votes votes = { 0 };
	double right = 0;

	for (size_t i = 0; i < count; i++) {
		votes.agreeing += matches_reference(unknown, &all[i]);
		if (matches_reference(unknown, &all[i]) && all[i].thorough) {
			votes.witnesses++;
			right += (double)compare_with_reference(unknown, event, &records[i], probes)
					 .windows;
		}
	}
	for (size_t i = 0; i < count; i++) {
		if (!all[i].behaviour || matches_reference(unknown, &all[i]))
			continue;

		struct disagreement own =
			compare_with_reference(unknown, event, &records[i], probes);

		all[i].disagrees = pow((double)own.windows / ((double)own.windows + right),
				       (double)own.wrong) < NEGLIGIBLE_CHANCE;
		varied[i] = own.far_above < FAR_ABOVE_WINDOWS &&
			    (all[i].behaviour == BEHAVIOUR_VARIES ||
			     measurements_agree(&unknown->reference, &all[i]));
		*(!all[i].disagrees ? &votes.unsure
		  : varied[i]	    ? &votes.varied
				    : &votes.steady) += 1;
		if (all[i].disagrees &&
		    (!unknown->discrepancy.probe || (votes.steady == 1 && !varied[i]))) {
			unknown->discrepancy = own.furthest;
			unknown->discrepancy.cpu = i;
		}
	}
	return votes;
}

void unknown_event_judge(struct unknown_event *unknown, const struct event *event,
			 const struct record *records, size_t count, const struct probe *probes)
{
	*unknown = (struct unknown_event){ unknown->row, unknown->counts_sibling,
					   .measurements = unknown->measurements };
	for (size_t i = 0; i < count; i++)
		unknown->measurements[i] = classify(event, &records[i], probes);
	unknown->has_reference = choose_reference(unknown, count);
	if (!unknown->has_reference) {
		unknown->result = result_without_reference(unknown, count);
		return;
	}

	bool *varied = arena_array(count, sizeof(*varied));

	unknown->may_vary = may_vary(unknown);
	unknown->result = result_of_votes(
		unknown, take_votes(unknown, event, records, count, probes, varied));
	unknown->tied &= unknown->result == AUDIT_DIFFERS;
	for (size_t i = 0; i < count; i++)
		unknown->measurements[i].disagrees &=
			unknown->result == AUDIT_UNEVEN ||
			(unknown->result == AUDIT_DIFFERS && !(varied[i] && unknown->may_vary));
}
