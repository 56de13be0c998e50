/*
 * The PMUs of arm64 CPUs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_ARM_H
#define PMU_ARM_H

#include "cpu.h"

static inline PMUMode pmu_mode_at(int el)
{
    return el == 0 ? PMU_USER : el == 1 ? PMU_KERNEL : PMU_HYPERVISOR;
}

/* For QEMU, before and after it defines the CPU's system registers. */
void pmu_identify_cpu(ARMCPU *cpu);
void pmu_announce_features(ARMCPU *cpu);
void pmu_define_registers(ARMCPU *cpu);

/* For QEMU, before it hands its own device tree or the user's to the kernel. */
void pmu_amend_device_tree(void *fdt);

/* For QEMU, as the CPU takes an exception. */
void pmu_tally_exception(CPUState *cpu);

/* A set of PMU registers. */
typedef struct ARMPMU {
    void (*define_registers)(ARMCPU *cpu);
    /* A register is named by the id that it was defined with. */
    uint64_t (*read)(PMUState *pmu, int id, bool from_user_mode);
    void (*write)(PMUState *pmu, int id, uint64_t value);
    /* Works out the level of the interrupt line. */
    bool (*interrupt)(PMUState *pmu);
} ARMPMU;

extern const ARMPMU pmu_v3, pmu_apple;

/*
 * Defines S3_<op1>_C<crn>_C<crm>_<op2>, in place of QEMU's own if it has one.
 * Any of the bits user_read of PMUSERENR_EL0 lets EL0 read it.
 */
typedef struct ARMPMURegister {
    int id;
    uint8_t op1, crn, crm, op2;
    uint8_t user_read;
} ARMPMURegister;

void pmu_define_register(ARMCPU *cpu, ARMPMURegister reg);

/* The extensions watch code as if they were counters, in these slots. */
enum { PMU_SPE_SLOT = 62, PMU_BRBE_SLOT };

/* Interrupt 21, as Arm's Base System Architecture recommends. */
#define PMU_SPE_PPI 5

void pmu_define_spe(ARMCPU *cpu);
void pmu_define_brbe(ARMCPU *cpu);

/* Each looks at the PMU's latest instruction. */
void pmu_spe_retire(CPUARMState *env);
void pmu_brbe_retire(CPUARMState *env);

#endif
