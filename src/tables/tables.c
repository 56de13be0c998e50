#include "tables/tables.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ROWS 1024

static struct event *event_named(const struct tables *tables, const char *id)
{
	for (size_t i = 0; i < tables->event_count; i++)
		if (!strcmp(tables->events[i]->id, id))
			return tables->events[i];
	return NULL;
}

static struct core *core_named(const struct tables *tables, const char *name)
{
	for (size_t i = 0; i < tables->core_count; i++)
		if (!strcmp(tables->cores[i]->name, name))
			return tables->cores[i];
	return NULL;
}

/* Replaced in place, so that every core which uses the event sees the correction. */
static void add_event(struct tables *tables, struct field row)
{
	struct event event;

	event_read(row, &event);
	struct event *slot = event_named(tables, event.id);

	if (slot && slot->role != event.role)
		field_fail(field_of(&row, "role"),
			   "expected \"%s\", as in the event that it replaces",
			   role_names[slot->role]);
	if (!slot) {
		slot = arena_array(&tables->arena, 1, sizeof(*slot));
		tables->events = grow(tables->events, tables->event_count, sizeof(struct event *));
		tables->events[tables->event_count++] = slot;
	}
	*slot = event;
}

static void read_core_events(const struct tables *tables, const struct field *row,
			     struct core *core)
{
	struct field ids = field_of(row, "events"), ticks = field_of(row, "ticks");

	for (size_t i = 0; i < field_length(ids, ROLE_COUNT); i++) {
		const char *id = field_text(field_at(&ids, i));
		const struct event *event = event_named(tables, id);

		if (!event)
			field_fail(field_at(&ids, i), "no event is called '%.64s'", id);
		else if (core->events[event->role])
			field_fail(field_at(&ids, i), "a second event for the role %s",
				   role_names[event->role]);
		else
			core->events[event->role] = event;
	}
	core->ticks = ROLE_NONE;
	if (!field_given(ticks))
		return;
	core->ticks = field_choice(ticks, "role", role_names, ROLE_COUNT);
	if (!core->events[core->ticks])
		field_fail(ticks, "expected the role of one of this core's events");
}

static void add_core(struct tables *tables, struct field row)
{
	struct core core = { .layer = tables->layer };

	field_is_object(row);
	core.name = field_text(field_of(&row, "name"));
	core.vendor = field_text(field_of(&row, "vendor"));
	matches_read(field_of(&row, "match"), &core.matches);
	read_core_events(tables, &row, &core);
	core.skid = field_integer_or(field_of(&row, "skid"), 1, INT32_MAX, 0);
	quirks_read(field_of(&row, "quirks"), &core.quirks);
	core.pmu_prefix = field_text_or(field_of(&row, "pmu_prefix"), NULL);
	if (core.pmu_prefix)
		core.otherwise = field_text(field_of(&row, "otherwise"));
	core.fallback = field_flag(field_of(&row, "fallback"));
	field_text(field_of(&row, "source"));

	struct core *slot = core_named(tables, core.name);

	if (slot && !core.matches.count)
		core.matches = slot->matches;
	if (!slot) {
		slot = arena_array(&tables->arena, 1, sizeof(*slot));
		tables->cores = grow(tables->cores, tables->core_count, sizeof(struct core *));
		tables->cores[tables->core_count++] = slot;
	}
	*slot = core;
}

static bool add_rows(struct tables *tables, const struct field *root)
{
	struct field events = field_of(root, "events"), cores = field_of(root, "cores");
	const char *id;
	json_t *row;

	if (field_size(events, MAX_ROWS))
		json_object_foreach(events.json, id, row)
			add_event(tables, field_of(&events, id));
	for (size_t i = 0; i < field_length(cores, MAX_ROWS); i++)
		add_core(tables, field_at(&cores, i));
	if (field_given(field_of(root, "rr")))
		rr_table_read(field_of(root, "rr"), &tables->rr);
	return !error_is_set(root->error);
}

bool tables_add(struct tables *tables, json_t *document, struct error *error)
{
	struct field root = { .json = document, .arena = &tables->arena, .error = error };

	tables->layer++;
	if (!add_rows(tables, &root))
		return false;
	for (size_t i = 0; i < tables->core_count; i++) {
		const struct core *core = tables->cores[i];

		if (core->otherwise && !core_named(tables, core->otherwise))
			return error_set(error, "core %.64s: otherwise: no core is called '%.64s'",
					 core->name, core->otherwise);
	}
	return true;
}

bool tables_load(struct tables *tables, struct error *error)
{
	return tables_load_for(tables, ARCH_COUNT, error);
}

bool tables_load_for(struct tables *tables, enum arch arch, struct error *error)
{
	*tables = (struct tables){ 0 };
	for (const struct embedded_file *file = embedded_files; file->name; file++) {
		struct field root = { .arena = &tables->arena, .error = error };

		if (arch != ARCH_COUNT && file->arch != ARCH_COUNT && file->arch != arch)
			continue;
		root.json =
			document_parse(file->bytes, file->size, TABLE_FORMAT, TABLE_VERSION, error);
		add_rows(tables, &root);
		/* Only from here: a stranger's table must not supply the commands that we advise.
		 */
		if (field_given(field_of(&root, "causes")))
			causes_read(field_of(&root, "causes"), &tables->causes);
		json_decref(root.json);
		if (error_is_set(error))
			return error_prefix(error, "built-in %s", file->name);
	}
	return true;
}

void tables_free(struct tables *tables)
{
	free(tables->events);
	free(tables->cores);
	arena_free(&tables->arena);
	*tables = (struct tables){ 0 };
}

const struct core *tables_core_named(const struct tables *tables, const char *name,
				     struct error *error)
{
	const struct core *core = core_named(tables, name);

	if (!core && error) {
		const char **names = must(calloc(tables->core_count + 1, sizeof(*names)));

		for (size_t i = 0; i < tables->core_count; i++)
			names[i] = tables->cores[i]->name;
		text_choose("core", name, names, tables->core_count, error);
		free(names);
	}
	return core;
}

const struct core *tables_core_for(const struct tables *tables, const struct identity *identity,
				   const struct match **match)
{
	const struct core *best = NULL;
	int best_score = 0;

	for (size_t i = 0; i < tables->core_count; i++) {
		const struct core *core = tables->cores[i];
		int precedence = core->layer + (core->fallback ? 0 : tables->layer + 1);

		for (size_t j = 0; j < core->matches.count; j++) {
			int rank = match_rank(&core->matches.items[j], identity);

			if (rank && precedence * MAX_MATCH_RANK + rank > best_score) {
				best_score = precedence * MAX_MATCH_RANK + rank;
				best = core;
				*match = &core->matches.items[j];
			}
		}
	}
	return best;
}

void encodings_add(struct encoding list[MAX_CANDIDATES], size_t *count, struct encoding encoding)
{
	for (size_t i = 0; i < *count; i++)
		if (!encoding_compare(list[i], encoding))
			return;
	if (*count < MAX_CANDIDATES)
		list[(*count)++] = encoding;
}

size_t tables_candidates(const struct tables *tables, const char *vendor, enum role role,
			 struct encoding candidates[MAX_CANDIDATES])
{
	size_t count = 0;

	for (size_t i = 0; i < tables->core_count; i++) {
		if (!text_equal(tables->cores[i]->vendor, vendor))
			continue;
		for_each_role(each) {
			const struct event *event = tables->cores[i]->events[each];

			if (event && (role == each || role == ROLE_NONE))
				encodings_add(candidates, &count, event->encoding);
		}
	}
	return count;
}
