/* The parts of a report's JSON form. data/report.schema.json describes them. */
#ifndef PMUCHECK_PARTS_H
#define PMUCHECK_PARTS_H

#include "base/fields.h"
#include "base/json.h"
#include "evidence/evidence.h"
#include "machine/machine.h"

json_t *machine_write(const struct machine *machine);
void machine_read(struct field field, struct machine *machine);

json_t *request_write(const struct request *request);
void request_read(struct field field, struct request *request);

json_t *mix_write(const int32_t *counts);
/* The "each" and "once" of a row, with at most so many of anything in an iteration. */
void mix_read(const struct field *row, int32_t most, struct mix *mix);
json_t *probes_write(const struct probe *probes);
const struct probe *probes_read(struct field field);

json_t *plans_write(const struct evidence *evidence);
void plans_read(struct field field, struct evidence *evidence);

json_t *records_write(const struct evidence *evidence);
void records_read(struct field field, struct evidence *evidence, size_t file_size);

/* migrate.c: before the readings of a report are read, for each of their trials, and afterwards. */
void migrate_begin(struct evidence *evidence, const json_t *report);
/* False if the name still means what it did. */
bool migrate_trial(struct series *series, const char *name);
void migrate_finish(struct evidence *evidence, const json_t *report);

json_t *rr_run_write(const struct os_rr_run *run);
void rr_run_read(struct field field, struct os_rr_run *run);
/* NULL unless rr was tried. */
json_t *confirmation_write(const struct confirmation *confirmation);
/* The machine's CPUs and PMUs must have been read. */
void confirmation_read(struct field field, struct machine *machine);

#endif
