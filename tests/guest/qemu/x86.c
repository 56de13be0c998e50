/*
 * The registers of Intel's architectural PMU, and of AMD's core PMU.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/units.h"
#include "pmu/x86-features.h"
#include "exec/helper-proto.h"
#include "hw/i386/apic.h"

#define WIDTH 48
#define RDPMC_METRICS BIT(29)

/* Bits of an event select register. */
#define SELECT_USR BIT_ULL(16)
#define SELECT_OS  BIT_ULL(17)
#define SELECT_INT BIT_ULL(20)
#define SELECT_EN  BIT_ULL(22)
#define SELECT_AMD_GUEST BIT_ULL(40)
#define SELECT_AMD_HOST  BIT_ULL(41)

/*
 * The bits that make up an event's code. Intel's IN_TXCP is not among them,
 * since it changes nothing outside a transaction; IN_TX is, and finds no event.
 */
#define INTEL_CODE_BITS 0xff01ff84ffffULL
#define AMD_CODE_BITS   0xfff84ffffULL
#define AMD_EVENT_BITS  0xf000000ffULL
#define AMD_MERGE       0xf000000ffULL

/* IA32_PERF_CAPABILITIES: freezing in SMM, and full-width writes. */
#define CAPABILITIES (BIT_ULL(12) | BIT_ULL(13))

/* The event of each fixed counter. 0x300 is Linux's for reference cycles. */
static const uint64_t fixed_codes[] = {
    0xc0, 0x3c, 0x300, 0x1a4, 0x73, 0x19c, 0x2c2
};

typedef enum Register {
    NONE, SELECT, COUNT, COUNT_32, FIXED_CONTROL, GLOBAL_CONTROL,
    STATUS, STATUS_CLEAR, STATUS_SET, PERF_CAPABILITIES, OFFCORE, FEATURE
} Register;

static PMUSetting fixed_setting(const PMUState *pmu, int index)
{
    unsigned bits = pmu->x86.fixed_control >> 4 * index;

    return (PMUSetting) {
        .code = fixed_codes[index],
        .enabled = bits & 3,
        .kernel = bits & 1,
        .user = bits & 2,
        .interrupts = bits & 8,
    };
}

/* An event of many increments needs Merge on the odd counter above its own. */
static bool lacks_merge(const PMUState *pmu, int slot)
{
    uint64_t merge = AMD_MERGE | SELECT_EN;

    return pmu->core->merge &&
           (pmu->select[slot] & AMD_EVENT_BITS) == pmu->core->merge &&
           (slot % 2 || (pmu->select[slot + 1] & merge) != merge);
}

/* With neither of AMD's two bits, or with both, guest and host are counted. */
static bool is_for_other_world(PMUState *pmu, int slot)
{
    CPUX86State *env = container_of(pmu, CPUX86State, pmu);

    return (pmu->select[slot] & (SELECT_AMD_GUEST | SELECT_AMD_HOST)) ==
           (env->hflags & HF_GUEST_MASK ? SELECT_AMD_HOST : SELECT_AMD_GUEST);
}

/*
 * An offcore-response event has a code for each of two MSRs, which say what it
 * counts. A description has the MSR's value above the first of these codes.
 */
static uint64_t intel_code(const PMUState *pmu, uint64_t code)
{
    switch (code) {
    case 0x12a:
    case 0x1b7:
        return pmu->x86.offcore[0] << 16 | code;
    case 0x12b:
        return pmu->x86.offcore[1] << 16 | 0x12a;
    case 0x1bb:
    case 0x2b7: /* on Atoms */
        return pmu->x86.offcore[1] << 16 | 0x1b7;
    default:
        return code;
    }
}

static PMUSetting general_setting(PMUState *pmu, int slot, bool intel)
{
    uint64_t select = pmu->select[slot];

    return (PMUSetting) {
        .code = intel ? intel_code(pmu, select & INTEL_CODE_BITS)
                      : select & AMD_CODE_BITS,
        .enabled = (select & SELECT_EN) && !lacks_merge(pmu, slot) &&
                   (intel || !is_for_other_world(pmu, slot)),
        .kernel = select & SELECT_OS,
        .user = select & SELECT_USR,
        .interrupts = select & SELECT_INT,
    };
}

static void program_counter(PMUState *pmu, int slot, PMUSetting setting)
{
    /* A driver that knows of no global control leaves all counters enabled. */
    if (pmu->x86.global_written && !(pmu->x86.global & BIT_ULL(slot))) {
        setting.enabled = false;
    }
    setting.overflow_width = WIDTH;
    pmu_program(pmu, slot, setting);
}

