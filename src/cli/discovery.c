#include <stdlib.h>

#include "cli/command.h"
#include "evidence/parts.h"
#include "measure/point.h"
#include "measure/sweep.h"

/* More would only make a large machine slower. */
#define MAX_WITNESSES 7

/* Like CPUs share rows, so an event may unfold to as many readings as a file of this size. */
#define SAVED_BYTES_PER_CPU 4096

static const char *const source_names[] = { "named", "known", "listed" };

struct job {
	struct evidence evidence; /* with records for this event only */
	struct event event;
	struct quirks quirks;
	bool thorough;
	bool named; /* by the user, who wants to know more of it than of each in a long list */
};

/* The readings of a first look stay, after those of a thorough one. */
static void measure_event(struct cpu_run *run, void *context)
{
	const struct job *job = context;
	struct record *record = run->record, own = { 0 };

	run->record = &own;
	run->check = CHECK_EVENTS;
	run->core.ticks = ROLE_NONE;
	expectation_init(run->expected, &job->event, &own, job->evidence.probes);
	run->core.quirks = job->quirks;
	unknown_event_take(run, run->expected, job->thorough);
	unknown_event_take_further(run, run->expected, job->named);
	for (size_t i = 0; i < record->count; i++) {
		record->series[i].check = CHECK_SOAK;
		record_add(&own, &record->series[i]);
	}
	free(record->series);
	*record = own;
}

/* The CPUs that seem to disagree, and some that do not. False if all agree. */
static bool choose_for_second_look(const struct audited_kind *kind,
				   const struct unknown_event *found, struct cpuset *cpus)
{
	size_t witnesses = 0;
	bool any = false;

	*cpus = (struct cpuset){ 0 };
	for (size_t i = 0; found->has_reference && i < kind->cpu_count; i++) {
		bool agrees = matches_reference(found, &found->measurements[i]);

		any |= !agrees && found->measurements[i].behaviour;
		if (agrees ? witnesses++ < MAX_WITNESSES
			   : found->measurements[i].behaviour != BEHAVIOUR_UNREAD)
			cpuset_add(cpus, kind->cpus[i]->number);
	}
	return any;
}

static bool sweep_event(struct invocation *invocation, struct audited_kind *kind,
			struct audited_event *event, struct job *job)
{
	struct cpuset cpus = { 0 };
	bool done = true;

	job->event = audited_as_event(event);
	job->thorough = false;
	job->quirks = kind->known->quirks;
	for (size_t i = 0; i < kind->cpu_count && !job->evidence.machine.environment.survey.killed;
	     i++)
		cpuset_add(&cpus, kind->cpus[i]->number);
	for (int look = 0;
	     done && look < 2 && (!look || choose_for_second_look(kind, &event->found, &cpus));
	     look++) {
		job->thorough = look;
		done = on_each_cpu(&cpus, measure_event, job, &job->evidence, &invocation->error);
		audit_judge(kind, event, &job->evidence);
	}
	return done;
}

json_t *discovery_begin(const struct discoveries *found)
{
	return json_owned(
		JSON_OBJECT({ "source", json_string(source_names[found->source]) },
			    { "left_out", found->list ? json_left_out(found->list) : NULL },
			    { "events", json_array() }));
}

bool sweep_events(struct invocation *invocation, struct audit *audit)
{
	json_t *saved = json_object_get(invocation->evidence.discovery, "events");
	struct job job = { .evidence = invocation->evidence, .named = invocation->operand_count };
	bool done = true;

	for_each_kind(kind, audit) {
		uint64_t start = os_now();

		for (size_t i = 0; done && i < kind->event_count; i++) {
			const struct named_event *named = &kind->events[i].named;
			BLOCK_ARENA(readings);

			evidence_make_room(&job.evidence);
			if (i % 16 == 15 && progress_display(invocation))
				progress_display(invocation)(&(struct progress){
					i, kind->event_count, -1, "events", os_now() - start });
			done = named->problem ||
			       sweep_event(invocation, kind, &kind->events[i], &job);
			if (saved)
				JSON_APPEND(
					saved, { "kind", json_integer(kind - audit->kinds) },
					{ "name", json_text(named->name) },
					{ "config", json_string(encoding_text(named->encoding)) },
					{ "config1", json_hex(named->config1) },
					{ "problem", json_text(named->problem) },
					{ "evidence", records_write(&job.evidence) });
			for_each_in(record, job.evidence.records, job.evidence.machine.cpu_count)
				record_finish(record);
		}
	}
	clear_progress();
	return done;
}

static void read_event(struct field row, struct audit *audit, struct evidence readings)
{
	size_t place =
		(size_t)field_integer(field_of(&row, "kind"), 0, (int64_t)audit->kind_count - 1);
	struct named_event named = { .name = field_text_or(field_of(&row, "name"), NULL),
				     .encoding = encoding_read(field_of(&row, "config")),
				     .config1 = field_hex(field_of(&row, "config1"), UINT64_MAX),
				     .problem = field_text_or(field_of(&row, "problem"), NULL) };

	if (error_is_set(row.error))
		return;
	struct audited_event *event = audit_add_event(&audit->kinds[place], named);
	BLOCK_ARENA(scratch);

	evidence_make_room(&readings);
	records_read(field_of(&row, "evidence"), &readings,
		     readings.machine.cpu_count * SAVED_BYTES_PER_CPU);
	if (!named.problem && !error_is_set(row.error))
		audit_judge(&audit->kinds[place], event, &readings);
}

bool discovery_read(struct discoveries *found, struct audit *audit, struct event_list *list,
		    struct evidence *evidence, struct error *error)
{
	struct field root = { .json = evidence->discovery, .key = "discovery", .error = error };
	struct field events = field_of(&root, "events"), left_out = field_of(&root, "left_out");
	size_t *counts[] = { &list->metric_count, &list->metric_groups, &list->uncore,
			     &list->other };
	static const char *const keys[] = { "metrics", "metric_groups", "uncore", "other" };

	found->source = field_choice(field_of(&root, "source"), "source", source_names,
				     ARRAY_SIZE(source_names));
	found->list = field_given(left_out) ? list : NULL;
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		*counts[i] =
			(size_t)field_integer_or(field_of(&left_out, keys[i]), 0, INT32_MAX, 0);
	for_each_field(row, events, (size_t)MAX_PMUS * MAX_LISTED_EVENTS)
		read_event(row, audit, *evidence);
	return !error_is_set(error);
}
