#include <inttypes.h>
#include <math.h>

#include "report/discovery.h"
#include "results/words.h"

const char *const audit_result_names[AUDIT_RESULT_COUNT] = {
	[AUDIT_DIFFERS] = "differs",	   [AUDIT_UNEVEN] = "uneven", [AUDIT_EXACT] = "exact",
	[AUDIT_REPEATABLE] = "repeatable", [AUDIT_VARIES] = "varies", [AUDIT_UNMOVED] = "unmoved",
	[AUDIT_REFUSED] = "refused",	   [AUDIT_UNREAD] = "unread", [AUDIT_SKIPPED] = "skipped",
};

bool kind_is_shown(const struct discoveries *found, const struct audited_kind *kind)
{
	return cpuset_count(&kind->measured) ||
	       !cpuset_has(&found->explained, kind->cpus[0]->number);
}

static const char *unread_words(const struct measurement *measurement)
{
	if (measurement->halt == HALT_OPEN)
		return textf("was refused by the kernel (%s)", errno_name(measurement->error));
	if (measurement->halt == HALT_SHORT_READ || measurement->halt == HALT_NOT_RUNNING)
		return "got no counter";
	return textf("could not be read (%s)", measurement->error
						       ? errno_name(measurement->error)
						       : "the thread could not stay on its CPU");
}

const char *measurement_words(const struct audited_kind *kind,
			      const struct measurement *measurement)
{
	struct event event = measured_event(measurement, (struct encoding){ 0 });
	bool inflated = measurement->interrupts == INTERRUPTS_ADD;

	switch (measurement->behaviour) {
	case BEHAVIOUR_EXACT:
		return textf("counts %s%s",
			     weights_words(event.weights, kind->cpus[0]->identity.arch),
			     inflated ? "; interrupts add to it" : "");
	case BEHAVIOUR_UNMOVED:
		return inflated ? "no probe moves it, but interrupts do" : "no probe moves it";
	case BEHAVIOUR_REPEATABLE:
		return "repeats its readings, but they fit no integer weights";
	case BEHAVIOUR_VARIES:
		return "varies from one run of a probe to the next";
	default:
		return unread_words(measurement);
	}
}

const char *audited_event_words(const struct audited_kind *kind, const struct audited_event *event)
{
	struct cpuset differing = audit_differing_cpus(kind, event), others = kind->measured;

	switch (event->found.result) {
	case AUDIT_DIFFERS:
		return textf("differs %s %s", event->found.tied ? "between" : "on",
			     text_cpus(&differing));
	case AUDIT_UNEVEN:
		cpuset_subtract(&others, &differing);
		return textf("is not the same on %s as on %s", text_cpus(&differing),
			     text_cpus(&others));
	case AUDIT_VARIES:
		return text_join(
			measurement_words(kind,
					  &(struct measurement){ .behaviour = BEHAVIOUR_VARIES }),
			"; ",
			event->found.row && event->found.row->erratum ? "it has a known erratum"
								      : NULL);
	case AUDIT_SKIPPED:
		return event->named.problem;
	default:
		return measurement_words(kind, &event->found.reference);
	}
}

const char *audited_event_operand(const struct audited_event *event)
{
	if (event->named.config1)
		return textf("config=0x%" PRIx64 ",config1=0x%" PRIx64,
			     event->named.encoding.config, event->named.config1);
	return encoding_text(event->named.encoding);
}

json_t *json_weights(const struct measurement *measurement)
{
	json_t *object = json_object();

	for_each_feature(feature)
		if (measurement->weights[feature] >= (feature >= CLASS_COUNT))
			json_object_set_new(object, feature_names[feature],
					    json_integer(measurement->weights[feature]));
	return object;
}

static bool same_behaviour(const struct measurement *a, const struct measurement *b)
{
	if (!measurement_has_weights(a))
		return a->behaviour == b->behaviour && a->halt == b->halt && a->error == b->error;
	return measurements_agree(a, b) &&
	       a->weights[CLASS_SYSTEM_CALL] == b->weights[CLASS_SYSTEM_CALL] &&
	       (a->interrupts == INTERRUPTS_ADD) == (b->interrupts == INTERRUPTS_ADD);
}

bool next_cpu_group(const struct audited_kind *kind, const struct audited_event *event,
		    struct cpuset *left, struct cpu_group *group)
{
	*group = (struct cpu_group){ 0 };
	for (size_t i = 0; i < kind->cpu_count; i++) {
		if (!cpuset_has(left, kind->cpus[i]->number))
			continue;
		if (!group->measurement)
			group->measurement = &event->found.measurements[i];
		if (same_behaviour(group->measurement, &event->found.measurements[i]))
			cpuset_add(&group->cpus, kind->cpus[i]->number);
	}
	cpuset_subtract(left, &group->cpus);
	return group->measurement;
}

const char *discrepancy_words(const struct audited_kind *kind, const struct audited_event *event)
{
	const struct discrepancy *found = &event->found.discrepancy;

	if (!found->probe || event->found.result > AUDIT_UNEVEN)
		return NULL;
	return textf("Over %" PRId64 " iterations of %s%s, CPU %d read %s instead of %s.",
		     found->iterations, probe_words(found->probe),
		     found->interrupted ? ", with interrupts" : "", kind->cpus[found->cpu]->number,
		     range_words(found->got), range_words(found->expected));
}

const char *discrepancy_command(const struct audited_kind *kind, const struct audited_event *event)
{
	struct cpuset cpus = audit_differing_cpus(kind, event);

	for (size_t i = 0; i < kind->cpu_count; i++)
		if (event->found.measurements[i].thorough &&
		    matches_reference(&event->found, &event->found.measurements[i]))
			cpuset_add(&cpus, kind->cpus[i]->number);
	return textf("pmucheck discover --cpus %s %s", text_cpu_list(&cpus),
		     audited_event_operand(event));
}

json_t *json_own_probe(const struct audited_event *event)
{
	json_t *count = NULL, *each;
	const char *iterations;

	json_object_foreach(event->own_probe, iterations, each)
		count = !count || json_is_null(each) || !json_is_null(count) ? each : count;
	return count;
}

/* Forms with the same excess share a line. */
const char *oddities_words(const struct audited_event *event, size_t most)
{
	json_t *lines = json_owned(json_object()), *value, *own = json_own_probe(event);
	const char *text = NULL, *key;

	json_object_foreach(event->odd_forms, key, value) {
		const char *how =
			excess_words(json_is_null(value) ? NAN : json_real_value(value), "that");

		if (!json_object_get(lines, how))
			json_object_set_new(lines, how, json_array());
		json_array_append_new(json_object_get(lines, how), json_string(key));
	}
	json_object_foreach(lines, key, value) {
		TEXT_ADD(text, "\n", "It %s on", key);
		for (size_t i = 0; i < json_array_size(value) && i < most; i++)
			TEXT_ADD(text, i ? ", " : " ", "`%s`",
				 json_string_value(json_array_get(value, i)));
		if (json_array_size(value) > most)
			TEXT_ADD(text, " ", "and %zu more, which --verbose shows",
				 json_array_size(value) - most);
		text = textf("%s.", text);
	}
	if (own)
		text = text_join(text, "\n",
				 json_is_null(own)
					 ? "On your probe its count varies."
					 : textf("One iteration of your probe counts %.10g.",
						 json_real_value(own)));
	return text;
}
