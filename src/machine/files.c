#include "machine/files.h"

#include <stdlib.h>
#include <string.h>

/* Cleaning may make a text four times as long, and a report must be able to hold it. */
#define MAX_FILE_TEXT (MAX_TEXT_LENGTH / 4)

const char *file_text(struct arena *arena, const char *format, ...)
{
	char path[512], *raw;
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(path, sizeof(path), format, arguments);
	va_end(arguments);
	if (os_read(path, &raw))
		return NULL;
	size_t length = strnlen(raw, MAX_FILE_TEXT);

	raw[length - (length && raw[length - 1] == '\n')] = '\0';
	const char *text = text_clean(arena, raw);

	free(raw);
	return text;
}

struct listing {
	struct arena *arena;
	struct lines *names;
};

static void add_name(const char *name, void *context)
{
	const struct listing *listing = context;

	lines_add(listing->names, arena_copy(listing->arena, name));
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool directory_names(struct arena *arena, const char *path, struct lines *names)
{
	*names = (struct lines){ 0 };
	int error = os_list(path, add_name, &(struct listing){ arena, names });

	if (names->count)
		qsort(names->items, names->count, sizeof(*names->items), compare_names);
	lines_finish(arena, names);
	return !error;
}

void lines_add(struct lines *lines, const char *line)
{
	lines->items = grow(lines->items, lines->count, sizeof(*lines->items));
	lines->items[lines->count++] = line;
}

void lines_finish(struct arena *arena, struct lines *lines)
{
	if (lines->items)
		arena_adopt(arena, lines->items);
}

void properties_add(struct properties *properties, const char *name, const char *value)
{
	if (!value || properties->count == MAX_PROPERTIES)
		return;
	properties->items = grow(properties->items, properties->count, sizeof(*properties->items));
	properties->items[properties->count++] = (struct property){ name, value };
}

void properties_finish(struct arena *arena, struct properties *properties)
{
	properties_sort(properties);
	if (properties->items)
		arena_adopt(arena, properties->items);
}
