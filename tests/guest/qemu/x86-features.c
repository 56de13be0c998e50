/*
 * Connects PEBS, LBR, IBS and top-down to the CPU, and shows them each
 * instruction while they ask for it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "pmu/x86-features.h"
#include "exec/helper-proto.h"

/* LBR comes first, since a PEBS record includes the branch that caused it. */
static const PMUFeature *const features[] = {
    &pmu_lbr, &pmu_pebs, &pmu_ibs, &pmu_topdown, NULL
};

#define EACH_WITH(function, each) \
    for (const PMUFeature *const *each = features; *each; each++) \
        if ((*each)->function)

uint64_t *pmu_features_find(CPUX86State *env, uint32_t msr)
{
    uint64_t *found = NULL;

    EACH_WITH(find, feature) {
        found = found ?: (*feature)->find(env, msr);
    }
    return found;
}

/* WRMSR ends its block, so the next instruction is under the new hflags. */
void pmu_features_written(CPUX86State *env, uint32_t msr)
{
    EACH_WITH(written, feature) {
        (*feature)->written(env, msr);
    }
    env->pmu_features.step.done = false;
    env->hflags &= ~HF_PMU_TRACE_MASK;
    EACH_WITH(traces, feature) {
        env->hflags |= (*feature)->traces(env) ? HF_PMU_TRACE_MASK : 0;
    }
}

void pmu_features_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
                        uint32_t registers[4])
{
    EACH_WITH(cpuid, feature) {
        (*feature)->cpuid(env, leaf, subleaf, registers);
    }
}

uint64_t pmu_features_capabilities(CPUX86State *env)
{
    uint64_t bits = 0;

    EACH_WITH(capabilities, feature) {
        bits |= (*feature)->capabilities(env);
    }
    return bits;
}

/*
 * Runs before each traced instruction. Only then are the registers that the
 * last one wrote, and the place that it went to, known for every kind.
 */
void helper_pmu_trace(CPUX86State *env, target_ulong ip)
{
    PMUState *pmu = &env->pmu;
    PMUStep *step = &env->pmu_features.step;

    if (step->done) {
        bool due = step->exception ||
                   pmu->tally[step->mode][PMU_ALL] >= pmu->deadline[step->mode];

        if (due) {
            pmu_settle(pmu);
        }
        EACH_WITH(step, feature) {
            if ((*feature)->traces(env)) {
                (*feature)->step(env, step, ip);
            }
        }
        if (due) {
            helper_pmu_poll(env);
        }
    }
    *step = (PMUStep) {
        .ip = ip,
        .mispredicts = pmu->tally[PMU_USER][PMU_MISPREDICT],
        .mode = pmu_mode_of(env),
    };
}

void pmu_trace_exception(CPUX86State *env)
{
    PMUStep *step = &env->pmu_features.step;

    if (env->hflags & HF_PMU_TRACE_MASK) {
        helper_pmu_trace(env, env->eip);
        step->branch = PMU_FAR;
        step->done = step->exception = true;
    }
}
