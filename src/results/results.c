#include "results/results.h"

#include <string.h>

#include "expect/expectation.h"
#include "plan/cells.h"
#include "results/evaluation.h"
#include "results/unknown_event.h"

#define TWINS_TRIED 4

static struct kind *kind_for(struct results *results, const struct evidence *evidence,
			     const struct tables *tables, const struct cpu *cpu)
{
	/* Neighbours are mostly alike. */
	for (size_t i = results->kind_count; i--;)
		if (cpus_alike(results->kinds[i]->first, cpu))
			return results->kinds[i];
	struct kind *kind = arena_array(1, sizeof(*kind));

	kind->index = results->kind_count;
	kind->first = cpu;
	NEW_ARRAY(kind->consensuses, 1);
	core_events_find(&kind->core, evidence, tables, cpu);
	APPEND(results->kinds, results->kind_count, kind);
	return kind;
}

void results_identify(struct results *results, const struct evidence *evidence,
		      const struct tables *tables)
{
	size_t selected = (size_t)cpuset_count(&evidence->request.cpus);

	*results = (struct results){ 0 };
	NEW_ARRAY(results->grids, selected);
	cpuset_for_each(number, &evidence->request.cpus) {
		struct grid *grid = &results->grids[results->count++];

		grid->cpu = machine_cpu(&evidence->machine, number);
		struct kind *kind = kind_for(results, evidence, tables, grid->cpu);

		grid->place = kind->member_count;
		APPEND(kind->members, kind->member_count, grid);
		grid->kind = kind;
		grid->record = evidence_record(evidence, grid->cpu);
	}
}

static const struct planned_event *planned_as(const struct plan *plan, const char *name)
{
	for (size_t i = 0; i < plan->count; i++)
		if (text_equal(plan->events[i].name, name))
			return &plan->events[i];
	return NULL;
}

/* Most CPUs of a healthy machine have one, which saves judging most of their series. */
static const struct grid *find_twin(const struct grid *grid, size_t index, struct record baseline,
				    struct record count)
{
	/* Interrupts leave many CPUs with readings of their own, so it looks past those. */
	for (size_t back = 1; back <= MIN(grid->place, TWINS_TRIED); back++) {
		const struct grid *other = grid->kind->members[grid->place - back];
		const struct event_fit *fit = other->fits[index];

		if (fit->state == EVENT_MATCHES && fit->mostly_counts && !event_fit_differs(fit) &&
		    records_equal(baseline, fit->baseline) && records_equal(count, fit->count))
			return other;
	}
	return NULL;
}

static void read_events(struct grid *grid, const struct evidence *evidence)
{
	const struct core_events *core = &grid->kind->core;

	NEW_ARRAY(grid->fits, core->count);
	for (size_t i = 0; i < core->count; i++) {
		const struct event *event = &core->events[i];
		bool planned = planned_as(evidence_plan(evidence, grid->cpu), event->name);

		if (!role_is_basic(event->role) && !planned &&
		    !record_of_event(grid->record, CHECK_EVENTS, event).count)
			continue;
		if (!role_info(event->role)->probe_sets)
			continue;

		struct record baseline = record_of_event(grid->record, CHECK_BASELINE, event),
			      count = record_of_event(grid->record, CHECK_COUNT, event);
		const struct grid *twin =
			role_is_basic(event->role) ? find_twin(grid, i, baseline, count) : NULL;
		struct event_fit *fit = NEW_ARRAY(grid->fits[i], 1);

		if (twin)
			event_fit_copy(fit, twin->fits[i], grid->record);
		else
			event_fit_read(fit, event, grid->record, evidence->probes);
		fit->baseline = baseline;
		fit->count = count;
		fit->twin = twin;
		fit->planned = planned;
	}
}

