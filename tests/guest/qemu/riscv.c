/*
 * RISC-V's counters, with the extensions Sscofpmf and Smcntrpmf, after the
 * privileged ISA manual. Only firmware programs them, as the device tree says.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include <libfdt.h>
#include "pmu/riscv.h"
#include "exec/helper-proto.h"
#include "system/device_tree.h"

/* A counter's slot is the low five bits of the numbers of its CSRs. */
enum { CYCLE, TIME, INSTRET, FIRST_GENERAL, SLOTS = 32 };

/* The fixed counters have no selector, so they go by the SBI's numbers. */
enum { CYCLES_CODE = 1, INSTRUCTIONS_CODE };

#define SELECTOR_BITS 56

static PMUState *pmu_of(CPURISCVState *env)
{
    return pmu_on_cpu(&env->pmu, env_cpu(env)->cpu_index);
}

static uint32_t general_counters(const PMUCore *core)
{
    return (BIT_ULL(core->counters) - 1) << FIRST_GENERAL;
}

static unsigned width_of(const PMUState *pmu, int slot)
{
    return slot >= FIRST_GENERAL && pmu->core->width ? pmu->core->width : 64;
}

static bool has_overflow_bit(CPURISCVState *env, int slot)
{
    return slot >= FIRST_GENERAL && riscv_cpu_cfg(env)->ext_sscofpmf;
}

/* This is mhpmevent, or Smcntrpmf's register, which has its inhibit bits. */
static int slot_of_selector(int csr)
{
    return csr == CSR_MCYCLECFG ? CYCLE : csr % SLOTS;
}

static void program(CPURISCVState *env, int slot)
{
    PMUState *pmu = pmu_of(env);
    uint64_t select = pmu->select[slot];

    pmu_program(pmu, slot, (PMUSetting) {
        .code = slot == CYCLE ? CYCLES_CODE :
                slot == INSTRET ? INSTRUCTIONS_CODE :
                extract64(select, 0, SELECTOR_BITS),
        .enabled = !extract32(pmu->riscv.mcountinhibit, slot, 1),
        .user = !(select & MHPMEVENT_BIT_UINH),
        .kernel = !(select & MHPMEVENT_BIT_SINH),
        .hypervisor = !(select & MHPMEVENT_BIT_MINH),
        /* The bit that records an overflow also masks the next interrupt. */
        .interrupts = has_overflow_bit(env, slot) &&
                      !extract64(pmu->overflowed, slot, 1),
        .overflow_width = width_of(pmu, slot),
    });
}

static void write_selector(CPURISCVState *env, int slot, uint64_t value)
{
    PMUState *pmu = pmu_of(env);

    if (slot >= FIRST_GENERAL && !has_overflow_bit(env, slot)) {
        value = extract64(value, 0, SELECTOR_BITS);
    }
    pmu->select[slot] = value & ~MHPMEVENT_BIT_OF;
    pmu->overflowed =
        deposit64(pmu->overflowed, slot, 1, !!(value & MHPMEVENT_BIT_OF));
    program(env, slot);
}

static RISCVException read_register(CPURISCVState *env, int csr,
                                    target_ulong *value)
{
    PMUState *pmu = pmu_of(env);
    int slot = slot_of_selector(csr);

    pmu_settle(pmu);
    pmu_set_deadlines(pmu);
    if (csr == CSR_MCOUNTINHIBIT) {
        *value = pmu->riscv.mcountinhibit;
    } else if (csr == CSR_SCOUNTOVF) {
        *value = pmu->overflowed & general_counters(pmu->core) &
                 (env->priv == PRV_M ? UINT32_MAX : env->mcounteren);
    } else if (csr <= CSR_MHPMEVENT31) {
        bool overflowed = has_overflow_bit(env, slot) &&
                          extract64(pmu->overflowed, slot, 1);

        *value = pmu->select[slot] | (overflowed ? MHPMEVENT_BIT_OF : 0);
    } else {
        *value = extract64(pmu_read_counter(pmu, slot, env->priv == PRV_U), 0,
                           width_of(pmu, slot));
    }
    return RISCV_EXCP_NONE;
}

static RISCVException write_register(CPURISCVState *env, int csr,
                                     target_ulong value)
{
    PMUState *pmu = pmu_of(env);
    int slot = slot_of_selector(csr);

    pmu_settle(pmu);
    if (csr == CSR_MCOUNTINHIBIT) {
        uint32_t present =
            general_counters(pmu->core) | BIT(CYCLE) | BIT(INSTRET);

        pmu->riscv.mcountinhibit = value & present;
        for (; present; present &= present - 1) {
            program(env, ctz32(present));
        }
    } else if (csr <= CSR_MHPMEVENT31) {
        write_selector(env, slot, value);
    } else {
        pmu->counters[slot].value = value;
        program(env, slot);
    }
    pmu_set_deadlines(pmu);
    return RISCV_EXCP_NONE;
}

