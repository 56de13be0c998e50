/* The machine as the kernel describes it: CPUs, core PMUs and the environment around them. */
#ifndef PMUCHECK_MACHINE_H
#define PMUCHECK_MACHINE_H

#include "os/os.h"
#include "tables/match.h"

#define MAX_PMUS 64
#define MAX_PROPERTIES 1024

#define CAPABILITY_SYS_ADMIN (UINT64_C(1) << 21)
#define CAPABILITY_PERFMON (UINT64_C(1) << 38)

/* USR, OS, INT and EN: rr's encodings carry some, and the kernel sets them all itself. */
#define X86_KERNEL_BITS UINT64_C(0x530000)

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
};

enum presence {
	CPU_USABLE,
	CPU_OFFLINE,
	CPU_NOT_ALLOWED,
	CPU_LEFT, /* the thread could not stay on it */
	PRESENCE_COUNT
};

struct cpu {
	int number;
	enum presence presence;
	struct identity identity;
	const char *microcode; /* arm64: REVIDR; NULL if unknown */
	const struct pmu *pmu; /* NULL if no core PMU lists it */
	int package, core;     /* -1 if unknown */
	const char *siblings;
};

struct environment {
	bool guest;		/* false says only that nothing showed it */
	const char *hypervisor; /* a name such as "kvm"; NULL unless something named it */
	const char *container;	/* "docker", "podman" or NULL */
	bool android, lse, seccomp;
	bool user_namespace; /* where capabilities do not count */
	uint64_t capabilities;
	struct os_survey survey;
};

struct machine {
	enum arch arch;
	const char *release, *build;
	struct lines parameters, boot_lines;
	struct properties settings;
	struct environment environment;
	bool pmus_listed; /* sysfs could be read, so that having no PMU there means something */
	struct pmu *pmus;
	size_t pmu_count;
	struct cpu *cpus; /* every CPU that is present, in order */
	size_t cpu_count;
};

/* Everything but the survey and, on x86, the identity of each CPU. */
void machine_discover(struct machine *machine, struct arena *arena);
/* Call it while pinned to that CPU. */
void machine_identify(const struct machine *machine, struct cpu *cpu);

/* The parts of machine_discover. */
void machine_find_cpus(struct machine *machine, struct arena *arena);
void machine_find_pmus(struct machine *machine, struct arena *arena);
void machine_find_kernel(struct machine *machine, struct arena *arena);
void machine_find_environment(struct machine *machine, struct arena *arena);
void machine_assign_pmus(struct machine *machine);

struct cpu *machine_cpu(const struct machine *machine, int number);
/* The CPUs whose presence is one of the two. */
void machine_cpus_that_are(const struct machine *machine, enum presence one, enum presence other,
			   struct cpuset *cpus);
/* By name, so that the order of keys in a file changes nothing. */
void properties_sort(struct properties *properties);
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
/* The encoding that sysfs gives an event, if it is a plain event number. */
bool pmu_named_event(const struct pmu *pmu, const char *name, uint64_t *config);
/* The config1 that asks for user-space access, where the PMU needs asking. */
uint64_t pmu_user_access(const struct pmu *pmu);

#endif
