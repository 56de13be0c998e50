/*
 * Arm's Branch Record Buffer Extension, for user mode under a kernel at EL1.
 * The encodings are those of Linux's arch/arm64/tools/sysreg.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "pmu/arm.h"
#include "cpregs.h"

enum { BRBCR_E0BRE = 1, BRBCR_MPRED = 0x10, BRBCR_FZP = 0x100 };
enum { BRBFCR_PAUSED = 0x80, BRBFCR_ENI = 1 << 16, BRBFCR_BANK = 3 << 28 };
#define BRBINF_FULL  3
#define BRBINF_MPRED 0x20
#define BRBINF_CCU   BIT_ULL(46) /* the count of cycles is unknown */

/* Cycle counts of 20 bits, which is all that Linux accepts, and one bank. */
#define BRBIDR0 (5 << 12 | PMU_BRBE_RECORDS)

/* The low bits of op2 choose among a record's registers. */
enum { BRBINF, BRBSRC, BRBTGT };

/* Each kind of branch has a bit in BRBFCR_EL1, and a type in BRBINF<n>_EL1. */
static const struct {
    uint8_t filter, type;
} kinds[PMU_CLASSES] = {
    [PMU_JUMP] = { 17, 0 },
    [PMU_INDIRECT_JUMP] = { 18, 1 },
    [PMU_RETURN] = { 19, 5 },
    [PMU_INDIRECT_CALL] = { 20, 3 },
    [PMU_CALL] = { 21, 2 },
    [PMU_BACKWARD] = { 22, 8 },
    [PMU_FORWARD] = { 22, 8 },
};

static uint64_t read_record(CPUARMState *env, const ARMCPRegInfo *ri)
{
    return env->pmu.brbe.brbfcr & BRBFCR_BANK ? 0 :
           env->pmu.brbe.records[ri->opc2 / 4 * 16 + ri->crm][ri->opc2 % 4];
}

static void write_brbcr(CPUARMState *env, const ARMCPRegInfo *ri,
                        uint64_t value)
{
    env->pmu.brbe.brbcr = value;
    pmu_watch(&env->pmu, PMU_BRBE_SLOT, value & BRBCR_E0BRE);
}

static void invalidate(CPUARMState *env, const ARMCPRegInfo *ri, uint64_t value)
{
    memset(env->pmu.brbe.records, 0, sizeof(env->pmu.brbe.records));
}

#define REGISTER(title, zero, n, m, two, ...) \
    { .name = title, .state = ARM_CP_STATE_AA64, .opc0 = zero, .opc1 = 1, \
      .crn = n, .crm = m, .opc2 = two, __VA_ARGS__ }
#define KEPT(field, two, ...) \
    REGISTER(#field, 2, 9, 0, two, .access = PL1_RW, .type = ARM_CP_NO_RAW, \
             .fieldoffset = offsetof(CPUARMState, pmu.brbe.field), __VA_ARGS__)

void pmu_define_brbe(ARMCPU *cpu)
{
    static const ARMCPRegInfo registers[] = {
        KEPT(brbcr, 0, .writefn = write_brbcr),
        KEPT(brbfcr, 1),
        REGISTER("brbidr0", 2, 9, 2, 0, .access = PL1_R, .type = ARM_CP_CONST,
                 .resetvalue = BRBIDR0),
        REGISTER("brb iall", 1, 7, 2, 4, .access = PL1_W, .type = ARM_CP_NO_RAW,
                 .writefn = invalidate),
    };

    define_arm_cp_regs(cpu, registers);
    for (int n = 0; n < PMU_BRBE_RECORDS; n++) {
        for (int part = BRBINF; part <= BRBTGT; part++) {
            ARMCPRegInfo info =
                REGISTER("brb record", 2, 8, n % 16, n / 16 * 4 + part,
                         .access = PL1_R, .type = ARM_CP_NO_RAW,
                         .readfn = read_record);

            define_one_arm_cp_reg(cpu, &info);
        }
    }
}

void pmu_brbe_retire(CPUARMState *env)
{
    PMUState *pmu = &env->pmu;
    const PMURetired *insn = &pmu->latest;
    unsigned filter = kinds[insn->branch].filter;
    uint64_t *newest = pmu->brbe.records[0];
    uint64_t target = insn->target;

    if (!filter || !(pmu->brbe.brbcr & BRBCR_E0BRE)) {
        return;
    }
    if ((pmu->brbe.brbcr & BRBCR_FZP) && pmu->overflowed) {
        pmu->brbe.brbfcr |= BRBFCR_PAUSED;
    }
    if ((pmu->brbe.brbfcr & BRBFCR_PAUSED) ||
        extract64(pmu->brbe.brbfcr, filter, 1) ==
        !!(pmu->brbe.brbfcr & BRBFCR_ENI)) {
        return;
    }
    pmu->brbe.branches++;
    if (pmu->core->drop && pmu->brbe.branches % pmu->core->drop == 0) {
        return;
    }
    if (pmu->core->garble && pmu->brbe.branches % pmu->core->garble == 0) {
        target += 4;
    }
    memmove(pmu->brbe.records[1], newest,
            sizeof(pmu->brbe.records) - sizeof(pmu->brbe.records[0]));
    newest[BRBSRC] = insn->pc;
    newest[BRBTGT] = target;
    newest[BRBINF] = BRBINF_FULL | BRBINF_CCU | kinds[insn->branch].type << 8;
    if ((pmu->brbe.brbcr & BRBCR_MPRED) &&
        (insn->missed & BIT_ULL(PMU_MISPREDICT))) {
        newest[BRBINF] |= BRBINF_MPRED;
    }
}
