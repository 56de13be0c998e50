/*
 * Each CPU's caches, data TLB and branch predictor. They see only watched code
 * of user mode, and do nothing but tally their misses.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "qemu/osdep.h"
#include "qemu/xxhash.h"
#include "cpu.h"
#include "exec/exec-all.h"
#include "tcg/tcg.h"

#define HELPER_H "pmu/helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-info.c.inc"
#undef HELPER_H

#define GUESSES 4096
#define CONFIDENT 3

/* How many of the latest branches each of the predictor's tables looks at. */
static const unsigned history_lengths[] = { 0, 4, 12, 32, 64 };
#define TABLES ARRAY_SIZE(history_lengths)

typedef struct Guess {
    uint64_t outcome;
    uint32_t tag, confidence;
} Guess;

typedef struct Model {
    uint64_t *caches[PMU_LEVELS], *tlb;
    uint64_t history;
    Guess guesses[TABLES][GUESSES];
} Model;

static Model *model_of(CPUArchState *env)
{
    static Model *models[PMU_MAX_CPUS];
    int index = MIN(env_cpu(env)->cpu_index, PMU_MAX_CPUS - 1);

    if (!models[index]) {
        Model *model = g_new0(Model, 1);

        for (int level = 0; level < PMU_LEVELS; level++) {
            model->caches[level] =
                g_new0(uint64_t, pmu_cache_size(level) / PMU_LINE);
        }
        model->tlb = g_new0(uint64_t, pmu_core(index)->tlb);
        models[index] = model;
    }
    return models[index];
}

/* Each set is in order of use, and the least recently used entry makes way. */
static bool misses(uint64_t *entries, size_t count, uint64_t index,
                   uint64_t tag)
{
    uint64_t *set, moving = ~tag; /* so that an empty entry matches nothing */

    if (count < PMU_WAYS) {
        return true;
    }
    set = entries + index % (count / PMU_WAYS) * PMU_WAYS;
    for (int way = 0; way < PMU_WAYS; way++) {
        uint64_t old = set[way];

        set[way] = moving;
        if (old == ~tag) {
            return false;
        }
        moving = old;
    }
    return true;
}

static void tally(CPUArchState *env, PMUClass class)
{
    env->pmu.tally[PMU_USER][class]++;
    env->pmu.latest.missed |= BIT_ULL(class);
}

/*
 * The guest's own page tables give the physical address, so that processes do
 * not share lines by accident, and the page's size, so that a huge page takes
 * one entry of the TLB.
 */
void HELPER(pmu_access)(CPUArchState *env, uint64_t address, uint32_t is_store)
{
    Model *model = model_of(env);
    CPUTLBEntryFull *page;
    uint64_t physical, line;

    if (probe_access_full_mmu(env, address, 0, MMU_DATA_LOAD,
                              cpu_mmu_index(env_cpu(env), false), NULL, &page) &
        TLB_INVALID_MASK) {
        return; /* It will fault, and be tried again. */
    }
    env->pmu.latest.address = address;
    physical = page->phys_addr | (address & ~TARGET_PAGE_MASK);
    line = physical / PMU_LINE;
    if (misses(model->tlb, pmu_core(env_cpu(env)->cpu_index)->tlb,
               address >> page->lg_page_size,
               physical & -BIT_ULL(page->lg_page_size))) {
        tally(env, PMU_TLB_LOAD_MISS + is_store);
    }
    for (int level = 0; level < PMU_LEVELS; level++) {
        if (!misses(model->caches[level], pmu_cache_size(level) / PMU_LINE,
                    line, line)) {
            break;
        }
        tally(env, PMU_L1_LOAD_MISS + 2 * level + is_store);
    }
}

/*
 * After Seznec and Michaud's TAGE: the guess with the longest history decides,
 * and a wrong one starts a guess with a longer history.
 */
static bool mispredicts(Model *model, uint64_t pc, uint64_t outcome)
{
    Guess *longer = NULL, *guess = NULL;
    uint32_t longer_tag = 0;
    bool wrong;

    for (int table = TABLES - 1; table >= 0 && !guess; table--) {
        unsigned length = history_lengths[table];
        uint32_t tag =
            qemu_xxhash4(pc, length ? extract64(model->history, 0, length) : 0);
        Guess *entry = &model->guesses[table][tag % GUESSES];

        if (entry->tag == tag) {
            guess = entry;
        } else {
            longer = entry;
            longer_tag = tag;
        }
    }
    wrong = outcome != (guess ? guess->outcome : 0);
    if (longer && (wrong || !guess)) {
        *longer = (Guess) { outcome, longer_tag };
    }
    if (guess && !wrong) {
        guess->confidence = MIN(guess->confidence + 1, CONFIDENT);
    } else if (guess && guess->confidence) {
        guess->confidence--;
    } else if (guess) {
        guess->outcome = outcome;
    }
    return wrong;
}

/* An indirect branch has already set the program counter. */
void HELPER(pmu_predict)(CPUArchState *env, uint64_t pc, uint32_t class)
{
    CPUState *cpu = env_cpu(env);
    Model *model = model_of(env);
    bool indirect = pmu_is_indirect(class);
    uint64_t outcome = indirect ? cpu->cc->get_pc(cpu) : class != PMU_NOT_TAKEN;

    if (mispredicts(model, pc, outcome)) {
        tally(env, PMU_MISPREDICT);
    }
    model->history = model->history << 1 ^
                     (indirect ? qemu_xxhash2(outcome) & 0xf : outcome);
}
