/*
 * Counter arithmetic, overflows, and the faults that a description injects.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/bitops.h"
#include "qemu/main-loop.h"
#include "hw/core/cpu.h"
#include "pmu/counters.h"

/* Multiplying by this spreads successive skids over their range. */
#define SCATTER 2654435761u

static uint64_t retired(const PMUState *pmu)
{
    return pmu->tally[PMU_KERNEL][PMU_ALL] + pmu->tally[PMU_USER][PMU_ALL] +
           pmu->tally[PMU_HYPERVISOR][PMU_ALL];
}

static bool counts_in(const PMUCounter *counter, PMUMode mode)
{
    const PMUSetting *setting = &counter->setting;

    return counter->event && (mode == PMU_USER ? setting->user :
                              mode == PMU_KERNEL ? setting->kernel :
                              setting->hypervisor);
}

/* How much a counter can gain without overflowing. */
static uint64_t headroom(const PMUCounter *counter)
{
    return extract64(~counter->value, 0, counter->setting.overflow_width);
}

void pmu_send_interrupt(PMUState *pmu, int slot)
{
    const PMUCore *core = pmu->core;

    if (!pmu->skidding) {
        pmu->interrupts++;
        if (core->lose && pmu->interrupts % core->lose == 0) {
            return;
        }
        pmu->due = retired(pmu) + core->delay +
                   pmu->interrupts * SCATTER % (core->skid + 1);
    }
    pmu->skidding |= BIT_ULL(slot);
}

static void add(PMUState *pmu, int slot, uint64_t events)
{
    PMUCounter *counter = &pmu->counters[slot];
    bool overflows = events > headroom(counter);

    if (!overflows && (pmu->core->narrow & BIT_ULL(slot))) {
        counter->value = deposit64(counter->value, 0, 32,
                                   counter->value + events);
        return;
    }
    counter->value += events;
    if (!overflows) {
        return;
    }
    pmu->overflowed |= BIT_ULL(slot);
    if (counter->setting.interrupts) {
        pmu_send_interrupt(pmu, slot);
    }
    if (slot + 1 < PMU_SLOTS && counter[1].setting.chained) {
        add(pmu, slot + 1, 1);
    }
}

void pmu_settle(PMUState *pmu)
{
    for (int slot = 0; slot < PMU_SLOTS; slot++) {
        PMUCounter *counter = &pmu->counters[slot];
        __int128_t sum = counter->fraction;

        if (!counter->event) {
            continue;
        }
        for (PMUMode mode = 0; mode < PMU_MODES; mode++) {
            for (int i = 0; counts_in(counter, mode) && i < PMU_CLASSES; i++) {
                sum += (__int128_t)counter->event->weights[i] *
                       (pmu->tally[mode][i] - pmu->settled[mode][i]);
            }
        }
        /* Negative weights take from other classes; no counter runs back. */
        sum = MAX(sum, 0);
        counter->fraction = sum;
        add(pmu, slot, sum >> PMU_FRACTION_BITS);
    }
    memcpy(pmu->settled, pmu->tally, sizeof(pmu->tally));
}

static uint64_t fastest_gain(const PMUEvent *event)
{
    uint64_t sum = 0;

    for (PMUClass class = 0; class < PMU_CLASSES; class++) {
        sum += MAX(event->weights[class], 0) * pmu_class_maximum(class);
    }
    return DIV_ROUND_UP(sum, BIT_ULL(PMU_FRACTION_BITS));
}

static bool counts_misses(const PMUEvent *event)
{
    for (PMUClass class = PMU_L1_LOAD_MISS; class <= PMU_MISPREDICT; class++) {
        if (event->weights[class]) {
            return true;
        }
    }
    return false;
}

/*
 * Blocks are chained only to blocks with the same flags, as long as the flags
 * change in the kernel alone, where both translations are alike.
 */
void pmu_watch(PMUState *pmu, int slot, bool wanted)
{
    pmu->watchers = deposit64(pmu->watchers, slot, 1, wanted);
    current_cpu->tcg_cflags &= ~PMU_CF_WATCHED;
    current_cpu->tcg_cflags |= pmu->watchers ? PMU_CF_WATCHED : 0;
}

void pmu_program(PMUState *pmu, int slot, PMUSetting setting)
{
    const PMUCore *core = pmu->core;
    PMUCounter *counter = &pmu->counters[slot];
    uint64_t bit = BIT_ULL(slot);
    bool counts = setting.enabled && !(core->dead & bit);
    const PMUEvent *event = counts ? pmu_event(core, setting.code) : NULL;

    setting.chained &= counts;
    setting.kernel = (setting.kernel && !(core->mute & bit)) ||
                     (setting.user && (core->leak & bit));
    counter->setting = setting;
    counter->event = event && (event->counters & bit) ? event : NULL;
    counter->fastest = counter->event ? fastest_gain(event) : 0;
    pmu_watch(pmu, slot, counts_in(counter, PMU_USER) && counts_misses(event));
}

/* Each mode may run half of the way to the soonest possible overflow. */
void pmu_set_deadlines(PMUState *pmu)
{
    uint64_t soonest = UINT32_MAX;

    if (pmu->skidding) {
        soonest = pmu->due - MIN(pmu->due, retired(pmu));
    }
    for (PMUMode mode = 0; mode < PMU_MODES; mode++) {
        uint64_t room = soonest;

        for (int slot = 0; slot < PMU_SLOTS; slot++) {
            const PMUCounter *counter = &pmu->counters[slot];

            if (counter->fastest && counts_in(counter, mode)) {
                room = MIN(room, headroom(counter) / counter->fastest);
            }
        }
        pmu->deadline[mode] = pmu->tally[mode][PMU_ALL] + room / 2;
    }
}

void pmu_clear_overflows(PMUState *pmu, uint64_t mask)
{
    pmu->overflowed &= ~mask;
    pmu->signalled &= ~mask;
}

uint64_t pmu_read_counter(PMUState *pmu, int slot, bool from_user_mode)
{
    uint64_t every = pmu->core->misread;
    bool wrong = from_user_mode && every && ++pmu->user_reads % every == 0;

    return pmu->counters[slot].value ^ (wrong ? BIT_ULL(31) : 0);
}

bool pmu_poll(PMUState *pmu)
{
    bool arrives;

    pmu_settle(pmu);
    arrives = pmu->skidding && pmu->due <= retired(pmu);
    if (arrives) {
        pmu->signalled |= pmu->skidding & pmu->overflowed;
        pmu->skidding = 0;
    }
    pmu_set_deadlines(pmu);
    return arrives;
}

void pmu_raise_interrupt(CPUState *cpu, void (*raise)(CPUState *cpu))
{
    bool could = cpu->neg.can_do_io;
    BQL_LOCK_GUARD();

    cpu->neg.can_do_io = true;
    raise(cpu);
    cpu->neg.can_do_io = could;
}
