/* What any program needs of its host. Unlike os.h, this stays real under the tests' model. */
#ifndef PMUCHECK_HOST_H
#define PMUCHECK_HOST_H

#include <stdio.h>

#include "base/status.h"

#define MAX_FILE_SIZE (64 << 20)

/* Reads a file, or standard input for "-", and ends it with a NUL. The caller frees it. */
int host_load(const char *path, char **bytes, size_t *size);
/* Would host_save have somewhere to write? Asked before work whose result would be lost. */
int host_can_save(const char *path);
/* Writes a file whole or not at all. Unless `replace`, an existing one gives -EEXIST. */
int host_save(const char *path, const char *bytes, size_t size, bool replace);

bool host_is_terminal(FILE *stream);
bool host_wants_colour(FILE *stream);

/* After this, SIGINT and SIGTERM only set a flag. */
void host_catch_interrupt(void);
bool host_interrupted(void);

struct host_workers {
	size_t count;
	void (*work)(void *context); /* each thread's whole life */
	void (*tick)(void *context); /* on the calling thread, five times a second meanwhile */
	void *context;
};

/* Returns when all have finished. Fails only if not one thread could be started. */
int host_run_workers(const struct host_workers *workers);

#endif