static void program(PMUState *pmu, bool intel)
{
    for (int slot = 0; slot < pmu->core->counters; slot++) {
        program_counter(pmu, slot, general_setting(pmu, slot, intel));
    }
    for (int i = 0; intel && i < ARRAY_SIZE(fixed_codes); i++) {
        program_counter(pmu, FIRST_FIXED + i, fixed_setting(pmu, i));
    }
}

/* Version 6 of the architecture has aliases from 0x1900. */
static Register intel_register(uint32_t msr, unsigned counters, int *slot)
{
    if (among(msr, 0x186, 1, counters, slot) ||
        among(msr, 0x1901, 4, counters, slot)) {
        return SELECT;
    }
    if (among(msr, 0x4c1, 1, counters, slot) ||
        among(msr, 0x1900, 4, counters, slot)) {
        return COUNT;
    }
    if (among(msr, 0xc1, 1, counters, slot)) {
        return COUNT_32;
    }
    if (among(msr, 0x309, 1, ARRAY_SIZE(fixed_codes), slot) ||
        among(msr, 0x1980, 4, ARRAY_SIZE(fixed_codes), slot)) {
        *slot += FIRST_FIXED;
        return COUNT;
    }
    if (among(msr, 0x1a6, 1, 2, slot)) {
        return OFFCORE;
    }
    switch (msr) {
    case 0x345:
        return PERF_CAPABILITIES;
    case 0x38d:
        return FIXED_CONTROL;
    case 0x38e:
        return STATUS;
    case 0x38f:
        return GLOBAL_CONTROL;
    case 0x390:
        return STATUS_CLEAR;
    case 0x391:
        return STATUS_SET;
    default:
        return NONE;
    }
}

static Register amd_register(uint32_t msr, unsigned counters, int *slot)
{
    if (among(msr, 0xc0010000, 1, 4, slot) ||
        among(msr, 0xc0010200, 2, counters, slot)) {
        return SELECT;
    }
    if (among(msr, 0xc0010004, 1, 4, slot) ||
        among(msr, 0xc0010201, 2, counters, slot)) {
        return COUNT;
    }
    switch (msr) {
    case 0xc0000300:
        return STATUS;
    case 0xc0000301:
        return GLOBAL_CONTROL;
    case 0xc0000302:
        return STATUS_CLEAR;
    case 0xc0000303:
        return STATUS_SET;
    default:
        return NONE;
    }
}

/* The slot of a FEATURE is its MSR. */
static Register find_register(CPUX86State *env, uint32_t msr, int *slot)
{
    unsigned counters = pmu_of(env)->core->counters;

    if (!counters) {
        return NONE;
    }
    if (pmu_features_find(env, msr)) {
        *slot = msr;
        return FEATURE;
    }
    return IS_INTEL_CPU(env) ? intel_register(msr, counters, slot)
                             : amd_register(msr, counters, slot);
}

static uint64_t read_register(CPUX86State *env, Register reg, int slot)
{
    PMUState *pmu = pmu_of(env);
    bool user = pmu_mode_of(env) == PMU_USER;

    pmu_settle(pmu);
    pmu_set_deadlines(pmu);
    switch (reg) {
    case SELECT:
        return pmu->select[slot];
    case OFFCORE:
        return pmu->x86.offcore[slot];
    case COUNT:
    case COUNT_32:
        return extract64(pmu_read_counter(pmu, slot, user), 0, WIDTH);
    case FIXED_CONTROL:
        return pmu->x86.fixed_control;
    case GLOBAL_CONTROL:
        return pmu->x86.global;
    case STATUS:
        return pmu->overflowed;
    case PERF_CAPABILITIES:
        return CAPABILITIES | pmu_features_capabilities(env);
    case FEATURE:
        pmu_topdown_settle(env);
        return *pmu_features_find(env, slot);
    default:
        return 0;
    }
}

bool pmu_read_msr(CPUX86State *env, uint32_t msr, uint64_t *value)
{
    int slot;
    Register reg = find_register(env, msr, &slot);

    if (reg != NONE) {
        *value = read_register(env, reg, slot);
    }
    return reg != NONE;
}

bool pmu_write_msr(CPUX86State *env, uint32_t msr, uint64_t value)
{
    PMUState *pmu = pmu_of(env);
    int slot;
    Register reg = find_register(env, msr, &slot);

    if (reg == NONE) {
        return false;
    }
    pmu_settle(pmu);
    pmu_topdown_settle(env);
    switch (reg) {
    case SELECT:
        pmu->select[slot] = value;
        break;
    case OFFCORE:
        pmu->x86.offcore[slot] = value;
        break;
    case COUNT:
        pmu->counters[slot].value = value;
        break;
    case COUNT_32:
        pmu->counters[slot].value = (int32_t)value;
        break;
    case FIXED_CONTROL:
        pmu->x86.fixed_control = value;
        break;
    case GLOBAL_CONTROL:
        pmu->x86.global = value;
        pmu->x86.global_written = true;
        break;
    case STATUS_CLEAR:
        pmu_clear_overflows(pmu, value);
        break;
    case STATUS_SET:
        pmu->overflowed |= value;
        break;
    case FEATURE:
        *pmu_features_find(env, msr) = value;
        break;
    default:
        break;
    }
    pmu_features_written(env, msr);
    program(pmu, IS_INTEL_CPU(env));
    pmu_set_deadlines(pmu);
    return true;
}

