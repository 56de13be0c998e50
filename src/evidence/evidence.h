/* Evidence: what was asked, of which machine, and every reading. It holds no verdict. */
#ifndef PMUCHECK_EVIDENCE_H
#define PMUCHECK_EVIDENCE_H

#include "evidence/series.h"
#include "machine/machine.h"
#include "tables/plan.h"

#define REPORT_FORMAT "pmucheck-report"
#define REPORT_VERSION 1
#define MAX_USER_TABLES 16
#define MAX_PROBES 64
#define MAX_SOAK_MS (INT64_C(30) * 24 * 3600 * 1000)

struct user_table {
	const char *name; /* of its file, without the folder */
	json_t *document;
};

struct request {
	struct cpuset cpus;
	enum level level;
	bool checks[CHECK_TOTAL], required[CHECK_TOTAL];
	bool ticks_only; /* count only the event that rr would */
	struct overrides overrides;
	struct user_table tables[MAX_USER_TABLES];
	size_t table_count;
	const char *rr_version; /* NULL: that of the survey */
	int jobs;
	int64_t soak_ms;
	bool load;
	struct encoding candidates[MAX_CANDIDATES]; /* for `discover`; none: the vendor's */
	size_t candidate_count;
};

/* The series of one CPU. */
struct record {
	struct series *series;
	size_t count;
};

#define for_each_series(item, record)                                                              \
	for (const struct series *item = (record)->series;                                         \
	     (item) && (item) < (record)->series + (record)->count; (item)++)

struct evidence {
	struct arena arena;
	const char *version, *time; /* of the pmucheck that measured, and when it did */
	const char *label;
	struct request request;
	struct machine machine;
	const struct probe *probes; /* with their mixes as they ran */
	struct record *records;	    /* one for each of machine.cpus */
	int64_t soaked_ms;
};

/* Takes over the series and its bins. */
void record_add(struct record *record, const struct series *series);
/* Into the order of series_compare, on which the judge and the folding rely. */
void record_sort(struct record *record);
/* The last series of a check's trial, which is the longest or the latest; or NULL. */
const struct series *record_find(const struct record *record, enum check check, const char *trial);

/* As options, each after a space. With a PMU, only those that bear on it. */
const char *request_overrides_text(struct arena *arena, const struct request *request,
				   const struct pmu *pmu);

/* Named by --require or --event, so that a CPU cannot pass without it. `role` may be ROLE_TICKS. */
bool request_insists_on(const struct request *request, const struct plan *plan, enum role role);
/* Does `count` take this role through the grid? */
bool request_counts(const struct request *request, const struct plan *plan, enum role role);

struct record *evidence_record(const struct evidence *evidence, const struct cpu *cpu);
void evidence_free(struct evidence *evidence);
/* The embedded tables with the request's laid over them, checked against the request. */
bool evidence_load_tables(const struct evidence *evidence, struct tables *tables,
			  struct error *error);

void evidence_plan(const struct evidence *evidence, const struct tables *tables,
		   const struct cpu *cpu, struct plan *plan);

/* Adds the evidence's fields to a report. */
void evidence_write(const struct evidence *evidence, json_t *report);
bool evidence_read(struct evidence *evidence, const char *bytes, size_t size, struct error *error);

/* The parts of those two. */
json_t *machine_write(const struct machine *machine);
void machine_read(struct field field, struct machine *machine);
json_t *request_write(const struct request *request);
void request_read(struct field field, struct request *request);
json_t *records_write(const struct evidence *evidence);
void records_read(struct field field, struct evidence *evidence);

#endif
