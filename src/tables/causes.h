/* The causes that a finding can name, with their remedies (data/causes.json). */
#ifndef PMUCHECK_CAUSES_H
#define PMUCHECK_CAUSES_H

#include <stdbool.h>
#include <stddef.h>

/* Each is its id in capitals. Within a severity, findings are printed in this order. */
enum cause_id {
	CAUSE_NO_PMU,
	CAUSE_DENIED,
	CAUSE_BUSY,
	CAUSE_OPEN_FAILED,
	CAUSE_PTRACE_DENIED,
	CAUSE_THROTTLED,
	CAUSE_NO_LOCKED_MEMORY,
	CAUSE_CPU_UNAVAILABLE,
	CAUSE_INCONCLUSIVE,
	CAUSE_TABLE_CHANGED,
	CAUSE_DEAD_COUNTER,
	CAUSE_KERNEL_LEAK,
	CAUSE_EVENT_MEANING,
	CAUSE_OVERCOUNT,
	CAUSE_UNDERCOUNT,
	CAUSE_PROBE_MISMATCH,
	CAUSE_WRONG_PMU,
	CAUSE_LOST_INTERRUPT,
	CAUSE_EARLY_INTERRUPT,
	CAUSE_PERIOD_IGNORED,
	CAUSE_USER_READ_MISMATCH,
	CAUSE_STEP_MISMATCH,
	CAUSE_BREAKPOINT_MISCOUNT,
	CAUSE_MULTIPLEX_ERROR,
	CAUSE_CYCLES_MISCOUNT,
	CAUSE_PRIVILEGE_MISCOUNT,
	CAUSE_SYSTEM_WIDE_MISCOUNT,
	CAUSE_SAMPLING_ERROR,
	CAUSE_GROUP_ERROR,
	CAUSE_CGROUP_MISCOUNT,
	CAUSE_IMPRECISE_SAMPLES,
	CAUSE_BRANCH_RECORD_ERROR,
	CAUSE_LAW_BROKEN,
	CAUSE_IN_TXCP_UNDERCOUNT,
	CAUSE_CPUID_BRANCH_LOST,
	CAUSE_INTERRUPT_OVERCOUNT,
	CAUSE_IN_TXCP_OVERCOUNT,
	CAUSE_NO_SYSFS,
	CAUSE_UNKNOWN_CPU,
	CAUSE_EVENT_UNAVAILABLE,
	CAUSE_UNCONFIRMED_EXPECTATION,
	CAUSE_LAW_UNCONFIRMED,
	CAUSE_FEATURE_ABSENT,
	CAUSE_ODD_INSTRUCTION,
	CAUSE_INSTRUCTION_SKIPPED,
	CAUSE_PROBE_COUNTS,
	CAUSE_KNOWN_ERRATUM,
	CAUSE_CONSTANT_OFFSET,
	CAUSE_CONFIG_BITS_DROPPED,
	CAUSE_SKID,
	CAUSE_RARE_SKID,
	CAUSE_MINIMUM_PERIOD,
	CAUSE_SAMPLING_REFUSED,
	CAUSE_FEW_COUNTERS,
	CAUSE_COUNTERS_DIFFER,
	CAUSE_PERMISSION_NEEDED,
	CAUSE_RING_BUFFER_REFUSED,
	CAUSE_CPU_TOO_BUSY,
	CAUSE_SOAK_CUT_SHORT,
	CAUSE_SPEC_LOCK_MAP,
	CAUSE_FREEZE_ON_SMI,
	CAUSE_NO_LSE,
	CAUSE_NO_EXTENDED_TYPE,
	CAUSE_PLAIN_EVENT_ONE_PMU,
	CAUSE_USER_READ_DISABLED,
	CAUSE_BREAKPOINT_UNAVAILABLE,
	CAUSE_NO_SINGLE_STEP,
	CAUSE_RR_ARCHITECTURE,
	CAUSE_NO_TICKS,
	CAUSE_RR_UNKNOWN_CPU,
	CAUSE_RR_UNUSABLE_CORE,
	CAUSE_RR_WRONG_EVENT,
	CAUSE_RR_CPU_LIST_GAP,
	CAUSE_RR_TOO_MANY_CPUS,
	CAUSE_RR_BROKEN,
	CAUSE_RR_FAILED,
	CAUSE_RR_NOT_CONFIRMED,
	CAUSE_RR_OFFLINE_CPU,
	CAUSE_RR_PMU_NAME,
	CAUSE_RR_PARANOID,
	CAUSE_RR_CAPABILITIES,
	CAUSE_RR_ONLY_ROOT,
	CAUSE_RR_STORE_EXCLUSIVE,
	CAUSE_RR_OLD_KERNEL,
	CAUSE_RR_NEW_KERNEL,
	CAUSE_RR_TICKS_VARY,
	CAUSE_RR_TOO_FEW_TRIALS,
	CAUSE_RR_NOT_CHECKED,
	CAUSE_COUNT
};

enum severity {
	SEVERITY_FAULT,
	SEVERITY_BLOCKED,
	SEVERITY_NOTE,
	SEVERITY_COUNT
};

enum rr_effect {
	RR_NEVER,
	RR_ALWAYS,
	RR_IF_TICKS,   /* when the finding is about the event that rr counts */
	RR_IF_REFUSED, /* when the release of rr lists the cause */
	RR_WARNS,      /* never, but the pre-flight mentions it */
};

struct remedy {
	const char *when; /* for conditions_hold() */
	const char *text;
	bool last; /* if it applies, the remedies after it do not */
};

struct cause {
	enum cause_id code;
	const char *id;
	enum severity severity;
	enum rr_effect blocks_rr;
	bool brief; /* a note whose remedy is printed only on request */
	const struct remedy *remedies;
	size_t remedy_count;
	/* Only in a refinement: where it takes the place of the cause with its code, and its
	 * headline. */
	const char *when, *headline;
};

/* Written by build-aux/embed. */
extern const struct cause all_causes[CAUSE_COUNT];
/* Causes that only the data know, each a special case of one above. A NULL id ends them. */
extern const struct cause refined_causes[];

extern const char *const severity_names[SEVERITY_COUNT];

/*
 * Circumstances are words with spaces between them, such as "guest role=loads kernel=6.1.140".
 * Do all the terms of `when` hold there? A term is a word, or KEY=VALUE with | between values that
 * will each do. A value LOW..HIGH stands for the versions from LOW to just below HIGH, and either
 * end may be left out. ! before a term negates it.
 */
bool conditions_hold(const char *circumstances, const char *when);

#endif
