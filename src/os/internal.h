/* Shared by the files that implement os.h. */
#ifndef PMUCHECK_OS_INTERNAL_H
#define PMUCHECK_OS_INTERNAL_H

#include <errno.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <sys/types.h>

#include "os/os.h"
#include "probes/window.h"

#define SIGNAL_OVERFLOW SIGIO
/* Not SIGUSR1, SIGUSR2 or SIGALRM: batch systems send those to warn that a job's time is up. */
#define SIGNAL_DISTURB SIGURG
#define SIGNAL_DEADLINE SIGRTMIN

/* Takes errno right at the call, before anything can overwrite it. */
static inline int or_errno(long result)
{
	return result < 0 ? -errno : (int)result;
}

/* native.c, in the folder of the architecture that the program is built for */

/* With it, `as` takes every instruction. */
extern const char native_assembler_option[];
/* A bit for each type of relocation that `as` applies to a label, and lists all the same. */
extern const uint64_t native_applied_relocations;
/* The architecture and its features. */
struct os_system native_system(void);
int native_program_counter(pid_t stopped, uintptr_t *address);

/* race.c: the body of os_race. A lap is an atomic addition and 500 conditional branches. */
_Noreturn void race_run(void (*lap)(unsigned long taken));

/* event.c */
/* The one that all windows of a thread use, so that a watchpoint can be set on its word. */
struct window *window_of_thread(void);
/* Opens an event that counts user mode only. */
int event_open_raw(struct perf_event_attr *attr, int pid, int cpu, int group);
/* The event's page and `data_pages` of ring, or NULL. */
struct perf_event_mmap_page *event_map(int fd, size_t data_pages);
void event_unmap(void *page, size_t data_pages);
int event_signal_thread(int fd);
int event_decode(const struct group_reading *raw, int64_t size, struct os_reading *reading);

/* tasks.c */
struct held_cgroup {
	int fd;	    /* of its directory; or an error, which is -ESRCH if there is none */
	char *made; /* the directory, if it is ours to remove */
	sigset_t signals;
};

struct held_cgroup cgroup_hold(enum os_cgroup which);
void cgroup_release(const struct held_cgroup *held);

/* chase.c */
int chase_prepare(struct window *window, size_t bytes);

/* scratch.c */
/* The thread's scratch memory, as a window must find it. */
char *scratch_reset(void);
/* The first is the word that contended atomics work on. It has its cache line to itself. */
extern uint64_t contended_word[16];

/* ring.c */
#define RING_PAGES 2
struct os_samples ring_samples(const struct perf_event_mmap_page *ring, const struct probe *probe);

/* disturb.c */

/* Runs a prepared window. Without an event, its two read() calls fail. */
typedef int window_body(struct window *window, const struct os_event *event,
			struct os_window *result);
window_body window_between_reads;
int window_finish(const struct window *window, struct os_window *result);
int disturb_run(const struct os_event *event, const struct os_run *run, window_body *body,
		struct os_window *result);

/* signals.c */
void signal_handle(int number, void (*handler)(int), int flags);
void signal_block(int number);
/* Takes a blocked signal, if it is pending. */
bool signal_take(int number);
/* Runs a window. -EFAULT if an instruction traps. */
int signal_guard(void (*run)(struct window *window), struct window *window);

/* supervise.c: the thread enters or leaves the user's probe. */
void watch_probe(bool entering);

/* child.c */
#define CHILD_PATIENCE_MS 10000

/* Zeroed memory that children will share with us. */
void *child_share(size_t size);
/* fork(), for a child that gets this signal when the calling thread ends, however it does. */
pid_t child_start(int at_our_end);
/*
 * Reaps a child, and returns the signal that killed it, or 0. -ETIMEDOUT if it is still there after
 * so long, or once one of `signals`, which may be NULL, is pending.
 */
int child_reap(pid_t pid, int milliseconds, const sigset_t *signals);
/* The same, but a child that is still there is killed. */
int child_finish(pid_t pid, int milliseconds);

#endif
