/*
 * The state of an x86 PMU beyond its counters.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_X86_STATE_H
#define PMU_X86_STATE_H

#include "pmu/counters.h"

/*
 * Set in hflags while a feature must see each instruction. QEMU keeps apart
 * the code that it translates under different hflags, so the rest pays nothing.
 */
#define HF_PMU_TRACE_MASK (1 << 29)

#define PMU_LBR_DEPTH 32
#define PMU_METRICS 8

/* An instruction, or the entry into a handler, whose effect is yet to show. */
typedef struct PMUStep {
    uint64_t ip;
    uint64_t mispredicts; /* the tally before it */
    PMUMode mode;
    uint8_t branch; /* a PMUClass, which is PMU_ALL if it is none */
    bool done, exception;
} PMUStep;

typedef struct PMUPebs {
    uint64_t enable, ds_area, data_cfg;
    uint64_t armed;           /* these counters have overflowed, */
    uint64_t seen[PMU_SLOTS]; /* and had these values a step ago */
    uint64_t due, slip;       /* these get a record in so many instructions */
} PMUPebs;

typedef struct PMUBranch {
    uint64_t from, to, info;
} PMUBranch;

typedef struct PMULbr {
    uint64_t debugctl, control, select, depth, top;
    PMUBranch ring[PMU_LBR_DEPTH];
    uint64_t branches, cycles;
} PMULbr;

typedef struct PMUIbs {
    uint64_t control, op_control, rip, data, target;
    uint64_t samples;
} PMUIbs;

typedef struct PMUTopdown {
    uint64_t metrics;
    double slots[PMU_METRICS];
    uint64_t settled[PMU_MODES][PMU_CLASSES];
} PMUTopdown;

typedef struct PMUFeatures {
    PMUStep step;
    PMUPebs pebs;
    PMULbr lbr;
    PMUIbs ibs;
    PMUTopdown topdown;
} PMUFeatures;

#endif
