/*
 * Intel's PERF_METRICS, after volume 3 of the SDM and Linux's
 * arch/x86/events/intel/core.c. Each byte is a share of fixed counter 3's
 * slots, in 255ths. A description gives the parts under Linux's codes for them.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <math.h>
#include "pmu/x86-features.h"

#define SLOTS (FIRST_FIXED + 3)
#define LEVEL_1 4
#define FIRST_CODE 0x8000
#define GLOBAL_METRICS BIT_ULL(48)

static double slots(CPUX86State *env)
{
    return extract64(env->pmu.counters[SLOTS].value, 0, 48);
}

static void add_parts(CPUX86State *env, PMUMode mode)
{
    PMUTopdown *topdown = &env->pmu_features.topdown;

    for (int part = 0; part < PMU_METRICS; part++) {
        PMUEvent *event = pmu_event(env->pmu.core, FIRST_CODE + (part << 8));

        for (int i = 0; event && i < PMU_CLASSES; i++) {
            topdown->slots[part] +=
                ldexp(event->weights[i], -PMU_FRACTION_BITS) *
                (env->pmu.tally[mode][i] - topdown->settled[mode][i]);
        }
    }
}

/* Level 1 is rounded as a running sum, so that a whole comes to 255. */
static uint64_t shares(const double parts[PMU_METRICS], double whole)
{
    uint64_t bytes = 0;
    double sum = 0;

    for (int part = 0; whole && part < PMU_METRICS; part++) {
        double share = MAX(parts[part], 0) * 255 / whole;
        double byte = part < LEVEL_1 ? round(sum + share) - round(sum) : share;

        bytes |= (uint64_t)MIN(byte, 255) << 8 * part;
        sum += share;
    }
    return bytes;
}

void pmu_topdown_settle(CPUX86State *env)
{
    PMUState *pmu = &env->pmu;
    PMUTopdown *topdown = &env->pmu_features.topdown;
    const PMUCounter *counter = &pmu->counters[SLOTS];

    if (!pmu->core->metrics) {
        return;
    }
    if (counter->event && (pmu->x86.global & GLOBAL_METRICS)) {
        if (counter->setting.kernel) {
            add_parts(env, PMU_KERNEL);
        }
        if (counter->setting.user) {
            add_parts(env, PMU_USER);
        }
        topdown->metrics = shares(topdown->slots, slots(env));
    }
    memcpy(topdown->settled, pmu->tally, sizeof(pmu->tally));
}

static uint64_t *find(CPUX86State *env, uint32_t msr)
{
    return env->pmu.core->metrics && msr == MSR_PERF_METRICS ?
           &env->pmu_features.topdown.metrics : NULL;
}

/* To restore a task's shares, the driver writes the slots first. */
static void written(CPUX86State *env, uint32_t msr)
{
    PMUTopdown *topdown = &env->pmu_features.topdown;

    for (int part = 0; msr == MSR_PERF_METRICS && part < PMU_METRICS; part++) {
        topdown->slots[part] =
            extract64(topdown->metrics, 8 * part, 8) * slots(env) / 255;
    }
}

static uint64_t capabilities(CPUX86State *env)
{
    return env->pmu.core->metrics << 15;
}

const PMUFeature pmu_topdown = {
    .find = find, .written = written, .capabilities = capabilities
};
