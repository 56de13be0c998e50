#include "rr/obstacles.h"

#include <inttypes.h>
#include <math.h>

/* A CPU with the same fault would pass its trials less often than this. */
#define NEGLIGIBLE_CHANCE 0.001

/* A cell that is wrong in this many windows, and right in no repeat of them, is wrong steadily. */
#define STEADY_WINDOWS 8

/* The sorts of trial: the windows of ticks in each check, and three that read no ticks. */
enum {
	INTERRUPTS = CHECK_TOTAL,
	WATCHPOINTS,
	STEPS,
	SORTS
};

/* The kinds of fault. Each sort from INTERRUPTS on has its own. */
#define MISCOUNTED_TICKS 0
#define FAULT_KINDS (1 + SORTS - INTERRUPTS)

static const char *const fault_words[FAULT_KINDS] = {
	"miscount ticks",
	"lose or mistime an overflow interrupt",
	"miscount a watchpoint's hits",
	"miscount single steps",
};

struct tally {
	int64_t trials, failed;
	int cpus; /* whose failures are not known to be steady */
};

struct intermittent_faults {
	struct tally of[SORTS];
	int64_t all_trials[SORTS]; /* also of the CPUs that had no failure */
	int cpus[FAULT_KINDS];	   /* that showed it, in whichever check */
	bool spec_lock_map;
};

static size_t fault_of(size_t sort)
{
	return sort < INTERRUPTS ? MISCOUNTED_TICKS : 1 + sort - INTERRUPTS;
}

/* SORTS for a cell that does not matter to rr. */
static size_t sort_of(const struct grid *grid, const struct cell *cell)
{
	if (cell->event == &watchpoint_row || cell->event == &steps_row)
		return cell->event == &steps_row ? STEPS : WATCHPOINTS;
	return cell->event->role != ROLE_NONE && cell->event->role == grid->kind->core.ticks
		       ? cell->check
		       : SORTS;
}

static bool miscounts_ticks_steadily(const struct grid *grid)
{
	for_each_cell(cell, grid)
		if (sort_of(grid, cell) < INTERRUPTS && !cell->intermittent &&
		    cell->wrong_windows >= STEADY_WINDOWS)
			return true;
	return false;
}

static bool spec_lock_map_adds(const struct cell *cell)
{
	return cell_draft(cell, CAUSE_SPEC_LOCK_MAP) &&
	       cell_draft(cell, CAUSE_SPEC_LOCK_MAP)->comparison;
}

/* There a trial is one execution of a form: of those that are wrong alone, or else of any. */
static struct tally tally_catalogue(const struct grid *grid, const struct cell *cell)
{
	struct record readings = record_of_event(grid->record, cell->check, cell->event);
	struct tally right = { 0 }, wrong = { 0 };

	for_each_series(series, &readings) {
		const struct wrong_point *point = grid->judged[series - grid->record->series].wrong;
		int64_t runs = series->iterations * MIN(series_times(series), ENOUGH_WINDOWS);

		right.trials = right.trials ? MIN(right.trials, runs) : runs;
		if (point) {
			int64_t errors = MIN(least_error(&point->comparison), series->iterations);

			wrong.trials += runs;
			wrong.failed += MAX(errors, 1) *
					MIN(point->comparison.wrong_windows, ENOUGH_WINDOWS);
		}
	}
	wrong.cpus = wrong.failed < wrong.trials;
	return wrong.trials ? wrong : right;
}

static void tally_trials(const struct grid *grid, struct tally own[SORTS])
{
	bool steady = miscounts_ticks_steadily(grid);

	for_each_cell(cell, grid) {
		const struct overflows *overflows = &cell->overflows;
		size_t sort = sort_of(grid, cell);

		if (sort == SORTS)
			continue;
		own[INTERRUPTS].trials += overflows->trials;
		own[INTERRUPTS].failed += overflows->lost + overflows->early +
					  (cell_draft(cell, CAUSE_RARE_SKID) ? 0 : overflows->late);
		/* One wrong window cannot show whether a second would be wrong too. */
		own[sort] =
			(struct tally){ cell->windows, cell->wrong_windows,
					cell->intermittent || (cell->wrong_windows && !steady) };
		if (cell->check == CHECK_CATALOGUE)
			own[sort] = tally_catalogue(grid, cell);
		/* Those have a known cause, which a CPU with the setting off does not share. */
		if (spec_lock_map_adds(cell))
			own[sort].cpus = 0;
		/* rr reads its ticks with read(), and only while their task runs. */
		if ((!check_info[cell->check]->bears_on_rr ||
		     cell_draft(cell, CAUSE_IN_TXCP_OVERCOUNT)) &&
		    !cell->miscounted)
			own[sort].cpus = 0;
	}
	own[INTERRUPTS].cpus =
		own[INTERRUPTS].failed && own[INTERRUPTS].failed < own[INTERRUPTS].trials;
}

