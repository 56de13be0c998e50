/* Real groups, modes, CPU-wide events and rings, and what a window does to the vector unit. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "host.h"
#include "os/internal.h"

#define FAULTS(mode)                                                                               \
	{                                                                                          \
		PERF_COUNT_SW_PAGE_FAULTS, mode                                                    \
	}

static const struct os_attr every_mode = {
	.type = PERF_TYPE_SOFTWARE,
	.members = { FAULTS(OS_USER), FAULTS(OS_KERNEL), FAULTS(OS_USER_AND_KERNEL) },
	.member_count = 3,
	.cpu = -1,
};

/* Every other member counts nothing. */
static struct os_attr full_group(void)
{
	struct os_attr attr = { .type = PERF_TYPE_SOFTWARE,
				.member_count = OS_MAX_GROUP,
				.cpu = -1 };

	for (size_t i = 0; i < OS_MAX_GROUP; i++)
		attr.members[i].config = i % 2 ? PERF_COUNT_SW_PAGE_FAULTS : PERF_COUNT_SW_DUMMY;
	return attr;
}

static int open_descriptors(void)
{
	int count = 0;

	for (int fd = 0; fd < 256; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

START_TEST(a_window_reads_every_member_in_its_place)
{
	struct os_attr attr = full_group();
	struct os_event event = started(&attr);
	struct os_run run = run_of("page-fault", 1);
	struct os_window window;

	run.disturbance = OS_PAGE_FAULT;
	ASSERT_OK(os_window(&event, &run, &window));

	uint64_t faults = window.after.values[1] - window.before.values[1];

	ck_assert_uint_ge(faults, 1);
	for (size_t i = 0; i < OS_MAX_GROUP; i++)
		ck_assert_uint_eq(window.after.values[i] - window.before.values[i],
				  i % 2 ? faults : 0);
}
END_TEST

START_TEST(a_group_leaves_no_descriptor_behind)
{
	int before = open_descriptors();
	struct os_attr attr = full_group();
	struct os_event event = started(&attr);

	os_event_close(&event);
	attr.members[OS_MAX_GROUP - 1].config = UINT32_MAX;
	ck_assert_int_eq(os_event_open(&attr, &event), -ENOENT);
	ck_assert_int_lt(event.fd, 0);
	ck_assert_int_eq(open_descriptors(), before);
}
END_TEST

START_TEST(a_group_has_from_one_to_six_members)
{
	struct os_attr attr = full_group();
	struct os_event event;

	attr.member_count = _i ? OS_MAX_GROUP + 1 : 0;
	ck_assert_int_eq(os_event_open(&attr, &event), -EINVAL);
}
END_TEST

/* read() faults its buffer in from kernel mode. */
START_TEST(each_member_counts_its_own_modes)
{
	static char pages[1 << 20];
	struct os_event event = started(&every_mode);
	struct os_reading reading;
	int zeros = open("/dev/zero", O_RDONLY);

	ck_assert_int_gt(read(zeros, pages, sizeof(pages) / 2), 0);
	((volatile char *)pages)[sizeof(pages) * 3 / 4] = 1;
	ASSERT_OK(os_event_disable(&event));
	ASSERT_OK(os_event_read(&event, &reading));
	ck_assert_uint_ge(reading.values[0], 1);
	ck_assert_uint_ge(reading.values[1], 1);
	ck_assert_uint_eq(reading.values[2], reading.values[0] + reading.values[1]);
	ck_assert_uint_eq(reading.values[3], 0);
}
END_TEST

static struct os_attr watch_cpu(int cpu)
{
	struct os_attr attr = *WATCHPOINT(.pid = -1);

	attr.cpu = cpu;
	return attr;
}

START_TEST(a_cpu_wide_event_counts_on_its_cpu_and_is_read_from_any)
{
	int home = os_current_cpu();
	struct os_attr attr = watch_cpu(home);
	struct os_event event = started(&attr);
	struct cpuset allowed;

	ASSERT_OK(os_allowed_cpus(&allowed));
	cpuset_for_each(cpu, &allowed) {
		ASSERT_OK(os_pin(cpu));
		ck_assert_uint_eq(counted(&event, run_of("volatile-match", 50)),
				  cpu == home ? 50 : 0);
	}
}
END_TEST

/* Before the probe runs, one store from outside it clears the watched word. */
static const struct {
	uint64_t period, iterations, all, in_probe;
} samplings[] = {
	{ 10, 8, 0, 0 },
	{ 10, 200, 20, 20 },
	{ 1, 20, 21, 20 },
};

START_TEST(a_ring_holds_a_sample_for_each_period)
{
	struct os_event event = started(WATCHPOINT(.period = samplings[_i].period, .ring = true));
	struct os_run run = run_of("volatile-match", samplings[_i].iterations);
	struct os_samples samples;

	ck_assert_uint_eq(counted(&event, run), run.iterations);
	os_event_samples(&event, run.probe, &samples);
	ck_assert_uint_eq(samples.all, samplings[_i].all);
	ck_assert_uint_eq(samples.in_probe, samplings[_i].in_probe);
	ck_assert(!samples.throttled);
	os_event_samples(&event, run_of("countdown", 1).probe, &samples);
	ck_assert_uint_eq(samples.in_probe, 0);
}
END_TEST

START_TEST(a_full_ring_keeps_its_first_samples)
{
	struct os_event event = started(WATCHPOINT(.period = 1, .ring = true));
	struct os_run run = run_of("volatile-match", 10000);
	struct os_samples samples;

	counted(&event, run);
	os_event_samples(&event, run.probe, &samples);
	ck_assert(samples.all >= OS_RING_SAMPLES || samples.throttled);
	ck_assert_uint_lt(samples.all, run.iterations);
	ck_assert_uint_eq(samples.in_probe, samples.all - 1);
}
END_TEST

START_TEST(a_throttle_record_is_noticed_and_is_no_sample)
{
	struct {
		struct perf_event_mmap_page page;
		struct perf_event_header throttle;
		uint64_t time, id, stream_id;
		struct perf_event_header sample;
		uint64_t address;
	} ring = { .throttle = { PERF_RECORD_THROTTLE, 0, 32 },
		   .sample = { PERF_RECORD_SAMPLE, 0, 16 } };
	const struct probe *probe = run_of("countdown", 1).probe;

	ring.page.data_offset = sizeof(ring.page);
	ring.page.data_head = sizeof(ring) - sizeof(ring.page);
	ring.time = ring.address = (uintptr_t)probe->code;

	struct os_samples samples = ring_samples(&ring.page, probe);

	ck_assert(samples.throttled);
	ck_assert_uint_eq(samples.all, 1);
	ck_assert_uint_eq(samples.in_probe, 1);
}
END_TEST

START_TEST(the_open_fails_if_the_ring_cannot_be_mapped)
{
	struct rlimit limit;
	struct os_event event;
	int before = open_descriptors();

	ASSERT_OK(getrlimit(RLIMIT_AS, &limit));
	ASSERT_OK(setrlimit(RLIMIT_AS, &(struct rlimit){ 0, limit.rlim_max }));

	int error = os_event_open(WATCHPOINT(.period = 10, .ring = true), &event);

	ASSERT_OK(setrlimit(RLIMIT_AS, &limit));
	ck_assert_int_eq(error, -ENOMEM);
	ck_assert_int_eq(open_descriptors(), before);
}
END_TEST

START_TEST(a_sleep_is_a_context_switch)
{
	uint64_t before = os_context_switches();

	os_sleep(20000000);
	ck_assert_uint_gt(os_context_switches(), before);
}
END_TEST

/* The kernel lists a flag only if it has enabled the registers. arm64 has no such line. */
START_TEST(extensions_are_those_that_the_kernel_lists)
{
	char *text;

	ASSERT_OK(os_read("/proc/cpuinfo", &text));

	const char *flags = strstr(text, "\nflags") ? text : "";

	struct os_cpuid id;

	os_cpuid(&id);
	ck_assert_uint_eq(id.extensions, (strstr(flags, " avx ") ? NEEDS_AVX : 0) |
						 (strstr(flags, " fma ") ? NEEDS_FMA : 0) |
						 (strstr(flags, " avx512f ") ? NEEDS_AVX512 : 0));
	free(text);
}
END_TEST

#ifdef __x86_64__
START_TEST(a_window_restores_the_callers_mxcsr)
{
	struct os_event event = started(WATCHPOINT());
	unsigned int before = __builtin_ia32_stmxcsr(), daz_and_ftz = 0x8040;

	counted(&event, run_of("mixed-float", 10));
	ck_assert_uint_eq(window_of_thread()->mxcsr[1] & daz_and_ftz, daz_and_ftz);
	ck_assert_uint_eq(before & daz_and_ftz, 0);
	ck_assert_uint_eq(__builtin_ia32_stmxcsr(), before);
}
END_TEST
#endif

static bool allowed(const struct os_attr *attr, const char *what)
{
	const char *obstacle = cannot_open(attr, what);

	if (obstacle)
		printf("one test is left out: it %s\n", obstacle);
	return !obstacle;
}

const char *add_tests(TCase *tests)
{
	struct os_attr cpu_wide = watch_cpu(os_current_cpu());

	tcase_add_test(tests, a_window_reads_every_member_in_its_place);
	tcase_add_test(tests, a_group_leaves_no_descriptor_behind);
	tcase_add_loop_test(tests, a_group_has_from_one_to_six_members, 0, 2);
	if (allowed(&every_mode, "kernel mode"))
		tcase_add_test(tests, each_member_counts_its_own_modes);
	if (allowed(&cpu_wide, "a CPU-wide event"))
		tcase_add_test(tests, a_cpu_wide_event_counts_on_its_cpu_and_is_read_from_any);
	ADD_ROWS(tests, a_ring_holds_a_sample_for_each_period, samplings);
	tcase_add_test(tests, a_full_ring_keeps_its_first_samples);
	tcase_add_test(tests, a_throttle_record_is_noticed_and_is_no_sample);
	tcase_add_test(tests, the_open_fails_if_the_ring_cannot_be_mapped);
	tcase_add_test(tests, a_sleep_is_a_context_switch);
	tcase_add_test(tests, extensions_are_those_that_the_kernel_lists);
#ifdef __x86_64__
	tcase_add_test(tests, a_window_restores_the_callers_mxcsr);
#endif
	return cannot_open(WATCHPOINT(), "a hardware watchpoint");
}
