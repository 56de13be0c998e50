
#include "judge/discovery.h"

struct audit audit_begin(const struct results *results)
{
	struct audit audit = { 0 };

	for_each_in(like, results->kinds, results->kind_count) {
		struct audited_kind kind = { .known = &(*like)->core };

		for_each_in(grid, (*like)->members, (*like)->member_count)
			if ((*grid)->cpu->presence == CPU_USABLE)
				APPEND(kind.cpus, kind.cpu_count, (*grid)->cpu);
		if (kind.cpu_count)
			APPEND(audit.kinds, audit.kind_count, kind);
	}
	return audit;
}

struct event audited_as_event(const struct audited_event *event)
{
	struct event unknown = event_for_role(ROLE_OTHER, event->named.encoding);

	unknown.config1 = event->named.config1;
	return unknown;
}

struct audited_event *audit_add_event(struct audited_kind *kind, struct named_event named)
{
	struct audited_event added = { named, .odd_forms = json_owned(json_object()),
				       .own_probe = json_owned(json_object()) };
	struct event event = audited_as_event(&added);

	added.found = unknown_event_on(&event, kind->known->row, kind->cpus[0]->pmu);
	NEW_ARRAY(added.found.measurements, kind->cpu_count);
	added.found.result = AUDIT_SKIPPED;
	APPEND(kind->events, kind->event_count, added);
	return &kind->events[kind->event_count - 1];
}

void audit_judge(struct audited_kind *kind, struct audited_event *event,
		 const struct evidence *evidence)
{
	struct record *records = arena_array(kind->cpu_count, sizeof(*records));
	struct event unknown = audited_as_event(event);

	for (size_t i = 0; i < kind->cpu_count; i++) {
		record_sort(evidence_record(evidence, kind->cpus[i]));
		records[i] = *evidence_record(evidence, kind->cpus[i]);
	}
	unknown_event_judge(&event->found, &unknown, records, kind->cpu_count, evidence->probes);
	audit_judge_oddities(event, records, kind->cpu_count, evidence->probes);
	for (size_t i = 0; i < kind->cpu_count; i++)
		if (event->found.measurements[i].behaviour != BEHAVIOUR_UNREAD)
			cpuset_add(&kind->measured, kind->cpus[i]->number);
}

struct cpuset audit_cpus(const struct audited_kind *kind)
{
	struct cpuset cpus = kind->measured;

	for (size_t i = 0; !cpuset_count(&kind->measured) && i < kind->cpu_count; i++)
		cpuset_add(&cpus, kind->cpus[i]->number);
	return cpus;
}

struct cpuset audit_unmeasured(const struct audit *audit)
{
	struct cpuset cpus = { 0 };
	bool any_events = false;

	for_each_kind(kind, audit)
		any_events |= kind->event_count != 0;
	for_each_kind(kind, audit) {
		/* A list may well be for only one of a machine's kinds of core. */
		for (size_t j = 0; (kind->event_count || !any_events) && j < kind->cpu_count; j++)
			if (!cpuset_has(&kind->measured, kind->cpus[j]->number))
				cpuset_add(&cpus, kind->cpus[j]->number);
	}
	return cpus;
}

struct cpuset audit_differing_cpus(const struct audited_kind *kind,
				   const struct audited_event *event)
{
	struct cpuset cpus = { 0 };

	for (size_t i = 0; i < kind->cpu_count; i++)
		if (event->found.measurements[i].disagrees ||
		    (event->found.tied &&
		     event->found.measurements[i].behaviour != BEHAVIOUR_UNREAD))
			cpuset_add(&cpus, kind->cpus[i]->number);
	return cpus;
}

struct cpuset audit_unread_cpus(const struct audited_kind *kind, const struct audited_event *event)
{
	struct cpuset cpus = { 0 };

	for (size_t i = 0; event->found.result < AUDIT_REFUSED && i < kind->cpu_count; i++)
		if (event->found.measurements[i].behaviour == BEHAVIOUR_UNREAD &&
		    cpuset_has(&kind->measured, kind->cpus[i]->number))
			cpuset_add(&cpus, kind->cpus[i]->number);
	return cpus;
}

size_t audit_total(const struct audited_kind *kind, enum audit_result result)
{
	size_t count = 0;

	for_each_audited(event, kind)
		count += event->found.result == result;
	return count;
}

enum status audit_status(const struct audit *audit)
{
	bool whole = true;

	for_each_kind(kind, audit) {
		for_each_audited(event, kind) {
			struct cpuset missed = audit_unread_cpus(kind, event);

			if (event->found.result == AUDIT_DIFFERS)
				return STATUS_FAULT;
			whole &= !cpuset_count(&missed);
		}
	}
	return whole ? STATUS_PASS : STATUS_UNMEASURED;
}
