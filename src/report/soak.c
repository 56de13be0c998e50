/* What a soak adds: error rates, and the distribution of skid. */
#include <inttypes.h>
#include <math.h>
#include <sys/param.h>

#include "arch/arch.h"
#include "report/summary.h"

#define BANDS 5
/* The widest margin for skid that rr gives any core. It stands in where there is none. */
#define WIDEST_MARGIN 10000

/* The soak of one CPU; or of several that had no error, with the worst figures of any. */
struct soaked {
	const struct kind *kind;
	struct cpuset cpus;
	int64_t windows, errors, overflows, overflow_errors;
	/* Interrupts add to the primary event, so a small excess cannot be seen. */
	bool lenient;
	/* Of the primary event. */
	bool has_skid;
	int64_t median, rare, most, margin;
	int64_t bands[BANDS]; /* up to 1/8, 1/4, 1/2 and the whole of the margin, and beyond */
};

/* The highest rate at which so many clean trials would still happen one time in twenty. */
static double rate_bound(int64_t trials)
{
	return -expm1(log(0.05) / (double)trials);
}

static void add_skid(struct soaked *soaked, const struct overflows *overflows)
{
	const struct series *counts = overflows->counts;

	soaked->has_skid = true;
	soaked->margin = overflows->margin ? overflows->margin : WIDEST_MARGIN;
	soaked->median = series_quantile(counts, 500) - counts->period;
	soaked->rare = series_quantile(counts, 999) - counts->period;
	soaked->most = series_max(counts) - counts->period;
	for_each_bin(bin, counts) {
		size_t band = 0;

		while (band < BANDS - 1 &&
		       bin->high - counts->period > soaked->margin >> (BANDS - 2 - band))
			band++;
		soaked->bands[band] += bin->times;
	}
}

static struct soaked soaked_of(const struct grid *grid)
{
	struct soaked soaked = { .kind = grid->kind, .lenient = grid->primary->inflated };

	cpuset_add(&soaked.cpus, grid->cpu->number);
	for_each_cell(cell, grid) {
		if (cell->check != CHECK_SOAK)
			continue;
		soaked.windows += cell->windows;
		soaked.errors += cell->result >= RESULT_UNMEASURED ? cell->wrong_windows : 0;
		soaked.overflows += cell->overflows.trials;
		soaked.overflow_errors += cell->overflows.lost + cell->overflows.early;
		if (cell->event == grid->primary && cell->overflows.counts)
			add_skid(&soaked, &cell->overflows);
	}
	return soaked;
}

static json_t *rate_json(int64_t trials, int64_t errors)
{
	return trials && !errors ? json_real(rate_bound(trials)) : json_null();
}

struct drawn {
	int64_t trials, errors;
};

/* The windows and overflows of all events that had one condition. */
static struct drawn drawn_under(const struct grid *grid, enum condition condition)
{
	struct record soak = record_of_check(grid->record, CHECK_SOAK);
	struct drawn drawn = { 0 };

	for_each_series(series, &soak) {
		if (series->trial == TRIAL_DRAWN &&
		    (series->conditions & ~WITH(OVERFLOW)) == CONDITION_BIT(condition)) {
			const struct cell *cell = grid_cell(
				grid, core_event(&grid->kind->core, series->role), CHECK_SOAK);

			drawn.trials += series_times(series);
			if (cell && cell->result == RESULT_WRONG)
				drawn.errors += compare_with_range(series, (struct range){ 0, 0 })
							.wrong_windows;
		}
	}
	return drawn;
}

static json_t *conditions_json(const struct grid *grid)
{
	json_t *all = json_object();

	for (enum condition condition = 0; condition < CONDITIONS_ON_AXES; condition++) {
		struct drawn drawn = drawn_under(grid, condition);

		if (drawn.trials)
			json_object_set_new(all, condition_info[condition].name,
					    JSON_OBJECT({ "trials", json_integer(drawn.trials) },
							{ "errors", json_integer(drawn.errors) },
							{ "error_rate_below",
							  rate_json(drawn.trials, drawn.errors) }));
	}
	return all;
}

json_t *soak_json(const struct grid *grid)
{
	struct soaked soaked = soaked_of(grid);
	json_t *skid = NULL;

	if (soaked.has_skid) {
		json_t *bands = json_array();

		for (size_t i = 0; i < BANDS; i++)
			json_array_append_new(bands, json_integer(soaked.bands[i]));
		skid = JSON_OBJECT(
			{ "median", json_integer(soaked.median) },
			{ "p999", json_integer(soaked.rare) }, { "max", json_integer(soaked.most) },
			{ "margin", json_integer(soaked.margin) }, { "histogram", bands });
	}
	return JSON_OBJECT({ "lenient", json_boolean(soaked.lenient) },
			   { "windows", json_integer(soaked.windows) },
			   { "errors", json_integer(soaked.errors) },
			   { "error_rate_below", rate_json(soaked.windows, soaked.errors) },
			   { "overflows", json_integer(soaked.overflows) },
			   { "overflow_errors", json_integer(soaked.overflow_errors) },
			   { "overflow_error_rate_below",
			     rate_json(soaked.overflows, soaked.overflow_errors) },
			   { "conditions", conditions_json(grid) }, { "skid", json_or_null(skid) });
}

static bool is_clean(const struct soaked *soaked)
{
	return !soaked->errors && !soaked->overflow_errors;
}

