#include "judge/discover.h"

#include <sys/param.h>

#include "judge/inquiry.h"
#include "judge/solve.h"

void judge_discover(struct inquiry *inquiry)
{
	const struct series *last = inquiry_find(inquiry, TRIAL_ALONE);

	for_each_series(series, inquiry->record)
		if (series->check == CHECK_DISCOVER && series_done(series))
			inquiry_conclude(inquiry, OUTCOME_PASS);
	if (inquiry->subject->checks[CHECK_DISCOVER] != OUTCOME_PASS)
		inquiry_has(inquiry, last);
}

/* Holds every window against the solved weights, as if they were a table's ticks. */
static enum steadiness steadiness_of(struct event event, const struct record *record,
				     const struct probe *probes)
{
	bool interrupted = false;
	struct gauge gauge;

	event.inflated = false;
	gauge_read(&gauge, &event, record, probes);
	for_each_series(series, record) {
		if (series->check != CHECK_DISCOVER || !series->probe || !series_done(series) ||
		    encoding_compare(series->encoding, event.encoding))
			continue;
		if (gauge_compare(&gauge, series, MANNER_SHORT).fit != FIT_EXACT)
			return INFLATED;
		interrupted |= series_is(series, "interrupted");
	}
	return interrupted ? STEADY : INFLATED;
}

static struct discovered study(struct verdict *verdict, const struct record *record,
			       const struct series *first)
{
	const struct probe *probes = verdict->evidence->probes;
	struct discovered found = {
		.event = { .id = "", .role = ROLE_NONE, .encoding = first->encoding }
	};

	if (first->halt) {
		found.steadiness = UNREAD;
		found.problem =
			first->error ? errno_name(&verdict->arena, first->error) : "no counter";
	} else if (!solve_weights(&(struct gauge){ .event = found.event }, record, probes,
				  found.event.weights)) {
		found.steadiness = UNEXPLAINED;
	} else {
		found.steadiness = steadiness_of(found.event, record, probes);
	}
	return found;
}

static void merge(struct discovery *discovery, struct discovered found)
{
	for (size_t i = 0; i < discovery->event_count; i++) {
		struct discovered *known = &discovery->events[i];

		if (encoding_compare(known->event.encoding, found.event.encoding))
			continue;
		if (known->steadiness == found.steadiness && found.steadiness > INFLATED)
			return;
		bool agree = MAX(known->steadiness, found.steadiness) <= INFLATED &&
			     weights_agree(known->event.weights, found.event.weights);

		known->steadiness = agree ? MAX(known->steadiness, found.steadiness) : UNEVEN;
		return;
	}
	if (discovery->event_count < MAX_CANDIDATES)
		discovery->events[discovery->event_count++] = found;
}

static void add_cpu(struct verdict *verdict, struct discovery *discovery, const struct cpu *cpu)
{
	const struct record *record = evidence_record(verdict->evidence, cpu);
	const struct series *previous = NULL;

	cpuset_add(&discovery->cpus, cpu->number);
	for_each_series(series, record) {
		if (series->check != CHECK_DISCOVER || !series_is(series, TRIAL_ALONE))
			continue;
		if (!previous || encoding_compare(previous->encoding, series->encoding))
			merge(discovery, study(verdict, record, series));
		previous = series;
	}
}

/* Steady before inflated, then blind to system calls, then one counter before two. */
static int merit(const struct discovered *found, enum role role)
{
	struct event ideal = event_for_role(role, found->event.encoding);

	/* Apple's conditional event leaves these out, and is the role's event all the same. */
	if (role == ROLE_CONDITIONAL)
		ideal.weights[CLASS_COMPARE_BRANCH] = WEIGHT_UNKNOWN;
	if (found->steadiness > INFLATED || !weights_agree(found->event.weights, ideal.weights) ||
	    found->event.weights[CLASS_SYSTEM_CALL] > MAX_WEIGHT)
		return 0;
	return 1 + 4 * (found->steadiness == STEADY) +
	       2 * !found->event.weights[CLASS_SYSTEM_CALL] + !found->event.encoding.subtract;
}

static void choose(struct discovery *discovery, enum arch arch)
{
	/* rr's choices: conditional branches on x86 and all branches on Arm; failing those, taken
	 * ones. */
	const enum role tick_roles[] = { ROLE_TAKEN, plan_usual_ticks(arch) };

	for_each_role(role) {
		int best = 0;

		for (size_t i = 0; i < discovery->event_count; i++) {
			if (merit(&discovery->events[i], role) > best) {
				best = merit(&discovery->events[i], role);
				discovery->best[role] = &discovery->events[i];
			}
		}
	}
	discovery->ticks = ROLE_NONE;
	for (size_t i = 0; i < ARRAY_SIZE(tick_roles); i++)
		if (discovery->best[tick_roles[i]] &&
		    discovery->best[tick_roles[i]]->steadiness == STEADY)
			discovery->ticks = tick_roles[i];
}

struct discovery *discover(struct verdict *verdict, size_t *count)
{
	struct discovery *kinds = NULL;

	*count = 0;
	for (size_t i = 0; i < verdict->cpu_count; i++) {
		const struct cpu_verdict *cpu = &verdict->cpus[i];
		size_t kind = 0;

		if (cpu->checks[CHECK_DISCOVER] != OUTCOME_PASS)
			continue;
		while (kind < *count && !cpus_alike(kinds[kind].first->cpu, cpu->cpu))
			kind++;
		if (kind == *count) {
			kinds = grow(kinds, *count, sizeof(*kinds));
			kinds[(*count)++] = (struct discovery){ .first = cpu };
		}
		add_cpu(verdict, &kinds[kind], cpu->cpu);
	}
	for (size_t kind = 0; kind < *count; kind++)
		choose(&kinds[kind], verdict->evidence->machine.arch);
	return kinds ? arena_adopt(&verdict->arena, kinds) : NULL;
}
