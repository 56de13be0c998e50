/*
 * The first version of Arm's Statistical Profiling Extension, for user mode
 * under a kernel at EL1. The encodings are those of Linux's
 * arch/arm64/tools/sysreg and tools/perf/util/arm-spe-decoder.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/xxhash.h"
#include "pmu/arm.h"
#include "cpregs.h"
#include "internals.h"
#include "hw/intc/arm_gicv3_common.h"
#include "hw/irq.h"

/* Records are padded to one size, so none crosses a page or the limit. */
#define RECORD_BITS 6
#define RECORD_SIZE (1 << RECORD_BITS)
#define LATENCY 1

enum { PMSCR_E0SPE = 1, PMSCR_CX = 8, PMSCR_TS = 0x20 };
enum { PMSIRR_RND = 1, PMBLIMITR_E = 1 };
enum {
    PMSFCR_FE = 1, PMSFCR_FT = 2, PMSFCR_FL = 4,
    PMSFCR_B = 1 << 16, PMSFCR_LD = 1 << 17, PMSFCR_ST = 1 << 18
};
#define PMBSR_FULL  1
#define PMBSR_S     BIT_ULL(17)
#define PMBSR_FAULT (0x24ULL << 26)

/* All three filters, whole instructions, any interval, counts of 12 bits. */
#define PMSIDR (0xf | RECORD_BITS << 12 | 2 << 16)

/* The headers of packets. Bits 5:4 give the size of all but the first. */
enum {
    END = 0x01, OTHER = 0x48, LOAD_STORE = 0x49, BRANCH = 0x4a, EVENTS = 0x52,
    CONTEXT = 0x64, TIMESTAMP = 0x71, TOTAL_LATENCY = 0x98,
    PC = 0xb0, TARGET = 0xb1, DATA_ADDRESS = 0xb2
};

enum {
    RETIRED = 1, L1D_ACCESS, L1D_REFILL, TLB_ACCESS, TLB_WALK, NOT_TAKEN,
    MISPREDICTED, LLC_ACCESS, LLC_MISS
};

static void update_interrupt(CPUARMState *env)
{
    GICv3State *gic = ARM_GICV3_COMMON(
        object_resolve_path_type("", TYPE_ARM_GICV3_COMMON, NULL));
    /* The GIC's inputs are the shared ones, and then each CPU's own. */
    int line = gic->num_irq - GIC_INTERNAL + GIC_NR_SGIS + PMU_SPE_PPI +
               env_cpu(env)->cpu_index * GIC_INTERNAL;

    qemu_set_irq(qdev_get_gpio_in(DEVICE(gic), line),
                 !!(env->pmu.spe.pmbsr & PMBSR_S));
}

static void write_pmbsr(CPUARMState *env, const ARMCPRegInfo *ri,
                        uint64_t value)
{
    env->pmu.spe.pmbsr = value;
    update_interrupt(env);
}

static void write_pmscr(CPUARMState *env, const ARMCPRegInfo *ri,
                        uint64_t value)
{
    env->pmu.spe.pmscr = value;
    pmu_watch(&env->pmu, PMU_SPE_SLOT, value & PMSCR_E0SPE);
}

#define REGISTER(title, m, two, ...) \
    { .name = title, .state = ARM_CP_STATE_AA64, .access = PL1_RW, \
      .opc0 = 3, .crn = 9, .crm = m, .opc2 = two, __VA_ARGS__ }
#define KEPT(field, m, two, ...) \
    REGISTER(#field, m, two, .type = ARM_CP_IO | ARM_CP_NO_RAW, \
             .fieldoffset = offsetof(CPUARMState, pmu.spe.field), __VA_ARGS__)

void pmu_define_spe(ARMCPU *cpu)
{
    static const ARMCPRegInfo registers[] = {
        KEPT(pmscr, 9, 0, .writefn = write_pmscr),
        KEPT(pmsicr, 9, 2),
        KEPT(pmsirr, 9, 3),
        KEPT(pmsfcr, 9, 4),
        KEPT(pmsevfr, 9, 5),
        KEPT(pmslatfr, 9, 6),
        REGISTER("pmsidr", 9, 7, .type = ARM_CP_CONST, .resetvalue = PMSIDR),
        KEPT(pmblimitr, 10, 0),
        KEPT(pmbptr, 10, 1),
        KEPT(pmbsr, 10, 3, .writefn = write_pmbsr),
        REGISTER("pmbidr", 10, 7, .type = ARM_CP_CONST,
                 .resetvalue = RECORD_BITS),
    };

    define_arm_cp_regs(cpu, registers);
}

