#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "arch/arch.h"
#include "results/words.h"

#define FIRST_NOTABLE_POWER 16
#define LAST_NOTABLE_POWER 52

const char *event_words(const struct event *event)
{
	bool has_variant = !text_equal(event->name, role_names[event->role]);

	return textf("%s (%s%s%s)", role_info(event->role)->words, has_variant ? event->name : "",
		     has_variant ? ", " : "", encoding_text(event->encoding));
}

const char *probe_words(const struct probe *probe)
{
	return probe->count > 1 ? probe->name
				: textf(probe->count ? "`%s`" : "the probe %s", probe->name);
}

const char *excess_words(double excess, const char *rest)
{
	return isnan(excess) ? "does not count the same each time"
			     : textf("counts %.10g %s than %s", fabs(excess),
				     excess > 0 ? "more" : "fewer", rest);
}

int error_power(const struct comparison *comparison)
{
	int64_t error = comparison->fit == FIT_LOW
				? comparison->expected.low - comparison->got.low
				: comparison->got.high - comparison->expected.low;

	for (int power = FIRST_NOTABLE_POWER; power <= LAST_NOTABLE_POWER; power++)
		if (llabs(error - (INT64_C(1) << power)) <=
		    INT64_C(1) << (power - FIRST_NOTABLE_POWER))
			return power;
	return 0;
}

const char *comparison_words(const struct event *event, const struct comparison *comparison)
{
	const struct series *series = comparison->series;
	struct range expected = comparison->expected;
	bool only_floor =
		expected.high == MAX_READING || (event->speculative && comparison->fit == FIT_LOW);
	int64_t windows = series_times(series);
	const char *text =
		textf("%s: expected %s, got %s in %" PRId64 " of %" PRId64 " window%s",
		      series->probe && series->trial != TRIAL_GAP
			      ? textf("%s, %" PRId64 " iteration%s",
				      series->probe->count ? probe_words(series->probe)
							   : textf("probe %s", series->probe->name),
				      series->iterations, plural((uint64_t)series->iterations))
			      : "difference between a user-space read and read()",
		      only_floor ? textf("at least %" PRId64, expected.low) : range_words(expected),
		      range_words(comparison->got), comparison->wrong_windows, windows,
		      plural((uint64_t)windows));

	/* A jump by a power of two points at a counter's width, not at what it counts. */
	if (!error_power(comparison))
		return text;
	return textf("%s\nThat is off by 2^%d, which suggests that the counter's upper bits "
		     "are mishandled.",
		     text, error_power(comparison));
}

const char *conditions_words(uint32_t conditions)
{
	const char *text = "";

	for_each_condition(condition, conditions)
		text = text_join(text, " ", condition_info[condition].words);
	return text;
}

const char *counter_words(enum arch arch, uint32_t index)
{
	uint32_t fixed = arch_info[arch]->fixed_counter_index;

	if (fixed && index > fixed)
		return textf("fixed counter %" PRIu32, index - fixed - 1);
	return textf("counter %" PRIu32, index - 1);
}

const char *perf_event_words(const struct machine *machine, const struct pmu *pmu, const char *name,
			     const char *modifiers)
{
	/* A report may hold any text, and this goes into a command. */
	static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789_";

	/* Beside an Arm PMU's name, perf before 6.5 takes only what sysfs lists. */
	static const char *const on_arm[][2] = { { "cycles", "cpu_cycles" },
						 { "instructions", "inst_retired" },
						 { "branches", "br_retired" },
						 { "branch-misses", "br_mis_pred" },
						 { "cache-misses", "l1d_cache_refill" },
						 { "L1-dcache-load-misses", "l1d_cache_refill" },
						 { "LLC-load-misses", "ll_cache_miss_rd" },
						 { "dTLB-load-misses", "l1d_tlb_refill" } };

	if (machine->pmu_count < 2 || !pmu)
		return textf("%s:%s", name, modifiers);
	for (size_t i = 0; i < ARRAY_SIZE(on_arm) && pmu_file(pmu, "events/inst_retired"); i++)
		name = text_equal(name, on_arm[i][0]) ? on_arm[i][1] : name;
	return textf("%.*s/%s/%s", (int)strspn(pmu->name, letters), pmu->name, name, modifiers);
}

struct draft erratum_draft(const struct event *event)
{
	bool old_kernel = event->erratum == ERRATUM_OLD_KERNEL;
	const char *what = event->erratum == ERRATUM_OTHER_CPUS ? "emulator" : "core";

	return (struct draft){
		.cause = CAUSE_KNOWN_ERRATUM,
		.headline = textf("%s are known not to be exact on this %s", event_words(event),
				  old_kernel ? "kernel" : what),
		.detail = event->note,
		.when = { old_kernel ? "old-kernel" : NULL },
	};
}
