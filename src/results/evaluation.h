/*
 * Working out one cell from its readings. A cell is unmeasured until something gives it a result,
 * and from then on its result can only get worse.
 */
#ifndef PMUCHECK_RESULTS_EVALUATION_H
#define PMUCHECK_RESULTS_EVALUATION_H

#include <inttypes.h>

#include "expect/law.h"
#include "results/grid.h"
#include "results/words.h"

struct evaluation {
	const struct evidence *evidence;
	const struct machine *machine;
	const struct tables *tables;
	const struct grid *grid; /* its other cells are not to be looked at */
	struct cell *cell;
	struct record readings;	     /* of the cell's check and event */
	const struct event_fit *fit; /* NULL for a row that has no probes */
	bool has_result;
};

/* evaluation.c */

/* Gives the cell a result, unless it has a worse one. */
void conclude(struct evaluation *evaluation, enum result result);
/* The readings keep a law or match a count; but an event whose row is in doubt confirms nothing. */
void conclude_right(struct evaluation *evaluation, enum result result);
/* Concludes the draft's result, and keeps the draft unless the cell has one with its headline. */
void add_draft(struct evaluation *evaluation, struct draft draft);
/* The same for a series that is wrong. Its words come later, from all the wrong points together. */
void add_wrong_point(struct evaluation *evaluation, struct wrong_point wrong);

/* As in FOUND(WRONG, DEAD_COUNTER, "every event reads 0", .machine_wide = true). */
#define FOUND(result_name, cause_name, ...)                                                        \
	add_draft(evaluation, (struct draft){ .result = RESULT_##result_name,                      \
					      .cause = CAUSE_##cause_name,                         \
					      .headline = __VA_ARGS__ })
/* Phrases for that. */
#define EVENT_WORDS event_words(evaluation->cell->event)
#define ERROR_WORDS(series) errno_name((series)->error)
#define COMPARISON_WORDS(comparison) comparison_words(evaluation->cell->event, comparison)
/* The fields of a draft that a comparison bears out. */
#define SHOWN_BY(compared) .comparison = &(compared), .detail = COMPARISON_WORDS(&(compared))

/* True if the series, which may be NULL, has all its readings. Otherwise the cell is unmeasured. */
bool require_series(struct evaluation *evaluation, const struct series *series);
/* The same for the cell's last series of a trial, which it returns; or NULL. */
const struct series *require_trial(struct evaluation *evaluation, enum trial trial);
/* The cell's series of one trial, which lie together. */
struct record readings_of_trial(const struct evaluation *evaluation, enum trial trial);
/* The number that was recorded with one attempt of several; or NULL. */
const struct series *recorded_with(const struct evaluation *evaluation,
				   const struct series *attempt, enum trial trial);
/* The check's last series of a trial that belongs to no event; or NULL. */
const struct series *shared_series(const struct evaluation *evaluation, enum trial trial);

/*
 * Compares whatever readings a series has, and concludes from everything but a miscount. That is
 * for the caller to report, in the terms of its check. FIT_EXACT if there was nothing to compare.
 */
struct comparison compare_windows(struct evaluation *evaluation,
				  const struct expectation *expectation,
				  const struct series *series);
/* Adds a comparison to the cell's totals, and keeps what it expected. */
void count_comparison(struct evaluation *evaluation, const struct comparison *comparison);
/* The same against a range. The caller also concludes if the series is within it. */
struct comparison compare_bounds(struct evaluation *evaluation, const struct series *series,
				 struct range bounds);
/* compare_windows with the event's own expectation, and a miscount taken as a wrong point. */
void check_windows(struct evaluation *evaluation, const struct series *series);
/* For a series that has a floor and no ceiling: notes a reading absurdly far above it. */
void check_plausible(struct evaluation *evaluation, const struct series *series, int64_t floor);
/* Did the trial of this series, which may be NULL, count on a like CPU and not here? */
bool only_this_cpu_lacks(const struct evaluation *evaluation, const struct series *series);

