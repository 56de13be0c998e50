/*
 * Tallies x86 instructions. The translator's hooks say which are branches,
 * and include this after their DisasContext.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_TRANSLATE_X86_H
#define PMU_TRANSLATE_X86_H

#include "exec/cpu_ldst.h"
#include "pmu/translate.h"

static PMUMode pmu_mode(DisasContext *s)
{
    return CPL(s) == 3 ? PMU_USER : PMU_KERNEL;
}

/* For SSE and AVX arithmetic whose prefix gives its precision and width. */
static void pmu_note_sse(DisasContext *s, uint8_t opcode)
{
    enum { SQRT = 0x51, MUL = 0x59, DIV = 0x5e };
    PMUClass operation = opcode == MUL ? PMU_MULTIPLY_LANES :
                         opcode == DIV || opcode == SQRT ? PMU_DIVIDE_LANES :
                         PMU_ADD_LANES;

    if (s->prefix & (PREFIX_REPZ | PREFIX_REPNZ)) {
        pmu_note_arithmetic(&s->pmu, operation, s->prefix & PREFIX_REPNZ, 0);
    } else {
        pmu_note_arithmetic(&s->pmu, operation, s->prefix & PREFIX_DATA,
                            128 << s->vex_l);
    }
}

/* The instruction has been decoded, so reading it again cannot fault. */
static void pmu_note_code(PMUInstruction *insn, DisasContext *s)
{
    static const uint8_t prefixes[] = {
        0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3
    };
    uint8_t code[15];
    bool among_prefixes = true;
    size_t length = 0;

    for (target_ulong pc = s->base.pc_next; pc != s->pc; pc++) {
        uint8_t byte = cpu_ldub_code(cpu_env(tcg_ctx->cpu), pc);

        if (!(among_prefixes && CODE64(s) && byte >> 4 == 4)) {
            code[length++] = byte;
            among_prefixes &= !!memchr(prefixes, byte, sizeof(prefixes));
        }
    }
    pmu_note_bytes(insn, code, length);
}

static TCGv eip_cur_tl(DisasContext *s);

/* A traced block looks for overflows at each instruction instead. */
static void pmu_gen_block_start(DisasContext *s)
{
    if (!(s->flags & HF_PMU_TRACE_MASK)) {
        pmu_gen_poll(pmu_mode(s));
    }
}

/* cc_op stays dirty, since the translator may yet take this code back. */
static void pmu_gen_instruction_start(DisasContext *s)
{
    if (s->flags & HF_PMU_TRACE_MASK) {
        if (s->cc_op_dirty) {
            tcg_gen_movi_i32(cpu_cc_op, s->cc_op);
        }
        gen_helper_pmu_trace(tcg_env, eip_cur_tl(s));
    }
}

static void pmu_gen_step_done(DisasContext *s, PMUClass branch)
{
    if (s->flags & HF_PMU_TRACE_MASK) {
        tcg_gen_st8_i32(tcg_constant_i32(branch), tcg_env,
                        offsetof(CPUX86State, pmu_features.step.branch));
        tcg_gen_st8_i32(tcg_constant_i32(true), tcg_env,
                        offsetof(CPUX86State, pmu_features.step.done));
    }
}

static void pmu_gen_retire(DisasContext *s, PMUClass branch)
{
    PMUInstruction insn = s->pmu;

    insn.branch = branch;
    insn.adds[PMU_LOCKED] = !!(s->prefix & PREFIX_LOCK);
    pmu_note_accesses(&insn, &s->base, pmu_mode(s));
    pmu_gen_predict(&s->base, s->base.pc_next, branch, pmu_mode(s));
    if (pmu_mode(s) == PMU_USER) {
        pmu_note_code(&insn, s);
    }
    pmu_gen_tally(insn, pmu_mode(s));
    pmu_gen_step_done(s, branch);
}

#endif
