/*
 * Everything that pmucheck asks of the kernel and the CPU, offered as whole experiments, so that
 * the tests can stand in for it (tests/model). A function that can fail returns a negative errno.
 * "The thread" is the calling one; several threads may call at once, each with its own events.
 */
#ifndef PMUCHECK_OS_H
#define PMUCHECK_OS_H

#include "base/cpuset.h"
#include "probes/form.h"

/* The machine */

struct os_system {
	enum arch arch;
	char release[65];	      /* of the kernel */
	char build[65];		      /* as `uname -v` */
	uint64_t page_size, lockable; /* bytes; the second is RLIMIT_MEMLOCK */
	bool lse;		      /* arm64: HWCAP_ATOMICS */
};

/* A PMU's general-purpose counters. Either number is 0 if it is not known. */
struct os_counters {
	int number, bits;
};

struct os_cpuid {
	char vendor[13];
	char brand[49];
	uint32_t family, model, stepping; /* display values: base and extended together */
	uint32_t hybrid;		  /* leaf 0x1A's EAX, or 0 */
	bool guest;			  /* leaf 1's hypervisor bit */
	const char *hypervisor;		  /* a name such as "kvm", or NULL */
	uint32_t extensions; /* the bits of probe.needs that both the CPU and the kernel allow */
	struct capabilities capabilities;
	struct os_counters counters;
};

typedef void os_visitor(const char *text, void *context);

void os_describe(struct os_system *system);
/* A file of /sys, /proc or the like, whole and NUL-terminated. The caller frees it. */
int os_read(const char *path, char **text);
/* Visits the names in a directory, in any order, without "." and "..". */
int os_list(const char *path, os_visitor *visit, void *context);
/* Visits the kernel's log, line by line, without level or time stamp. */
int os_kernel_log(os_visitor *visit, void *context);
/* Raises the process's limit on open files as far as it may, and returns it. */
uint64_t os_file_limit(void);

/* The thread's affinity: before it is first pinned, the CPUs that the process may use. */
int os_allowed_cpus(struct cpuset *cpus);
int os_pin(int cpu);
int os_current_cpu(void);
/* Identifies the x86 CPU that the thread is on. Elsewhere it fails, with only the capabilities. */
int os_cpuid(struct os_cpuid *id);
/* How often the thread has left its CPU so far, willingly or not. */
uint64_t os_context_switches(void);

/* Watches the clock until the thread has run so long. Returns how often it was interrupted. */
int64_t os_interruptions(uint64_t nanoseconds);
uint64_t os_now(void);	    /* monotonic nanoseconds */
uint64_t os_cpu_time(void); /* nanoseconds for which this thread has run */
void os_sleep(uint64_t nanoseconds);
int64_t os_wall_time(void); /* seconds since 1970 */

/* How a command of the rr on PATH ended. */

enum os_rr_end {
	OS_RR_WORKED,
	OS_RR_NOT_RUN,	    /* `code` is an errno or 0, and `said` is our own reason */
	OS_RR_EXITED,	    /* `code` is its status */
	OS_RR_KILLED,	    /* `code` is the signal */
	OS_RR_TIMED_OUT,    /* and was killed */
	OS_RR_WRONG_OUTPUT, /* it exited 0 without printing what it should */
	OS_RR_END_COUNT
};

struct os_rr_run {
	enum os_rr_end end;
	int code;
	char said[512]; /* our own reason; in an older report, also rr's words */
	/* If it failed, the gist of what it printed. That may be private, so no report has it. */
	char printed[512];
};

/* The survey: what a child process learns, since a seccomp filter may kill whoever asks. */

struct os_survey {
	int control;	     /* 0, or the errno of opening a software event in user mode */
	int null_attr;	     /* if that failed, the errno for a NULL attr: a kernel says EFAULT */
	bool killed;	     /* perf_event_open kills its caller; open nothing */
	int ring_error;	     /* 0, or the errno of mapping a ring buffer */
	bool switch_signals; /* context-switch records raise a signal (Linux 6.10) */
	char rr_version[32]; /* of the rr on PATH, as "5.9.0"; empty without one */
	uint64_t rr_capabilities;  /* those that it had when it ran */
	struct os_rr_run rr_query; /* `rr --version`; zero also without an rr */
};

/* Two halves, so that other work can overlap the kernel's slow first perf_event_open. */
void os_survey_begin(void);
bool os_survey_is_done(void); /* so that the second half would not wait */
void os_survey_end(struct os_survey *survey);
/* The survey's part about rr runs beside the sweep, and gets this long from its beginning. */
void os_rr_query_begin(void);
void os_rr_query_end(struct os_survey *survey, int milliseconds);

