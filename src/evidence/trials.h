/*
 * Trials: what the readings of a series are. The runner labels each series with its trial, and the
 * judge finds it by that. The names are part of the report format.
 */
#ifndef PMUCHECK_EVIDENCE_TRIALS_H
#define PMUCHECK_EVIDENCE_TRIALS_H

#include "evidence/sampling_trials.h"
#include "evidence/space.h"
#include "evidence/task_trials.h"

/* Unless its comment says otherwise, a reading is the event's count over one window. */
/* clang-format off */
#define TRIALS(X) \
	/* A point of the space of experiments, by its way of reading. */ \
	X(WINDOW, "window") \
	X(SPAN, "span", .implies = WITH(USER_READ)) /* between two user-space reads */ \
	X(GAP, "gap", .implies = WITH(USER_READ)) /* between one of those and the next read() */ \
	X(SIGNALLED, "signalled", .implies = WITH(OVERFLOW)) /* the count at the interrupt */ \
	X(UNSIGNALLED, "unsignalled", .implies = WITH(OVERFLOW)) /* or when it was given up */ \
	X(PTRACE, "ptrace") /* the traced child, if it did not start */ \
	X(COPIES, "copies") /* a further event, if it did not open */ \
	/* baseline and count */ \
	X(STOPPED, "stopped") /* while the event is disabled */ \
	X(FREE_COUNTERS, "free-counters") /* how many pinned copies found a counter */ \
	X(OTHER_PMU, "other-pmu") /* whose type is the slot */ \
	X(WITHOUT_PINNED, "without-pinned") \
	X(WITHOUT_EXCLUDE_GUEST, "without-exclude_guest") \
	X(WITHOUT_EXCLUDE_HV, "without-exclude_hv") \
	X(WITHOUT_CPU, "without-a-cpu") \
	/* interrupts, overflow, breakpoint and single-step */ \
	X(INTERRUPTS_INSIDE, "interrupts-inside") /* how many fell in the longest windows */ \
	X(SHORTEST_PERIOD, "shortest-period") \
	X(STORES, "stores") \
	X(STEPS, "steps") /* how many the window took */ \
	/* routing */ \
	X(EXTENDED_TYPE, "extended", .other_path = true, .words = "when opened as the generic event") \
	X(PLAIN_TYPE, "plain", .other_path = true, .words = "when opened as the generic event") \
	X(OWN_PMU, "own-pmu") \
	/* quirks */ \
	X(SPEC_LOCK_MAP, "spec-lock-map") /* the event that counts speculated locks */ \
	X(LOCKED, "locked", .is_long = true, .words = "around locked instructions") \
	X(IN_TXCP, "in-txcp", .is_long = true, .other_counter = true, \
	  .words = "with IN_TXCP set, as rr sets it") \
	X(IN_TXCP_REENABLED, "in-txcp-reenabled", .is_long = true, .other_counter = true, \
	  .words = "with IN_TXCP set, as rr sets it") \
	X(CPUID_PAIR, "cpuid-pair", .is_long = true, .words = "around CPUID instructions") \
	/* multiplex */ \
	X(SCALED, "scaled") /* count times time enabled over time running; of `slot` events, if that is set */ \
	X(NEVER_RAN, "never-ran") /* how many events got no turn */ \
	X(ENABLED_MS, "enabled-ms") /* how long they had */ \
	X(UNSCALED, "unscaled") /* the highest count among them, before scaling */ \
	X(USER_ERROR, "user-error") /* how far a user-space read lay outside read()'s */ \
	/* wrap, disturbance and cycles */ \
	X(PAST_32_BITS, "long", .is_long = true, .words = "in a count that goes past 2^32") \
	X(CARRY, "carry", .is_long = true, .other_counter = true, \
	  .words = "when the counter carried out of its low 32 bits") \
	X(FOLLOWING, "following", .is_long = true, .other_path = true, \
	  .words = "when the event followed the thread to another CPU and back") \
	X(CHAIN, "chain") \
	X(CHAIN_COPY, "chain-copy") /* a second copy of the event, over the same window */ \
	/* privilege and system-wide */ \
	X(USER_MODE, "user-mode", .is_long = true, .other_counter = true, \
	  .words = "in a group that also counts kernel mode") \
	X(KERNEL_MODE, "kernel-mode") \
	X(NEITHER_MODE, "neither-mode") /* the unfiltered count minus those two */ \
	X(KERNEL_COPIES, "kernel-copies") /* on each counter; the slot is the first that read low */ \
	X(OWN_CPU, "own-cpu") \
	X(ANOTHER_CPU, "another-cpu") /* while the probe runs on another CPU */ \
	/* sampling */ \
	X(SAMPLED, "sampled", .implies = WITH(RING), .words = "while sampling") \
	X(SAMPLES, "samples") /* how many arrived */ \
	X(SAMPLES_IN_PROBE, "samples-in-probe") \
	/* The generic events, branch-misses and caches. Here and in top-down, a chase's bytes are its period. */ \
	X(GENERIC, "generic") \
	X(PREDICTABLE, "predictable") \
	X(RANDOM, "random") \
	X(FITS, "fits") \
	X(EXCEEDS, "exceeds") \
	/* top-down: thousandths of the slots that retire (slot 0), wait (1), and are in any part (2) */ \
	X(RETIRING, "retiring") \
	X(WAITING, "waiting") \
	TASK_TRIALS(X) \
	SAMPLING_TRIALS(X) \
	/* soak */ \
	X(REPEATED, "repeated") \
	X(DRAWN, "drawn") /* for each window or overflow under a condition, 1 if it was wrong */ \
	X(ERROR_TIMES, "error-milliseconds") /* since the soak began */ \
	X(LOAD, "load") /* for each turn, 1 if the competing thread started */ \
	X(TIME_DUE, "microseconds-due") /* for which the CPU should have been soaked */ \
	X(TIME_SOAKED, "microseconds-soaked")
/* clang-format on */

#define TRIAL_ENUMERATOR(id, ...) TRIAL_##id,

enum __attribute__((packed)) trial {
	TRIALS(TRIAL_ENUMERATOR) TRIAL_TOTAL
};

struct trial_info {
	const char *name;
	const char *words; /* for a count that is wrong only in this trial */
	uint32_t implies;  /* conditions that every series of it has */
	/* The window is long on purpose, so interrupts may fall into every one. */
	bool is_long;
	/* The kernel may return by another path than in a plain window. */
	bool other_path;
	/* The event may be on another counter too, which has a constant offset of its own. */
	bool other_counter;
};

extern const struct trial_info trial_info[TRIAL_TOTAL];

#endif