void pmu_switch_world(CPUX86State *env)
{
    PMUState *pmu = pmu_of(env);

    pmu_settle(pmu);
    program(pmu, IS_INTEL_CPU(env));
    if (env->hflags & HF_GUEST_MASK) {
        pmu->tally[pmu_mode_of(env)][PMU_VMRUN]++;
    }
    pmu_set_deadlines(pmu);
}

void pmu_tally_exception(CPUX86State *env, int vector, bool external)
{
    /* QEMU takes an NMI that VMRUN injects for an exception. */
    bool interrupt = external || vector == EXCP02_NMI;

    pmu_trace_exception(env);
    env->pmu.tally[pmu_mode_of(env)][interrupt ? PMU_INTERRUPT : PMU_FAULT]++;
}

bool pmu_rdpmc(CPUX86State *env, uint32_t index, uint64_t *value)
{
    bool fixed = IS_INTEL_CPU(env) && index >> 30 == 1;
    uint32_t number = fixed ? index & 0xffff : index;

    if (index == RDPMC_METRICS) {
        return pmu_read_msr(env, MSR_PERF_METRICS, value);
    }
    if (number >= (fixed ? ARRAY_SIZE(fixed_codes)
                         : pmu_of(env)->core->counters)) {
        return false;
    }
    *value = read_register(env, COUNT, fixed ? FIRST_FIXED + number : number);
    return true;
}

/* QEMU's answers keep their order: L1D, L1I, L2, L3. */
static void resize_caches(uint32_t leaf, uint32_t subleaf, uint32_t out[4])
{
    enum { EIGHT_WAYS = 6 };

    if ((leaf == 4 || leaf == 0x8000001d) && out[EAX] && subleaf != 1) {
        out[EBX] = (PMU_WAYS - 1) << 22 | (PMU_LINE - 1);
        out[ECX] = pmu_cache_sets(extract32(out[EAX], 5, 3) - 1) - 1;
    } else if (leaf == 0x80000005) {
        out[ECX] = deposit32(out[ECX], 16, 16,
                             pmu_cache_size(0) / KiB << 8 | PMU_WAYS);
    } else if (leaf == 0x80000006) {
        out[ECX] = deposit32(out[ECX], 12, 20,
                             pmu_cache_size(1) / KiB << 4 | EIGHT_WAYS);
        out[EDX] = deposit32(out[EDX], 12, 20,
                             pmu_cache_size(2) / (512 * KiB) << 6 | EIGHT_WAYS);
    }
}

void pmu_cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
               uint32_t registers[4])
{
    GArray *leaves = pmu_of(env)->core->leaves;

    if (pmu_cache_size(0)) {
        resize_caches(leaf, subleaf, registers);
    }
    for (unsigned i = 0; i < leaves->len; i++) {
        const PMULeaf *row = &g_array_index(leaves, PMULeaf, i);

        if (row->leaf == leaf &&
            (row->every_subleaf || row->subleaf == subleaf)) {
            for (int reg = 0; reg < ARRAY_SIZE(row->registers); reg++) {
                registers[reg] |= row->registers[reg];
            }
        }
    }
    pmu_features_cpuid(env, leaf, subleaf, registers);
}

/* Intel's APIC masks the interrupt as it delivers it; AMD's does not. */
static void deliver(CPUState *cpu)
{
    apic_deliver_pmi(X86_CPU(cpu)->apic_state, IS_INTEL_CPU(cpu_env(cpu)));
}

/* The APIC's extended LVT is only a stub. Linux always asks it for an NMI. */
static void deliver_ibs(CPUState *cpu)
{
    cpu_interrupt(cpu, CPU_INTERRUPT_NMI);
}

void helper_pmu_poll(CPUX86State *env)
{
    PMUState *pmu = pmu_of(env);
    uint64_t earlier = pmu->skidding;

    if (!pmu_poll(pmu)) {
        return;
    }
    if (earlier & BIT_ULL(IBS_SLOT)) {
        pmu_raise_interrupt(env_cpu(env), deliver_ibs);
    }
    if (earlier != BIT_ULL(IBS_SLOT)) {
        pmu_lbr_freeze(env);
        pmu_raise_interrupt(env_cpu(env), deliver);
    }
}