struct os_rr_trial {
	int cpu;
	bool recorded; /* so `run` is the replay */
	struct os_rr_run run;
};

/*
 * Records and replays os_race on trial->cpu with the rr on PATH. No file or process is left, even
 * if a signal ends us meanwhile. No other thread may be running.
 */
void os_rr_try(struct os_rr_trial *trial);

/* With this as its only argument pmucheck runs os_race, whose one line of output starts so. */
#define OS_RACE_ARGUMENT "--internal-race"
#define OS_RACE_RESULT "pmucheck race "
_Noreturn void os_race(void);

/* Events. Each is a group, which opens disabled and is enabled and read as one. */

/* A period that no short window reaches. */
#define OS_DISTANT_PERIOD 0xffffffff

#define OS_MAX_GROUP 16
/* More than any core PMU has. */
#define OS_MAX_COUNTERS 40

enum os_mode {
	OS_USER,
	OS_KERNEL,
	OS_USER_AND_KERNEL
};

struct os_member {
	uint64_t config;
	enum os_mode mode;
};

enum os_cgroup {
	OS_ANY_CGROUP,
	OS_OWN_CGROUP,	/* the thread's */
	OS_OTHER_CGROUP /* one that the thread is not in */
};

struct os_attr {
	uint32_t type; /* PERF_TYPE_BREAKPOINT watches the word that `volatile-match` stores to */
	struct os_member members[OS_MAX_GROUP]; /* the first leads */
	size_t member_count;			/* at least 1 */
	uint64_t config1;
	uint64_t period; /* of the leader; 0 only counts */
	int pid; /* 0: the thread; -1: all that runs on `cpu`, read from any CPU; else a tracee */
	int cpu; /* -1: wherever the task runs */
	enum os_cgroup
		cgroup; /* narrows a pid of -1; -ESRCH if there is no such cgroup to be had */
	bool pinned, inherit, exclude_guest, exclude_hv;
	bool enable_on_exec; /* without it, Arm's drivers leave the leader out of a group's size */
	bool mapped; /* map the leader's page if the kernel lets us, for its index and user reads */
	bool ring; /* sample the instruction pointer; the open fails if the ring cannot be mapped */
};

struct os_event {
	int fd; /* the leader's; negative once closed */
	int sibling_fds[OS_MAX_GROUP - 1];
	size_t sibling_count;
	void *page;
	size_t ring_pages;
	uint64_t period;
};

struct os_reading {
	uint64_t values[OS_MAX_GROUP]; /* 0 beyond the last member */
	uint64_t enabled, running;     /* nanoseconds */
};

int os_event_open(const struct os_attr *attr, struct os_event *event);
void os_event_close(struct os_event *event);
int os_event_enable(const struct os_event *event);
int os_event_disable(const struct os_event *event);
int os_event_set_period(const struct os_event *event, uint64_t period);
/* -ENODATA, here and in every experiment, is a short read: a pinned event lost its counter. */
int os_event_read(const struct os_event *event, struct os_reading *reading);
/* The page's `index`: the hardware counter plus one, or 0. */
uint32_t os_event_index(const struct os_event *event);

/* What the kernel's driver of this PMU has, whether or not others are using it. */
struct os_counters os_driver_counters(uint32_t type, uint64_t config, int cpu);

/* A ring has room for at least so many samples, and drops those that do not fit. */
#define OS_RING_SAMPLES 500

struct os_samples {
	uint64_t all, in_probe;
	bool throttled; /* the ring holds a PERF_RECORD_THROTTLE */
};

/* What the event's ring has received since the open. */
void os_event_samples(const struct os_event *event, const struct probe *probe,
		      struct os_samples *samples);

/* Experiments */

enum os_disturbance {
	OS_QUIET,
	OS_INTERRUPTS, /* a timer interrupt every 40 us */
	OS_PAGE_FAULT, /* with `page-fault`: a fresh page */
	OS_SIGNALS,    /* with `scripted-calls`: one handled signal per iteration */
	OS_SLEEP,      /* with `scripted-calls`: one short sleep per iteration */
	OS_MIGRATE,    /* with `scripted-calls`: to `other_cpu` and back in each iteration */
	OS_FORK,       /* with one iteration of `fork` */
};

