/*
 * What differs between architectures. Each has a folder here that fills in this descriptor, and
 * the rest of the program never asks which architecture it is on.
 */
#ifndef PMUCHECK_ARCH_ARCH_H
#define PMUCHECK_ARCH_ARCH_H

#include "base/fields.h"
#include "probes/probe.h"

struct cpu;
struct identity;
struct machine;
struct rr_choices;

struct arch_info {
	/* Fills in what can be known of each CPU without running on it. */
	void (*describe_cpus)(struct machine *machine);
	/* "GenuineIntel family 0x6 model 0x97"; and "stepping 2, microcode 0x2c" */
	char *(*identity_text)(const struct identity *identity);
	char *(*revision_text)(const struct identity *identity, const char *microcode);
	/* An identity as a report holds it. */
	json_t *(*identity_write)(const struct identity *identity);
	struct identity (*identity_read)(struct field field);
	/* The keys of a table's `match` for an identity's family and model, and their limits. */
	const char *family_key, *model_key;
	uint64_t most_family, most_model;
	bool has_vendor; /* an identity has a vendor's name too, under the key "vendor" */
	/* A key that only this architecture's event lists have, or NULL. */
	const char *list_key;
	/* More words for the `when` of data/causes.json. May be NULL. */
	const char *(*circumstances)(const struct machine *machine, const struct cpu *cpu);
	/* How the kernel's lines start that say which PMU driver it took, or why it took none. */
	const char *driver_lines[5];

	/*
	 * The source around the body of --probe, which makes it a probe; and how many plain
	 * instructions of that lie outside the loop. One of them loads, and the last stores to
	 * the window's word.
	 */
	const char *loop_start, *loop_end;
	int loop_setup;
	const char *scratch_register; /* that points to the scratch memory there */
	/* How the names of the forms start whose instructions forms_loop has itself. */
	const char *forms_loop[7];

	/* Bits of a raw config that the kernel sets by itself, whatever it is given. */
	uint64_t kernel_config_bits;
	/* The `index` on an event's page is above this for a fixed counter. 0 if none is marked. */
	uint32_t fixed_counter_index;
	/* Reading counters from user space has a switch, even where the PMU's format shows none. */
	bool user_read_switch;
	/* The architecture has branches of the class CLASS_COMPARE_BRANCH. */
	bool compare_branches;
	/* Linux has neither PTRACE_SINGLESTEP nor hardware breakpoints for it. */
	bool cannot_step;
	/*
	 * Firmware chooses an event's counter, and only once the event is to run. So one that it
	 * does not know still opens. When all others are taken, it puts the generic instructions
	 * and cycles on fixed counters, which may count every mode and cannot interrupt.
	 */
	bool firmware_picks_counters;
	uint32_t last_fixed_index; /* of those, on the event's mapped page */
	/* For the watchdog: there always is an NMI, or else there is one with this parameter, or
	 * none. */
	bool has_nmi;
	const char *nmi_parameter;
	/* QEMU's emulation has a PMU of its own, which sysfs shows without these events. */
	const char *emulated_pmu_lacks[2];

	/* Fills in what rr chooses on each CPU, and why it might start on none. NULL if no rr runs
	 * here. */
	void (*rr_choose)(struct rr_choices *choices);
	/* What rr counts as ticks on most cores: conditional branches, or else all branches. */
	bool conditional_ticks;
	/* The counters that rr needs for itself. */
	int rr_counters;
	/* The oldest kernel for any release of rr, and the first release that the loader's atomics
	 * do not abort; either may be NULL. */
	const char *rr_oldest_kernel, *rr_first_with_loader;
	/* rr's table says which kernels are too new for a release. */
	bool rr_has_newest_kernel;
};

#define ARCH_INFO(id, name) extern const struct arch_info name##_info;
ARCHITECTURES(ARCH_INFO)
extern const struct arch_info *const arch_info[ARCH_COUNT];

static inline bool arch_has_rr(enum arch arch)
{
	return arch_info[arch]->rr_choose;
}

/* What a window of loop_start and loop_end retires, without the body. */
struct mix mix_around_body(enum arch arch);

#endif
