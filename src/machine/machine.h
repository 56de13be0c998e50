/* The machine as the kernel describes it: CPUs, core PMUs and the environment around them. */
#ifndef PMUCHECK_MACHINE_H
#define PMUCHECK_MACHINE_H

#include "os/os.h"
#include "tables/match.h"

#define MAX_PMUS 64
#define MAX_PROPERTIES 1024

#define FIRECRACKER_ACPI_ID "FIRECK"

#define CAPABILITY_IPC_LOCK (UINT64_C(1) << 14)
#define CAPABILITY_SYS_PTRACE (UINT64_C(1) << 19)
#define CAPABILITY_SYS_ADMIN (UINT64_C(1) << 21)
#define CAPABILITY_PERFMON (UINT64_C(1) << 38)

/* Small files of sysfs or procfs, by name. */
struct property {
	const char *name, *value;
};

struct properties {
	struct property *items;
	size_t count;
};

struct lines {
	const char **items;
	size_t count;
};

struct pmu {
	const char *name;
	uint32_t type;
	struct cpuset cpus;
	struct properties sysfs;
	uint64_t config_bits;		       /* those that its format files name */
	struct os_counters advertised, driver; /* x86: by CPUID, and by the kernel */
};

enum presence {
	CPU_USABLE,
	CPU_OFFLINE,
	CPU_NOT_ALLOWED,
	CPU_LEFT,    /* it went offline, or left the cpuset, during the run */
	CPU_STARVED, /* the thread could be pinned to it, but kept ending up elsewhere */
	PRESENCE_COUNT
};

struct cpu {
	int number;
	enum presence presence;
	struct identity identity;
	struct os_counters advertised; /* by CPUID; a report has them only for the PMU */
	const char *microcode;	       /* arm64: REVIDR; NULL if unknown */
	const struct pmu *pmu;	       /* NULL if no core PMU lists it */
	int package, core;	       /* -1 if unknown */
	const char *siblings;
};

struct environment {
	bool guest;		/* false says only that nothing showed it */
	const char *hypervisor; /* a name such as "kvm"; NULL unless something named it */
	const char *container;	/* a name such as "docker", or NULL */
	bool android, lse, seccomp;
	bool user_namespace; /* where capabilities do not count */
	uint64_t capabilities;
	int64_t ring_pages; /* the most that perf record can have on each CPU; -1 any; 0 not known
			     */
	struct os_survey survey;
};

#define MAX_RR_TRIALS 64

/* What `preflight --confirm` saw the real rr do, on one CPU of each kind. */
struct confirmation {
	enum {
		CONFIRMATION_NOT_ASKED,
		CONFIRMATION_PENDING, /* the verdict is wanted only to choose where to try rr */
		CONFIRMATION_DONE
	} state;
	struct os_rr_trial *trials;
	size_t count;
};

struct machine {
	enum arch arch;
	const char *release, *build;
	const char *distribution; /* PRETTY_NAME of os-release, or NULL */
	struct lines parameters, boot_lines;
	struct properties settings;
	struct environment environment;
	bool pmus_listed; /* sysfs could be read, so that having no PMU there means something */
	struct pmu *pmus;
	size_t pmu_count;
	struct cpu *cpus; /* every CPU that is present, in order */
	size_t cpu_count;
	struct confirmation confirmation;
};

/* The kernel's version, the CPUs and the PMUs; but on x86 not the identity of each CPU. */
void machine_discover(struct machine *machine);
/* Adds the kernel's settings, parameters and log. */
void machine_find_kernel(struct machine *machine);
/* Then the environment, without its survey. */
void machine_find_environment(struct machine *machine);
/* Call it while pinned to that CPU. */
void machine_identify(const struct machine *machine, struct cpu *cpu);