struct os_run {
	const struct probe *probe;
	uint64_t iterations;
	enum os_disturbance disturbance;
	int other_cpu;
	uint64_t seed;	/* with `random-branch` */
	size_t bytes;	/* with `pointer-chase`: its working set, a power of two */
	bool in_child;	/* os_window: a child runs the probe, and an event with `inherit` counts it
			 */
	bool as_thread; /* that child is a thread */
	bool child_reads; /* it also makes both reads, and so is still running at them */
};

struct os_window {
	struct os_reading before, after;
	uint64_t interrupts;		  /* OS_INTERRUPTS: how many provably fell inside */
	uint64_t user_before, user_after; /* os_user_window: the counts that user space saw */
};

/*
 * read(), the probe, read(). -EFAULT: a form of the catalogue trapped. Another error than that and
 * -ENODATA means that the disturbance failed.
 */
int os_window(const struct os_event *event, const struct os_run *run, struct os_window *window);

/*
 * The same with a user-space read on either side of the probe. -EACCES: no page, or it does not
 * offer user reads; -ENXIO: index 0; -EAGAIN: the page changed meanwhile; -EFAULT: the read
 * trapped.
 */
int os_user_window(const struct os_event *event, const struct os_run *run,
		   struct os_window *window);
/* One user-space read, with the same errors, except that index 0 gives the page's saved count. */
int os_user_read(const struct os_event *event, uint64_t *count);

/* The general ones of any architecture. ptrace copies no more than there are. */
#define OS_MAX_REGISTERS 34

/* A traced child on the thread's CPU that runs one window after another. */
struct os_tracee {
	int pid;
	struct os_mailbox *mailbox;
	bool in_use; /* a timer then signals the thread, so that each wait for the child ends */
	/* Its registers as a window opens; valid while it is stopped at that window's end. */
	uint64_t opening_registers[OS_MAX_REGISTERS];
	bool at_window_end;
	bool disturbed; /* so each window is prepared anew */
	int signal;	/* to deliver as it resumes */
};

/* -EPERM and its like: ptrace is refused. */
int os_tracee_start(const struct os_run *run, struct os_tracee *tracee);
/* Keeps the child for later. The thread gets no signal meanwhile, and may move to another CPU. */
void os_tracee_set_aside(struct os_tracee *tracee);
/* From its next window on, the child does this run, on the thread's CPU. */
int os_tracee_assign(struct os_tracee *tracee, const struct os_run *run);
void os_tracee_stop(struct os_tracee *tracee);
/*
 * One window, with the tracer running on the same CPU at every system-call stop. As rr does, it
 * disables, resets and enables the child's event at the first stop and reads it at the last, so
 * before.values are 0. `event` may be NULL. -ETIMEDOUT: the child did not stop.
 */
int os_tracee_round(struct os_tracee *tracee, const struct os_event *event,
		    struct os_window *window);

#define OS_MAX_STEPS 256

struct os_steps {
	/* Every instruction of the window but its closing system call, which is not stepped. */
	size_t count;
	const char *addresses[OS_MAX_STEPS];
};

/* The same, an instruction at a time. `event` may be NULL. */
int os_tracee_step(struct os_tracee *tracee, const struct os_event *event, struct os_window *window,
		   struct os_steps *steps);

struct os_overflow {
	struct os_tracee *tracee;    /* runs the probe in place of the thread; may be NULL */
	const struct os_run *before; /* runs once the event is armed; may be NULL */
	bool signalled;
	struct os_reading reading; /* at the interrupt, or else when the trial gave up */
};

/*
 * Arms a fresh sampling event to signal the thread once and stop at that interrupt. Runs the
 * probe for run->iterations, then for twice as many and so on, until the signal has come or
 * `limit` iterations have run in all.
 */
int os_overflow(const struct os_event *event, const struct os_run *run, uint64_t limit,
		struct os_overflow *overflow);

/* The user's own probe. The first two give a reason if they fail. */

struct error;

/* Fills in the probe's code and end. */
bool os_assemble(const char *source, struct probe *probe, struct error *error);
/*
 * Returns true in a new child. The caller waits, and ends as that does; but if the probe traps or
 * never ends there, it returns. No other thread may be running.
 */
bool os_continue_in_child(struct error *error);
/* The nanoseconds that a run takes, or -ECANCELED if it left its loop. */
int64_t os_time_probe(const struct os_run *run);

/* A thread that keeps a CPU busy with branches, memory traffic and wake-ups. NULL on failure. */
struct os_load *os_load_start(int cpu);
void os_load_stop(struct os_load *load);

#endif
