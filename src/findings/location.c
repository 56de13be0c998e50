#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "findings/location.h"
#include "plan/points.h"

/*
 * Some sixty values are tried, so one is named only if "the fault depends on it" makes the
 * readings e^7 (about a thousand) times as likely as "it does not".
 */
#define LEAST_GAIN 7
/* A fault is steady at a place if this share of the points there are wrong in most windows. */
#define STEADY_SHARE 0.9
#define BIT(n) (UINT64_C(1) << (n))

struct sample {
	struct values has, may_have; /* the second includes the first */
	int64_t right, wrong;	     /* windows */
	const struct series *series;
	const struct wrong_point *point;
	bool as_interrupts_would; /* it is high by no more than they can add */
	bool placed;
};

struct samples {
	struct sample *all;
	size_t count;
	struct forms forms;
};

/* x86 numbers its fixed counters from 2^30, and here they follow the 32 others. */
static uint64_t counter_value(const struct series *series)
{
	if (series->conditions & WITH(BY_ORDER))
		return BIT(MIN(FIRST_BY_ORDER + series->slot % 64, 63));
	return BIT(series->slot <= 32 ? series->slot : 33 + (series->slot - 1) % 4);
}

static void add_values(struct sample *sample, const struct series *series,
		       const struct probe *probes)
{
	uint64_t *has = sample->has.of;

	has[VALUE_CONDITION] = series->conditions & (CONDITION_BIT(CONDITIONS_ON_AXES) - 1) &
			       ~(WITH(EACH_COUNTER) | WITH(OVERFLOW));
	if (series->conditions & (WITH(TRACED) | WITH(RING)) &&
	    !(series->conditions & WITH(OVERFLOW)))
		has[VALUE_CONDITION] |= BIT(CONDITION_SAMPLING);
	if (series->conditions & WITH(EACH_COUNTER) && series->trial != TRIAL_DRAWN)
		has[VALUE_COUNTER] = counter_value(series);
	if (series->trial < 64 && trial_info[series->trial].words)
		has[VALUE_TRIAL] = BIT(series->trial);
	if (series->probe && !series->probe->count) {
		has[VALUE_PROBE] = BIT(series->probe - probes);
		for_each_feature(feature)
			has[VALUE_FEATURE] |= series->probe->mix.each[feature] ? BIT(feature) : 0;
	}
	sample->may_have = sample->has;
	/* A batch has too many features to be evidence for any one, and so may the user's probe. */
	if (probe_is_unproven(series->probe)) {
		has[VALUE_FEATURE] = 0;
		sample->may_have.of[VALUE_FEATURE] = UINT64_MAX;
		sample->may_have.of[VALUE_TRIAL] |=
			series->probe->flags & ATOMIC ? BIT(TRIAL_LOCKED) : 0;
	}
	/* Otherwise a finding could name the probe `fork` where it means the condition. */
	has[VALUE_PROBE] *= !point_ignores_probe(series->conditions);
	sample->may_have.of[VALUE_COUNTER] = has[VALUE_COUNTER] ? has[VALUE_COUNTER] : UINT64_MAX;
	/* Several events share these windows. */
	if (series->trial == TRIAL_PAST_32_BITS || trial_info[series->trial].other_counter)
		sample->may_have.of[VALUE_CONDITION] |= WITH(PAIRED);
	/* A soak's totals say nothing of the other values. */
	for (size_t kind = 0; series->trial == TRIAL_DRAWN && kind < VALUE_KINDS; kind++)
		sample->may_have.of[kind] = kind == VALUE_TRIAL ? 0 : UINT64_MAX;
}

static bool can_show(const struct series *series, const struct judged *judged, enum symptom symptom)
{
	if (series->conditions & WITH(OVERFLOW) || symptom >= SYMPTOM_LOST_INTERRUPT)
		return series->conditions & WITH(OVERFLOW) && symptom >= SYMPTOM_LOST_INTERRUPT;
	if (series->trial == TRIAL_DRAWN)
		return symptom == SYMPTOM_MISCOUNT;
	return judged->known && judged->expected.high < MAX_READING && series->probe &&
	       (series->trial == TRIAL_GAP) == (symptom == SYMPTOM_READ_MISMATCH);
}

static bool is_idle(const struct event *event, const struct series *series)
{
	return series->probe && !computed_rate(event, series->probe);
}

