/* The solver recovers what an event counts from its readings, or refuses. */
#include "evidence/evidence.h"
#include "expect/expectation.h"
#include "unit.h"

#define SEEDS 50
#define MAX_OFFSET ((int)tolerance.system_call.offset)

static const struct event event = { .id = "unknown",
				    .role = ROLE_BRANCHES,
				    .encoding.config = 0xc4 };
static struct series taken[MAX_PROBES * PROBE_LENGTHS];
static struct bin bins[MAX_PROBES * PROBE_LENGTHS];
static struct record record = { .series = taken };
static const struct probe *probes;
static int weights[FEATURE_COUNT], solved[FEATURE_COUNT];

static void take_window(const struct probe *probe, int64_t iterations, int64_t reading)
{
	for_each_class(c)
		reading += weights[c] * (probe->mix.once[c] + iterations * probe->mix.each[c]);
	bins[record.count] = (struct bin){ .low = reading, .high = reading, .times = 1 };
	taken[record.count] = (struct series){ .encoding = event.encoding,
					       .role = event.role,
					       .trial = TRIAL_WINDOW,
					       .probe = probe,
					       .iterations = iterations,
					       .bins = &bins[record.count],
					       .bin_count = 1 };
	record.count++;
}

/* Runs the branch probes on a counter with random weights, an offset and a little noise. */
static void measure(int seed)
{
	enum arch arch = seed % ARCH_COUNT;

	random_seed(seed);
	probes = probe_catalogue(arch);
	record.count = 0;
	for_each_class(c)
		weights[c] = random_below(seed < SEEDS / 2 ? 2 : MAX_WEIGHT + 1);
	if (arch != ARCH_AARCH64)
		weights[CLASS_COMPARE_BRANCH] = WEIGHT_UNKNOWN;
	for (const struct probe *probe = probes; probe->name; probe++)
		for (int64_t iterations = 100; iterations <= 10000 && (probe->sets & PROBES_BRANCH);
		     iterations *= 10)
			take_window(probe, iterations, 300 + random_below(MAX_OFFSET + 1));
}

static bool solve(void)
{
	return solve_weights(&event, &record, probes, solved);
}

static void add(size_t series, int64_t amount)
{
	bins[series].low = bins[series].high += amount;
}

START_TEST(any_weights_are_recovered)
{
	measure(_i);
	ck_assert(solve());
	ck_assert_mem_eq(solved, weights, sizeof(weights));
}
END_TEST

/* Every probe runs the same loop, so one more count in that of the first alone fits no weights. */
START_TEST(a_slope_that_fits_no_other_probe_is_refused)
{
	measure(_i);
	for (size_t i = 0; i < PROBE_LENGTHS; i++)
		add(i, taken[i].iterations);
	ck_assert(!solve());
}
END_TEST

START_TEST(a_reading_off_its_line_is_refused)
{
	measure(_i);
	add((size_t)random_below((int)record.count), 2 * MAX_OFFSET + 1);
	ck_assert(!solve());
}
END_TEST

START_TEST(a_record_with_a_probe_missing_is_refused)
{
	measure(_i);
	record.count -= PROBE_LENGTHS;
	ck_assert(!solve());
}
END_TEST

const char *add_tests(TCase *tests)
{
	ADD_SEEDS(tests, any_weights_are_recovered, SEEDS);
	ADD_SEEDS(tests, a_slope_that_fits_no_other_probe_is_refused, SEEDS);
	ADD_SEEDS(tests, a_reading_off_its_line_is_refused, SEEDS);
	ADD_SEEDS(tests, a_record_with_a_probe_missing_is_refused, ARCH_COUNT);
	return NULL;
}
