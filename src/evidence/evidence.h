/* Evidence: what was asked, of which machine, what was planned, and every reading. No verdict. */
#ifndef PMUCHECK_EVIDENCE_H
#define PMUCHECK_EVIDENCE_H

#include "evidence/catalogue.h"
#include "evidence/record.h"
#include "evidence/request.h"

#define REPORT_FORMAT "pmucheck-report"
#define REPORT_VERSION 1

#define MAX_PROBES 64
/* A core's events, and those that the kernel or the command line adds. */
#define MAX_EVENTS (MAX_CORE_EVENTS + ROLE_COUNT)

/* The checks that were to run on one event of a CPU. */
struct planned_event {
	const char *name;
	uint32_t checks;
};

struct plan {
	const struct planned_event *events;
	size_t count;
	/* How many series each check made. With fewer in the record, its cells are unmeasured. */
	uint16_t series[CHECK_TOTAL];
};

struct evidence {
	const char *version, *time; /* of the pmucheck that measured, and when it did */
	const char *label;
	struct request request;
	struct machine machine;
	const struct probe *probes; /* those that the machine can run, with their mixes */
	struct catalogue *catalogue;
	/* One of each for each of machine.cpus. */
	struct plan *plans;
	struct record *records;
	int64_t (*times)[CHECK_TOTAL]; /* the microseconds that each check took; 0 if not known */
	uint32_t later_checks;	       /* that the release which measured did not have yet */
	json_t *as_saved;  /* of an older report: the fields that were migrated, unchanged */
	json_t *discovery; /* what `discover` added to the report; or NULL */
	int64_t soaked_ms;
};

/* Gives each CPU an empty record and plan. */
void evidence_make_room(struct evidence *evidence);
struct record *evidence_record(const struct evidence *evidence, const struct cpu *cpu);
struct plan *evidence_plan(const struct evidence *evidence, const struct cpu *cpu);

int64_t *evidence_times(const struct evidence *evidence, const struct cpu *cpu);

/* The embedded tables with the request's laid over them, checked against the request; or NULL. */
const struct tables *evidence_load_tables(const struct evidence *evidence, struct error *error);

/* Adds the evidence's fields to a report. */
void evidence_write(const struct evidence *evidence, json_t *report);
bool evidence_read(struct evidence *evidence, const char *bytes, size_t size, struct error *error);

#endif