/* A window that an allowance let pass is right if it is nearer to the count than to the fault. */
static struct sample sample_of(const struct series *series, const struct judged *judged,
			       int64_t error)
{
	struct sample sample = { .series = series,
				 .point = judged->wrong,
				 .right = series_times(series) };

	if (sample.point) {
		const struct comparison *wrong = &sample.point->comparison;

		sample.wrong = MAX(wrong->wrong_windows, 1);
		sample.right -= sample.wrong;
		sample.as_interrupts_would = wrong->fit == FIT_HIGH &&
					     (series_is_long(series) || !wrong->beyond_interrupts);
	} else if (judged->known || series->trial == TRIAL_DRAWN) {
		error = judged->known ? error / 2 : 0;
		sample.right -=
			compare_with_range(series, (struct range){ judged->expected.low - error,
								   judged->expected.high + error })
				.wrong_windows;
	}
	return sample;
}

/*
 * Any other probe may have the same instruction, unless all its plain windows were right. Even then
 * it may, if it is wrong only now and then, since those few windows may have been lucky.
 */
static void add_forms(struct samples *samples)
{
	uint64_t right = 0, wrong = 0;

	for_each_in(sample, samples->all, samples->count) {
		const struct probe *probe = sample->series->probe;

		if (sample->wrong && probe && probe->count == 1 && sample->wrong >= sample->right)
			forms_add(&samples->forms, probe);
		if (!sample->series->conditions)
			*(sample->wrong ? &wrong : &right) |= sample->has.of[VALUE_PROBE];
	}
	for_each_in(sample, samples->all, samples->count) {
		const struct probe *probe = sample->series->probe;

		for_each_in(form, samples->forms.all, samples->forms.count)
			sample->has.of[VALUE_FORM] |= batch_contains(probe, *form);
		sample->may_have.of[VALUE_FORM] |=
			sample->has.of[VALUE_FORM] || sample->wrong == 1 ||
			(sample->wrong && sample->right) ||
			(probe && probe->count
				 ? sample->wrong > 0
				 : !(sample->may_have.of[VALUE_PROBE] & right & ~wrong));
	}
}

static struct samples gather(const struct grid *grid, const struct probe *probes,
			     const struct event *event, enum symptom symptom)
{
	struct samples samples = { 0 };
	/* A probe that has nothing for the event to count is evidence only if it can be wrong. */
	bool idle_probes_matter = false;
	bool wrong_zero = false; /* then a 0 that an allowance let pass is no evidence */
	int64_t error = MAX_READING;

	for (int step = 0; step < 2 * CHECK_TOTAL; step++) {
		struct record readings = record_of_event(grid->record, step % CHECK_TOTAL, event);

		for_each_series(series, &readings) {
			const struct judged *judged = &grid->judged[series - grid->record->series];

			if (!(judged->wrong ? judged->wrong->symptom == symptom
					    : can_show(series, judged, symptom)))
				continue;
			if (judged->wrong) {
				idle_probes_matter |=
					is_idle(event, series) && series_moved(series);
				wrong_zero |= !series_moved(series);
				error = MIN(error, least_error(&judged->wrong->comparison));
			}
			/* The first pass over the checks only looks at the wrong points. */
			if (step < CHECK_TOTAL ||
			    (!judged->wrong &&
			     ((wrong_zero && series->probe && !series_moved(series)) ||
			      (!idle_probes_matter && is_idle(event, series)))))
				continue;
			struct sample sample =
				sample_of(series, judged, event->erratum ? 0 : error);

			add_values(&sample, series, probes);
			if (sample.right || sample.wrong)
				APPEND(samples.all, samples.count, sample);
		}
	}
	/* Other weights for a whole class of instructions say more than a list of its forms. */
	if (!(grid_event_fit(grid, event) && grid_event_fit(grid, event)->steady))
		add_forms(&samples);
	return samples;
}

#define for_each_sample(item, samples)                                                             \
	for_each_in(item, (samples)->all, (samples)->count)                                        \
		if (!(item)->placed)

static bool includes(const struct values *set, const struct values *part)
{
	for (size_t kind = 0; kind < VALUE_KINDS; kind++)
		if (part->of[kind] & ~set->of[kind])
			return false;
	return true;
}

