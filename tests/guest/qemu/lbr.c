/*
 * Last branch records: Skylake's and the architectural ones, after volume 3 of
 * Intel's SDM, and AMD's LbrExtV2, after Linux's arch/x86/events/amd/lbr.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "pmu/x86-features.h"

#define ARCHITECTURAL_LEAF 0x1c
#define MSR_DEPTH 0x14cf
#define DEBUGCTL_LBR    BIT_ULL(0)
#define DEBUGCTL_FREEZE BIT_ULL(11)
#define FROZEN_SLOT 58
#define STATUS_FROZEN BIT_ULL(FROZEN_SLOT)

typedef enum Kind { NONE, SKYLAKE, ARCHITECTURAL, AMD } Kind;

/*
 * For each class of taken branch: the bit of LBR_SELECT that leaves it out,
 * the bit of IA32_LBR_CTL that lets it in, and its type in IA32_LBR_x_INFO.
 */
static const struct {
    uint8_t select, control, type;
} classes[PMU_CLASSES] = {
    [PMU_BACKWARD] = { 2, 16, 0 },
    [PMU_FORWARD] = { 2, 16, 0 },
    [PMU_JUMP] = { 7, 17, 2 },
    [PMU_INDIRECT_JUMP] = { 6, 18, 1 },
    [PMU_CALL] = { 3, 19, 4 },
    [PMU_INDIRECT_CALL] = { 4, 20, 3 },
    [PMU_RETURN] = { 5, 21, 5 },
    [PMU_FAR] = { 8, 22, 8 },
};

static Kind kind_of(CPUX86State *env)
{
    const PMUCore *core = env->pmu.core;

    if (!core->lbr || !IS_INTEL_CPU(env)) {
        return core->lbr ? AMD : NONE;
    }
    for (unsigned i = 0; i < core->leaves->len; i++) {
        if (g_array_index(core->leaves, PMULeaf, i).leaf ==
            ARCHITECTURAL_LEAF) {
            return ARCHITECTURAL;
        }
    }
    return SKYLAKE;
}

PMUBranch *pmu_lbr_record(CPUX86State *env, unsigned age)
{
    PMULbr *lbr = &env->pmu_features.lbr;

    return &lbr->ring[(lbr->top - age) % PMU_LBR_DEPTH];
}

/* Clearing the status bit, as the driver acknowledges it, thaws the records. */
void pmu_lbr_freeze(CPUX86State *env)
{
    if (pmu_lbr.traces(env) &&
        (env->pmu_features.lbr.debugctl & DEBUGCTL_FREEZE)) {
        env->pmu.overflowed |= STATUS_FROZEN;
    }
}

static bool wants_mode(const PMULbr *lbr, Kind kind, PMUMode mode)
{
    bool user = mode == PMU_USER;

    return kind == ARCHITECTURAL ? lbr->control & BIT(1 + user)
                                 : !(lbr->select & BIT(user));
}

static bool wants_class(const PMULbr *lbr, Kind kind, PMUClass class)
{
    return kind == ARCHITECTURAL ? lbr->control & BIT(classes[class].control)
                                 : !(lbr->select & BIT(classes[class].select));
}

static PMUBranch encode(CPUX86State *env, Kind kind, const PMUStep *step,
                        uint64_t to)
{
    PMULbr *lbr = &env->pmu_features.lbr;
    uint64_t now = env->pmu.tally[PMU_KERNEL][PMU_ALL] +
                   env->pmu.tally[PMU_USER][PMU_ALL];
    uint64_t wrong = pmu_mispredicted(env, step);
    PMUBranch record = {
        step->ip, to, wrong << 63 | MIN(now - lbr->cycles, UINT16_MAX)
    };

    lbr->cycles = now;
    if (kind == AMD) {
        record.from = deposit64(record.from, 63, 1, wrong);
        record.to = deposit64(record.to, 61, 3, 4); /* valid */
    } else if (kind == ARCHITECTURAL) {
        /* Bit 60 says that the count of cycles is valid. */
        record.info |= (uint64_t)classes[step->branch].type << 56 | BIT_ULL(60);
        if (!wants_mode(lbr, kind, step->mode)) {
            record.from = UINT64_MAX;
        }
    }
    return record;
}

static bool strikes(uint64_t every, uint64_t count)
{
    return every && count % every == 0;
}

