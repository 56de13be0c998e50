/* What any program needs of its host. Unlike os.h, this stays real under the tests' model. */
#ifndef PMUCHECK_HOST_H
#define PMUCHECK_HOST_H

#include <signal.h>
#include <stdio.h>

#include "base/cpuset.h"
#include "base/status.h"

#define MAX_FILE_SIZE (64 << 20)

/* Reads a file, or standard input for "-", and ends it with a NUL. The caller frees it. */
int host_load(const char *path, char **bytes, size_t *size);
/* The same for a file that the user named. NULL comes with an error. */
char *host_load_input(const char *path, size_t *size, struct error *error);
/* The sorted paths of a folder's regular files whose names end so, without the hidden ones. */
int host_folder(const char *folder, const char *ending, const char ***paths, size_t *count);

/* In the next three, "-" is standard output. */

/* Would host_save have somewhere to write? Asked before work whose result would be lost. */
int host_can_save(const char *path);
/*
 * Writes a plain file whole or not at all, and appends to a pipe, a device or an open descriptor
 * such as /dev/stderr. Unless `replace`, an existing file gives -EEXIST.
 */
int host_save(const char *path, const char *bytes, size_t size, bool replace);
/* Are both one plain file? As the first, "-" is standard input. */
bool host_same_file(const char *input, const char *path);

/* The same, or one name in one folder, whether or not it exists yet. */
bool host_same_place(const char *one, const char *other);
/* Would text that is printed to `stream` end up in the same file or pipe as `path`? */
bool host_stream_leads_to(FILE *stream, const char *path);

bool host_is_terminal(FILE *stream);
bool host_wants_colour(FILE *stream);

/*
 * After this, the signals that would end the program (SIGINT, SIGHUP, SIGPIPE and so on) only set
 * a flag. One that was inherited as ignored stays ignored, as nohup needs; but with
 * `always_interruptible`, SIGINT and SIGTERM are caught even then.
 */
void host_catch_ending_signals(bool always_interruptible);
bool host_interrupted(void);
/* If a signal was caught, ends the program by it, so that the parent sees what happened. */
void host_die_if_interrupted(void);
/* Those of them that are not ignored, to be blocked. */
void host_ending_signals(sigset_t *set);

/*
 * Returns only in a child, which fills in the set and exits; or NULL, with an error. If the child's
 * status is 0, the command takes this process's place on those CPUs, with its limits and signals as
 * they were. Otherwise this process exits as the child did.
 */
struct cpuset *host_choose_cpus_for(char *const *command, struct error *error);

struct host_workers {
	size_t count;
	void (*work)(void *context); /* each thread's whole life */
	void (*tick)(void *context); /* or NULL; on the calling thread, five times a second */
	void *context;
};

/* How many CPUs this process may use; 0 if that is not known. */
size_t host_cpu_count(void);
/* Returns when all have finished. Fails only if not one thread could be started. */
int host_run_workers(const struct host_workers *workers);
/*
 * Call it after joining a thread. That counts against `ulimit -u` until the kernel has released it,
 * so the next thread or child could fail to start.
 */
void host_await_release(pid_t thread_id);

#endif