/* halt.c: why a series has no readings. Absent, denied and busy are different answers. */

/* Each takes NULL. The kernel, a filter or a security module forbade the open. */
bool open_was_denied(const struct machine *machine, const struct series *series);
/* The kernel knows no such event or mode, as opposed to forbidding it or lacking resources. */
bool open_was_unsupported(const struct machine *machine, const struct series *series);
/* The same, and no like CPU counted in that way. */
bool kind_lacks(const struct evaluation *evaluation, const struct series *series);
/* The event opened, and found no counter. */
bool found_no_counter(const struct series *series);
/* The drafts for any halt, and for those that leave a check unavailable. */
struct draft halt_draft(const struct evaluation *evaluation, const struct series *series);
struct draft no_pmu_draft(const struct evaluation *evaluation);
struct draft killed_draft(const struct evaluation *evaluation);
struct draft no_room_draft(const struct evaluation *evaluation, const struct series *series);
struct draft missing_event_draft(const struct evaluation *evaluation, const struct series *series);
struct draft no_sampling_draft(const struct series *series);
struct draft not_permitted_draft(const struct evaluation *evaluation);

/* points.c: every series of the cell that is a point of the space under some condition. */
void check_points(struct evaluation *evaluation);
void check_points_if_meaningful(struct evaluation *evaluation);
/* User-space reads are turned off, on this CPU as on its like. */
bool user_reads_are_off(const struct evaluation *evaluation, const struct series *series);

/* unproven.c. `preferred` is what each iteration should count beyond its mix, or NAN. */
void check_unproven(struct evaluation *evaluation, const struct expectation *expectation,
		    const struct series *series, double preferred);
void note_trapped_form(struct evaluation *evaluation, const struct series *series);

/* laws.c: the checks of what perf can be trusted for. */

/* "{subject} is too high {where}. It was 90% of {of}." */
struct law_claim {
	const struct law *law;
	double whole; /* that the readings are shares of */
	const char *subject, *where, *of;
	enum cause_id cause; /* if a like CPU keeps the law and this one clearly does not */
	bool is_event;	     /* so that it is unavailable if it reads 0 on all like CPUs */
	uint32_t roles;	     /* of the events that it rests on, whose own faults explain it */
};

/* The series has a reading for each attempt, and the best counts. */
void check_law(struct evaluation *evaluation, const struct series *series, struct law_claim claim);
/* The machine lacks a feature. `condition` chooses among the remedies. */
void found_absent(struct evaluation *evaluation, const char *headline, const char *condition);
/* As require_series, but a feature that is not offered or not permitted is only unavailable. */
bool require_feature(struct evaluation *evaluation, const struct series *series, const char *name);

/* checks/generic.c: the rows that `events` has for the kernel's generic events. */
#define GENERIC_ROWS 3
extern const struct event generic_rows[GENERIC_ROWS];
void generic_events_take(struct cpu_run *run);
void generic_event_evaluate(struct evaluation *evaluation);
/* The first of these roles whose generic event can be trusted here, as perf spells it; or NULL. */
const char *generic_event_to_advise(const struct evidence *evidence, const struct grid *grid,
				    const enum role *roles);
#define EVENT_TO_ADVISE(...)                                                                       \
	generic_event_to_advise(evidence, grid, (const enum role[]){ __VA_ARGS__, ROLE_NONE })
struct use_advice generic_events_advise(const struct evidence *evidence, const struct grid *grid,
					enum check check);

/* overflows.c: the cell's overflow trials. */
void check_overflows(struct evaluation *evaluation);

/* probes.c: the event on its probes under no condition. True if it counted. */
bool check_probes(struct evaluation *evaluation, bool all_probes);
/* Does every basic event that ran read 0, on every counter that was tried? */
bool pmu_is_dead(const struct grid *grid);
void found_table_changed(struct evaluation *evaluation, enum role role,
			 const struct series *measured);

#endif