/* The filters go by the mode in which a branch ends. */
static void step(CPUX86State *env, const PMUStep *step, uint64_t next)
{
    const PMUCore *core = env->pmu.core;
    PMULbr *lbr = &env->pmu_features.lbr;
    bool call_stack;
    Kind kind;

    if (!classes[step->branch].select ||
        (env->pmu.overflowed & STATUS_FROZEN)) {
        return;
    }
    kind = kind_of(env);
    if (!wants_mode(lbr, kind, pmu_mode_of(env)) ||
        !wants_class(lbr, kind, step->branch) ||
        strikes(core->drop, ++lbr->branches)) {
        return;
    }
    call_stack = kind == ARCHITECTURAL ? lbr->control & BIT(3)
                                       : lbr->select & BIT(9);
    if (call_stack && step->branch == PMU_RETURN) {
        *pmu_lbr_record(env, 0) = (PMUBranch) { };
        lbr->top = (lbr->top - 1) % PMU_LBR_DEPTH;
    } else if (!call_stack || step->branch != PMU_CALL ||
               next != step->ip + 5) { /* which would have no return */
        lbr->top = (lbr->top + 1) % PMU_LBR_DEPTH;
        *pmu_lbr_record(env, 0) =
            encode(env, kind, step,
                   next + strikes(core->garble, lbr->branches));
    }
}

/* On AMD, the control is DebugExtnCtl. */
static bool traces(CPUX86State *env)
{
    const PMULbr *lbr = &env->pmu_features.lbr;

    return lbr->control ? lbr->control & BIT(IS_INTEL_CPU(env) ? 0 : 6)
                        : (lbr->debugctl & DEBUGCTL_LBR) &&
                          kind_of(env) == SKYLAKE;
}

/* Skylake's MSRs are the ring itself. The others start at the newest record. */
static uint64_t *find(CPUX86State *env, uint32_t msr)
{
    PMULbr *lbr = &env->pmu_features.lbr;
    unsigned depth = env->pmu.core->lbr;
    int i;

    if (depth && msr == 0x1d9) {
        return &lbr->debugctl;
    }
    switch (kind_of(env)) {
    case SKYLAKE:
        return among(msr, 0x680, 1, depth, &i) ? &lbr->ring[i].from :
               among(msr, 0x6c0, 1, depth, &i) ? &lbr->ring[i].to :
               among(msr, 0xdc0, 1, depth, &i) ? &lbr->ring[i].info :
               msr == 0x1c8 ? &lbr->select :
               msr == 0x1c9 ? &lbr->top : NULL;
    case ARCHITECTURAL:
        return among(msr, 0x1500, 1, depth, &i) ?
                   &pmu_lbr_record(env, i)->from :
               among(msr, 0x1600, 1, depth, &i) ?
                   &pmu_lbr_record(env, i)->to :
               among(msr, 0x1200, 1, depth, &i) ?
                   &pmu_lbr_record(env, i)->info :
               msr == 0x14ce ? &lbr->control :
               msr == MSR_DEPTH ? &lbr->depth : NULL;
    case AMD:
        return among(msr, 0xc0010300, 2, depth, &i) ?
                   &pmu_lbr_record(env, i)->from :
               among(msr, 0xc0010301, 2, depth, &i) ?
                   &pmu_lbr_record(env, i)->to :
               msr == 0xc000010e ? &lbr->select :
               msr == 0xc000010f ? &lbr->control : NULL;
    default:
        return NULL;
    }
}

/* A record says whether its branch was mispredicted, so the predictor runs. */
static void written(CPUX86State *env, uint32_t msr)
{
    pmu_watch(&env->pmu, FROZEN_SLOT, traces(env));
    if (msr == MSR_DEPTH) {
        memset(env->pmu_features.lbr.ring, 0,
               sizeof(env->pmu_features.lbr.ring));
    }
}

static void cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
                  uint32_t registers[4])
{
    if (leaf == 7 && subleaf == 0 && kind_of(env) == ARCHITECTURAL) {
        registers[EDX] |= CPUID_7_0_EDX_ARCH_LBR;
    } else if (leaf == 0x80000022 && kind_of(env) == AMD) {
        registers[EAX] |= BIT(1) | BIT(2); /* LbrStack, LbrAndPmcFreeze */
        registers[EBX] |= env->pmu.core->lbr << 4;
    }
}

/* The format of the records. */
static uint64_t capabilities(CPUX86State *env)
{
    Kind kind = kind_of(env);

    return kind == SKYLAKE ? 5 : kind == ARCHITECTURAL ? 0x3f : 0;
}

const PMUFeature pmu_lbr = { find, written, cpuid, capabilities, traces, step };
