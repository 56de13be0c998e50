/* What `discover` prints, and the table that it drafts. */
#ifndef PMUCHECK_REPORT_DISCOVERY_H
#define PMUCHECK_REPORT_DISCOVERY_H

#include "judge/discovery.h"
#include "report/report.h"

struct discoveries {
	const struct verdict *verdict; /* of the baseline: what keeps a CPU from counting at all */
	const struct audit *audit;
	const struct event_list *list; /* NULL unless a vendor's whole list was audited */
	enum status status;
	struct cpuset unmeasured; /* no event could be read there */
	struct cpuset explained;  /* a finding says what keeps these from counting */
	enum {
		DISCOVERED_NAMED, /* the events that the operands name */
		DISCOVERED_KNOWN, /* the encodings that the tables have for the vendor */
		DISCOVERED_LISTED,
	} source;
};

void render_discovery_text(const struct view *view, const struct discoveries *found);
void render_discovery_json(const struct view *view, const struct discoveries *found);
/* How many entries of the list are no core events. */
json_t *json_left_out(const struct event_list *list);
/* NULL if no event fits any role. */
json_t *draft_table(const struct audit *audit);

/* discovery_words.c: what those three share. */
extern const char *const audit_result_names[AUDIT_RESULT_COUNT];

/* A kind on which nothing could be read is left to the findings, where there are any. */
bool kind_is_shown(const struct discoveries *found, const struct audited_kind *kind);
/* "counts all branches", "was refused (EINVAL)" */
const char *measurement_words(const struct audited_kind *kind,
			      const struct measurement *measurement);
/* The same for the event on all the CPUs of its kind. */
const char *audited_event_words(const struct audited_kind *kind, const struct audited_event *event);
/* Its encoding as `discover` takes it. */
const char *audited_event_operand(const struct audited_event *event);
/* Every class that the probes have, and those other features that it counts. */
json_t *json_weights(const struct measurement *measurement);

/* What one iteration of the user's probe counts, at its longest; null if that varies; or NULL. */
json_t *json_own_probe(const struct audited_event *event);
/* Lines on that and on the odd forms of the catalogue, with at most so many on each; or NULL. */
const char *oddities_words(const struct audited_event *event, size_t most);

/* CPUs on which an event did the same. */
struct cpu_group {
	struct cpuset cpus;
	const struct measurement *measurement;
};

/* Takes the next group out of `left`, which starts as kind->measured. False if it is empty. */
bool next_cpu_group(const struct audited_kind *kind, const struct audited_event *event,
		    struct cpuset *left, struct cpu_group *group);
/* Of an event that differs or is uneven: a window that shows it, or NULL; and a command. */
const char *discrepancy_words(const struct audited_kind *kind, const struct audited_event *event);
const char *discrepancy_command(const struct audited_kind *kind, const struct audited_event *event);

#endif
