/* Reading the kernel's small files. */
#ifndef PMUCHECK_MACHINE_FILES_H
#define PMUCHECK_MACHINE_FILES_H

#include "machine/machine.h"

/* A file's text, cleaned and without its last line feed. NULL if it cannot be read. */
const char *file_text(struct arena *arena, const char *format, ...) PRINTF(2, 3);
/* The sorted names in a directory; false if it cannot be read. */
bool directory_names(struct arena *arena, const char *path, struct lines *names);

/* Lists that grow on the heap, and are then handed to an arena. */
void lines_add(struct lines *lines, const char *line);
void lines_finish(struct arena *arena, struct lines *lines);
/* A NULL value adds nothing. */
void properties_add(struct properties *properties, const char *name, const char *value);
void properties_finish(struct arena *arena, struct properties *properties);

#endif