/* Interrupts and page faults also fall into windows that were not meant to have them. */
static bool is_explained(const struct sample *sample, struct values place, bool steady)
{
	if (steady && sample->as_interrupts_would)
		place.of[VALUE_CONDITION] &= ~(uint64_t)(WITH(TIMER) | WITH(PAGE_FAULT));
	return includes(&sample->may_have, &place);
}

struct totals {
	double right, wrong;
	int points, mostly_wrong;
};

static double log_likelihood(struct totals totals)
{
	double all = totals.right + totals.wrong;

	return (totals.wrong > 0 ? totals.wrong * log(totals.wrong / all) : 0) +
	       (totals.right > 0 ? totals.right * log(totals.right / all) : 0);
}

/* What one more value does for a place. */
struct split {
	struct values place;
	bool steady;
	bool borne_out;
	double gain;
	int explained, unexplained; /* wrong points */
};

static struct split split_by(const struct samples *samples, struct values within, size_t kind,
			     int bit)
{
	struct split split = { .place = within };
	struct totals sides[3] = { 0 }, *outside = &sides[0], *inside = &sides[1],
		      *unknown = &sides[2];

	split.place.of[kind] |= BIT(bit);
	for_each_sample(sample, samples) {
		struct totals *side = includes(&sample->has, &split.place)   ? inside
				      : sample->may_have.of[kind] & BIT(bit) ? unknown
									     : outside;

		if (!includes(&sample->has, &within))
			continue;
		side->right += (double)sample->right;
		side->wrong += (double)sample->wrong;
		side->points++;
		side->mostly_wrong += sample->wrong > sample->right;
	}
	split.steady = inside->points && inside->mostly_wrong >= STEADY_SHARE * inside->points;
	for_each_sample(sample, samples)
		if (sample->wrong && includes(&sample->may_have, &within))
			*(is_explained(sample, split.place, split.steady) ? &split.explained
									  : &split.unexplained) +=
				1;
	if (inside->wrong == 0)
		return split;
	/* The value was picked from a wrong window, so one of those is no evidence for it. */
	split.gain = (log_likelihood(*inside) + log_likelihood(*outside) -
		      log_likelihood((struct totals){ .right = inside->right + outside->right,
						      .wrong = inside->wrong + outside->wrong })) *
		     (inside->wrong - 1) / inside->wrong;
	if (inside->wrong * outside->right <= outside->wrong * inside->right)
		split.gain = 0;
	split.borne_out =
		(split.gain >= LEAST_GAIN && 4 * outside->mostly_wrong < 3 * outside->points) ||
		(inside->right == 0 && outside->points > 2 * outside->mostly_wrong + 1);
	return split;
}

/* The value that best sets all the wrong points apart; or, with `part`, as many as it can. */
static struct split best_split(const struct samples *samples, struct values within, bool part)
{
	struct values candidates = { 0 };
	struct split best = { .place = within };

	for_each_sample(sample, samples)
		for (size_t kind = 0; sample->wrong && kind < VALUE_KINDS; kind++)
			candidates.of[kind] |= sample->has.of[kind] & ~within.of[kind];
	for (size_t kind = 0; kind < VALUE_KINDS; kind++) {
		for (uint64_t left = candidates.of[kind]; left; left &= left - 1) {
			struct split split = split_by(samples, within, kind, __builtin_ctzll(left));

			if (!split.borne_out || (part ? !split.steady : split.unexplained))
				continue;
			if (!best.borne_out || split.explained > best.explained ||
			    (split.explained == best.explained &&
			     (split.steady > best.steady ||
			      (split.steady == best.steady && split.gain > best.gain + 1))))
				best = split;
		}
	}
	return best;
}

static struct split refine(const struct samples *samples, struct split split)
{
	for (struct split next; (next = best_split(samples, split.place, false)).borne_out;)
		split = next;
	return split;
}

static bool has_right_point(const struct samples *samples, const struct values *place)
{
	for_each_sample(sample, samples)
		if (!sample->wrong && includes(&sample->has, place))
			return true;
	return false;
}

/*
 * Starts from the values that all wrong points share, and drops each one whose loss lets no right
 * point in. Fails if a right point has them all, as with a fault that comes and goes.
 */
static struct split steady_place(const struct samples *samples)
{
	struct split split = { .steady = true };
	struct values shared;
	bool any = false;

