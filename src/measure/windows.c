#include "measure/windows.h"

#include <sys/param.h>

/* A longer window is one that a coarse clock has timed. */
#define LONGEST_WATCHED_NS 2000000
#define WATCHED_WINDOWS 32

struct series series_for(const struct counter *counter, const struct os_run *probe)
{
	struct series series = counter->label;

	series.probe = probe ? probe->probe : NULL;
	series.iterations = probe ? (int64_t)probe->iterations : 0;
	return series;
}

void windows_begin(struct windows *windows, const struct counter *counter,
		   const struct os_run *probe)
{
	windows->series = series_for(counter, probe);
	windows->count = 0;
}

void windows_add(struct windows *windows, int64_t value, uint64_t nanoseconds)
{
	struct bin *bin = series_add(&windows->series, value);

	series_time(&windows->series, bin, nanoseconds);
	windows->values[windows->count] = bin->low;
	windows->nanoseconds[windows->count++] = nanoseconds;
}

/* Of windows that lasted equally long, the earlier counts as faster, whatever it read. */
static void mark_fastest_quarter(struct windows *windows)
{
	for (size_t i = 0; i < windows->count / 4; i++) {
		struct bin *bin = windows->series.bins;
		size_t fastest = 0;

		for (size_t j = 1; j < windows->count; j++)
			if (windows->nanoseconds[j] < windows->nanoseconds[fastest])
				fastest = j;
		windows->nanoseconds[fastest] = UINT64_MAX;
		while (bin->low != windows->values[fastest])
			bin++;
		bin->fast++;
	}
}

/* A guest cannot count the interrupts of its host, but they all show as gaps in the clock. */
bool windows_are_interrupted(const struct windows *windows)
{
	uint64_t shortest = UINT64_MAX;

	for (size_t i = 0; i < windows->count; i++)
		shortest = MIN(shortest, windows->nanoseconds[i]);
	return shortest <= LONGEST_WATCHED_NS &&
	       2 * os_interruptions(WATCHED_WINDOWS * shortest) >= WATCHED_WINDOWS;
}

struct series windows_end(struct windows *windows, const struct expectation *expectation)
{
	/* Durations differ from CPU to CPU, and would keep equal results from being folded. */
	if (!expectation || !needs_durations(expectation, &windows->series)) {
		series_forget_times(&windows->series);
		return windows->series;
	}
	if (expectation->event.inflated && !series_is_long(&windows->series) &&
	    (windows->series.bin_count > 1 || windows->count == ENOUGH_WINDOWS) &&
	    windows_are_interrupted(windows))
		windows->series.interrupted = series_times(&windows->series);
	if (windows->count == ENOUGH_WINDOWS)
		mark_fastest_quarter(windows);
	return windows->series;
}

bool windows_record(struct windows *windows, const struct counter *counter)
{
	struct series series = windows_end(windows, counter->expectation);
	bool expected = series.check == CHECK_SOAK && counter->expectation && series.bin_count;

	cpu_run_record(counter->run, &series,
		       expected ? expected_count(counter->expectation, &series).low : 0);
	return !windows->series.halt;
}

/* Would more windows tell a miscount from interrupts, or from chance? */
static bool wants_more_windows(const struct counter *counter, const struct windows *windows)
{
	const struct expectation *expectation = counter->expectation;

	return expectation && windows->count < ENOUGH_WINDOWS &&
	       (needs_more_windows(expectation, &windows->series) ||
		(counter->confirms && windows->count < CONFIRMING_WINDOWS &&
		 is_miscount(compare_series(expectation, &windows->series).fit)));
}

/* Fills one `windows` for each copy in the group, or just one. */
static void repeat(struct counter *counter, const struct os_run *probe, int repeats,
		   struct windows *all)
{
	size_t count = MAX(counter->copies, 1);
	struct taken taken;

	for_each_in(windows, all, count)
		windows_begin(windows, counter, probe);
	for (bool more = true; more && counter_window(counter, probe, &all->series, &taken);) {
		more = false;
		for (size_t i = 0; i < count; i++) {
			windows_add(&all[i],
				    window_count(&taken.window, i, counter->label.encoding),
				    taken.nanoseconds);
			more = more || (int)all->count < repeats ||
			       wants_more_windows(counter, &all[i]);
		}
	}
}

struct series counter_repeat(struct counter *counter, const struct os_run *probe, int repeats)
{
	struct windows windows;

	repeat(counter, probe, repeats, &windows);
	return windows_end(&windows, counter->expectation);
}

bool counter_take(struct counter *counter, const struct os_run *probe, int repeats)
{
	struct windows all[OS_MAX_GROUP];

	repeat(counter, probe, repeats, all);
	for (size_t i = 0; i < MAX(counter->copies, 1); i++) {
		struct series *series = &all[i].series;

		series->halt = all->series.halt;
		series->error = all->series.error;
		if (counter->copies)
			series->slot =
				free_counter_slot(&counter->run->free, i, &series->conditions);
		windows_record(&all[i], counter);
	}
	return !all->series.halt;
}

bool counter_take_once(struct counter *counter, const struct os_run *probe, int repeats)
{
	if (!counter_start_on(counter, probe))
		return false;
	bool done = counter_take(counter, probe, repeats);

	counter_close(counter);
	return done;
}

void record_number(struct cpu_run *run, const struct series *like, enum trial trial, int64_t value)
{
	struct series series = { .check = like->check,
				 .role = like->role,
				 .encoding = like->encoding,
				 .trial = trial,
				 .iterations = like->iterations,
				 .period = like->period };

	series_add(&series, value);
	cpu_run_record(run, &series, 0);
}
