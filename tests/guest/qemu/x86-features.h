/*
 * What the x86 counters, PEBS, LBR, IBS and top-down call of each other.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_X86_FEATURES_H
#define PMU_X86_FEATURES_H

#include "pmu/x86.h"

#define FIRST_FIXED 32
#define MSR_PERF_METRICS 0x329

/* No bit of AMD's status register. It tells IBS's interrupt from the others. */
#define IBS_SLOT 63

/* A function is NULL where the feature has nothing to do. */
typedef struct PMUFeature {
    /* Where an MSR is kept. NULL if the described CPU does not have it. */
    uint64_t *(*find)(CPUX86State *env, uint32_t msr);
    /* After a write to any MSR of the PMU. */
    void (*written)(CPUX86State *env, uint32_t msr);
    void (*cpuid)(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
                  uint32_t registers[4]);
    /* Its bits of IA32_PERF_CAPABILITIES. */
    uint64_t (*capabilities)(CPUX86State *env);
    /* While this is true, step() sees each step and the address it led to. */
    bool (*traces)(CPUX86State *env);
    void (*step)(CPUX86State *env, const PMUStep *step, uint64_t next);
} PMUFeature;

extern const PMUFeature pmu_lbr, pmu_pebs, pmu_ibs, pmu_topdown;

/* The order of CPUID's registers. */
enum { EAX, EBX, ECX, EDX };

static inline PMUState *pmu_of(CPUX86State *env)
{
    return pmu_on_cpu(&env->pmu, env_cpu(env)->cpu_index);
}

static inline PMUMode pmu_mode_of(const CPUX86State *env)
{
    return (env->hflags & HF_CPL_MASK) == 3 ? PMU_USER : PMU_KERNEL;
}

static inline bool pmu_mispredicted(const CPUX86State *env, const PMUStep *step)
{
    return env->pmu.tally[PMU_USER][PMU_MISPREDICT] != step->mispredicts;
}

static inline bool among(uint32_t msr, uint32_t first, unsigned stride,
                         unsigned count, int *index)
{
    *index = (msr - first) / stride;
    return msr - first < stride * count && (msr - first) % stride == 0;
}

/* Each of these asks all the features. */
uint64_t *pmu_features_find(CPUX86State *env, uint32_t msr);
void pmu_features_written(CPUX86State *env, uint32_t msr);
void pmu_features_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
                        uint32_t registers[4]);
uint64_t pmu_features_capabilities(CPUX86State *env);

/* Before an interrupt or exception is tallied and taken. */
void pmu_trace_exception(CPUX86State *env);

/* The newest record has age 0. */
PMUBranch *pmu_lbr_record(CPUX86State *env, unsigned age);
void pmu_lbr_freeze(CPUX86State *env);

/* Brings PERF_METRICS up to date, once the counters are settled. */
void pmu_topdown_settle(CPUX86State *env);

#endif
