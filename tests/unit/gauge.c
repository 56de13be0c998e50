/* What a window should read, and which readings are held against the counter. */
#include "judge/gauge.h"
#include "unit.h"

/* A window of n iterations retires n + 2 branches, and one system call. */
static const struct probe loop = {
	.name = "loop",
	.mix.each = { [CLASS_PLAIN] = 4, [CLASS_COND_BACK] = 1 },
	.mix.once = { [CLASS_CALL] = 1, [CLASS_RETURN] = 1, [CLASS_SYSTEM_CALL] = 1 },
};

#define BRANCHES(system_call, ...)                                                                 \
	{                                                                                          \
		.id = "branches", __VA_ARGS__, .weights = {                                        \
			[CLASS_COND_BACK] = 1,                                                     \
			[CLASS_CALL] = 1,                                                          \
			[CLASS_RETURN] = 1,                                                        \
			[CLASS_SYSTEM_CALL] = (system_call)                                        \
		}                                                                                  \
	}

static const struct event exact = BRANCHES(0, .standing = STANDING_PROVEN),
			  inflated = BRANCHES(0, .inflated = true),
			  bounded = BRANCHES(WEIGHT_UNKNOWN, .standing = STANDING_DOCUMENTED),
			  relied_on = BRANCHES(WEIGHT_UNKNOWN, .standing = STANDING_PROVEN);

static struct series windows(int64_t iterations, int64_t reading, int times, int64_t stray)
{
	struct series series = { .trial = TRIAL_ALONE, .probe = &loop, .iterations = iterations };

	series_add(&series, stray);
	while (times--)
		series_add(&series, reading);
	arena_adopt(&arena, series.bins);
	return series;
}

/* 1000 iterations read `reading` so many times, and `stray` once. */
static const struct {
	const struct event *event;
	int64_t reading;
	int times;
	int64_t stray;
	unsigned int manner;
	enum fit fit;
	int64_t wrong_times;
} comparisons[] = {
	{ &exact, 1002, 99, 1002, MANNER_SHORT, FIT_EXACT, 0 },
	{ &exact, 1002, 99, 1003, MANNER_LONG, FIT_OVER, 1 },
	{ &exact, 1002, 99, 1001, MANNER_SHORT, FIT_UNDER, 1 },
	/* Interrupts only add: one clean window acquits, and it takes many to convict. */
	{ &inflated, 1050, 99, 1002, MANNER_SHORT, FIT_EXACT, 0 },
	{ &inflated, 1002, 99, 1001, MANNER_LONG, FIT_UNDER, 1 },
	{ &inflated, 1003, ENOUGH_WINDOWS - 2, 1004, MANNER_SHORT, FIT_WANTS_MORE, 63 },
	{ &inflated, 1003, ENOUGH_WINDOWS - 1, 1004, MANNER_SHORT, FIT_OVER, 64 },
	{ &inflated, 1003, 99, 99999, MANNER_LONG, FIT_EXACT, 0 },
	{ &inflated, 1002, 99, 1002 + (INT64_C(1) << 31), MANNER_LONG, FIT_OVER, 1 },
	/* An unsourced weight lies between 0 and 16; if rr relies on the event, it repeats too. */
	{ &bounded, 1002, 9, 1018, MANNER_SHORT, FIT_EXACT, 0 },
	{ &bounded, 1002, 9, 1019, MANNER_SHORT, FIT_OVER, 1 },
	{ &relied_on, 1005, 9, 1005, MANNER_SHORT, FIT_EXACT, 0 },
	{ &relied_on, 1005, 9, 1004, MANNER_SHORT, FIT_UNDER, 1 },
};

START_TEST(readings_are_compared)
{
	struct gauge gauge = { .event = *comparisons[_i].event };
	struct series series = windows(1000, comparisons[_i].reading, comparisons[_i].times,
				       comparisons[_i].stray);
	struct comparison result = gauge_compare(&gauge, &series, comparisons[_i].manner);

	ck_assert_int_eq(result.fit, comparisons[_i].fit);
	ck_assert_int_eq(result.wrong_times, comparisons[_i].wrong_times);
	ck_assert_int_eq(gauge_wants_more(&gauge, &series, comparisons[_i].manner),
			 result.fit == FIT_WANTS_MORE);
}
END_TEST

/* What 10, 100 and 1000 iterations read, and what 5000 then should. */
static const struct {
	const struct event *event;
	int64_t readings[GRID_LENGTHS];
	bool settled;
	int64_t offset, expected;
} lines[] = {
	{ &exact, { 12, 102, 1002 }, true, 0, 5002 },
	{ &exact, { 13, 103, 1003 }, true, 1, 5003 },
	{ &exact, { 11, 101, 1001 }, true, -1, 5001 },
	{ &exact, { 28, 118, 1018 }, true, MAX_OFFSET, 5018 },
	{ &bounded, { 14, 104, 1004 }, true, 0, 5004 },
	/* Too large an offset, or a wrong slope, is never calibrated away. */
	{ &exact, { 29, 119, 1019 }, false, 0, 5002 },
	{ &exact, { 22, 202, 2002 }, false, 0, 5002 },
	{ &exact, { 12, 103, 1012 }, false, 0, 5002 },
};

START_TEST(only_a_small_constant_offset_is_allowed_for)
{
	struct series cells[GRID_LENGTHS], later = windows(5000, 0, 0, 0);
	struct gauge gauge;

	for (int i = 0, length = 10; i < GRID_LENGTHS; i++, length *= 10)
		cells[i] = windows(length, lines[_i].readings[i], 4, 0);
	gauge_read(&gauge, lines[_i].event, &(struct record){ cells, GRID_LENGTHS }, &loop);
	struct range range = gauge_expect(&gauge, &later, MANNER_SHORT);

	ck_assert_int_eq(gauge.state, GAUGE_LIVE);
	ck_assert_int_eq(gauge.settled, lines[_i].settled);
	ck_assert_int_eq(gauge.offset, lines[_i].offset);
	ck_assert_int_eq(range.low, lines[_i].expected);
	ck_assert_int_eq(range.high, lines[_i].expected);
}
END_TEST

START_TEST(untried_blocked_and_silent_differ)
{
	struct series series = windows(1000, 0, 4, 0);
	struct gauge gauge;

	gauge_read(&gauge, &exact, &(struct record){ &series, 0 }, &loop);
	ck_assert_int_eq(gauge.state, GAUGE_ABSENT);
	gauge_read(&gauge, &exact, &(struct record){ &series, 1 }, &loop);
	ck_assert_int_eq(gauge.state, GAUGE_SILENT);
	series.halt = HALT_NOT_RUNNING;
	gauge_read(&gauge, &exact, &(struct record){ &series, 1 }, &loop);
	ck_assert_int_eq(gauge.state, GAUGE_BLOCKED);
}
END_TEST

const char *add_tests(TCase *tests)
{
	ADD_ROWS(tests, readings_are_compared, comparisons);
	ADD_ROWS(tests, only_a_small_constant_offset_is_allowed_for, lines);
	tcase_add_test(tests, untried_blocked_and_silent_differ);
	return NULL;
}
