/*
 * The PMU of RISC-V CPUs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_RISCV_H
#define PMU_RISCV_H

#include "cpu.h"

static inline PMUMode pmu_mode_at(int privilege)
{
    return privilege == PRV_U ? PMU_USER :
           privilege == PRV_S ? PMU_KERNEL : PMU_HYPERVISOR;
}

/* For QEMU, before it settles the CPU's extensions. */
void pmu_define_registers(RISCVCPU *cpu);

/* For QEMU, before it hands its device tree to the firmware. */
void pmu_amend_device_tree(void *fdt);

/* For QEMU, as the CPU takes a trap. */
void pmu_tally_exception(CPUState *cpu);

#endif
