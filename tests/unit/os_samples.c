/* What silicon puts into samples and the emulated PMUs do not. */
#include <linux/perf_event.h>
#include <string.h>

#include "os/samples.h"
#include "unit.h"

#define START 0x401000
#define KERNEL 0xffffffff81000000
#define THREAD ((uint64_t)7 << 32)
#define SAMPLE(words) (PERF_RECORD_SAMPLE | (uint64_t)(8 * (words)) << 48)
#define RECORD(block) START + 16 * (block) + 4, START + 16 * (((block) + 1) % 8), 0
#define WRONG_PATH (1 << 24)

static const struct sampled_code code = { START, START + 128, 7 };

static const struct {
	uint64_t entries[4 * 3];
	uint64_t delivered, right;
} stacks[] = {
	{ { RECORD(1), RECORD(0), RECORD(7), RECORD(6) }, 1, 1 },
	{ { RECORD(1), KERNEL, START + 16, 0, START + 16, KERNEL, 0, RECORD(0) }, 1, 1 },
	{ { RECORD(1), 0, START + 16, 0, START + 16, 0, 0, RECORD(0) }, 1, 1 },
	{ { RECORD(1), START + 116, START + 200, WRONG_PATH, RECORD(0) }, 1, 1 },
	{ { RECORD(0), RECORD(1), RECORD(2), RECORD(3) }, 1, 0 },
	{ { RECORD(3), RECORD(1), RECORD(0), RECORD(7) }, 1, 0 },
	{ { RECORD(1), RECORD(1), RECORD(0), RECORD(7) }, 1, 0 },
	{ { RECORD(1), START, START + 16, 0 }, 1, 0 },
	{ { RECORD(1) }, 1, 0 },
	{ { 0 }, 0, 0 },
};

START_TEST(a_branch_stack_is_right_only_in_order)
{
	uint64_t words[16] = { SAMPLE(16), START, THREAD, 4 };
	struct os_tally tally = { 0 };

	memcpy(&words[4], stacks[_i].entries, sizeof(stacks[_i].entries));
	tally_ring(OS_BRANCH_STACK, words, ARRAY_SIZE(words), &code, &tally);
	ck_assert_uint_eq(tally.telling, 1);
	ck_assert_uint_eq(tally.delivered, stacks[_i].delivered);
	ck_assert_uint_eq(tally.right, stacks[_i].right);
}
END_TEST

#define IBS(thread, address, data)                                                                 \
	SAMPLE(7), address, thread, 28, 0, address, (uint64_t)(data) << 32
#define IBS_BRANCH 0x28
#define IBS_INVALID 0x40

START_TEST(ibs_must_mark_the_branch_and_nothing_else)
{
	static const uint64_t words[] = {
		IBS(THREAD, START + 64, IBS_BRANCH),
		/* Wrong. */
		IBS(THREAD, START + 64, 0),
		IBS(THREAD, START + 60, IBS_BRANCH),
		/* These say nothing. */
		IBS(THREAD, START + 60, 0),
		IBS(THREAD, START - 9, IBS_BRANCH),
		/* These are not ours. */
		IBS(THREAD, KERNEL, IBS_BRANCH),
		IBS(THREAD, START, IBS_BRANCH | IBS_INVALID),
		IBS(2 * THREAD, START, IBS_BRANCH),
		SAMPLE(7),
	};
	struct os_tally tally = { 0 };

	tally_ring(OS_IBS, words, ARRAY_SIZE(words), &code, &tally);
	ck_assert_uint_eq(tally.delivered, 5);
	ck_assert_uint_eq(tally.telling, 3);
	ck_assert_uint_eq(tally.right, 1);
}
END_TEST

/* The top byte says non-secure EL0. */
#define ADDRESS(offset) offset, 0x10, 0x40, 0, 0, 0, 0, 0x80
#define PC(offset) 0xb0, ADDRESS(offset)
#define RETIRED 0x52, 0x02, 0x00
#define DISCARDED 0x52, 0x00, 0x00
#define BRANCH 0x4a, 0x01
#define OTHER 0x48, 0x00
#define END 0x01

START_TEST(spe_is_read_packet_by_packet)
{
	/* clang-format off */
	static const uint8_t bytes[] = {
		/* Alignment to 8 bytes, a context, a latency, a target and a timestamp. */
		0x22, 0x00, END, END, END, END, END, END,
		PC(64), 0x64, 1, 1, 1, 1, 0x98, 1, 0, RETIRED, BRANCH, 0xb1, ADDRESS(0),
		0x71, 1, 1, 1, 1, 1, 1, 1, 1,
		/* Padding, and extended headers: address 0 is the PC, and address 8 is not. */
		0, 0, 0x20, PC(64), 0x21, PC(0), 0x62, 0x02, 0, 0, 0, BRANCH, END,
		PC(64), DISCARDED, OTHER, END,
		PC(60), RETIRED, OTHER, END,
		PC(60), RETIRED, BRANCH, END,
		PC(60), RETIRED, BRANCH, 0x71, 1,
	};
	/* clang-format on */
	struct os_tally tally = { 0 };

	tally_spe(bytes, sizeof(bytes), &code, &tally);
	ck_assert_uint_eq(tally.delivered, 4);
	ck_assert_uint_eq(tally.telling, 3);
	ck_assert_uint_eq(tally.right, 2);
}
END_TEST

const char *add_tests(TCase *tests)
{
	ADD_ROWS(tests, a_branch_stack_is_right_only_in_order, stacks);
	tcase_add_test(tests, ibs_must_mark_the_branch_and_nothing_else);
	tcase_add_test(tests, spe_is_read_packet_by_packet);
	return NULL;
}
