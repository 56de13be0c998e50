/* The instruction catalogue: many forms in one window, which is halved only where it is wrong. */
#include <errno.h>
#include <string.h>

#include "arch/arch.h"
#include "measure/point.h"

#define WINDOWS 2
#define NARROWING_WINDOWS 8
#define LOCKED_ITERATIONS 1000
/* After so many wrong forms, a batch that is wrong stays whole. */
#define MOST_NAMED 32
#define LEAST_CLEAR_ERROR 8
/* So many batches, of more than so many forms, stand for the catalogue under other conditions. */
#define MOST_IN_SPACE 8
#define SMALLEST_IN_SPACE 16

struct walk {
	struct cpu_run *run;
	const struct expectation *expectation;
	uint32_t conditions;
	int names_left;
	bool loop_is_right; /* the loop that calls the forms has been seen to count rightly */
};

static void drop_series(struct record *record, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++)
		free(record->series[i].bins);
	if (first < end)
		memmove(&record->series[first], &record->series[end],
			(record->count - end) * sizeof(struct series));
	record->count -= end - first;
}

/* True if it miscounts or traps. What is wrong here uses up none of the event's retakes. */
static bool take_batch(const struct walk *walk, uint32_t first, uint32_t count, int windows)
{
	struct cpu_run *run = walk->run;
	struct point point = { walk->conditions,
			       catalogue_batch(run->evidence->catalogue, first, count) };
	int *retakes = &run->retakes[walk->expectation - run->expected], retaken = *retakes;
	bool expected = run->expects_wrong;
	size_t before = run->record->count;

	run->expects_wrong = count > 1;

	bool wrong = point_take(run, walk->expectation, point, windows);

	run->expects_wrong = expected;
	*retakes = retaken;
	return wrong || (run->record->count > before && form_trapped(&run->record->series[before]));
}

/* By how much all windows are off, in the series that was recorded at `first`. */
static int64_t error_since(const struct walk *walk, size_t first)
{
	const struct record *record = walk->run->record;

	if (first == record->count || !series_done(&record->series[first]))
		return 0;

	struct comparison comparison = compare_series(walk->expectation, &record->series[first]);

	return comparison.wrong_windows == series_times(comparison.series)
		       ? least_error(&comparison)
		       : 0;
}

/* The form that has the loop's faulty instruction once more is clearly further off than a NOP. */
static void name_loop_instruction(const struct walk *walk, int64_t nop_error)
{
	const struct catalogue *catalogue = walk->run->evidence->catalogue;
	const struct arch_info *arch = arch_info[catalogue->arch];
	struct record *record = walk->run->record;

	for (uint32_t i = catalogue->starts[PART_UNDEFINED_MEMORY];
	     i < catalogue->starts[PART_UNDEFINED_FLOAT]; i++) {
		size_t before = record->count;

		if (text_starts_with_any(form_name(catalogue->forms[i]), arch->forms_loop,
					 ARRAY_SIZE(arch->forms_loop)) &&
		    (!take_batch(walk, i, 1, WINDOWS) ||
		     error_since(walk, before) < nop_error + nop_error / 4 + LEAST_CLEAR_ERROR))
			drop_series(record, before, record->count);
	}
}

/* If the loop miscounts around two kinds of NOP, so would every form, and halving would show
 * nothing. */
static bool may_halve(struct walk *walk)
{
	struct cpu_run *run = walk->run;
	size_t before = run->record->count;
	uint32_t nop = run->evidence->catalogue->starts[PART_DEFINED];
	int64_t error = 0;

	if (walk->names_left <= 0 || walk->loop_is_right)
		return walk->names_left > 0;
	/* The first could be the faulty instruction itself. */
	for (uint32_t form = nop; form <= nop + 1 && !walk->loop_is_right; form++) {
		walk->loop_is_right = !take_batch(walk, form, 1, CONFIRMING_WINDOWS);
		error = error_since(walk, before);
		drop_series(run->record, before, run->record->count);
	}
	walk->names_left *= walk->loop_is_right;
	if (error >= LEAST_CLEAR_ERROR && run->check == CHECK_CATALOGUE &&
	    walk->expectation == cpu_run_primary(run))
		name_loop_instruction(walk, error);
	return walk->loop_is_right;
}

static bool take_range(struct walk *walk, uint32_t first, uint32_t count, int windows);

/* The half with the commonest instructions goes first, since other forms use those too. */
static bool take_halves(struct walk *walk, uint32_t first, uint32_t count, int windows)
{
	const uint32_t firsts[] = { first, first + count / 2 },
		       counts[] = { count / 2, count - count / 2 };
	bool later = firsts[1] <= walk->run->evidence->catalogue->starts[PART_DEFINED];
	bool wrong = take_range(walk, firsts[later], counts[later], windows);

	return take_range(walk, firsts[!later], counts[!later], windows) || wrong;
}

static bool is_too_long(const struct walk *walk, uint32_t count)
{
	return needs_short_windows(&walk->expectation->event) && count > SHORT_BATCH &&
	       !walk->conditions;
}