	memset(&shared, -1, sizeof(shared));
	for_each_sample(sample, samples) {
		for (size_t kind = 0; sample->wrong && kind < VALUE_KINDS; kind++) {
			split.place.of[kind] |= sample->has.of[kind];
			shared.of[kind] &= sample->may_have.of[kind];
			split.place.of[kind] &= shared.of[kind];
		}
		split.borne_out |= sample->wrong > 1 && !sample->right;
	}
	/* Every counter but the first has others beside it. */
	if (split.place.of[VALUE_COUNTER])
		split.place.of[VALUE_CONDITION] &= ~(uint64_t)WITH(PAIRED);
	split.borne_out &= !has_right_point(samples, &split.place);
	for (size_t kind = VALUE_KINDS; split.borne_out && kind--;) {
		for (int bit = 63; bit >= 0; bit--) {
			if (!(split.place.of[kind] & BIT(bit)))
				continue;
			split.place.of[kind] ^= BIT(bit);
			split.place.of[kind] |=
				has_right_point(samples, &split.place) ? BIT(bit) : 0;
		}
		any |= split.place.of[kind] != 0;
	}
	split.borne_out &= any;
	return split;
}

/* False if what is left of the wrong points has nothing in common. */
static bool add_place(struct location *location, struct samples *samples, bool *done)
{
	struct split split = steady_place(samples);

	if (!split.borne_out)
		split = refine(samples, (struct split){ 0 });
	if (!split.steady) {
		struct split part = best_split(samples, (struct values){ 0 }, true);

		if (part.borne_out && (!split.borne_out || part.unexplained))
			split = refine(samples, part);
	}
	if (!split.borne_out || location->count == MAX_PLACES)
		return false;
	location->places[location->count++] = split.place;
	*done = true;
	for_each_sample(sample, samples) {
		location->intermittent |= sample->right && includes(&sample->has, &split.place);
		sample->placed = sample->wrong ? is_explained(sample, split.place, split.steady)
					       : includes(&sample->has, &split.place);
		*done &= sample->placed || !sample->wrong;
	}
	return true;
}

/* Fewest conditions first; then the first probe that is wrong, at its longest. */
static bool is_simpler(const struct series *a, const struct series *b)
{
	int order = __builtin_popcount(a->conditions) - __builtin_popcount(b->conditions);

	if (!order && a->probe && b->probe && a->probe->count && b->probe->count)
		order = COMPARE(probe_instructions(a->probe), probe_instructions(b->probe));

	return order ? order < 0
		     : a->check == b->check && a->trial == b->trial &&
			       a->conditions == b->conditions && a->slot == b->slot &&
			       a->probe == b->probe;
}

struct location locate(const struct grid *grid, const struct probe *probes,
		       const struct event *event, enum symptom symptom)
{
	struct location location = {
		.event = event, .symptom = symptom, .only_zero = true, .only_soak = true
	};
	BLOCK_ARENA(scratch);
	struct samples samples = gather(grid, probes, event, symptom);
	bool done = false, partly_right = false;

	location.forms = samples.forms;

	for_each_sample(sample, &samples)
		location.example = sample->point ? sample->point : location.example;
	while (location.example && !done && add_place(&location, &samples, &done))
		;
	location.count *= done;
	location.example = NULL;
	for_each_in(sample, samples.all, samples.count) {
		const struct comparison *comparison =
			sample->point ? &sample->point->comparison : NULL;

		if (!comparison)
			continue;
		partly_right |= sample->right > 0;
		location.only_zero &= !comparison->got.low && !comparison->got.high;
		location.only_soak &= comparison->series->check == CHECK_SOAK;
		if ((!location.count || includes(&sample->has, location.places)) &&
		    (!location.example ||
		     is_simpler(comparison->series, location.example->comparison.series)))
			location.example = sample->point;
	}
	location.intermittent = location.count ? location.intermittent : partly_right;
	return location;
}

bool location_covers(const struct location *location, const struct grid *grid,
		     const struct probe *probes, const struct event *event)
{
	BLOCK_ARENA(scratch);
	struct samples samples = gather(grid, probes, event, location->symptom);
	bool all = true;

	for_each_sample(sample, &samples) {
		bool covered = !sample->wrong;

		for (size_t i = 0; i < location->count; i++)
			covered |=
				is_explained(sample, location->places[i], !location->intermittent);
		all &= covered;
	}
	return all && location->count;
}
