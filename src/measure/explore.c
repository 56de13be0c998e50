/* Points with several conditions. Where one is wrong, its conditions are taken away one by one. */
#include "arch/arch.h"
#include "measure/point.h"

/* A window that needs no child, timer or system call costs little more than opening its event. */
#define CHEAP (ON_ANY_COUNTER | WITH(USER_READ))
#define CHEAP_WINDOWS 4
#define NARROWING_WINDOWS 8

struct exploration {
	struct cpu_run *run;
	const struct expectation *expectation;
	struct tried {
		struct point point;
		bool wrong, halved;
	} * tried;
	size_t count;
	/* Sets of conditions that have been seen to make a point wrong, whatever its probe. */
	uint32_t *causes;
	size_t cause_count;
};

/* What is known to be wrong or refused without any other condition needs no further trial. */
static uint32_t conditions_ruled_out(const struct cpu_run *run, const struct event *event)
{
	uint32_t ruled_out = run->lacking;

	for_each_series(series, run->record) {
		bool plain =
			series->check == CHECK_OVERFLOW && series->conditions == WITH(OVERFLOW);

		if (plain && (series->role == event->role || !role_is_basic(event->role)) &&
		    (series->halt || (series->trial == TRIAL_UNSIGNALLED && series->probe->sets)))
			ruled_out |= WITH(OVERFLOW) | (series->halt ? WITH(RING) : 0);
		if (series->check == CHECK_USER_READ && series->halt)
			ruled_out |= WITH(USER_READ);
		if (series->trial == TRIAL_PTRACE)
			ruled_out |= IN_A_TRACED_CHILD;
	}
	return ruled_out;
}

bool counts_have_meaning(const struct cpu_run *run, const struct expectation *expectation)
{
	for_each_series(series, run->record)
		if (series_is_plain(series, &expectation->event) && series_moved(series))
			return !event_is_unknown(&expectation->event);
	return false;
}

bool space_for(struct space *space, const struct cpu_run *run,
	       const struct expectation *expectation)
{
	uint32_t allowed = ~conditions_ruled_out(run, &expectation->event);

	for (enum condition condition = 0; condition < CONDITIONS_ON_AXES; condition++)
		if ((run->evidence->request.skipped & CHECK_BIT(condition_info[condition].check)) ||
		    (CONDITION_BIT(condition) & (WITH(MIGRATION) | WITH(SIBLING)) &&
		     other_cpu_for(run, CONDITION_BIT(condition)) < 0))
			allowed &= ~CONDITION_BIT(condition);
	if (run->evidence->machine.environment.survey.ring_error)
		allowed &= ~WITH(TIMER);
	if (arch_info[run->evidence->machine.arch]->cannot_step)
		allowed &= ~WITH(STEPPED);
	space_init(space, &expectation->event, run->evidence->probes, allowed);
	space_add_batches(space, run, expectation);
	space_add_probe(space,
			expectation->knows_body ? own_probe_among(run->evidence->probes) : NULL);
	return counts_have_meaning(run, expectation);
}

/* The condition that the last series showed to be unavailable: no other CPU, no second counter. */
static uint32_t unavailable(const struct record *record, size_t first)
{
	const struct series *last =
		first < record->count ? &record->series[record->count - 1] : NULL;

	if (last && last->halt == HALT_ERROR)
		return last->conditions & (WITH(MIGRATION) | WITH(SIBLING));
	if (last && (last->halt == HALT_SHORT_READ || last->halt == HALT_NOT_RUNNING) &&
	    !(last->conditions & WITH(EACH_COUNTER)))
		return last->conditions & WITH(PAIRED);
	return 0;
}

static bool is_wrong(struct exploration *exploration, struct point point, int repeats)
{
	struct cpu_run *run = exploration->run;

	for (uint32_t before = 0; (point.conditions &= ~run->lacking) && point.conditions != before;
	     before = point.conditions) {
		size_t first = run->record->count;

		for (size_t i = 0; i < exploration->count; i++)
			if (exploration->tried[i].point.conditions == point.conditions &&
			    exploration->tried[i].point.probe == point.probe)
				return exploration->tried[i].wrong;
		bool wrong = point_take(run, exploration->expectation, point, repeats);

		APPEND(exploration->tried, exploration->count,
		       (struct tried){ point, wrong, false });
		run->lacking |= unavailable(run->record, first);
	}
	return point.conditions && exploration->tried[exploration->count - 1].wrong;
}

