/*
 * The counters of one CPU, whatever registers they appear in.
 *
 * Translated code only tallies instructions, by class and mode. A counter is
 * a weighted sum of tallies, worked out when the guest touches a PMU register
 * or when it could have overflowed. So an access to a register goes:
 * pmu_settle(), the access itself, pmu_program() for each counter that it may
 * have changed, pmu_set_deadlines().
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_COUNTERS_H
#define PMU_COUNTERS_H

#include "pmu/description.h"

/* Counters are numbered as in the vendor's overflow status register. */
#define PMU_SLOTS 40

/*
 * A flag of translated blocks that QEMU does not use. While a CPU has it, its
 * user mode runs a second, slower translation, which misses.c watches.
 */
#define PMU_CF_WATCHED 0x00800000

/* The third is EL2 on Arm, and the firmware's machine mode on RISC-V. */
typedef enum PMUMode {
    PMU_KERNEL, PMU_USER, PMU_HYPERVISOR, PMU_MODES
} PMUMode;

/* What the guest's control registers ask of one counter. */
typedef struct PMUSetting {
    uint64_t code;
    bool enabled, kernel, user, hypervisor;
    bool interrupts;
    bool chained;            /* counts the overflows of the counter below */
    unsigned overflow_width; /* it overflows on a carry out of so many bits */
} PMUSetting;

typedef struct PMUCounter {
    uint64_t value; /* a register that is narrower shows the low bits */
    uint32_t fraction;
    PMUSetting setting; /* as the description's faults have altered it */
    const PMUEvent *event;
    uint64_t fastest; /* no instruction adds more than this */
} PMUCounter;

/* An instruction of watched code. On x86, only the first two are kept. */
typedef struct PMURetired {
    uint64_t address; /* of its last access */
    uint64_t missed;  /* a mask of classes */
    uint64_t block, pc, target;
    PMUClass branch;
    bool loads, stores;
} PMURetired;

#define PMU_BRBE_RECORDS 32

typedef struct PMUState {
    /* Translated code calls pmu_poll() when PMU_ALL reaches the deadline. */
    uint64_t tally[PMU_MODES][PMU_CLASSES];
    uint64_t deadline[PMU_MODES];

    const PMUCore *core;
    uint64_t settled[PMU_MODES][PMU_CLASSES];
    PMUCounter counters[PMU_SLOTS];
    uint64_t watchers; /* a mask of the slots that need code to be watched */

    /* Masks of counters. A lost interrupt stays in the first alone. */
    uint64_t overflowed;
    uint64_t skidding;  /* their interrupt is on its way */
    uint64_t signalled; /* their interrupt has arrived */
    uint64_t due;       /* the count of instructions at which skidding ends */
    uint64_t interrupts, user_reads;

    /* Control registers, as the guest wrote them. */
    uint64_t select[PMU_SLOTS];
    union {
        struct {
            uint64_t global, fixed_control;
            bool global_written;
            uint64_t offcore[2];
        } x86;
        struct {
            uint64_t pmcr, pmcnten, pminten, pmselr;
        } v3;
        struct {
            uint64_t pmcr[5], pmesr[2];
        } apple;
        struct {
            uint32_t mcountinhibit;
        } riscv;
    };

    PMURetired latest;
    struct {
        uint64_t pmscr, pmsicr, pmsirr, pmsfcr, pmsevfr, pmslatfr;
        uint64_t pmblimitr, pmbptr, pmbsr;
    } spe;
    struct {
        uint64_t brbcr, brbfcr, branches;
        uint64_t records[PMU_BRBE_RECORDS][3]; /* the newest first */
    } brbe;
} PMUState;

/* A reset of the CPU clears the state, so it is tied to its core on use. */
static inline PMUState *pmu_on_cpu(PMUState *pmu, int cpu_index)
{
    pmu->core = pmu_core(cpu_index);
    return pmu;
}

/* Adds to each counter what has been tallied since the last time. */
void pmu_settle(PMUState *pmu);

void pmu_program(PMUState *pmu, int slot, PMUSetting setting);

/* For the running CPU, which must not be in user mode. */
void pmu_watch(PMUState *pmu, int slot, bool wanted);

void pmu_set_deadlines(PMUState *pmu);
void pmu_clear_overflows(PMUState *pmu, uint64_t mask);
uint64_t pmu_read_counter(PMUState *pmu, int slot, bool from_user_mode);

/* Starts an interrupt on its way, for this bit of the status register. */
void pmu_send_interrupt(PMUState *pmu, int slot);

/* Settles the counters, and returns whether an interrupt arrives now. */
bool pmu_poll(PMUState *pmu);

/*
 * Calls a function that raises an interrupt, from the start of a block. With
 * -icount, QEMU otherwise allows that only in the last instruction.
 */
void pmu_raise_interrupt(CPUState *cpu, void (*raise)(CPUState *cpu));

#endif
