/*
 * Intel's processor event-based sampling, after the chapter on performance
 * monitoring in volume 3 of the SDM, and Linux's arch/x86/events/intel/ds.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "pmu/x86-features.h"

#define ADAPTIVE_FORMAT 4
#define STATUS_BUFFER_FULL 62

/* The quadwords of the debug store's management area. */
enum {
    DS_INDEX = 5, DS_MAXIMUM, DS_THRESHOLD, DS_RESET,
    DS_FIXED_RESET = DS_RESET + 8
};

/* The groups that MSR_PEBS_DATA_CFG adds to an adaptive record. */
#define GROUP_MEMORY    BIT(0)
#define GROUP_REGISTERS BIT(1)
#define GROUP_XMM       BIT(2)
#define GROUP_LBR       BIT(3)

typedef struct Record {
    uint64_t words[4 + 4 + 18 + 32 + 3 * 256];
    unsigned length;
} Record;

static void put(Record *record, uint64_t word)
{
    record->words[record->length++] = cpu_to_le64(word);
}

static void put_zeros(Record *record, unsigned count)
{
    while (count--) {
        put(record, 0);
    }
}

/* The addresses are linear. A debugger's access cannot fault in the guest. */
static uint64_t read_ds(CPUX86State *env, unsigned field)
{
    uint64_t word = 0;

    cpu_memory_rw_debug(env_cpu(env),
                        env->pmu_features.pebs.ds_area + 8 * field,
                        &word, sizeof(word), false);
    return le64_to_cpu(word);
}

static void write_ds(CPUX86State *env, unsigned field, uint64_t word)
{
    word = cpu_to_le64(word);
    cpu_memory_rw_debug(env_cpu(env),
                        env->pmu_features.pebs.ds_area + 8 * field,
                        &word, sizeof(word), true);
}

/* With -icount, QEMU otherwise tells the time only at the end of a block. */
static uint64_t timestamp(CPUX86State *env)
{
    CPUState *cpu = env_cpu(env);
    bool could = cpu->neg.can_do_io;
    uint64_t now;

    cpu->neg.can_do_io = true;
    now = cpu_get_tsc(env) + env->tsc_offset;
    cpu->neg.can_do_io = could;
    return now;
}

/* Formats 2 and 3 each add to the end of the one before. */
static void fill_fixed(Record *record, CPUX86State *env, uint64_t counters,
                       uint64_t ip, uint64_t next)
{
    static const int order[] = {
        R_EAX, R_EBX, R_ECX, R_EDX, R_ESI, R_EDI, R_EBP, R_ESP
    };

    put(record, cpu_compute_eflags(env));
    put(record, next);
    for (int i = 0; i < 16; i++) {
        put(record, env->regs[i < ARRAY_SIZE(order) ? order[i] : i]);
    }
    put(record, counters);
    put_zeros(record, 3); /* the data's address, source and latency */
    if (env->pmu.core->pebs >= 2) {
        put(record, ip);
        put(record, 0); /* transactions */
    }
    if (env->pmu.core->pebs >= 3) {
        put(record, timestamp(env));
    }
}

/* Without its Adaptive_Record bit, a counter gets the basic group alone. */
static uint64_t groups_for(CPUX86State *env, uint64_t counters)
{
    for (; counters; counters &= counters - 1) {
        int slot = ctz64(counters);

        if (slot < FIRST_FIXED ? env->pmu.select[slot] & BIT_ULL(34) :
            env->pmu.x86.fixed_control >> 4 * (slot - FIRST_FIXED) &
            BIT_ULL(32)) {
            return (uint32_t)env->pmu_features.pebs.data_cfg;
        }
    }
    return 0;
}

static void fill_adaptive(Record *record, CPUX86State *env, uint64_t counters,
                          uint64_t ip, uint64_t next)
{
    uint64_t groups = groups_for(env, counters);

    put(record, 0);
    put(record, ip);
    put(record, counters);
    put(record, timestamp(env));
    put_zeros(record, groups & GROUP_MEMORY ? 4 : 0);
    if (groups & GROUP_REGISTERS) {
        put(record, cpu_compute_eflags(env));
        put(record, next);
        for (int i = 0; i < 16; i++) {
            put(record, env->regs[i]);
        }
    }
    for (int i = 0; (groups & GROUP_XMM) && i < 32; i++) {
        put(record, env->xmm_regs[i / 2].ZMM_Q(i % 2));
    }
    for (int age = 0; (groups & GROUP_LBR) && age <= groups >> 24; age++) {
        const PMUBranch *branch = pmu_lbr_record(env, age);

        put(record, branch->from);
        put(record, branch->to);
        put(record, branch->info);
    }
    record->words[0] = cpu_to_le64(groups | 8ULL * record->length << 48);
}