static bool pool(struct soaked *into, const struct soaked *one)
{
	if (into->kind != one->kind || !is_clean(into) || !is_clean(one) ||
	    !into->windows != !one->windows || into->has_skid != one->has_skid ||
	    !into->bands[BANDS - 1] != !one->bands[BANDS - 1])
		return false;
	cpuset_add(&into->cpus, cpuset_next(&one->cpus, -1));
	into->windows = MIN(into->windows, one->windows);
	into->overflows = MIN(into->overflows, one->overflows);
	into->median = MAX(into->median, one->median);
	into->rare = MAX(into->rare, one->rare);
	into->most = MAX(into->most, one->most);
	for (size_t i = 0; i < BANDS; i++)
		into->bands[i] += one->bands[i];
	return true;
}

static const char *number(int64_t value)
{
	return textf("%" PRId64, value);
}

static const char *rate_words(int64_t trials, int64_t errors)
{
	if (!trials)
		return "-";
	return errors ? textf("%.1e", (double)errors / (double)trials)
		      : textf("< %.1e", rate_bound(trials));
}

static void add_row(struct table *rates, struct table *spread, const struct soaked *soaked)
{
	const char *name = text_cpu_list(&soaked->cpus);
	const char *cells[MAX_COLUMNS] = { name, number(soaked->median), number(soaked->rare),
					   number(soaked->most), number(soaked->margin) };

	table_add(rates,
		  (const char *[]){ name, number(soaked->windows), number(soaked->errors),
				    rate_words(soaked->windows, soaked->errors),
				    number(soaked->overflows), number(soaked->overflow_errors),
				    rate_words(soaked->overflows, soaked->overflow_errors) });
	for (size_t i = 0; i < BANDS; i++)
		cells[MAX_COLUMNS - BANDS + i] = number(soaked->bands[i]);
	if (soaked->has_skid)
		table_add(spread, cells);
}

/* Unless `each`, like CPUs without an error share a row. */
static struct soaked *soaked_rows(const struct verdict *verdict, bool each, size_t *count)
{
	struct soaked *rows = NULL;

	*count = 0;
	for_each_grid(grid, verdict) {
		struct soaked own = soaked_of(grid);
		size_t place = each || !is_clean(&own) ? *count : 0;

		while (place < *count && !pool(&rows[place], &own))
			place++;
		if (place == *count)
			APPEND(rows, *count, own);
	}
	return rows;
}

/* For the CPU that has the fewest trials of each. Where there were errors, a finding says where. */
static void print_conditions(const struct view *view, const struct verdict *verdict)
{
	const char *all = NULL, *weakest = NULL;
	int64_t fewest_of_all = INT64_MAX;

	for (enum condition condition = 0; condition < CONDITIONS_ON_AXES; condition++) {
		int64_t fewest = INT64_MAX, errors = 0;

		for_each_grid(grid, verdict) {
			struct drawn own = drawn_under(grid, condition);

			fewest = own.trials ? MIN(fewest, own.trials) : fewest;
			errors += own.errors;
		}
		if (errors || fewest == INT64_MAX)
			continue;

		const char *bound =
			textf("%s %s", condition_info[condition].name, rate_words(fewest, 0));

		all = text_join(all, ", ", bound);
		weakest = fewest < fewest_of_all ? bound : weakest;
		fewest_of_all = MIN(fewest, fewest_of_all);
	}
	if (all)
		PRINT_WRAPPED(view->out, "", "Each condition has its own bound%s %s.",
			      view->verbose ? ":" : "; the weakest is",
			      view->verbose ? all : weakest);
}

void print_soak(const struct view *view, const struct verdict *verdict)
{
	static const char *const rate_headings[] = { "CPUs",	  "windows",	   "errors", "rate",
						     "overflows", "lost or early", "rate" };
	static const char *const spread_headings[] = {
		"CPUs",	  "median", "99.9%", "max", "margin",
		"0..1/8", "..1/4",  "..1/2", "..1", "beyond"
	};
	struct table rates = { .columns = ARRAY_SIZE(rate_headings) };
	struct table spread = { .columns = ARRAY_SIZE(spread_headings) };
	bool any = false, lenient = false;
	int64_t seed = verdict->evidence->request.seed;
	size_t count = 0;
	struct soaked *rows = check_is_listed(verdict, CHECK_SOAK)
				      ? soaked_rows(verdict, view->verbose, &count)
				      : NULL;

	for_each_in(row, rows, count) {
		any |= row->windows > 0;
		lenient |= row->windows && row->lenient;
	}
	if (!any)
		return;
	table_add(&rates, rate_headings);
	table_add(&spread, spread_headings);
	for (size_t i = 0; i < count; i++)
		add_row(&rates, &spread, &rows[i]);
	fprintf(view->out, "\nSoaked for %.2f s%s. Figures are per CPU; \"<\" is a 95%% bound.\n",
		(double)verdict->evidence->soaked_ms / 1000,
		seed ? textf(" (--seed %" PRId64 ")", seed) : "");
	table_print(view->out, &rates);
	print_conditions(view, verdict);
	if (lenient)
		fputs("Without ticks, a count that is high by what interrupts add is no "
		      "error.\n",
		      view->out);
	fprintf(view->out,
		"\nSkid, and the interrupts of all the row's CPUs by their share of %s margin:\n",
		arch_has_rr(verdict->evidence->machine.arch) ? "rr's" : "the");
	table_print(view->out, &spread);
}
