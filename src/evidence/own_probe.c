#include <string.h>

#include "evidence/own_probe.h"

bool own_probe_state(struct own_probe *probe, const char *event, int64_t count, struct error *error)
{
	enum role role = role_of_event_name(event);

	if (role == ROLE_NONE &&
	    text_choose("role", event, role_names, ARRAY_SIZE(role_names), error) < 0)
		return false;
	if (!role_info(role)->probe_sets)
		return error_set(error, "%s have no exact count to expect", role_info(role)->words);
	if (count > MAX_BODY_COUNT)
		return error_set(error, "%s: expected a count of at most %d", event,
				 MAX_BODY_COUNT);
	for_each_in(stated, probe->stated, probe->stated_count)
		if (text_equal(stated->event, event))
			return stated->count == count ||
			       error_set(error, "%s is given two different counts", event);
	if (probe->stated_count == MAX_STATED)
		return error_set(error, "at most %d counts can be given", MAX_STATED);
	probe->stated[probe->stated_count++] = (struct stated_count){ text_copy(event), count };
	return true;
}

bool count_is_stated_for(const struct stated_count *stated, const struct event *event,
			 enum role ticks)
{
	return text_equal(stated->event, event->name) ||
	       (event->role == ticks && text_equal(stated->event, role_names[ROLE_TICKS]));
}

json_t *own_probe_write(const struct own_probe *probe)
{
	json_t *counts = probe->name ? json_object() : NULL;

	for_each_in(stated, probe->stated, probe->stated_count)
		json_object_set_new(counts, stated->event, json_integer(stated->count));
	return counts ? JSON_OBJECT({ "name", json_string(probe->name) },
				    { "checksum", json_hex(probe->checksum) }, { "expect", counts })
		      : NULL;
}

void own_probe_read(struct field field, struct own_probe *probe)
{
	struct field counts = field_of(&field, "expect");
	struct error problem = { 0 };
	const char *event;
	json_t *unused;

	if (!field_given(field))
		return;
	/* It goes into suggested commands, and a run saves no directory with it. */
	probe->name = basename(field_text(field_of(&field, "name")));
	probe->checksum = (uint32_t)field_hex(field_of(&field, "checksum"), UINT32_MAX);
	if (!field_is_object(counts) || !field_size(counts, MAX_STATED))
		return;
	json_object_foreach(counts.json, event, unused)
		if (!own_probe_state(probe, event,
				     field_integer(field_of(&counts, event), 0, MAX_BODY_COUNT),
				     &problem))
			field_fail(counts, "%s", problem.message);
}