/* The parts of discovery. */
typedef void cpuinfo_visitor(struct cpu *cpu, const char *key, const char *value);
void machine_read_cpuinfo(struct machine *machine, cpuinfo_visitor *visit);
void machine_find_pmus(struct machine *machine);
/* The names of the hardware's PMUs that are not the cores', with numbers in their order. */
struct lines machine_other_pmus(const struct machine *machine);
void machine_sort_cpus(struct machine *machine);
void machine_assign_pmus(struct machine *machine);
/* Works out the rest of a PMU, once its sysfs files are there. */
void pmu_finish(struct pmu *pmu);

/* Does this line of the log say which PMU driver started, or why none did? */
bool boot_line_is_about_the_driver(const char *line);

#define for_each_cpu(item, machine) for_each_in(item, (machine)->cpus, (machine)->cpu_count)
#define for_each_pmu(item, machine) for_each_in(item, (machine)->pmus, (machine)->pmu_count)

struct cpu *machine_cpu(const struct machine *machine, int number);
/* The trial of rr that was made on this CPU or on one like it, or NULL. */
const struct os_rr_trial *rr_trial_for(const struct machine *machine, const struct cpu *cpu);
struct cpuset machine_cpus_that_are(const struct machine *machine, enum presence presence);
/* By name, so that the order of keys in a file changes nothing. */
void properties_sort(struct properties *properties);
/* As "6.1.140-1 (2025-05-22)": only its start is the version. */
const char *machine_kernel_version(const struct machine *machine);
bool machine_watchdog_has_counter(const struct machine *machine);
bool machine_lacks_sysfs(const struct machine *machine);
/* With several CPUs, the PMU that QEMU emulates counts instructions on a clock that all share. */
bool pmu_shares_instruction_clock(const struct machine *machine, const struct pmu *pmu);
/* "4 general counters of 48 bits" */
const char *counters_text(struct os_counters counters);
/* One of the sysfs files of a PMU, which may be NULL. */
const char *pmu_file(const struct pmu *pmu, const char *name);
/* NULL if there is none. */
const char *property_get(const struct properties *properties, const char *name);
int64_t machine_setting(const struct machine *machine, const char *name, int64_t absent);

static inline bool cpus_alike(const struct cpu *a, const struct cpu *b)
{
	return a->pmu == b->pmu && identity_equal(&a->identity, &b->identity);
}

static inline const char *cpu_pmu_name(const struct cpu *cpu)
{
	return cpu->pmu ? cpu->pmu->name : NULL;
}

/* The bits of `config` that the PMU's format does not list, and that the kernel thus drops. */
uint64_t pmu_dropped_bits(const struct pmu *pmu, enum arch arch, uint64_t config);
/*
 * The `config` that sysfs gives an event such as "events/ref-cycles". Only the events that
 * pmus.c names are kept. False if there is none, or if `config` alone cannot express it.
 */
bool pmu_named_event(const struct pmu *pmu, const char *name, uint64_t *config);
/* Reads every event that the kernel lists for a PMU, with its terms. */
void pmu_listed_events(const struct pmu *pmu, struct properties *events);
/* The config1 that asks for user-space access, where the PMU needs asking. */
uint64_t pmu_user_access(const struct pmu *pmu);

/* caches.c */
enum working_set {
	NO_SET,
	WITHIN_FIRST_LEVEL,
	WITHIN_LAST_LEVEL,
	BEYOND_CACHES, /* and beyond the TLBs */
};

/* A power of two; or 0 if that would take too much memory. */
size_t working_set_bytes(int cpu, enum working_set set);

/* terms.c: events as perf's terms, "event=0xc4,umask=0x11,inv", encoded by a PMU's format/. */
/* The fields config, config1, config2 and config3 of perf_event_attr. */
#define CONFIG_FIELDS 4

struct configs {
	uint64_t of[CONFIG_FIELDS];
};

/* A whole string that is a decimal number, or a hexadecimal one after "0x". */
bool term_value_parse(const char *text, uint64_t *value);
/* On failure, `why` gets a phrase such as "the PMU has no term 'any'". */
bool pmu_encode_terms(const struct pmu *pmu, const char *terms, struct configs *configs,
		      struct error *why);
/* The bits of one field that a format such as "config:0-7,32-35" names. */
uint64_t format_bits(const char *format, size_t field);

#endif
