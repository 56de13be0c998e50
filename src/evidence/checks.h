/* The checks. Each has a descriptor in src/checks, beside the code that measures and judges it. */
#ifndef PMUCHECK_EVIDENCE_CHECKS_H
#define PMUCHECK_EVIDENCE_CHECKS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Identifier, prefix of its descriptor, name. In running order. */
/* clang-format off */
#define CHECKS(X) \
	X(BASELINE, baseline, "baseline") \
	X(COUNT, count, "count") \
	X(INTERRUPTS, interrupts, "interrupts") \
	X(ROUTING, routing, "routing") \
	X(OVERFLOW, overflow, "overflow") \
	X(USER_READ, user_read, "user-read") \
	X(CONTEXT_SWITCH, context_switch, "context-switch") \
	X(BREAKPOINT, breakpoint, "breakpoint") \
	X(SINGLE_STEP, single_step, "single-step") \
	X(QUIRKS, quirks, "quirks") \
	X(MULTIPLEX, multiplex, "multiplex") \
	X(EACH_COUNTER, each_counter, "each-counter") \
	X(WRAP, wrap, "wrap") \
	X(DISTURBANCE, disturbance, "disturbance") \
	X(EVENTS, events, "events") \
	X(CATALOGUE, catalogue, "catalogue") \
	X(PROBE, probe, "probe") \
	X(CYCLES, cycles, "cycles") \
	X(PRIVILEGE, privilege, "privilege") \
	X(SYSTEM_WIDE, system_wide, "system-wide") \
	X(SAMPLING, sampling, "sampling") \
	X(GROUPS, groups, "groups") \
	X(CHILD_TASKS, child_tasks, "child-tasks") \
	X(CGROUPS, cgroups, "cgroups") \
	X(PRECISE_SAMPLING, precise_sampling, "precise-sampling") \
	X(BRANCH_RECORDS, branch_records, "branch-records") \
	X(BRANCH_MISSES, branch_misses, "branch-misses") \
	X(CACHES, caches, "caches") \
	X(TOP_DOWN, top_down, "top-down") \
	X(COMBINATIONS, combinations, "combinations") \
	X(SOAK, soak, "soak")
/* clang-format on */

#define CHECK_ENUMERATOR(id, ...) CHECK_##id,

enum __attribute__((packed)) check {
	CHECKS(CHECK_ENUMERATOR) CHECK_TOTAL,
	CHECK_NONE = CHECK_TOTAL
};

#define for_each_check(c) for (enum check c = 0; (c) != CHECK_TOTAL; (c)++)
/* Sets of checks have this bit for each. */
#define CHECK_BIT(check) (UINT32_C(1) << (check))

_Static_assert(CHECK_NONE < 32, "a set of checks is a uint32_t");

enum level {
	LEVEL_QUICK,
	LEVEL_FULL,
	LEVEL_COMMAND, /* comes with a command, and cannot be chosen */
};

struct cell_choice;
struct cpu_run;
struct evaluation;
struct event;
struct evidence;
struct grid;

/* For a row of `pmucheck perf`. Either may be NULL. */
struct use_advice {
	const char *command; /* of perf, without the program that it is to run */
	const char *fact;    /* a sentence on a limit that holds here */
};

struct check_info {
	const char *summary;
	enum level level;
	bool bears_on_rr;
	bool runs_alone;  /* other jobs would disturb it, or it them; so it comes after them */
	uint32_t roles;	  /* a ROLE_BIT for each role whose events can have a cell */
	bool one_counter; /* which a difference of two events is not */
	/* Does an event get a cell? NULL accepts the usual choice. */
	bool (*has_cell)(const struct cell_choice *choice);
	/* Takes the readings of all its cells on one CPU, and knows nothing of verdicts. */
	void (*measure)(struct cpu_run *run);
	/* Gives one event's cell its result, from the readings alone. */
	void (*evaluate)(struct evaluation *evaluation);
	/* The same for a cell that the check has on every CPU, in a row that is no event. */
	const struct event *row;
	size_t row_count; /* if there are several such rows */
	void (*evaluate_row)(struct evaluation *evaluation);
	/* If a use of perf rests on the check: what works on this CPU. */
	struct use_advice (*advise)(const struct evidence *evidence, const struct grid *grid);
};

/* A CHECK_BIT for each check of this level or a quicker one. */
uint32_t checks_of_level(enum level level);

#define CHECK_DESCRIPTOR(id, prefix, ...) extern const struct check_info prefix##_check;
CHECKS(CHECK_DESCRIPTOR)

extern const char *const check_names[CHECK_TOTAL];
extern const struct check_info *const check_info[CHECK_TOTAL];
extern const char *const level_names[LEVEL_COMMAND];

#endif
