/*
 * Connects a set of PMU registers to an arm64 CPU and to its interrupt line.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "pmu/arm.h"
#include "cpregs.h"
#include "internals.h"
#include "exec/helper-proto.h"
#include "hw/irq.h"

static PMUState *pmu_of(CPUARMState *env)
{
    return pmu_on_cpu(&env->pmu, env_cpu(env)->cpu_index);
}

static const ARMPMU *kind_of(const PMUState *pmu)
{
    return pmu->core->apple ? &pmu_apple : &pmu_v3;
}

static void update_interrupt(CPUState *cpu)
{
    PMUState *pmu = pmu_of(cpu_env(cpu));

    qemu_set_irq(ARM_CPU(cpu)->pmu_interrupt, kind_of(pmu)->interrupt(pmu));
}

void HELPER(pmu_poll)(CPUARMState *env)
{
    if (pmu_poll(pmu_of(env))) {
        pmu_raise_interrupt(env_cpu(env), update_interrupt);
    }
}

void HELPER(pmu_retire)(CPUARMState *env, uint32_t offset, uint32_t branch,
                        int64_t distance, uint32_t loads, uint32_t stores)
{
    PMURetired *insn = &pmu_of(env)->latest;

    insn->pc = insn->block + offset;
    insn->target = pmu_is_indirect(branch) ? env->pc : insn->pc + distance;
    insn->branch = branch == PMU_FAR ? PMU_ALL : branch;
    insn->loads = loads;
    insn->stores = stores;
    pmu_spe_retire(env);
    pmu_brbe_retire(env);
    insn->missed = 0;
}

static CPAccessResult check_access(CPUARMState *env, const ARMCPRegInfo *ri,
                                   bool isread)
{
    const ARMPMURegister *reg = ri->opaque;
    int el = arm_current_el(env);

    if (el == 0 && !(isread && (env->cp15.c9_pmuserenr & reg->user_read))) {
        return CP_ACCESS_TRAP_EL1;
    }
    /* This is how KVM gets to emulate its guest's PMU. */
    if (el < 2 && arm_is_el2_enabled(env) && (env->cp15.mdcr_el2 & MDCR_TPM)) {
        return CP_ACCESS_TRAP_EL2;
    }
    return CP_ACCESS_OK;
}

static uint64_t read_register(CPUARMState *env, const ARMCPRegInfo *ri)
{
    const ARMPMURegister *reg = ri->opaque;
    PMUState *pmu = pmu_of(env);

    pmu_settle(pmu);
    pmu_set_deadlines(pmu);
    return kind_of(pmu)->read(pmu, reg->id, arm_current_el(env) == 0);
}

static void write_register(CPUARMState *env, const ARMCPRegInfo *ri,
                           uint64_t value)
{
    const ARMPMURegister *reg = ri->opaque;
    PMUState *pmu = pmu_of(env);

    pmu_settle(pmu);
    kind_of(pmu)->write(pmu, reg->id, value);
    pmu_set_deadlines(pmu);
    update_interrupt(env_cpu(env));
}

void pmu_define_register(ARMCPU *cpu, ARMPMURegister reg)
{
    g_autofree char *name = g_strdup_printf("S3_%d_C%d_C%d_%d", reg.op1,
                                            reg.crn, reg.crm, reg.op2);
    ARMCPRegInfo info = {
        .name = name, .state = ARM_CP_STATE_AA64,
        .opc0 = 3, .opc1 = reg.op1, .crn = reg.crn, .crm = reg.crm,
        .opc2 = reg.op2,
        /* The architecture gives EL0 the registers whose op1 is 3. */
        .access = reg.op1 == 3 ? PL0_RW : PL1_RW,
        .type = ARM_CP_IO | ARM_CP_NO_RAW | ARM_CP_OVERRIDE,
        .accessfn = check_access,
        .readfn = read_register, .writefn = write_register,
    };

    define_one_arm_cp_reg_with_opaque(cpu, &info, g_memdup2(&reg, sizeof(reg)));
}

void pmu_identify_cpu(ARMCPU *cpu)
{
    const PMUCore *core = pmu_of(&cpu->env)->core;

    if (core->midr) {
        cpu->midr = core->midr;
    }
    if (pmu_described() && (core->apple || !core->counters)) {
        cpu->has_pmu = false;
    }
}

void pmu_announce_features(ARMCPU *cpu)
{
    const PMUCore *core = pmu_of(&cpu->env)->core;
    uint64_t *dfr0 = &cpu->isar.id_aa64dfr0;

    *dfr0 |= FIELD_DP64(0, ID_AA64DFR0, PMSVER, core->spe);
    *dfr0 |= FIELD_DP64(0, ID_AA64DFR0, BRBE, core->brbe);
}

void pmu_define_registers(ARMCPU *cpu)
{
    const PMUCore *core = pmu_of(&cpu->env)->core;

    if (core->spe) {
        pmu_define_spe(cpu);
    }
    if (core->brbe) {
        pmu_define_brbe(cpu);
    }
    if (pmu_described()) {
        kind_of(pmu_of(&cpu->env))->define_registers(cpu);
    }
}

void pmu_tally_exception(CPUState *cpu)
{
    CPUARMState *env = cpu_env(cpu);
    uint64_t *tally = env->pmu.tally[pmu_mode_at(arm_current_el(env))];

    switch (cpu->exception_index) {
    case EXCP_SWI: /* tallied as an instruction */
        break;
    case EXCP_IRQ:
    case EXCP_FIQ:
    case EXCP_VIRQ:
    case EXCP_VFIQ:
        tally[PMU_INTERRUPT]++;
        break;
    default:
        tally[PMU_FAULT]++;
    }
}
