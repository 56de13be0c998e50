/* What `discover` found: each of many events, on each kind of CPU. */
#ifndef PMUCHECK_JUDGE_DISCOVERY_H
#define PMUCHECK_JUDGE_DISCOVERY_H

#include "lists/names.h"
#include "plan/core_events.h"
#include "results/results.h"
#include "results/unknown_event.h"

struct audited_event {
	struct named_event named;
	struct unknown_event found;
	/* What each iteration counts beyond the weights, or null if that varies: */
	json_t *odd_forms; /* by the name of each batch for which it is not 0 */
	json_t *own_probe; /* by the number of iterations */
};

/* As the runner and the judge take it. */
struct event audited_as_event(const struct audited_event *event);

/* The selected CPUs that have one PMU and one identity. */
struct audited_kind {
	const struct cpu **cpus;
	size_t cpu_count;
	const struct core_events *known; /* what the tables say of it */
	struct audited_event *events;
	size_t event_count;
	struct cpuset measured; /* the CPUs on which some event was read */
};

struct audit {
	struct audited_kind *kinds;
	size_t kind_count;
};

#define for_each_audited(item, kind) for_each_in(item, (kind)->events, (kind)->event_count)
#define for_each_kind(item, audit) for_each_in(item, (audit)->kinds, (audit)->kind_count)

/* The kinds that have a usable CPU, as yet without events. */
struct audit audit_begin(const struct results *results);
/* Judges the readings that each of the kind's CPUs has of an event, in the evidence's records. */
void audit_judge(struct audited_kind *kind, struct audited_event *event,
		 const struct evidence *evidence);
struct audited_event *audit_add_event(struct audited_kind *kind, struct named_event named);
/* Those on which some event was read; if there are none, all of them. */
struct cpuset audit_cpus(const struct audited_kind *kind);
/* The CPUs on which no event at all could be read, though there were events for them. */
struct cpuset audit_unmeasured(const struct audit *audit);
/* The CPUs that differ from the reference in this event. */
struct cpuset audit_differing_cpus(const struct audited_kind *kind,
				   const struct audited_event *event);
/* The CPUs on which this event could not be read, though it was read on like CPUs. */
struct cpuset audit_unread_cpus(const struct audited_kind *kind, const struct audited_event *event);
/* How many of the kind's events have this result. */
size_t audit_total(const struct audited_kind *kind, enum audit_result result);
/* As far as the events go: a fault if one differs, and unmeasured if one has unread CPUs. */
enum status audit_status(const struct audit *audit);

/* oddities.c: goes on from unknown_event_judge(), with the same records. */
void audit_judge_oddities(struct audited_event *event, const struct record *records, size_t count,
			  const struct probe *probes);

/* roles.c */
/* The event that serves a role best, or NULL. `role` may be ROLE_TICKS. */
const struct audited_event *audit_best(const struct audited_kind *kind, enum role role);
/* The role that rr could count, or ROLE_NONE. */
enum role audit_ticks(const struct audited_kind *kind);
/* The event for flops that counts most features outside `covered`, or NULL. */
const struct audited_event *audit_next_flops(const struct audited_kind *kind, uint64_t covered);

#endif
