/*
 * Each CPU's PMU, as $QEMU_PMU describes it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_DESCRIPTION_H
#define PMU_DESCRIPTION_H

#include "pmu/classes.h"

#define PMU_MAX_CPUS 64

/* Of the caches. The TLB has as many ways. */
#define PMU_LEVELS 3
#define PMU_LINE 64
#define PMU_WAYS 8

/* Weights have this many bits after the binary point. */
#define PMU_FRACTION_BITS 32

typedef struct PMUEvent {
    uint64_t code;
    int64_t weights[PMU_CLASSES];
    uint64_t counters; /* the mask of those that can count it */
} PMUEvent;

typedef struct PMULeaf {
    uint64_t leaf, subleaf;
    bool every_subleaf;
    uint32_t registers[4];
} PMULeaf;

/* Firmware takes a raw event whose code, ANDed with mask, is match. */
typedef struct PMURange {
    uint64_t match, mask;
} PMURange;

/* Firmware turns an event of RISC-V's SBI into this code. */
typedef struct PMUMapping {
    uint64_t index, code;
} PMUMapping;

/* The numbers are named after the statements that set them. */
typedef struct PMUCore {
    uint64_t counters, midr, merge, tlb, width, masks;
    uint64_t mvendorid, marchid, mimpid;
    uint64_t delay, skid, lose, misread, dead, leak, mute, narrow;
    uint64_t pebs, lbr, ibs, metrics;
    uint64_t slip, drop, garble;
    bool apple, spe, brbe;
    GHashTable *events; /* of PMUEvent, by code */
    GArray *leaves;     /* of PMULeaf */
    GArray *ranges;     /* of PMURange */
    GArray *mappings;   /* of PMUMapping */
} PMUCore;

/* Whether $QEMU_PMU holds any statement. */
bool pmu_described(void);

const PMUCore *pmu_core(int cpu_index);

/* In bytes, and the same on all CPUs; 0 if there is none. The L1 is level 0. */
uint64_t pmu_cache_size(int level);

static inline uint32_t pmu_cache_sets(int level)
{
    return pmu_cache_size(level) / PMU_LINE / PMU_WAYS;
}

/* Adds them to a device tree. */
void pmu_add_caches(void *fdt);

/*
 * Notes the classes bytes-... that an x86 instruction is in, given its code
 * without REX, and adds the classes bits-... of an A64 instruction. RISC-V has
 * both kinds.
 */
void pmu_note_bytes(PMUInstruction *insn, const uint8_t *code, size_t length);
void pmu_note_bits(PMUInstruction *insn, uint32_t encoding);

/* NULL for an event that the description does not have. */
PMUEvent *pmu_event(const PMUCore *core, uint64_t code);

#endif
