/* What a soak adds: error rates, and the distribution of skid. */
#include <inttypes.h>
#include <math.h>

#include "report/summary.h"

#define BANDS 5

struct skids {
	int64_t trials, median, rare, most, margin;
	int64_t bands[BANDS]; /* up to 1/8, 1/4, 1/2 and the whole of the margin, and beyond */
};

/* The highest rate at which so many clean trials would still happen one time in twenty. */
static double rate_bound(int64_t trials)
{
	return -expm1(log(0.05) / (double)trials);
}

static struct skids skids_of(const struct cpu_verdict *cpu)
{
	const struct overflows *overflows = &cpu->soak_overflows;
	const struct series *counts = overflows->counts;
	struct skids skids = { .trials = overflows->trials,
			       .margin = overflows->margin ? overflows->margin : WIDEST_MARGIN };

	if (!counts)
		return skids;
	skids.median = series_quantile(counts, 500) - counts->period;
	skids.rare = series_quantile(counts, 999) - counts->period;
	skids.most = series_max(counts) - counts->period;
	for (size_t i = 0; i < counts->bin_count; i++) {
		size_t band = 0;

		while (band < BANDS - 1 &&
		       counts->bins[i].high - counts->period > skids.margin >> (BANDS - 2 - band))
			band++;
		skids.bands[band] += counts->bins[i].times;
	}
	return skids;
}

/* Interrupts add to the event that was soaked, so a small excess cannot be told from them. */
static bool is_lenient(const struct cpu_verdict *cpu)
{
	return cpu->gauges.lead && cpu->gauges.lead->event.inflated;
}

static json_t *rate_json(int64_t trials, int64_t errors)
{
	return trials && !errors ? json_real(rate_bound(trials)) : json_null();
}

json_t *soak_json(const struct cpu_verdict *cpu)
{
	struct skids skids = skids_of(cpu);
	int64_t failed = cpu->soak_overflows.lost + cpu->soak_overflows.early;
	json_t *bands = json_array(), *skid = NULL;

	for (size_t i = 0; i < BANDS; i++)
		json_array_append_new(bands, json_integer(skids.bands[i]));
	if (cpu->soak_overflows.counts)
		skid = JSON_OBJECT({ "median", json_integer(skids.median) },
				   { "p999", json_integer(skids.rare) },
				   { "max", json_integer(skids.most) },
				   { "margin", json_integer(skids.margin) },
				   { "histogram", json_incref(bands) });
	json_decref(bands);
	return JSON_OBJECT({ "lenient", json_boolean(is_lenient(cpu)) },
			   { "windows", json_integer(cpu->soak_windows) },
			   { "errors", json_integer(cpu->soak_errors) },
			   { "error_rate_below", rate_json(cpu->soak_windows, cpu->soak_errors) },
			   { "overflows", json_integer(skids.trials) },
			   { "overflow_errors", json_integer(failed) },
			   { "overflow_error_rate_below", rate_json(skids.trials, failed) },
			   { "skid", json_or_null(skid) });
}

static const char *number(struct arena *arena, int64_t value)
{
	return arena_printf(arena, "%" PRId64, value);
}

static const char *rate_words(struct arena *arena, int64_t trials, int64_t errors)
{
	if (!trials)
		return "-";
	return errors ? arena_printf(arena, "%.1e", (double)errors / (double)trials)
		      : arena_printf(arena, "< %.1e", rate_bound(trials));
}

static void add_cpu(struct arena *arena, struct table *rates, struct table *spread,
		    const struct cpu_verdict *cpu)
{
	struct skids skids = skids_of(cpu);
	int64_t failed = cpu->soak_overflows.lost + cpu->soak_overflows.early;
	const char *name = number(arena, cpu->cpu->number);
	const char *cells[MAX_COLUMNS] = { name, number(arena, skids.median),
					   number(arena, skids.rare), number(arena, skids.most),
					   number(arena, skids.margin) };

	table_add(rates, (const char *[]){ name, number(arena, cpu->soak_windows),
					   number(arena, cpu->soak_errors),
					   rate_words(arena, cpu->soak_windows, cpu->soak_errors),
					   number(arena, skids.trials), number(arena, failed),
					   rate_words(arena, skids.trials, failed) });
	for (size_t i = 0; i < BANDS; i++)
		cells[MAX_COLUMNS - BANDS + i] = number(arena, skids.bands[i]);
	if (cpu->soak_overflows.counts)
		table_add(spread, cells);
}

void print_soak(const struct view *view, const struct verdict *verdict)
{
	static const char *const rate_headings[] = { "CPU",	  "windows",	   "errors", "rate",
						     "overflows", "lost or early", "rate" };
	static const char *const spread_headings[] = {
		"CPU",	 "median", "99.9%", "max", "margin",
		"<=1/8", "<=1/4",  "<=1/2", "<=1", "beyond"
	};
	struct table rates = { .columns = ARRAY_SIZE(rate_headings) };
	struct table spread = { .columns = ARRAY_SIZE(spread_headings) };
	bool any = false, lenient = false;

	for (size_t i = 0; i < verdict->cpu_count; i++) {
		any |= verdict->cpus[i].soak_windows > 0;
		lenient |= is_lenient(&verdict->cpus[i]);
	}
	if (!any)
		return;
	table_add(&rates, rate_headings);
	table_add(&spread, spread_headings);
	for (size_t i = 0; i < verdict->cpu_count; i++)
		add_cpu(view->arena, &rates, &spread, &verdict->cpus[i]);
	fprintf(view->out,
		"\nSoaked for %.1f s. A clean run bounds the rate with 95%% confidence.\n",
		(double)verdict->evidence->soaked_ms / 1000);
	table_finish(view->out, &rates);
	if (lenient)
		fputs("Without ticks, only a low count or a gross excess is an error.\n",
		      view->out);
	fputs("\nSkid in events, and how many interrupts came within each part of rr's margin.\n",
	      view->out);
	table_finish(view->out, &spread);
}
