/* The words that all formats share. */
#ifndef PMUCHECK_SUMMARY_H
#define PMUCHECK_SUMMARY_H

#include "report/layout.h"
#include "report/report.h"

enum summary_column {
	COLUMN_CPUS,
	COLUMN_PMU,
	COLUMN_CORE,
	COLUMN_INSTRUCTIONS,
	COLUMN_BRANCHES,
	COLUMN_TICKS,
	COLUMN_OTHERS,
	COLUMN_OVERFLOW,
	COLUMN_VERDICT,
	COLUMN_COUNT
};

/* answer.c */
const char *answer_counters(const struct verdict *verdict);
/* "Next: " and a command, or else a few words; nothing if nothing is left to do. */
void print_next(const struct view *view, const struct verdict *verdict);

/* A row for each set of like CPUs that did alike; without the columns that would be empty. */
struct table summary_table(const struct verdict *verdict);
/* "19 of 20 CPUs count exactly (...).", and lines on the events if not all are exact. */
const char *summary_count(const struct verdict *verdict);
/* ", but ticks miscount": what a pass must not be taken to say. May be empty. */
const char *summary_caveat(const struct verdict *verdict);
/* Every event that was planned on the CPUs that passed is exact. */
bool summary_is_exact(const struct verdict *verdict);
/* A ROLE_BIT for each role whose events are exact on all the CPUs that passed. */
uint32_t summary_exact_roles(const struct verdict *verdict);
/* "quick level", or "selected checks" */
const char *summary_level(const struct verdict *verdict);
/* Lines on what was checked and what was not. */
const char *summary_coverage(const struct verdict *verdict);
/* "CPU 3 (offline)": the CPUs that the run left out, with those left out `by_choice`; or NULL. */
const char *summary_other_cpus(const struct verdict *verdict, bool by_choice);
const char *summary_rr(const struct verdict *verdict);
/* The distinct causes that keep rr off some CPU. */
struct lines summary_blockers(const struct verdict *verdict);

/* Its CPUs, its headline and its evidence. */
const char *finding_message(const struct finding *finding);

enum depth {
	DEPTH_TITLE, /* and the command that reproduces a fault */
	DEPTH_EVIDENCE,

	DEPTH_REMEDY,
};

/* The whole finding; but a remedy that `below`, which may be NULL, has too is left to that. */
enum depth depth_above(const struct finding *finding, const struct finding *below);
/* The command that writes a C program for the finding; NULL if none does. */
const char *reproducer_command(const struct verdict *verdict, const struct finding *finding);
void print_finding(const struct view *view, const struct finding *finding, enum depth depth);

/* Those that `is_shown`, with a remedy that several in a row have given once, after the last. */
void print_findings(const struct view *view, const struct verdict *verdict,
		    bool (*is_shown)(const struct view *view, const struct verdict *verdict,
				     const struct finding *finding));

/* A check is listed if it was selected, but for the baseline, which is part of the others. */
bool check_is_listed(const struct verdict *verdict, enum check check);

/* coverage.c: " (flops: unconfirmed)", for the cells of a check that are not simply right. */
const char *check_caveat(const struct grid *grid, enum check check);

/* header.c: the machine. `quote` is applied to each text that comes from it. */
#define HEADER_LINES 4

struct header_line {
	const char *title, *text;
};

typedef char *quoter(const char *text);

void summary_header(const struct verdict *verdict, quoter *quote,
		    struct header_line lines[HEADER_LINES]);

/* sheet.c: the grid of each kind of core, in Markdown. */
void print_grids(const struct view *view, const struct verdict *verdict);

/* uses.c */
void print_uses(const struct view *view, const struct verdict *verdict);

/* For each use, its worst result on any CPU; or NULL. */
json_t *json_worst_uses(const struct verdict *verdict);
const char *answer_uses(const struct verdict *verdict);
/* NULL if the run has a result for none. */
json_t *json_uses(const struct verdict *verdict, const struct grid *grid);
const char *uses_not_checked(const struct verdict *verdict);

/* soak.c */
void print_soak(const struct view *view, const struct verdict *verdict);
json_t *soak_json(const struct grid *grid);

/* readings.c: every expected and measured value. */
void print_readings(const struct view *view, const struct verdict *verdict);

/* json.c */
json_t *json_rr(const struct verdict *verdict);
/* NULL without --baseline. */
json_t *json_baseline(const struct view *view);
json_t *json_findings(const struct verdict *verdict);
json_t *json_pmus(const struct verdict *verdict, bool judged);
json_t *json_cpus(const struct verdict *verdict, bool judged);

#endif
