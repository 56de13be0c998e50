/*
 * The model: a kernel and a machine behind os/os.h, as the file in $PMUCHECK_MODEL describes them.
 * It knows a probe only by its name and its stepped trace, and an event only from its own tables,
 * so that it cannot share a mistake with the tables or the declared mixes.
 */
#ifndef PMUCHECK_MODEL_H
#define PMUCHECK_MODEL_H

#include "os/os.h"

#include <stdatomic.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define BIT(n) (UINT64_C(1) << (n))
#define UNSET INT64_MIN
#define MILLION 1000000
#define TICK_NS 4000000
#define LINUX(major, minor) (1000 * (major) + (minor))

#define CAP_SYS_PTRACE_BIT BIT(19)
#define CAP_SYS_ADMIN_BIT BIT(21)
#define CAP_PERFMON_BIT BIT(38)

/* text.c */

/* Ends the program with a status that the product never uses. */
_Noreturn void die(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Memory that lasts until exit. Only for use while the model boots. */
void *lasting(size_t size);
char *lasting_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Hands over each line that is neither blank nor a comment. The line lasts, and may be changed. */
void read_lines(const char *path, void (*take)(char *line));
char *next_word(char **line);
char *need_word(char **line, const char *what);
int64_t parse_number(const char *word);
void parse_cpus(struct cpuset *cpus, const char *word);
enum feature parse_feature(const char *word);

/* traces.c */

/* What can happen in user mode. The first FEATURE_COUNT are the features of instructions. */
enum occurrence {
	INTERRUPT = FEATURE_COUNT,
	EXCEPTION,
	LOCKED,
	SPECULATED,	/* a locked instruction that went through SpecLockMap */
	MULTIPLY,	/* of integers */
	FLOAT_MULTIPLY, /* on RISC-V, and not fused */
	MISPREDICTION,
	FIRST_LEVEL_MISS,
	LAST_LEVEL_MISS,
	TLB_MISS,
	OCCURRENCES
};

#define MAX_TRACES 64

struct trace {
	const char *name;
	size_t number;
	uint32_t needs;			 /* the extensions of its instructions */
	int64_t stepped[3][OCCURRENCES]; /* with 1, 2 and 3 iterations */
	bool has_cpuid;
	bool hits_breakpoint;
};

void traces_load(enum arch arch);
const struct trace *trace_find(const char *name);
void trace_extrapolate(const struct trace *trace, uint64_t iterations, int64_t happened[]);

/* meanings.c */

/* Counters are bits of a mask: general ones, then Arm's cycle counter, then x86's fixed. */
#define CYCLE_COUNTER 31
#define FIXED_COUNTER 32
#define GENERAL_COUNTERS (BIT(CYCLE_COUNTER) - 1)

struct meaning {
	uint64_t config;
	const char *role;
	const char *name; /* under which sysfs lists it, or NULL */
	int64_t weights[OCCURRENCES];
	int64_t jitter;		  /* each window gains up to this many at random */
	int64_t interrupt_jitter; /* and up to this many for each interrupt */
	int64_t excess;		  /* and up to this many for each million that it counts */
	int64_t varies;		  /* and up to this many for each million instructions */
	int64_t shortfall;	  /* it always loses this many of each million */
	int64_t deficit;	  /* and up to this many of each million that are left */
	int since, before;	  /* the kernels on which it holds, as LINUX(); 0 is no limit */
	uint64_t counters;	  /* that can count it */
	bool pair;		  /* it takes an even counter and the next one */
	bool combines;		  /* it is one bit of a unit mask whose bits add up */
};

/* An `event` statement: one meaning for the codes from meaning.config to `last`. */
struct custom_event {
	struct cpuset cpus;
	struct meaning meaning;
	uint64_t last;
};

struct core {
	const char *uarch, *identity;
	enum arch arch;
	struct os_cpuid cpuid;
	uint32_t midr;
	uint64_t mvendorid, marchid, mimpid;
	struct meaning meanings[320];
	size_t meaning_count;
};

#define CODE_BRANCH_MISSES 0xfe00
#define CODE_CACHE_MISSES 0xfe01
/* Plus the number of the cache: its load misses. */
#define CODE_CACHE 0xfe10

void meanings_load(void);
const struct meaning *meaning_of(const struct core *core, uint64_t config);
const struct meaning *meaning_for(const struct core *core, const char *role);
/* The description's own events come before those of the CPU's core. */
const struct meaning *meaning_on(int cpu, uint64_t config);
void meaning_parse(struct meaning *meaning, char *pairs);
uint64_t parse_counters(char *words);

/* faults.c */

enum fault_kind {
	FAULT_ADD,
	FAULT_ADD_EACH,
	FAULT_SCALE,
	FAULT_ZERO,
	FAULT_WEIGHT,
	FAULT_KERNEL_LEAK,
	FAULT_MUTE_KERNEL,
	FAULT_USER_AS_KERNEL,
	FAULT_CROSS_TALK,
	FAULT_CGROUP_LEAK,
	FAULT_LOST_SAMPLES,
	FAULT_EXTRA_SAMPLES,
	FAULT_STRAY_SAMPLES,
	FAULT_SILENT_THROTTLE,
	FAULT_NEVER_STOPS,
	FAULT_LOST_INTERRUPT,
	FAULT_EARLY_INTERRUPT,
	FAULT_LATE_INTERRUPT,
	FAULT_SLOW_INTERRUPT,
	FAULT_PERIOD_IGNORED,
	FAULT_USER_ADD,
	FAULT_USER_TRAP,
	FAULT_PAGE_CHANGES,
	FAULT_NO_ROTATION,
	FAULT_STEPS,
	FAULT_TRACEE_HANGS,
	FAULT_TRACEE_KILLED,
	FAULT_REFUSE,
	FAULT_NEVER_RUNS,
	FAULT_EVICT,
	FAULT_STRAY,
	FAULT_UNPLUG,
	FAULT_PAUSE,
	FAULT_INSTRUCTION,
	FAULT_TRAP,
	FAULT_KINDS
};

/* Circumstances that a fault can wait for; bit numbers. */
enum circumstance {
	WHEN_INTERRUPT,
	WHEN_PAGE_FAULT,
	WHEN_SIGNAL,
	WHEN_SLEEP,
	WHEN_MIGRATE,
	WHEN_FORK,
	WHEN_SIBLING,
	WHEN_TRACED,
	WHEN_STEPPED,
	WHEN_CPUID,
	WHEN_LOCKED,
	WHEN_WRAP,
	WHEN_OVERFLOW,
	WHEN_COMPANY,
	WHEN_MULTIPLEXED,
	WHEN_REENABLED,
	WHEN_TXCP,
	WHEN_SAMPLING,
	WHEN_GENERIC,
	WHEN_CPU_WIDE,
	WHEN_KERNEL,
	WHEN_RING,
	WHEN_TIMER,
	WHEN_INHERITED,
	WHEN_THREAD,
	WHEN_RUNNING_CHILD,
	WHEN_CGROUP,
	WHEN_OTHER_CGROUP,
	CIRCUMSTANCES
};

#define BREAKPOINT_CODE (-1)

struct fault {
	enum fault_kind kind;
	struct cpuset cpus;
	int64_t event;	   /* a config, BREAKPOINT_CODE, or UNSET for every hardware event */
	uint64_t counters; /* 0: any, or none */
	uint64_t when;
	const char *probe;	 /* NULL: any */
	const char *instruction; /* a pattern for the names of forms */
	int64_t amount, class;
	int64_t nth, every, after;
	double rate;
	_Atomic uint64_t *chances; /* so far, for each CPU */
};

/* Where a fault might strike. */
struct occasion {
	int cpu;
	int64_t code;
	int counter;
	uint64_t when;
	const struct trace *trace; /* of the probe that is running, if one is */
};

extern const char *const fault_names[FAULT_KINDS];
extern const char *const circumstance_names[CIRCUMSTANCES];

bool fault_strikes(const struct fault *fault, const struct occasion *occasion);
/* The first fault of this kind that strikes now, or NULL. */
const struct fault *fault_find(enum fault_kind kind, const struct occasion *occasion);
/* A number below `bound` from this CPU's own stream. */
uint64_t cpu_random(int cpu, uint64_t bound);

/* description.c, boot.c */

enum driver {
	DRIVER_INTEL,
	DRIVER_AMD,
	DRIVER_PMUV3,
	DRIVER_APPLE,
	DRIVER_SBI
};

struct pmu {
	const char *name, *chip;
	struct cpuset cpus;
	const char *listed; /* what sysfs says, if that is not `cpus` */
	int64_t type, counters, wide, tsx, min_period, interrupt, lacks;
	/* Worked out at boot. */
	enum driver driver;
	const struct core *core;
	uint64_t config_mask;
};

struct cpu {
	const struct core *core;
	const struct pmu *pmu;
	int64_t offline, forbidden, smt, held, held_for, skid, interrupt_gap, spec_lock_map;
	int64_t microcode, busy;
	atomic_bool unplugged;
	atomic_int loads;
	_Atomic uint64_t draws;
};

struct file {
	const char *path, *text;
	int error;
};

struct machine {
	const char *kernel, *build, *brand, *hypervisor, *rr;
	int64_t seed, paranoid, ban, lsm, caps, user_namespace, seccomp, syscall_error;
	int64_t ptrace_scope, ptrace_error, watchdog, user_access, rdpmc, freeze_on_smi, no_sysfs;
	int64_t file_limit, rr_caps, lse, breakpoints, mux_ms;
	int64_t max_sample_rate, coarse_clock, stopped, extensions, ring_error, no_locked_memory;
	int64_t isa, maps, sbi_pmu, vendor_pmu, fixed_fallback;

	enum arch arch;
	int version; /* of the kernel, as LINUX() */
	int cpu_count;
	bool no_pmu, log_readable;
	struct core cores[8];
	struct pmu pmus[8];
	struct fault faults[32];
	struct file files[2048];
	struct custom_event customs[1024];
	const char *log[16];
	size_t core_count, pmu_count, fault_count, file_count, custom_count, log_count;
	struct cpu cpus[MAX_CPUS];
};

enum {
	ISA_SSCOFPMF = 1,
	ISA_SMCNTRPMF = 2,
	ISA_XANDESPMU = 4
};

/* What RISC-V firmware can put on a programmable counter. */
enum {
	MAPS_RAW = 1,
	MAPS_GENERIC = 2,
	MAPS_FIXED = 4 /* the generic events for cycles and instructions */
};

#define SECCOMP_ALLOWS (-1)
#define SECCOMP_KILLS (-2)

/* Read-only once booted, but for its atomic fields. */
extern struct machine machine;

#define APPEND(array, count)                                                                       \
	((count) < LENGTH(array) ? &(array)[(count)++]                                             \
				 : (die("too many of %s", #array), &(array)[0]))

void description_load(const char *path);
/* Adds the PMU if it is new. */
struct pmu *pmu_named(const char *name);
/* Boots the machine, the first time. */
void boot(void);
bool cpu_online(int cpu);
bool cpu_usable(int cpu);
bool capable(uint64_t capability);

/* files.c */

void files_populate(void);

/* thread.c */

#define MAX_EVENTS 128
#define MAX_TRACEES 4
#define NO_COUNTER (-1)
#define ARM_RDPMC BIT(1) /* in config1 */
#define CPU_WIDE (-1)	 /* as a pid */

/* One hardware counter's worth of an event: a member of its group. */
struct tally {
	int64_t code;
	const struct meaning *meaning; /* on the present CPU; NULL counts nothing */
	int meaning_cpu;	       /* the CPU for which that was looked up, or -1 */
	int counter;
	uint64_t value;
	int64_t noise; /* in the present stretch */
};

/* A sampling event's overflows. Only an event that asked for a ring shows its samples. */
struct ring {
	uint64_t progress; /* since the last overflow */
	int64_t overflows;
	uint16_t samples, in_probe[MAX_TRACES];
	uint64_t tick;	    /* of the last interrupt */
	int64_t interrupts; /* in that tick */
	uint64_t stopped_until;
	bool throttled;
};

struct event {
	bool open, enabled, failed;
	bool running;
	struct os_attr attr;
	const struct pmu *pmu; /* NULL: a breakpoint or software event */
	struct tally tallies[OS_MAX_GROUP];
	size_t tally_count;
	uint64_t when;
	uint64_t time_enabled, time_running;
	uint64_t saved;	       /* the count in its page: as of when it last went on the PMU */
	uint64_t period, left; /* until the next overflow */
	uint64_t opened_at;
	uint64_t of_children; /* the part of the leader's count that exited children left */
	struct ring ring;
	uint64_t share; /* of the present stretch, in nanoseconds */
	bool was_enabled, counted;
	bool one_shot; /* os_overflow stops it at its first interrupt */
};

struct thread {
	bool known, first, pinned;
	int cpu;
	bool visiting; /* it draws from the streams of `home` meanwhile */
	int home;
	uint64_t clock;
	uint64_t waiting_since; /* when it came to this CPU */
	uint64_t rotation_time; /* spent with more flexible events than fit */
	uint64_t switches, slice_used;
	struct event slots[MAX_EVENTS];
	struct event *events[MAX_EVENTS]; /* the open ones, oldest first */
	size_t event_count;
	struct os_run tracees[MAX_TRACEES];
	bool tracing; /* a child is in use, so a timer signals the thread */
};

struct thread *this_thread(void);
void thread_move(struct thread *thread, int cpu);

/* open.c */

/* 0, or the errno that every perf_event_open gets. */
int perf_gate(void);
bool files_exhausted(void);
struct event *event_of(const struct os_event *handle);
struct occasion occasion_of(const struct thread *thread, const struct event *event);

/* schedule.c */

/* The thread's CPU, unless the event is CPU-wide. */
int event_cpu(const struct thread *thread, const struct event *event);
/* Is it an event of this task, or of the whole of this CPU? */
bool event_watches(const struct event *event, int pid, int cpu);
/* Would the group fit on its PMU, were that empty? */
bool event_fits(const struct event *event);
bool event_counts_on(const struct event *event, int cpu);
void event_deschedule(struct event *event);
void schedule(struct thread *thread, int pid);
/* Schedules the events that compete with this one for counters. */
void schedule_around(struct thread *thread, const struct event *event);
/* Sets each event's share of the task's next nanoseconds. Returns the WHEN bits that follow. */
uint64_t schedule_shares(struct thread *thread, int pid, uint64_t nanoseconds);

/* sbi.c */

void sbi_register(struct pmu *pmu);
/* The driver's answer to an open, once the members have their codes. */
int sbi_admit(const struct event *event);
uint64_t sbi_counters(const struct pmu *pmu);
uint64_t sbi_programmable(uint64_t counters);
uint64_t sbi_fitting_counters(const struct event *event, size_t member, uint64_t free);
/* Does the member's counter keep to the mode that was asked for? */
bool sbi_filters(const struct event *event, size_t member);
bool sbi_interrupts(int counter);
bool sbi_offers_user_reads(const struct event *event);

/* count.c */

/* A piece of one task's execution. */
struct stretch {
	int pid;
	const struct trace *trace;    /* NULL: code outside any probe */
	const struct probe *unproven; /* a batch or the user's probe; or NULL */
	int64_t happened[OCCURRENCES];
	uint64_t iterations, breakpoint_hits, switches;
	uint64_t when;
	bool fringe; /* the few instructions around a user-space read: no window of its own */
};

int64_t meaning_count(const struct meaning *meaning, const int64_t happened[]);
/* Can the counter that it is on raise an overflow interrupt? */
bool event_interrupts(const struct event *event);
void stretch_execute(struct thread *thread, struct stretch *stretch);
/* Time passes while the thread is off its CPU. */
void thread_wait(struct thread *thread, uint64_t nanoseconds);

/* forms.c */

/* Of a batch of the catalogue, or of the user's probe. */
void stretch_of_unproven(struct stretch *stretch, const struct os_run *run);
/* How often it runs an instruction that the fault names. */
int64_t stretch_runs(const struct stretch *stretch, const struct fault *fault);
bool stretch_traps(const struct stretch *stretch);
const struct trace *unproven_trace(void);

/* surroundings.c */

int64_t stretch_instructions(const struct stretch *stretch);
int64_t stretch_trips(const struct stretch *stretch); /* through the kernel */
uint64_t stretch_nanoseconds(const struct stretch *stretch);
/* The kernel's work comes in pieces of typical code, each of which an event counts so much. */
int64_t stretch_kernel_work(const struct stretch *stretch, int cpu);
int64_t typical_count(const struct meaning *meaning);
bool cpu_busy(int cpu);
/* What a CPU does while the thread is not on it. */
void stretch_of_others(struct stretch *stretch, int cpu, uint64_t start, uint64_t nanoseconds);
/* Adds interrupts and the like. Returns for how long other tasks had the CPU meanwhile. */
uint64_t stretch_surround(struct thread *thread, struct stretch *stretch);

/* ring.c */

/* Takes the samples of a stretch in which the leader counts `count`. Returns what it keeps. */
uint64_t ring_pass(struct event *event, const struct occasion *occasion,
		   const struct stretch *stretch, uint64_t count);

/* window.c */

void stretch_of_run(struct stretch *stretch, const struct os_run *run);
/* Adds what the run's disturbance does; and then executes it, on two CPUs if it migrates. */
int stretch_disturb(struct thread *thread, const struct os_run *run, struct stretch *stretch,
		    struct os_window *window);
void stretch_complete(struct thread *thread, const struct os_run *run, struct stretch *stretch);
/* What may befall a thread just as a window opens. */
void window_mishaps(struct thread *thread, struct event *event);
int read_event(const struct event *event, struct os_reading *reading);

#endif