static void decide_events(const struct grid *grid, const struct evidence *evidence)
{
	for (size_t i = 0; i < grid->kind->core.count; i++) {
		struct encoding encoding = grid->kind->core.events[i].encoding;

		if (grid->fits[i] && !event_is_unknown(&grid->kind->core.events[i]))
			event_fit_decide(grid->fits[i], &grid->kind->peers[i],
					 pmu_dropped_bits(grid->cpu->pmu, evidence->machine.arch,
							  encoding.config | encoding.minus),
					 evidence->probes);
		if (grid->fits[i] && evidence->request.probe.name)
			expectation_learn_body(&grid->fits[i]->in_use, grid->record);
	}
}

/* The same judgement as `discover` makes, in place of what event_fit_decide() would. */
static void decide_unknown_event(const struct kind *kind, size_t index, const struct probe *probes)
{
	const struct event *event = &kind->core.events[index];
	struct unknown_event unknown = unknown_event_on(event, kind->core.row, kind->first->pmu);
	struct record *records = arena_array(kind->member_count, sizeof(*records));

	NEW_ARRAY(unknown.measurements, kind->member_count);
	for (size_t i = 0; i < kind->member_count; i++)
		records[i] = record_of_event(kind->members[i]->record, CHECK_EVENTS, event);
	unknown_event_judge(&unknown, event, records, kind->member_count, probes);
	for (size_t i = 0; i < kind->member_count; i++) {
		const struct measurement *own = &unknown.measurements[i];
		struct event_fit *fit = kind->members[i]->fits[index];
		bool differs = unknown.result == AUDIT_DIFFERS && (own->disagrees || unknown.tied);

		if (!fit || fit->state == EVENT_UNREAD ||
		    (fit->state == EVENT_READS_ZERO && !differs))
			continue;
		fit->state = differs ? EVENT_UNLIKE_PEERS : EVENT_NO_WEIGHTS;
		fit->complete = own->behaviour != BEHAVIOUR_UNREAD;
		fit->steady = own->behaviour == BEHAVIOUR_EXACT;
		fit->may_vary = unknown.may_vary || unknown.counts_sibling;
		if (fit->steady)
			fit->in_use =
				with_solved_weights(event, fit->weights, &fit->readings, probes);
	}
}

/* The checks in which each event has readings. Those are judged, whatever the plan says. */
static void find_measured(uint32_t *checks, const struct grid *grid, const struct request *request)
{
	const struct core_events *core = &grid->kind->core;
	/* Both have series of events that only stand beside the one that is measured. */
	uint32_t wanted = request->checks & ~(CHECK_BIT(CHECK_BASELINE) | CHECK_BIT(CHECK_ROUTING));

	for_each_part(part, grid->record) {
		bool read = false;

		for (size_t i = 0; i < part.count && !read; i++)
			read = part.series[i].bin_count;
		for (size_t i = 0; read && i < core->count; i++)
			if (part_concerns(&part, &core->events[i]))
				checks[i] |= CHECK_BIT(part.series->check) & wanted;
	}
}

/* The recorded plan stands, but --tables and --require may have named more events since. */
static uint32_t checks_of(const struct grid *grid, const struct evidence *evidence,
			  const struct event *event, uint32_t by_rules, uint32_t measured)
{
	const struct plan *plan = evidence_plan(evidence, grid->cpu);
	const struct planned_event *planned = planned_as(plan, event->name);
	const uint32_t first_cells = CHECK_BIT(CHECK_BASELINE) | CHECK_BIT(CHECK_COUNT);
	uint32_t checks = measured | (planned ? planned->checks : 0);

	if (event->required || event->role == grid->kind->core.ticks || !event->id)
		checks |= by_rules & first_cells;
	if (checks & CHECK_BIT(CHECK_COUNT))
		checks &= ~CHECK_BIT(CHECK_BASELINE);
	else if (checks)
		checks |= CHECK_BIT(CHECK_BASELINE);
	return checks_possible_for(event, checks);
}

