/*
 * AMD's instruction-based sampling of ops, after volume 2 of the APM and
 * Linux's arch/x86/events/amd/ibs.c. An instruction is one op and one cycle.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "pmu/x86-features.h"

/* Bits of IbsOpCtl. */
#define OP_ENABLE BIT_ULL(17)
#define OP_VALID  BIT_ULL(18)

/* Bits of IbsOpData. */
#define DATA_RETURN BIT_ULL(34)
#define DATA_TAKEN  BIT_ULL(35)
#define DATA_BRANCH BIT_ULL(37)

static void sample(CPUX86State *env, const PMUStep *step, uint64_t next)
{
    PMUIbs *ibs = &env->pmu_features.ibs;
    bool taken = step->branch && step->branch != PMU_NOT_TAKEN;

    ibs->rip = env->pmu.core->slip ? next : step->ip;
    ibs->target = taken ? next : 0;
    ibs->data = (step->branch ? DATA_BRANCH : 0) | (taken ? DATA_TAKEN : 0) |
                (step->branch == PMU_RETURN ? DATA_RETURN : 0);
    /* The count starts again from seven random bits. */
    ibs->op_control = deposit64(ibs->op_control | OP_VALID, 32, 27,
                                ++ibs->samples * 37 % 128);
    pmu_settle(&env->pmu);
    pmu_send_interrupt(&env->pmu, IBS_SLOT);
    pmu_set_deadlines(&env->pmu);
}

static void step(CPUX86State *env, const PMUStep *step, uint64_t next)
{
    PMUIbs *ibs = &env->pmu_features.ibs;
    uint64_t count = extract64(ibs->op_control, 32, 27) + 1;
    uint64_t maximum = extract64(ibs->op_control, 0, 16) << 4 |
                       extract64(ibs->op_control, 20, 7) << 20;

    if (step->exception || (ibs->op_control & OP_VALID)) {
        return;
    }
    if (count < maximum) {
        ibs->op_control = deposit64(ibs->op_control, 32, 27, count);
    } else {
        sample(env, step, next);
    }
}

static bool traces(CPUX86State *env)
{
    return env->pmu_features.ibs.op_control & OP_ENABLE;
}

static uint64_t *find(CPUX86State *env, uint32_t msr)
{
    PMUIbs *ibs = &env->pmu_features.ibs;

    switch (env->pmu.core->ibs ? msr : 0) {
    case 0xc0011033:
        return &ibs->op_control;
    case 0xc0011034:
        return &ibs->rip;
    case 0xc0011035:
        return &ibs->data;
    case 0xc001103a:
        ibs->control = BIT(8); /* firmware has chosen extended LVT 0 */
        return &ibs->control;
    case 0xc001103b:
        return &ibs->target;
    default:
        return NULL;
    }
}

static void cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
                  uint32_t registers[4])
{
    if (env->pmu.core->ibs && leaf == 0x80000001) {
        registers[ECX] |= CPUID_EXT3_IBS;
    } else if (env->pmu.core->ibs && leaf == 0x8000001b) {
        registers[EAX] |= 0xfd; /* up to RipInvalidChk, but for FetchSam */
    }
}

const PMUFeature pmu_ibs = {
    .find = find, .cpuid = cpuid, .traces = traces, .step = step
};
