/*
 * The classes into which the translators sort retired instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_CLASSES_H
#define PMU_CLASSES_H

#define PMU_MARKS 8

/* Descriptions use the names in description.c. PMU_ALL overlaps the others. */
typedef enum PMUClass {
    PMU_ALL,

    /* Every branch is in exactly one of these. */
    PMU_BACKWARD,
    PMU_FORWARD,
    PMU_NOT_TAKEN,
    PMU_JUMP,
    PMU_INDIRECT_JUMP,
    PMU_CALL,
    PMU_INDIRECT_CALL,
    PMU_RETURN,
    PMU_FAR,

    PMU_COMPARE_AND_BRANCH,
    PMU_SYSTEM_CALL,
    PMU_CPUID,
    PMU_ISB,
    PMU_SYSTEM,
    PMU_MULTIPLY,
    PMU_DIVIDE,

    /* Not instructions. They are tallied in the mode that they interrupt. */
    PMU_INTERRUPT,
    PMU_FAULT,
    /* An entry into a guest of AMD's SVM, tallied in that guest's mode. */
    PMU_VMRUN,

    /* What goes wrong in user mode, and is tallied only in watched code. */
    PMU_L1_LOAD_MISS,
    PMU_L1_STORE_MISS,
    PMU_L2_LOAD_MISS,
    PMU_L2_STORE_MISS,
    PMU_L3_LOAD_MISS,
    PMU_L3_STORE_MISS,
    PMU_TLB_LOAD_MISS,
    PMU_TLB_STORE_MISS,
    PMU_MISPREDICT,

    /* Instructions of user mode that a description picks by their encoding. */
    PMU_FIRST_MARK,
    PMU_LAST_MARK = PMU_FIRST_MARK + PMU_MARKS - 1,

    PMU_LOAD,
    PMU_STORE,
    PMU_READ_MODIFY_WRITE,
    PMU_LOCKED,
    PMU_LOAD_EXCLUSIVE,
    PMU_STORE_EXCLUSIVE,
    PMU_VECTOR_LOAD,
    PMU_VECTOR_STORE,

    PMU_SCALAR_FP,
    PMU_SIMD,

    /* Floating-point arithmetic by width. A fused instruction tallies two. */
    PMU_SINGLE,
    PMU_DOUBLE,
    PMU_SINGLE_128,
    PMU_DOUBLE_128,
    PMU_SINGLE_256,
    PMU_DOUBLE_256,
    PMU_FMA,

    /* The same by operation, with a tally for each lane. */
    PMU_ADD_LANES,
    PMU_MULTIPLY_LANES,
    PMU_DIVIDE_LANES,
    PMU_FMA_LANES,

    PMU_CLASSES
} PMUClass;

static inline bool pmu_is_conditional(PMUClass branch)
{
    return branch >= PMU_BACKWARD && branch <= PMU_NOT_TAKEN;
}

static inline bool pmu_is_indirect(PMUClass branch)
{
    return branch == PMU_INDIRECT_JUMP || branch == PMU_INDIRECT_CALL ||
           branch == PMU_RETURN;
}

/* The most that one instruction adds to the tally of a class. */
static inline unsigned pmu_class_maximum(PMUClass class)
{
    return class >= PMU_ADD_LANES ? 8 : class >= PMU_SINGLE ? 2 : 1;
}

/* What the instruction being translated will add to each tally. */
typedef struct PMUInstruction {
    uint8_t adds[PMU_CLASSES];
    PMUClass branch; /* PMU_ALL if it is none */
} PMUInstruction;

#endif
