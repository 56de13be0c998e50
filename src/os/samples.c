/* The formats of PEBS and IBS samples, branch stacks, and SPE's packets. */
#include "os/samples.h"

#include <linux/perf_event.h>
#include <string.h>

#include "probes/sets.h"

/* Set in every address of the kernel, and the highest that SPE records. */
#define KERNEL_BIT (UINT64_C(1) << 55)

/* A sample's words: header, address, process and thread, and then what the mechanism adds. */
enum {
	WORD_ADDRESS = 1,
	WORD_THREAD,
	WORD_BRANCH_COUNT,
	WORD_BRANCHES,
	/* After the size and IBS's capabilities, IbsOpCtl and IbsOpRip. */
	WORD_IBS_OP_DATA = WORD_THREAD + 4
};

/* Linux: union ibs_op_data */
#define IBS_BRANCH_RETIRED (UINT64_C(1) << 37)
#define IBS_RIP_INVALID (UINT64_C(1) << 38)

/* A perf_branch_entry is from, to and flags. Older headers lack its field `spec`. */
#define BRANCH_WORDS 3
#define ON_WRONG_PATH(flags) (((flags) >> 24 & 3) == 1)

/* Headers of packets. Linux: tools/perf/util/arm-spe-decoder */
#define SPE_PADDING 0x00
#define SPE_END 0x01
#define SPE_TIMESTAMP 0x71 /* which ends a record too */
#define SPE_PC 0xb0
#define SPE_BRANCH 0x4a
#define SPE_IS_EXTENDED(header) (((header) | 3) == 0x23)
#define SPE_IS_EVENTS(header) (((header) | 0x30) == 0x72)
#define SPE_PAYLOAD_SIZE(header) ((size_t)1 << ((header) >> 4 & 3))
#define SPE_RETIRED 2 /* among the events */

uint64_t sample_fields(enum os_mechanism mechanism)
{
	return PERF_SAMPLE_IP | PERF_SAMPLE_TID | (mechanism == OS_IBS ? PERF_SAMPLE_RAW : 0) |
	       (mechanism == OS_BRANCH_STACK ? PERF_SAMPLE_BRANCH_STACK : 0);
}

/* IBS and SPE pick any operation, and say what it was. Code around the probe has branches too. */
static void tally_operation(uint64_t address, bool is_branch, const struct sampled_code *code,
			    struct os_tally *tally)
{
	bool at_branch = address == code->start + PROBE_LONE_BRANCH;

	if (address & KERNEL_BIT)
		return;
	tally->delivered++;
	tally->telling += at_branch || (is_branch && address >= code->start && address < code->end);
	tally->right += at_branch && is_branch;
}

/* The newest comes first. An interrupt or a return from one has an end in the kernel, or at 0. */
static void tally_branches(const uint64_t *entry, uint64_t count, const struct sampled_code *code,
			   struct os_tally *tally)
{
	const uint64_t ring = (uint64_t)PROBE_RING_BLOCKS * PROBE_RING_BLOCK;
	uint64_t taken = 0, later_block = 0;
	bool right = true;

	for (; count--; entry += BRANCH_WORDS) {
		uint64_t block = entry[0] - code->start - PROBE_RING_BRANCH;
		uint64_t target = entry[1] - code->start;

		if (!entry[0] || !entry[1] || (entry[0] | entry[1]) & KERNEL_BIT ||
		    ON_WRONG_PATH(entry[2]))
			continue;
		right &= block < ring && block % PROBE_RING_BLOCK == 0 &&
			 target == (block + PROBE_RING_BLOCK) % ring &&
			 (!taken || target == later_block);
		later_block = block;
		taken++;
	}
	tally->delivered += taken > 0;
	tally->telling++;
	tally->right += right && taken > 1;
}

static void tally_sample(enum os_mechanism mechanism, const uint64_t *words, size_t count,
			 const struct sampled_code *code, struct os_tally *tally)
{
	if (count <= WORD_THREAD || words[WORD_THREAD] >> 32 != code->thread)
		return;
	if (mechanism == OS_PEBS) {
		tally->delivered++;
		tally->telling++;
		tally->right += words[WORD_ADDRESS] == code->start + PROBE_LONE_BRANCH;
	} else if (mechanism == OS_IBS) {
		if (count > WORD_IBS_OP_DATA && !(words[WORD_IBS_OP_DATA] & IBS_RIP_INVALID))
			tally_operation(words[WORD_ADDRESS],
					words[WORD_IBS_OP_DATA] & IBS_BRANCH_RETIRED, code, tally);
	} else if (count >= WORD_BRANCHES &&
		   words[WORD_BRANCH_COUNT] <= (count - WORD_BRANCHES) / BRANCH_WORDS) {
		tally_branches(&words[WORD_BRANCHES], words[WORD_BRANCH_COUNT], code, tally);
	}
}

void tally_ring(enum os_mechanism mechanism, const uint64_t *words, size_t count,
		const struct sampled_code *code, struct os_tally *tally)
{
	for (size_t at = 0, length; at < count; at += length) {
		struct perf_event_header header;

		memcpy(&header, &words[at], sizeof(header));
		length = header.size / sizeof(*words);
		if (!length || length > count - at)
			return;
		if (header.type == PERF_RECORD_SAMPLE)
			tally_sample(mechanism, &words[at], length, code, tally);
		tally->throttled |= header.type == PERF_RECORD_THROTTLE;
	}
}

/* SPE also samples operations that are later discarded, and need not say what those were. */
void tally_spe(const uint8_t *bytes, size_t size, const struct sampled_code *code,
	       struct os_tally *tally)
{
	uint64_t address = 0;
	bool is_branch = false, retired = false;

	for (size_t at = 0; at < size;) {
		uint8_t first = bytes[at++];
		uint8_t header = SPE_IS_EXTENDED(first) && at < size ? bytes[at++] : first;
		size_t length = header <= SPE_END ? 0 : SPE_PAYLOAD_SIZE(header);
		uint64_t payload = 0;

		/* Early versions align the next packet so. */
		if (header == SPE_PADDING && first != SPE_PADDING) {
			size_t alignment = (size_t)2 << (first & 3);

			at = (at + alignment - 1) / alignment * alignment;
			continue;
		}
		if (length > size - at)
			return;
		memcpy(&payload, &bytes[at], length);
		at += length;
		/* The low bits of an extended header are the high ones of the packet's index. */
		if (header == SPE_PC && !(first & 3))
			address = payload & (2 * KERNEL_BIT - 1);
		is_branch |= first == SPE_BRANCH;
		retired |= SPE_IS_EVENTS(first) && payload & SPE_RETIRED;
		if (first != SPE_END && first != SPE_TIMESTAMP)
			continue;
		if (retired)
			tally_operation(address, is_branch, code, tally);
		address = 0;
		is_branch = retired = false;
	}
}
