/* count: every event on every probe, alone and beside a second event; and stopped. */
#include "judge/grade.h"
#include "measure/visit.h"

#define PAIRED_REPEATS 2

static void take_stopped(struct counter *counter)
{
	struct os_run run = visit_run(counter->visit, "volatile-match", 100);
	struct series series = counter_series(counter, &run);
	struct os_window window;

	series.trial = "stopped";
	/* A stopped event does not run, so the usual test for a void window does not apply. */
	if (os_event_disable(&counter->event) || os_window(&counter->event, &run, &window))
		return;
	series_add(&series, window_count(&window));
	record_add(counter->visit->record, &series);
}

static void take_alone(struct visit *visit, const struct gauge *gauge)
{
	struct counter counter = counter_of(visit, gauge, TRIAL_ALONE);

	counter.label.probe = visit->evidence->probes + 1;
	if (!counter_start(&counter))
		return;
	if (grid_take(&counter, counter.label.probe, REPEATS))
		take_stopped(&counter);
	counter_close(&counter);
}

/* rr keeps a second event open. Instructions will do, having a counter of their own on many cores.
 */
static const struct gauge *companion_for(const struct visit *visit, const struct gauge *gauge)
{
	for_each_role(role) {
		const struct gauge *other = &visit->gauges.of[role];

		if (other != gauge && other->state == GAUGE_LIVE && !other->event.encoding.subtract)
			return other;
	}
	return gauge;
}

static bool take_paired_probes(struct counter *counter)
{
	for (const struct probe *probe = counter->visit->evidence->probes; probe->name; probe++) {
		struct os_run run = { .probe = probe,
				      .iterations = grid_length(&counter->gauge->event, probe, 1) };

		if (!probe->special && !counter_take(counter, &run, PAIRED_REPEATS))
			return false;
	}
	return true;
}

static void take_paired(struct visit *visit, const struct gauge *gauge)
{
	struct counter companion = counter_of(visit, companion_for(visit, gauge), "companion");
	struct counter counter = counter_of(visit, gauge, "paired");
	bool fits = false;

	counter.waiting = WAIT_NEVER;
	if (!counter_start(&companion))
		return;
	if (counter_start(&counter)) {
		fits = take_paired_probes(&counter);
		counter_close(&counter);
	}
	counter_close(&companion);
	if (!fits)
		count_free_counters(visit, gauge);
}

/* The role's other encodings, held to this core's weights: one of them may be the right one. */
static void take_alternatives(struct visit *visit, const struct gauge *gauge)
{
	struct encoding candidates[MAX_CANDIDATES];
	const char *vendor = visit->plan.row ? visit->plan.row->vendor : NULL;
	size_t count = tables_candidates(visit->tables, vendor, gauge->event.role, candidates);

	for (size_t i = 0; i < count; i++) {
		struct event event = gauge->event;
		struct counter counter = counter_raw(visit, event.role, candidates[i], TRIAL_ALONE);
		struct gauge other;

		event.encoding = candidates[i];
		counter.waiting = WAIT_NEVER;
		if (!encoding_compare(event.encoding, gauge->event.encoding) ||
		    pmu_dropped_bits(visit->cpu->pmu, visit->evidence->machine.arch,
				     event.encoding.config) ||
		    !baseline_take(&counter, &event))
			continue;
		gauge_read(&other, &event, visit->record, visit->evidence->probes);
		counter.gauge = &other;
		if (other.settled)
			grid_take(&counter, visit->evidence->probes + 1, REPEATS);
		counter_close(&counter);
	}
}

void measure_count(struct visit *visit)
{
	for_each_role(role) {
		const struct gauge *gauge = &visit->gauges.of[role];
		struct grade grade;

		if (gauge->state < GAUGE_SILENT ||
		    !request_counts(&visit->evidence->request, &visit->plan, role))
			continue;
		take_alone(visit, gauge);
		grade_event(&grade, gauge, visit->record, visit->evidence->probes);
		if (grade.mark != MARK_WRONG && grade.mark != MARK_SILENT)
			take_paired(visit, gauge);
		else if (visit->gauges.lead && gauge->event.standing != STANDING_INEXACT)
			take_alternatives(visit, gauge);
	}
}