static uint64_t events_of(const PMURetired *insn)
{
    bool accesses = insn->loads || insn->stores;

    return BIT(RETIRED) | accesses << L1D_ACCESS | accesses << TLB_ACCESS |
           !!extract64(insn->missed, PMU_L1_LOAD_MISS, 2) << L1D_REFILL |
           !!extract64(insn->missed, PMU_L2_LOAD_MISS, 2) << LLC_ACCESS |
           !!extract64(insn->missed, PMU_L3_LOAD_MISS, 2) << LLC_MISS |
           !!extract64(insn->missed, PMU_TLB_LOAD_MISS, 2) << TLB_WALK |
           extract64(insn->missed, PMU_MISPREDICT, 1) << MISPREDICTED |
           (insn->branch == PMU_NOT_TAKEN) << NOT_TAKEN;
}

static bool passes_filters(const PMUState *pmu)
{
    const PMURetired *insn = &pmu->latest;
    uint64_t filters = pmu->spe.pmsfcr;
    uint64_t type = (insn->branch ? PMSFCR_B : 0) |
                    (insn->loads ? PMSFCR_LD : 0) |
                    (insn->stores ? PMSFCR_ST : 0);

    return !((filters & PMSFCR_FT) && !(filters & type)) &&
           !((filters & PMSFCR_FE) && (pmu->spe.pmsevfr & ~events_of(insn))) &&
           !((filters & PMSFCR_FL) && pmu->spe.pmslatfr > LATENCY);
}

static uint8_t *put(uint8_t *packet, uint8_t header, uint64_t payload)
{
    int size = 1 << extract32(header, 4, 2);

    *packet = header;
    stn_le_p(packet + 1, size, payload);
    return packet + 1 + size;
}

/* In an address of code, bit 63 says non-secure, and bits 62:61 say EL0. */
static uint64_t code_address(uint64_t pc)
{
    return extract64(pc, 0, 56) | BIT_ULL(63);
}

static void make_record(CPUARMState *env, uint8_t *next)
{
    const PMUState *pmu = &env->pmu;
    const PMURetired *insn = &pmu->latest;
    bool conditional = pmu_is_conditional(insn->branch);

    next = put(next, PC, code_address(insn->pc + 4 * pmu->core->slip));
    if (pmu->spe.pmscr & PMSCR_CX) {
        next = put(next, CONTEXT, env->cp15.contextidr_el[1]);
    }
    next = put(next, EVENTS, events_of(insn));
    next = put(next, TOTAL_LATENCY, LATENCY);
    if (insn->branch) {
        next = put(next, BRANCH,
                   conditional | pmu_is_indirect(insn->branch) << 1);
        next = put(next, TARGET, code_address(insn->target));
    } else if (insn->loads || insn->stores) {
        next = put(next, LOAD_STORE, insn->stores);
        next = put(next, DATA_ADDRESS, insn->address);
    } else {
        next = put(next, OTHER, 0);
    }
    if (pmu->spe.pmscr & PMSCR_TS) {
        put(next, TIMESTAMP, gt_get_countervalue(env));
    } else {
        *next = END;
    }
}

/* The buffer is at a virtual address of the kernel's. */
static void write_record(CPUState *cpu)
{
    CPUARMState *env = cpu_env(cpu);
    PMUState *pmu = &env->pmu;
    uint8_t record[RECORD_SIZE] = { };
    GetPhysAddrResult page = { };
    ARMMMUFaultInfo fault = { };

    make_record(env, record);
    if (get_phys_addr(env, pmu->spe.pmbptr, MMU_DATA_STORE, 0, ARMMMUIdx_E10_1,
                      &page, &fault)) {
        write_pmbsr(env, NULL, PMBSR_S | PMBSR_FAULT);
        return;
    }
    address_space_write(cpu->as, page.f.phys_addr, page.f.attrs, record,
                        RECORD_SIZE);
    pmu->spe.pmbptr += RECORD_SIZE;
    if (pmu->spe.pmbptr + RECORD_SIZE > (pmu->spe.pmblimitr & ~0xfffULL)) {
        write_pmbsr(env, NULL, PMBSR_S | PMBSR_FULL);
    }
}

void pmu_spe_retire(CPUARMState *env)
{
    PMUState *pmu = &env->pmu;

    if (!(pmu->spe.pmscr & PMSCR_E0SPE) ||
        !(pmu->spe.pmblimitr & PMBLIMITR_E) || (pmu->spe.pmbsr & PMBSR_S)) {
        return;
    }
    if (!pmu->spe.pmsicr) {
        pmu->spe.pmsicr = pmu->spe.pmsirr & 0xffffff00;
        if (pmu->spe.pmsirr & PMSIRR_RND) {
            pmu->spe.pmsicr +=
                qemu_xxhash2(pmu->tally[PMU_USER][PMU_ALL]) & 0xff;
        }
    }
    if (!--pmu->spe.pmsicr && passes_filters(pmu)) {
        pmu_raise_interrupt(env_cpu(env), write_record);
    }
}
