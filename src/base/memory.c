#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"

void *must(void *allocation)
{
	if (!allocation) {
		fputs("pmucheck: out of memory\n", stderr);
		exit(STATUS_USAGE);
	}
	return allocation;
}

void *grow(void *array, size_t count, size_t size)
{
	/* The capacity is the next power of two, so nobody has to store it. */
	if (count & (count - 1))
		return array;
	return must(reallocarray(array, count ? 2 * count : 1, size));
}

void *arena_adopt(struct arena *arena, void *allocation)
{
	arena->blocks = grow(arena->blocks, arena->count, sizeof(*arena->blocks));
	arena->blocks[arena->count++] = must(allocation);
	return allocation;
}

void *arena_array(struct arena *arena, size_t count, size_t size)
{
	return arena_adopt(arena, calloc(count ? count : 1, size));
}

char *arena_copy(struct arena *arena, const char *text)
{
	return text ? arena_adopt(arena, strdup(text)) : NULL;
}

char *arena_vprintf(struct arena *arena, const char *format, va_list arguments)
{
	char *text;

	return arena_adopt(arena, vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

char *arena_printf(struct arena *arena, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = arena_vprintf(arena, format, arguments);
	va_end(arguments);
	return text;
}

void arena_free(struct arena *arena)
{
	for (size_t i = 0; i < arena->count; i++)
		free(arena->blocks[i]);
	free(arena->blocks);
	*arena = (struct arena){ 0 };
}
