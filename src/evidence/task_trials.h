/* The trials of groups, child-tasks and cgroups, as in trials.h. */
#ifndef PMUCHECK_EVIDENCE_TASK_TRIALS_H
#define PMUCHECK_EVIDENCE_TASK_TRIALS_H

/* clang-format off */
#define TASK_TRIALS(X) \
	/* child-tasks. A child that has exited is a point of the space. */ \
	X(EXITED_THREAD, "exited-thread", .implies = WITH(INHERITED), \
	  .words = "if the child was a thread that had exited") \
	X(RUNNING_CHILD, "running-child", .implies = WITH(INHERITED), \
	  .words = "if the child was a process that was still running") \
	X(RUNNING_THREAD, "running-thread", .implies = WITH(INHERITED), \
	  .words = "if the child was a thread that was still running") \
	X(AFTER_RESET, "after-reset") /* the count that a reset left, once children had exited */ \
	/* groups. A size has slot 1 if cycles lead the group. */ \
	X(MEMBER, "member", .is_long = true, .other_counter = true, \
	  .words = "in a group") /* the slot is its place there */ \
	X(LARGEST_OPENED, "largest-opened") \
	X(LARGEST_RUNNING, "largest-running") \
	/* cgroups */ \
	X(OWN_CGROUP, "own-cgroup") \
	X(OTHER_CGROUP, "other-cgroup")
/* clang-format on */

#endif