static void narrow(struct exploration *exploration, struct point point)
{
	const struct event *event = &exploration->expectation->event;
	const uint32_t given = point.conditions;
	struct point spread = { (point.conditions & ~WITH(PAIRED)) | WITH(EACH_COUNTER),
				point.probe };

	/* Otherwise a simpler point might be right only because it got another counter. */
	if (!event->encoding.subtract &&
	    !(exploration->run->evidence->request.skipped & CHECK_BIT(CHECK_EACH_COUNTER)) &&
	    is_wrong(exploration, spread, NARROWING_WINDOWS))
		point = spread;

	const uint32_t all = point.conditions & ~(WITH(OVERFLOW) | WITH(EACH_COUNTER));

	for_each_condition(condition, all) {
		struct point simpler = { point.conditions & ~CONDITION_BIT(condition),
					 point.probe };

		if (is_wrong(exploration, simpler, NARROWING_WINDOWS))
			point = simpler;
	}

	/* If a second probe is wrong too, the code does not matter. Otherwise all are tried. */
	bool depends = false;

	for_each_probe_of(probe, event, exploration->run->evidence->probes) {
		struct point other = { point.conditions, probe };

		if (probe == point.probe || point_ignores_probe(point.conditions) ||
		    !point_is_possible(event, other))
			continue;
		depends |= !is_wrong(exploration, other, NARROWING_WINDOWS);
		if (!depends)
			break;
	}
	for_each_in(tried, exploration->tried, exploration->count) {
		if (depends && point.probe->count && tried->point.probe == point.probe &&
		    tried->point.conditions == point.conditions && !tried->halved &&
		    !(point.conditions & WITH(OVERFLOW))) {
			batch_narrow(exploration->run, exploration->expectation, point);
			tried->halved = true;
		}
	}
	if (!depends)
		APPEND(exploration->causes, exploration->cause_count,
		       point.conditions & given ? point.conditions & given : point.conditions);
}

static bool is_explained(const struct exploration *exploration, uint32_t conditions)
{
	for_each_in(cause, exploration->causes, exploration->cause_count)
		if (!(*cause & ~conditions) && !((*cause ^ conditions) & WITH(OVERFLOW)))
			return true;
	return false;
}

/* Each counter has had its repeats on the first probe. */
static int windows_for(const struct cpu_run *run, const struct point *point)
{
	bool repeated =
		point->conditions & WITH(EACH_COUNTER) && point->probe != run->evidence->probes;

	return point->conditions & ~CHEAP || repeated ? 1 : CHEAP_WINDOWS;
}

/* All counters can share a window that read() ends. Where that is wrong, each gets its own. */
static struct point first_try(const struct cpu_run *run, struct point point)
{
	if (run->check == CHECK_COMBINATIONS && point.conditions & WITH(EACH_COUNTER) &&
	    !(point.conditions & (WITH(OVERFLOW) | WITH(RING) | WITH(USER_READ))))
		point.conditions |= WITH(PAIRED);
	return point;
}

bool points_explore(struct cpu_run *run, const struct expectation *expectation,
		    const struct point *points, size_t count)
{
	struct exploration exploration = { .run = run, .expectation = expectation };
	const int *retakes = &run->retakes[expectation - run->expected];
	bool any = false;
	BLOCK_ARENA(scratch);

	for_each_in(planned, points, count) {
		struct point point = first_try(run, *planned);
		bool explained = is_explained(&exploration, point.conditions);

		/* Waiting for a lost interrupt is slow. */
		if (*retakes >= MOST_RETAKES && point.conditions & WITH(OVERFLOW))
			continue;
		run->expects_wrong = explained;
		if (!is_wrong(&exploration, point, windows_for(run, &point)))
			continue;
		any = true;
		if (*retakes < MOST_RETAKES && !explained)
			narrow(&exploration, point);
	}
	run->expects_wrong = false;
	return any;
}