static void copy_judged(const struct grid *grid, struct record own, const struct grid *twin,
			struct record other)
{
	if (own.count)
		memcpy(&grid->judged[own.series - grid->record->series],
		       &twin->judged[other.series - twin->record->series],
		       own.count * sizeof(*grid->judged));
}

/* Where nothing is to be said of the twin's plain counts, the same holds here. */
static bool copy_twins_cell(struct evaluation *evaluation)
{
	const struct grid *grid = evaluation->grid, *twin = evaluation->fit->twin;
	const struct event *event = evaluation->cell->event;
	const struct cell *model = twin ? grid_cell(twin, event, CHECK_COUNT) : NULL;

	if (!model || model->draft_count || model->incomplete ||
	    model->result > RESULT_WITHIN_BOUNDS)
		return false;
	*evaluation->cell = *model;
	copy_judged(grid, evaluation->fit->baseline, twin, grid_event_fit(twin, event)->baseline);
	copy_judged(grid, evaluation->fit->count, twin, grid_event_fit(twin, event)->count);
	return evaluation->has_result = true;
}

/* The evaluation comes with all the readings of the check. */
static void add_cell(struct evaluation evaluation, struct grid *grid, const struct event *event,
		     enum check check, void (*evaluate)(struct evaluation *evaluation))
{
	const struct record of_check = evaluation.readings;
	struct cell cell = { .event = event, .check = check, .overflows.most_skid = -1 };

	evaluation.cell = &cell;
	evaluation.readings = record_of_event(&of_check, check, event);
	evaluation.fit = grid_event_fit(grid, event);
	if (check != CHECK_COUNT || !copy_twins_cell(&evaluation))
		evaluate(&evaluation);
	if (!evaluation.has_result ||
	    (check != CHECK_NONE &&
	     of_check.count < evidence_plan(evaluation.evidence, grid->cpu)->series[check]))
		conclude(&evaluation, RESULT_UNMEASURED);
	APPEND(grid->cells, grid->cell_count, cell);
}

static void evaluate_presence(struct evaluation *evaluation)
{
	static const char *const absences[PRESENCE_COUNT][2] = {
		[CPU_OFFLINE] = { "offline", "offline" },
		[CPU_NOT_ALLOWED] = { "not-allowed",
				      "outside the affinity or cpuset of this process" },
		[CPU_LEFT] = { "offline",
			       "went offline, or left this process's cpuset, during the run" },
		[CPU_STARVED] = { "starved",
				  "online, but a real-time task may be starving pmucheck there" },
	};
	const char *const *absence = absences[evaluation->grid->cpu->presence];

	conclude(evaluation, RESULT_NOT_APPLICABLE);
	if (*absence)
		FOUND(UNMEASURED, CPU_UNAVAILABLE, absence[1], .when = { absence[0] },
		      .machine_wide = true);
}

static void plan_grid(struct grid *grid, const struct evidence *evidence, struct cells *cells)
{
	const struct core_events *core = &grid->kind->core;
	const struct expectation *basic[BASIC_ROLES];
	uint32_t measured[MAX_EVENTS] = { 0 };

	for (size_t i = 0; i < core->count && role_is_basic(core->events[i].role); i++)
		basic[i] = &grid->fits[i]->by_row;
	cells_plan(cells, evidence, grid->cpu, core, basic);
	grid->primary = cells->primary;
	find_measured(measured, grid, &evidence->request);
	for (size_t i = 0; i < core->count; i++)
		cells->checks[i] =
			checks_of(grid, evidence, &core->events[i], cells->checks[i], measured[i]);
}

