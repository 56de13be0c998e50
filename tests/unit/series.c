/* Folding readings into bins loses no reading, and little precision. */
#include <stdlib.h>

#include "evidence/series.h"
#include "unit.h"

#define READINGS 1000
#define CENTRE 5000

static int by_value(const void *a, const void *b)
{
	return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

static void assert_rising(const struct series *series)
{
	for (size_t i = 1; i < series->bin_count; i++)
		ck_assert_int_lt(series->bins[i - 1].high, series->bins[i].low);
}

START_TEST(quantiles_agree_with_sorting)
{
	struct series exact = { 0 }, near = { 0 };
	int64_t sorted[READINGS];

	random_seed(_i);
	for (size_t i = 0; i < READINGS; i++) {
		int spread = 1 << random_below(24);

		sorted[i] = CENTRE + random_below(2 * spread) - spread;
		series_add(&exact, sorted[i]);
		series_add_near(&near, sorted[i], CENTRE);
	}
	qsort(sorted, READINGS, sizeof(*sorted), by_value);
	assert_rising(&exact);
	assert_rising(&near);
	ck_assert(series_times(&exact) == READINGS && series_times(&near) == READINGS);
	ck_assert(series_min(&near) == sorted[0] && series_max(&near) == sorted[READINGS - 1]);
	for (int i = 0; i < READINGS; i++) {
		int64_t distance = llabs(sorted[i] - CENTRE);
		int64_t excess = series_quantile(&near, i + 1) - sorted[i];

		ck_assert_int_eq(series_quantile(&exact, i + 1), sorted[i]);
		ck_assert(excess >= 0 && excess <= (distance < 32 ? 0 : distance / 8));
	}
	free(exact.bins);
	free(near.bins);
}
END_TEST

/* The worst that a soak can meet: every magnitude, either way. Its report must still be read. */
START_TEST(bins_are_bounded)
{
	struct series series = { 0 };

	for (int shift = 0; shift < 57; shift++)
		for (int64_t digits = -64; digits < 64; digits++)
			series_add_near(&series, digits * (INT64_C(1) << shift), 0);
	series_add_near(&series, INT64_MIN, 0);
	series_add_near(&series, INT64_MAX, 0);
	assert_rising(&series);
	ck_assert_uint_le(series.bin_count, MAX_BINS);
	ck_assert_int_eq(series_times(&series), 57 * 128 + 2);
	ck_assert(series_min(&series) == -MAX_READING && series_max(&series) == MAX_READING);
	free(series.bins);
}
END_TEST

START_TEST(one_stray_reading_stands_out)
{
	struct series series = { 0 };

	for (int i = 0; i < 100000; i++)
		series_add_near(&series, CENTRE + (i == 777), CENTRE);
	ck_assert_uint_eq(series.bin_count, 2);
	ck_assert_int_eq(series_quantile(&series, 999), CENTRE);
	ck_assert_int_eq(series_quantile(&series, 1000), CENTRE + 1);
	free(series.bins);
}
END_TEST

/* A finding keeps the trials that it may name in 64 bits. */
START_TEST(trials_with_words_come_first)
{
	for (size_t trial = 64; trial < TRIAL_TOTAL; trial++)
		ck_assert_ptr_null(trial_info[trial].words);
}
END_TEST

const char *add_tests(TCase *tests)
{
	ADD_SEEDS(tests, quantiles_agree_with_sorting, 10);
	tcase_add_test(tests, bins_are_bounded);
	tcase_add_test(tests, trials_with_words_come_first);
	tcase_add_test(tests, one_stray_reading_stands_out);
	return NULL;
}
