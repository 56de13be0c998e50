/*
 * What all translators use to tally instructions.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_TRANSLATE_H
#define PMU_TRANSLATE_H

#include "cpu.h"
#include "exec/helper-gen.h"
#include "exec/translator.h"
#include "tcg/tcg-op.h"

#define HELPER_H "pmu/helper.h"
#include "exec/helper-proto.h.inc"
#include "exec/helper-gen.h.inc"
#undef HELPER_H

typedef struct PMUPattern {
    uint32_t mask, bits;
    PMUClass class;
} PMUPattern;

/* The first match decides. Without one, this is PMU_ALL, which is 0. */
static inline PMUClass pmu_match(const PMUPattern *pattern, uint32_t encoding)
{
    while ((encoding & pattern->mask) != pattern->bits) {
        pattern++;
    }
    return pattern->class;
}

static inline bool pmu_is_watched(const DisasContextBase *db, PMUMode mode)
{
    return mode == PMU_USER && (tb_cflags(db->tb) & PMU_CF_WATCHED);
}

/* The operation is a PMU_*_LANES class. A scalar has vector_bits 0. */
static inline void pmu_note_arithmetic(PMUInstruction *insn, PMUClass operation,
                                       bool is_double, unsigned vector_bits)
{
    bool fused = operation == PMU_FMA_LANES;

    insn->adds[operation] = MAX(vector_bits / (is_double ? 64 : 32), 1);
    insn->adds[PMU_FMA] = fused;
    if (vector_bits != 64) { /* which has no class of its own */
        insn->adds[PMU_SINGLE + 2 * (vector_bits / 128) + is_double] =
            1 + fused;
    }
}

/* The call goes before the access, since a load may overwrite its address. */
static inline void pmu_gen_access(TCGOp *op, bool is_store)
{
    bool is_pair = op->opc == INDEX_op_qemu_ld_i128 ||
                   op->opc == INDEX_op_qemu_st_i128;

    tcg_ctx->emit_before_op = op;
    gen_helper_pmu_access(tcg_env,
                          temp_tcgv_i64(arg_temp(op->args[1 + is_pair])),
                          tcg_constant_i32(is_store));
    tcg_ctx->emit_before_op = NULL;
}

/* Direct jumps and calls, returns and far transfers are never mispredicted. */
static inline void pmu_gen_predict(const DisasContextBase *db, vaddr pc,
                                   PMUClass branch, PMUMode mode)
{
    if (pmu_is_watched(db, mode) && branch != PMU_RETURN &&
        (pmu_is_conditional(branch) || pmu_is_indirect(branch))) {
        gen_helper_pmu_predict(tcg_env, tcg_constant_i64(pc),
                               tcg_constant_i32(branch));
    }
}

/* Finds the loads and stores in the code generated for this instruction. */
static inline void pmu_note_accesses(PMUInstruction *insn,
                                     const DisasContextBase *db, PMUMode mode)
{
    for (TCGOp *op = db->insn_start; op; op = QTAILQ_NEXT(op, link)) {
        bool is_store = insn->adds[PMU_STORE_EXCLUSIVE];

        switch (op->opc) {
        case INDEX_op_qemu_ld_i32:
        case INDEX_op_qemu_ld_i64:
        case INDEX_op_qemu_ld_i128:
            /* QEMU makes a store-exclusive of a compare-and-swap. */
            insn->adds[PMU_LOAD] = !insn->adds[PMU_STORE_EXCLUSIVE];
            break;
        case INDEX_op_qemu_st8_i32:
        case INDEX_op_qemu_st_i32:
        case INDEX_op_qemu_st_i64:
        case INDEX_op_qemu_st_i128:
            insn->adds[PMU_STORE] = is_store = true;
            break;
        default:
            continue;
        }
        if (pmu_is_watched(db, mode)) {
            pmu_gen_access(op, is_store);
        }
    }
    insn->adds[PMU_READ_MODIFY_WRITE] =
        insn->adds[PMU_LOAD] && insn->adds[PMU_STORE] && !insn->branch;
}

/*
 * Generates the tallying of an instruction. It belongs after everything that
 * can fault, and before each way out of the block.
 */
static inline void pmu_gen_tally(PMUInstruction insn, PMUMode mode)
{
    insn.adds[PMU_ALL] = insn.adds[insn.branch] = 1;
    for (PMUClass class = 0; class < PMU_CLASSES; class++) {
        int offset = offsetof(CPUArchState, pmu.tally[mode][class]);

        if (insn.adds[class]) {
            TCGv_i64 count = tcg_temp_new_i64();

            tcg_gen_ld_i64(count, tcg_env, offset);
            tcg_gen_addi_i64(count, count, insn.adds[class]);
            tcg_gen_st_i64(count, tcg_env, offset);
        }
    }
}

/* Generates the look for overflows that starts each block. */
static inline void pmu_gen_poll(PMUMode mode)
{
    TCGv_i64 count = tcg_temp_new_i64();
    TCGv_i64 deadline = tcg_temp_new_i64();
    TCGLabel *early = gen_new_label();

    tcg_gen_ld_i64(count, tcg_env,
                   offsetof(CPUArchState, pmu.tally[mode][PMU_ALL]));
    tcg_gen_ld_i64(deadline, tcg_env,
                   offsetof(CPUArchState, pmu.deadline[mode]));
    tcg_gen_brcond_i64(TCG_COND_LTU, count, deadline, early);
    gen_helper_pmu_poll(tcg_env);
    gen_set_label(early);
}

#endif