/* QEMU still decides whether the register exists, and who may use it. */
static void take_over(int csr)
{
    riscv_csr_operations operations;

    riscv_get_csr_ops(csr, &operations);
    operations.read = read_register;
    operations.write = write_register;
    riscv_set_csr_ops(csr, &operations);
}

void pmu_define_registers(RISCVCPU *cpu)
{
    const PMUCore *core = pmu_of(&cpu->env)->core;

    if (!pmu_described()) {
        return;
    }
    cpu->cfg.mvendorid = core->mvendorid;
    cpu->cfg.marchid = core->marchid;
    cpu->cfg.mimpid = core->mimpid;
    cpu->cfg.pmu_mask = general_counters(core);
    take_over(CSR_SCOUNTOVF);
    for (int slot = 0; slot < SLOTS; slot++) {
        take_over(CSR_MCOUNTINHIBIT + slot);
        if (slot != TIME) {
            take_over(CSR_MCYCLE + slot);
            take_over(CSR_CYCLE + slot);
        }
    }
}

static void raise_interrupt(CPUState *cpu)
{
    riscv_cpu_update_mip(cpu_env(cpu), MIP_LCOFIP, MIP_LCOFIP);
}

void HELPER(pmu_poll)(CPURISCVState *env)
{
    PMUState *pmu = pmu_of(env);

    if (pmu_poll(pmu) && pmu->signalled) {
        pmu->signalled = 0;
        pmu_raise_interrupt(env_cpu(env), raise_interrupt);
    }
}

/* QEMU raises every ECALL as user mode's, and corrects that later. */
void pmu_tally_exception(CPUState *cpu)
{
    CPURISCVState *env = cpu_env(cpu);
    PMUClass class =
        cpu->exception_index & RISCV_EXCP_INT_FLAG ? PMU_INTERRUPT :
        cpu->exception_index == RISCV_EXCP_U_ECALL ? PMU_SYSTEM_CALL :
        PMU_FAULT;

    env->pmu.tally[pmu_mode_at(env->priv)][class]++;
}

static void append(void *fdt, const char *property, uint64_t value, int cells)
{
    int node = fdt_path_offset(fdt, "/pmu");
    int error = cells == 1 ? fdt_appendprop_u32(fdt, node, property, value) :
                fdt_appendprop_u64(fdt, node, property, value);

    g_assert(!error);
}

/* OpenSBI's docs/pmu_support.md. Any general counter takes any event. */
static void map_events(void *fdt, const PMUCore *core)
{
    static const char codes[] = "riscv,event-to-mhpmevent";
    static const char counters[] = "riscv,event-to-mhpmcounters";
    static const char raw[] = "riscv,raw-event-to-mhpmcounters";

    fdt_delprop(fdt, fdt_path_offset(fdt, "/pmu"), counters);
    for (int i = 0; i < core->mappings->len; i++) {
        PMUMapping mapping = g_array_index(core->mappings, PMUMapping, i);

        append(fdt, codes, mapping.index, 1);
        append(fdt, codes, mapping.code, 2);
        append(fdt, counters, mapping.index, 1);
        append(fdt, counters, mapping.index, 1);
        append(fdt, counters, general_counters(core), 1);
    }
    for (int i = 0; i < core->ranges->len; i++) {
        PMURange range = g_array_index(core->ranges, PMURange, i);

        append(fdt, raw, range.match, 2);
        append(fdt, raw, range.mask, 2);
        append(fdt, raw, general_counters(core), 1);
    }
}

/*
 * Linux's CPU 0 is the hart that boots, and OpenSBI would let them race for
 * that. Its docs/opensbi_config.md has this node.
 */
static void boot_on_first_hart(void *fdt)
{
    static const char node[] = "/chosen/opensbi-config";

    qemu_fdt_add_subnode(fdt, node);
    qemu_fdt_setprop_string(fdt, node, "compatible", "opensbi,config");
    qemu_fdt_setprop_phandle(fdt, node, "cold-boot-harts", "/cpus/cpu@0");
}

void pmu_amend_device_tree(void *fdt)
{
    if (pmu_described()) {
        map_events(fdt, pmu_core(0));
        boot_on_first_hart(fdt);
    }
    if (pmu_cache_size(0)) {
        pmu_add_caches(fdt);
    }
}