/* True if some part is wrong. Of the wrong batches, only the narrowest are kept. */
static bool take_range(struct walk *walk, uint32_t first, uint32_t count, int windows)
{
	struct record *record = walk->run->record;

	if (is_too_long(walk, count))
		return take_halves(walk, first, count, windows);

	size_t start = record->count;
	bool wrong = count && take_batch(walk, first, count, windows);
	size_t end = record->count;

	walk->names_left -= wrong && count == 1;
	if (wrong && count > 1 && may_halve(walk) &&
	    take_halves(walk, first, count, NARROWING_WINDOWS))
		drop_series(record, start, end);
	return wrong;
}

struct series spec_lock_map_take(struct cpu_run *run)
{
	struct os_run probe = cpu_run_probe(run, "locked-add", LOCKED_ITERATIONS);
	struct encoding encoding = { .config = run->core.quirks.of[QUIRK_SPEC_LOCK_MAP] };
	struct counter counter = counter_raw(run, ROLE_NONE, encoding, TRIAL_SPEC_LOCK_MAP);
	struct series series = series_for(&counter, &probe);

	if (encoding.config && probe.probe && counter_open(&counter, &series)) {
		os_event_enable(&counter.event);
		series = counter_repeat(&counter, &probe, 1);
		counter_close(&counter);
	}
	return series;
}

/* SpecLockMap is known to spoil counts near atomics, and `quirks` reports it. */
static enum part first_part(struct cpu_run *run)
{
	struct series locks = spec_lock_map_take(run);
	bool speculated = series_moved(&locks);

	free(locks.bins);
	return speculated ? PART_ATOMIC + 1 : PART_ATOMIC;
}

static void take_parts(struct walk *walk, enum part from, enum part to)
{
	const uint32_t *starts = walk->run->evidence->catalogue->starts;
	uint32_t count = starts[to] - starts[from];

	/* The whole is wanted as well, to stand for the catalogue under other conditions. */
	if (!take_range(walk, starts[from], count,
			needs_short_windows(&walk->expectation->event) ? 1 : WINDOWS) &&
	    is_too_long(walk, count))
		take_batch(walk, starts[from], count, 1);
}

void catalogue_take(struct cpu_run *run, const struct expectation *expectation, bool every_form)
{
	struct walk walk = { run, expectation, .names_left = every_form ? INT32_MAX : MOST_NAMED };
	uint32_t unsuited = every_form ? 0 : forms_unsuited_to(&expectation->event);

	take_parts(&walk, unsuited & UNDEFINED_MEMORY ? PART_DEFINED : first_part(run),
		   unsuited & UNDEFINED_FLOAT	 ? PART_UNDEFINED_FLOAT
		   : unsuited & UNDEFINED_MEMORY ? PART_UNDEFINED_BOTH
						 : PART_UNDEFINED_BRANCHES);
	if (!unsuited)
		take_parts(&walk, PART_UNDEFINED_BRANCHES, PART_COUNT);
}

void contended_atomics_take(struct cpu_run *run)
{
	struct cpuset apart = machine_cpus_that_are(run->at_start, CPU_USABLE),
		      siblings = smt_siblings(run->cpu);
	struct os_load *load = NULL;

	/* A sibling shares the cache line, and is a condition of its own. */
	cpuset_subtract(&apart, &siblings);

	int other = next_usable_cpu(run->at_start, cpu_run_self(run), &apart);

	for_each_planned(expectation, run) {
		struct walk walk = { run, expectation, .names_left = MOST_NAMED };

		if (other < 0 ||
		    !(run->cells.checks[expectation - run->expected] &
		      CHECK_BIT(CHECK_CATALOGUE)) ||
		    first_part(run) != PART_ATOMIC || !(load = load ? load : os_load_start(other)))
			continue;
		take_parts(&walk, PART_ATOMIC, PART_ATOMIC + 1);
	}
	os_load_stop(load);
}

void batch_narrow(struct cpu_run *run, const struct expectation *expectation, struct point point)
{
	struct walk walk = { run, expectation, point.conditions, .names_left = MOST_NAMED / 8 };

	if (may_halve(&walk))
		take_halves(&walk, point.probe->first, point.probe->count, NARROWING_WINDOWS);
}

static bool is_right_batch(const struct series *series, const struct expectation *expectation)
{
	return series->check == CHECK_CATALOGUE && series->role == expectation->event.role &&
	       !encoding_compare(series->encoding, expectation->event.encoding) &&
	       series_done(series) && !is_miscount(compare_series(expectation, series).fit);
}

/* The largest first. Where no form is odd, that one has all the others. */
void space_add_batches(struct space *space, const struct cpu_run *run,
		       const struct expectation *expectation)
{
	for (int added = 0; added < MOST_IN_SPACE; added++) {
		const struct probe *largest = NULL;

		for_each_series(series, run->record) {
			bool wanted = series->check == CHECK_CATALOGUE && series->probe &&
				      series->probe->count >
					      (largest ? largest->count : SMALLEST_IN_SPACE);

			for (size_t i = 0; wanted && i < space->probe_count; i++)
				wanted = !batch_contains(space->probes[i], series->probe);
			largest = wanted && is_right_batch(series, expectation) ? series->probe
										: largest;
		}
		if (!largest)
			return;
		space_add_probe(space, largest);
	}
}
