/* Samples that the hardware itself fills in: precise ones, and branch records. As os.h is. */
#ifndef PMUCHECK_OS_SAMPLING_H
#define PMUCHECK_OS_SAMPLING_H

#include "os/os.h"

/* The first three sample `lone-branch`, and the last `branch-ring`. */
enum os_mechanism {
	OS_PEBS,
	OS_IBS,
	OS_SPE,
	OS_BRANCH_STACK
};

/* What an event is opened for. Whichever it is, only the thread's user mode is tallied. */
enum os_scope {
	OS_THREAD_USER,
	OS_THREAD_ALL_MODES,
	OS_WHOLE_CPU
};

struct os_sampler {
	enum os_mechanism mechanism;
	enum os_scope scope;
	uint32_t type;
	uint64_t config, config2, period;
	int cpu;
	/* The probe runs so many times, or until so many samples are both delivered and telling. */
	uint64_t most_runs, wanted;
};

struct os_tally {
	uint64_t delivered; /* samples that hold anything */
	uint64_t telling;   /* those that can be right or wrong: of IBS and SPE, about the branch */
	uint64_t right;
	bool opened;
	bool throttled;
	bool lost_counter; /* in some run */
};

/* Opens a pinned event, maps its buffers, runs the probe, and closes it. */
int os_sample(const struct os_sampler *sampler, const struct os_run *run, struct os_tally *tally);

#endif