static void evaluate_grid(struct grid *grid, struct evaluation evaluation)
{
	const struct core_events *core = &grid->kind->core;
	struct cells cells;
	uint32_t planned = 0;

	plan_grid(grid, evaluation.evidence, &cells);
	for (size_t i = 0; i < core->count; i++)
		planned |= cells.checks[i];
	evaluation.grid = grid;
	grid->cells = NULL;
	grid->cell_count = 0;
	NEW_ARRAY(grid->judged, grid->record->count);
	add_cell(evaluation, grid, &setup_row, CHECK_NONE, evaluate_presence);
	for_each_check(check) {
		const struct check_info *info = check_info[check];
		bool runs = runs_check(&evaluation.evidence->request, check);

		if (!runs && !(planned & CHECK_BIT(check)))
			continue;
		evaluation.readings = record_of_check(grid->record, check);
		for (size_t i = 0; runs && info->row && i < MAX(info->row_count, 1); i++)
			if (!(info->row[i].optional && evaluation.evidence->as_saved))
				add_cell(evaluation, grid, &info->row[i], check,
					 info->evaluate_row);
		for (size_t i = 0; i < core->count; i++)
			if (cells.checks[i] & CHECK_BIT(check))
				add_cell(evaluation, grid, &core->events[i], check, info->evaluate);
	}
}

static bool passes_on_some_cpu(const struct kind *kind, size_t event)
{
	for_each_in(grid, kind->members, kind->member_count)
		if ((*grid)->fits[event] && (*grid)->fits[event]->state >= EVENT_MATCHES &&
		    grid_event_result(*grid, &kind->core.events[event]) != RESULT_WRONG)
			return true;
	return false;
}

/*
 * Nothing is published on how the further events count under most conditions. So one that is right
 * in a plain window is at fault elsewhere only if some like CPU is right there too.
 */
static bool excuse_common_departures(const struct kind *kind)
{
	bool any = false;

	for (size_t i = 0; i < kind->core.count; i++) {
		const struct event *event = &kind->core.events[i];

		if (!(ROLE_BIT(event->role) & FURTHER_ROLE_BITS) || event->required ||
		    !kind->peers[i].counting || passes_on_some_cpu(kind, i))
			continue;
		for_each_in(grid, kind->members, kind->member_count)
			if ((*grid)->fits[i] && (*grid)->fits[i]->state != EVENT_WRONG)
				any = (*grid)->fits[i]->departs_everywhere = true;
	}
	return any;
}

void results_compute(struct results *results, const struct evidence *evidence,
		     const struct tables *tables)
{
	const struct evaluation shared = { .evidence = evidence,
					   .machine = &evidence->machine,
					   .tables = tables };

	results_identify(results, evidence, tables);
	for_each_in(grid, results->grids, results->count)
		read_events(grid, evidence);
	for_each_in(kind, results->kinds, results->kind_count) {
		kind_compare(*kind);
		for (size_t i = 0; i < (*kind)->core.count; i++)
			if (event_is_unknown(&(*kind)->core.events[i]))
				decide_unknown_event(*kind, i, evidence->probes);
	}
	for_each_in(grid, results->grids, results->count)
		decide_events(grid, evidence);
	for_each_in(grid, results->grids, results->count)
		evaluate_grid(grid, shared);
	for (size_t k = 0; k < results->kind_count; k++)
		if (excuse_common_departures(results->kinds[k]))
			for_each_in(grid, results->kinds[k]->members,
				    results->kinds[k]->member_count)
				evaluate_grid(*grid, shared);
}

void results_narrow(struct results *results, const struct cpuset *cpus)
{
	bool *used = arena_array(results->kind_count, sizeof(*used));
	struct results all = *results;

	*results = (struct results){ .kinds = all.kinds };
	/* Copies, since each kind still points to all its members. */
	for_each_in(grid, all.grids, all.count) {
		if (cpuset_has(cpus, grid->cpu->number)) {
			used[grid->kind->index] = true;
			APPEND(results->grids, results->count, *grid);
		}
	}
	for (size_t i = 0; i < all.kind_count; i++)
		if (used[i])
			results->kinds[results->kind_count++] = all.kinds[i];
}
