/*
 * RISC-V: Linux's riscv_pmu_sbi.c and riscv_pmu_legacy.c, and the firmware that chooses their
 * counters, which follows OpenSBI's lib/sbi/sbi_pmu.c. Counters have the numbers of their CSRs.
 */
#include "model.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/perf_event.h>

#define MCYCLE 0
#define MINSTRET 2
#define FIRST_HPM 3
#define FIRMWARE_COUNTERS 16
#define THEAD 0x5b7
#define USER_ACCESS_LEGACY 2

static bool has_isa(int64_t extension)
{
	return machine.isa & extension;
}

static bool has_vendor_interrupt(void)
{
	const struct core *boot = machine.cpus[0].core;

	return !has_isa(ISA_SSCOFPMF) && machine.vendor_pmu &&
	       (has_isa(ISA_XANDESPMU) ||
		(boot->mvendorid == THEAD && !boot->marchid && !boot->mimpid));
}

/* If not, the PMU has PERF_PMU_CAP_NO_INTERRUPT and PERF_PMU_CAP_NO_EXCLUDE. */
static bool has_interrupt(void)
{
	return machine.sbi_pmu && (has_isa(ISA_SSCOFPMF) || has_vendor_interrupt());
}

void sbi_register(struct pmu *pmu)
{
	if (machine.version < LINUX(6, 12))
		die("RISC-V is modelled from Linux 6.12 on");
	if (FIRST_HPM + pmu->counters > CYCLE_COUNTER)
		die("%s has more than %d counters", pmu->name, CYCLE_COUNTER - FIRST_HPM);
	pmu->interrupt = pmu->interrupt && has_interrupt();
	if (!machine.sbi_pmu) {
		*APPEND(machine.log, machine.log_count) = "Legacy PMU implementation is available";
		return;
	}
	*APPEND(machine.log, machine.log_count) = "riscv-pmu-sbi: SBI PMU extension is available";
	*APPEND(machine.log, machine.log_count) =
		lasting_printf("riscv-pmu-sbi: %d firmware and %" PRId64 " hardware counters",
			       FIRMWARE_COUNTERS, 2 + pmu->counters);
	if (!has_interrupt())
		*APPEND(machine.log, machine.log_count) = "riscv-pmu-sbi: Perf sampling/filtering "
							  "is not supported as sscof extension "
							  "is not available";
}

/* The counter that is made for this member's event, or NO_COUNTER. */
static int fixed_counter(const struct os_attr *attr, size_t member)
{
	uint32_t id = (uint32_t)attr->members[member].config;

	if (attr->type != PERF_TYPE_HARDWARE || id > PERF_COUNT_HW_INSTRUCTIONS)
		return NO_COUNTER;
	return id == PERF_COUNT_HW_CPU_CYCLES ? MCYCLE : MINSTRET;
}

/* Where firmware may put the member, in the order in which it looks. */
struct places {
	uint64_t programmable, fixed;
};

static struct places places_of(const struct event *event, size_t member)
{
	const struct pmu *pmu = machine.cpus[0].pmu;
	uint64_t all = (BIT(pmu->counters) - 1) << FIRST_HPM;
	int fixed = fixed_counter(&event->attr, member);
	bool raw = event->attr.type == PERF_TYPE_RAW;

	if (!machine.sbi_pmu)
		return (struct places){ .fixed = fixed == NO_COUNTER ? 0 : BIT(fixed) };
	if (event->tallies[member].code == pmu->lacks)
		all = 0;
	if (fixed == NO_COUNTER)
		return (struct places){ machine.maps & (raw ? MAPS_RAW : MAPS_GENERIC) ? all : 0,
					0 };
	if (!has_isa(ISA_SSCOFPMF | ISA_XANDESPMU))
		return (struct places){ .fixed = BIT(fixed) };

	bool falls_back =
		machine.fixed_fallback || has_isa(ISA_SMCNTRPMF) || !has_isa(ISA_SSCOFPMF);

	return (struct places){ machine.maps & MAPS_FIXED ? all : 0, falls_back ? BIT(fixed) : 0 };
}

int sbi_admit(const struct event *event)
{
	const struct os_attr *attr = &event->attr;
	bool excludes = attr->exclude_guest || attr->exclude_hv;

	for (size_t i = 0; i < event->tally_count; i++) {
		struct places places = places_of(event, i);

		/* At boot the driver asks firmware about each generic event, but never about
		 * others. */
		if (attr->type == PERF_TYPE_RAW && machine.sbi_pmu
			    ? attr->members[i].config & ~machine.cpus[0].pmu->config_mask
			    : !(places.programmable | places.fixed))
			return -ENOENT;
		excludes |= attr->members[i].mode != OS_USER_AND_KERNEL;
	}
	return excludes && !has_interrupt() ? -EINVAL : 0;
}

static bool is_forced(const struct event *event, size_t member)
{
	return machine.user_access == USER_ACCESS_LEGACY &&
	       fixed_counter(&event->attr, member) != NO_COUNTER;
}

uint64_t sbi_counters(const struct pmu *pmu)
{
	return BIT(MCYCLE) | BIT(MINSTRET) | (BIT(pmu->counters) - 1) << FIRST_HPM;
}

uint64_t sbi_fitting_counters(const struct event *event, size_t member, uint64_t free)
{
	const struct meaning *meaning = event->tallies[member].meaning;
	struct places places = places_of(event, member);

	if (is_forced(event, member))
		return free & BIT(fixed_counter(&event->attr, member));
	places.programmable &= free & (meaning ? meaning->counters : UINT64_MAX);
	return places.programmable ? places.programmable : free & places.fixed;
}

uint64_t sbi_programmable(uint64_t counters)
{
	return counters & ~(BIT(FIRST_HPM) - 1);
}

static bool is_fixed(int counter)
{
	return counter == MCYCLE || counter == MINSTRET;
}

/* OpenSBI sets Andes's filters and the standard ones, but not T-Head's, nor any when forced. */
bool sbi_filters(const struct event *event, size_t member)
{
	if (is_forced(event, member))
		return false;
	return has_isa(ISA_XANDESPMU |
		       (is_fixed(event->tallies[member].counter) ? ISA_SMCNTRPMF : ISA_SSCOFPMF));
}

/* Sscofpmf keeps the overflow bit in mhpmevent, which the fixed counters do not have. */
bool sbi_interrupts(int counter)
{
	return !is_fixed(counter) || has_vendor_interrupt();
}

bool sbi_offers_user_reads(const struct event *event)
{
	if (event->tallies[0].counter == NO_COUNTER)
		return false;
	if (!machine.sbi_pmu || machine.user_access == USER_ACCESS_LEGACY)
		return event->attr.members[0].config <= PERF_COUNT_HW_INSTRUCTIONS;
	return machine.user_access;
}
