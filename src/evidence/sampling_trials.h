/* The trials of precise-sampling and branch-records: a part of the list in trials.h. */
#ifndef PMUCHECK_EVIDENCE_SAMPLING_TRIALS_H
#define PMUCHECK_EVIDENCE_SAMPLING_TRIALS_H

/* clang-format off */
#define SAMPLING_TRIALS(X) \
	/* For each attempt that had enough samples, the thousandths of them that were right. */ \
	X(PEBS, "pebs") \
	X(IBS, "ibs") /* the slot is an os_scope */ \
	X(SPE, "spe") /* the slot is the N of arm_spe_N */ \
	X(BRANCH_STACK, "branch-stack") \
	X(DELIVERED, "delivered") /* how many samples of all attempts held anything */ \
	X(NO_SAMPLER, "no-sampler") /* always 0: sysfs offers nothing to try */
/* clang-format on */

#endif