static void write_record(CPUX86State *env, uint64_t counters, uint64_t ip,
                         uint64_t next)
{
    uint64_t index = read_ds(env, DS_INDEX), end;
    Record record = { };

    if (env->pmu.core->pebs == ADAPTIVE_FORMAT) {
        fill_adaptive(&record, env, counters, ip, next);
    } else {
        fill_fixed(&record, env, counters, ip, next);
    }
    end = index + 8 * record.length;
    if (end > read_ds(env, DS_MAXIMUM)) {
        return;
    }
    cpu_memory_rw_debug(env_cpu(env), index, record.words, end - index, true);
    write_ds(env, DS_INDEX, end);
    if (end >= read_ds(env, DS_THRESHOLD)) {
        env->pmu.overflowed |= BIT_ULL(STATUS_BUFFER_FULL);
        pmu_send_interrupt(&env->pmu, STATUS_BUFFER_FULL);
    }
}

/*
 * An overflow only arms a counter, and its next event is the one recorded.
 * Golden Cove's precise distribution records the overflowing event itself, on
 * general counter 0 and fixed counter 0.
 */
static uint64_t triggered(CPUX86State *env, const PMUStep *step)
{
    PMUState *pmu = &env->pmu;
    PMUPebs *pebs = &env->pmu_features.pebs;
    uint64_t fresh = pmu->overflowed & pebs->enable, found = 0;

    pmu_clear_overflows(pmu, fresh);
    pebs->armed |= fresh;
    for (uint64_t left = pebs->armed & pebs->enable; left; left &= left - 1) {
        int slot = ctz64(left);
        PMUCounter *counter = &pmu->counters[slot];
        bool at_once = pmu->core->pebs == ADAPTIVE_FORMAT &&
                       (slot == 0 || slot == FIRST_FIXED);

        /* A counter that the driver has written since is no longer armed. */
        if (extract64(counter->value, 47, 1)) {
            pebs->armed &= ~BIT_ULL(slot);
        } else if (!step->exception && (fresh & BIT_ULL(slot) ? at_once :
                                        counter->value != pebs->seen[slot])) {
            found |= BIT_ULL(slot);
            counter->value = read_ds(env, slot < FIRST_FIXED ? DS_RESET + slot :
                                     DS_FIXED_RESET + slot - FIRST_FIXED);
        }
        pebs->seen[slot] = counter->value;
    }
    pebs->armed &= ~found;
    return found;
}

static void step(CPUX86State *env, const PMUStep *step, uint64_t next)
{
    PMUState *pmu = &env->pmu;
    PMUPebs *pebs = &env->pmu_features.pebs;

    if (!((pmu->overflowed | pebs->armed | pebs->due) & pebs->enable)) {
        return;
    }
    pmu_settle(pmu);
    if (!pebs->due) {
        pebs->slip = pmu->core->slip;
    }
    pebs->due |= triggered(env, step);
    if (pebs->due && !step->exception && !pebs->slip--) {
        write_record(env, pebs->due, step->ip, next);
        pebs->due = 0;
    }
    pmu_set_deadlines(pmu);
}

static bool traces(CPUX86State *env)
{
    return env->pmu_features.pebs.enable;
}

static uint64_t *find(CPUX86State *env, uint32_t msr)
{
    PMUPebs *pebs = &env->pmu_features.pebs;

    switch (env->pmu.core->pebs ? msr : 0) {
    case MSR_IA32_MISC_ENABLE:
        /* Or the debug store would also promise a branch trace store. */
        env->msr_ia32_misc_enable |= BIT(11);
        return NULL;
    case 0x3f1:
        return &pebs->enable;
    case 0x3f2:
        return &pebs->data_cfg;
    case 0x600:
        return &pebs->ds_area;
    default:
        return NULL;
    }
}

/* Before the adaptive format, the upper bits are for the latency of loads. */
static void written(CPUX86State *env, uint32_t msr)
{
    PMUPebs *pebs = &env->pmu_features.pebs;

    pebs->enable &= env->pmu.core->pebs == ADAPTIVE_FORMAT ? 0xf000000ff : 0xf;
    pebs->due &= pebs->enable;
}

static void cpuid(CPUX86State *env, uint32_t leaf, uint32_t subleaf,
                  uint32_t registers[4])
{
    if (env->pmu.core->pebs && leaf == 1) {
        registers[ECX] |= CPUID_EXT_DTES64;
        registers[EDX] |= CPUID_DTS;
    }
}

/* Records are made after the instruction, and hold the registers. */
static uint64_t capabilities(CPUX86State *env)
{
    enum { TRAP = BIT(6), REGISTERS = BIT(7), BASELINE = BIT(14) };
    uint64_t format = env->pmu.core->pebs;

    return !format ? 0 : TRAP | REGISTERS | format << 8 |
                         (format == ADAPTIVE_FORMAT ? BASELINE : 0);
}

const PMUFeature pmu_pebs = {
    find, written, cpuid, capabilities, traces, step
};
