#include "tables/causes.h"

#include <stdlib.h>
#include <string.h>

#define MAX_ROWS 256

const char *const severity_names[SEVERITY_COUNT] = { "fault", "blocked", "note" };

static const char *read_lines(struct field lines)
{
	const char *text = "";

	for (size_t i = 0; i < field_length(lines, MAX_ROWS); i++)
		text = text_join(lines.arena, text, "\n", field_text(field_at(&lines, i)));
	return text;
}

static void read_cause(struct field row, struct cause *cause)
{
	static const char *const effects[RR_EFFECT_COUNT] = { "never", "always", "if-ticks",
							      "if-refused" };
	struct field remedies = field_of(&row, "remedies");

	cause->id = field_text(field_of(&row, "id"));
	cause->severity = field_choice(field_of(&row, "severity"), "severity", severity_names,
				       SEVERITY_COUNT);
	cause->blocks_rr =
		field_choice(field_of(&row, "blocks_rr"), "effect", effects, RR_EFFECT_COUNT);
	cause->remedy_count = field_length(remedies, MAX_ROWS);
	cause->remedies = arena_array(row.arena, cause->remedy_count, sizeof(*cause->remedies));
	for (size_t i = 0; i < cause->remedy_count; i++) {
		struct field remedy = field_at(&remedies, i);

		cause->remedies[i].when = field_text_or(field_of(&remedy, "when"), "");
		cause->remedies[i].text = read_lines(field_of(&remedy, "text"));
	}
}

void causes_read(struct field field, struct causes *causes)
{
	causes->count = field_length(field, MAX_ROWS);
	causes->items = arena_array(field.arena, causes->count, sizeof(*causes->items));
	for (size_t i = 0; i < causes->count; i++)
		read_cause(field_at(&field, i), &causes->items[i]);
}

const struct cause *cause_find(const struct causes *causes, const char *id)
{
	for (size_t i = 0; i < causes->count; i++)
		if (!strcmp(causes->items[i].id, id))
			return &causes->items[i];
	abort();
}