/* Each failing CPU is credited with one more pass, so that one trial never gives a rate of 1. */
static double chance_of_passing(const struct tally *others, int64_t trials)
{
	return pow(1 - (double)others->failed / (double)(others->trials + others->cpus),
		   (double)trials);
}

struct intermittent_faults *intermittent_faults_of(const struct results *results)
{
	struct intermittent_faults *all = arena_array(results->kind_count, sizeof(*all));

	for_each_in(grid, results->grids, results->count) {
		struct intermittent_faults *faults = &all[grid->kind->index];
		struct tally own[SORTS] = { 0 };
		bool showed[FAULT_KINDS] = { false };

		tally_trials(grid, own);
		for (size_t sort = 0; sort < SORTS; sort++) {
			showed[fault_of(sort)] |= own[sort].cpus;
			faults->of[sort].trials += own[sort].cpus * own[sort].trials;
			faults->of[sort].failed += own[sort].cpus * own[sort].failed;
			faults->of[sort].cpus += own[sort].cpus;
			faults->all_trials[sort] +=
				own[sort].cpus || !own[sort].failed ? own[sort].trials : 0;
		}
		for (size_t fault = 0; fault < FAULT_KINDS; fault++)
			faults->cpus[fault] += showed[fault];
		for_each_cell(cell, grid)
			faults->spec_lock_map |= cell->event->role == grid->kind->core.ticks &&
						 spec_lock_map_adds(cell);
	}
	return all;
}

bool spec_lock_map_spoils_ticks(const struct intermittent_faults *all, const struct grid *grid)
{
	return all[grid->kind->index].spec_lock_map;
}

void add_luck_draft(const struct intermittent_faults *all, struct drafts *drafts)
{
	const struct grid *grid = drafts->grid;
	/* SMIs strike every CPU, so with that setting one miscounting CPU speaks for the others. */
	bool smi = cell_draft(grid_cell(grid, &setup_row, CHECK_QUIRKS), CAUSE_FREEZE_ON_SMI);
	const struct intermittent_faults *kind = &all[grid->kind->index];
	/* A soak or the catalogue, if it found every CPU that miscounts, is the test for this one
	 * too. */
	size_t tells = kind->of[CHECK_SOAK].cpus == kind->cpus[MISCOUNTED_TICKS] ? CHECK_SOAK
										 : CHECK_CATALOGUE;
	bool one_tells = kind->of[tells].cpus == kind->cpus[MISCOUNTED_TICKS];
	struct tally own[SORTS] = { 0 };

	tally_trials(grid, own);
	for (size_t sort = 0; sort < SORTS; sort++) {
		const struct tally *others = &kind->of[sort];
		size_t fault = fault_of(sort);
		int several = smi && fault == MISCOUNTED_TICKS ? 1 : 2;

		if (!others->cpus || kind->cpus[fault] < several ||
		    (one_tells && fault == MISCOUNTED_TICKS && sort != tells) ||
		    chance_of_passing(others, own[sort].trials) < NEGLIGIBLE_CHANCE)
			continue;
		ADD_DRAFT(drafts, .cause = CAUSE_RR_TOO_FEW_TRIALS,
			  .when = { drafts->evidence->request.soak_ms ? "soaked" : NULL },
			  .headline =
				  textf("may have passed by luck, since other CPUs of this kind "
					"%s now and then",
					fault_words[fault]),
			  .detail = textf("CPUs of this kind failed %" PRId64 " of %" PRId64
					  " trials, and CPU %d had only %" PRId64 " trials.",
					  others->failed, kind->all_trials[sort], grid->cpu->number,
					  own[sort].trials));
		return;
	}
}
