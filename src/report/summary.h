/* The words that all formats share. Strings belong to the arena. */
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
	COLUMN_OVERFLOW,
	COLUMN_VERDICT,
	COLUMN_COUNT
};

/* A row for each set of like CPUs that did alike; without the columns that would be empty. */
struct table summary_table(struct arena *arena, const struct verdict *verdict);
/* "19 of 20 CPUs count exactly (...)." */
const char *summary_count(struct arena *arena, const struct verdict *verdict);
/* Lines on what was checked and what was not. */
const char *summary_coverage(struct arena *arena, const struct verdict *verdict);
const char *summary_rr(struct arena *arena, const struct verdict *verdict);
/* The distinct causes that keep rr off some CPU. */
size_t summary_blockers(const struct verdict *verdict, const char **causes, size_t room);

#define MAX_BLOCKERS 64

/* Its CPUs, its headline and its evidence. */
const char *finding_message(struct arena *arena, const struct finding *finding);

enum depth {
	DEPTH_TITLE, /* and the command that reproduces a fault */
	DEPTH_EVIDENCE,
	DEPTH_REMEDY,
};

void print_finding(const struct view *view, const struct finding *finding, enum depth depth);

/* A check is listed if it was selected, but for the baseline, which is part of the others. */
bool check_is_listed(const struct verdict *verdict, enum check check);

/* soak.c */
void print_soak(const struct view *view, const struct verdict *verdict);
json_t *soak_json(const struct cpu_verdict *cpu);

/* readings.c: every expected and measured value. */
void print_readings(const struct view *view, const struct verdict *verdict);

/* json.c */
json_t *json_findings(struct arena *arena, const struct verdict *verdict);
json_t *json_pmus(const struct verdict *verdict, bool judged);
json_t *json_cpus(struct arena *arena, const struct verdict *verdict, bool judged);

#endif
