/*
 * Tallies A64 instructions, which are classified by their encoding.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_TRANSLATE_A64_H
#define PMU_TRANSLATE_A64_H

#include "pmu/arm.h"
#include "pmu/translate.h"

/* PMU_NOT_TAKEN stands for a conditional branch until its way is known. */
static const PMUPattern pmu_branches[] = {
    { 0xfc000000, 0x14000000, PMU_JUMP },          /* B */
    { 0xfc000000, 0x94000000, PMU_CALL },          /* BL */
    { 0xff00000e, 0x5400000e, PMU_JUMP },          /* B.AL, B.NV */
    { 0xff000000, 0x54000000, PMU_NOT_TAKEN },     /* B.cond */
    { 0x7c000000, 0x34000000, PMU_NOT_TAKEN },     /* CBZ, CBNZ, TBZ, TBNZ */
    { 0xfee00000, 0xd6000000, PMU_INDIRECT_JUMP }, /* BR, BRA* */
    { 0xfee00000, 0xd6200000, PMU_INDIRECT_CALL }, /* BLR, BLRA* */
    { 0xffe00000, 0xd6400000, PMU_RETURN },        /* RET, RETA* */
    { 0xffe00000, 0xd6800000, PMU_FAR },           /* ERET, ERETA* */
    { 0xffe0001f, 0xd4000001, PMU_FAR },           /* SVC */
    { }
};

static const PMUPattern pmu_kinds[] = {
    { 0x7c000000, 0x34000000, PMU_COMPARE_AND_BRANCH },
    { 0xffe0001f, 0xd4000001, PMU_SYSTEM_CALL },
    { 0xfffff0ff, 0xd50330df, PMU_ISB },
    { 0x3fe00000, 0x08400000, PMU_LOAD_EXCLUSIVE },  /* LDXR, LDAXR */
    { 0xbfe00000, 0x88600000, PMU_LOAD_EXCLUSIVE },  /* LDXP, LDAXP */
    { 0x3fe00000, 0x08000000, PMU_STORE_EXCLUSIVE }, /* STXR, STLXR */
    { 0xbfe00000, 0x88200000, PMU_STORE_EXCLUSIVE }, /* STXP, STLXP */
    { 0x5e000000, 0x1e000000, PMU_SCALAR_FP },
    { 0x0e000000, 0x0e000000, PMU_SIMD },
    { }
};

/* Bit 22 is set for double precision, bit 28 for a scalar, and bit 30 is Q. */
static const PMUPattern pmu_arithmetic[] = {
    /* Scalar */
    { 0xffa07c00, 0x1e200800, PMU_MULTIPLY_LANES }, /* FMUL, FNMUL */
    { 0xffa0fc00, 0x1e201800, PMU_DIVIDE_LANES },   /* FDIV */
    { 0xffa00c00, 0x1e200800, PMU_ADD_LANES },      /* FADD, FSUB, FMAX... */
    { 0xffbffc00, 0x1e21c000, PMU_DIVIDE_LANES },   /* FSQRT */
    { 0xff800000, 0x1f000000, PMU_FMA_LANES },      /* FMADD, FNMSUB... */
    /* Vector */
    { 0x9f20fc00, 0x0e20d400, PMU_ADD_LANES },      /* FADD, FSUB, FABD... */
    { 0x9f20fc00, 0x0e20c400, PMU_ADD_LANES },      /* FMAXNM, FMINNM */
    { 0x9f20fc00, 0x0e20f400, PMU_ADD_LANES },      /* FMAX, FMIN */
    { 0xbfa0fc00, 0x2e20dc00, PMU_MULTIPLY_LANES }, /* FMUL */
    { 0xbfa0fc00, 0x2e20fc00, PMU_DIVIDE_LANES },   /* FDIV */
    { 0xbfbffc00, 0x2ea1f800, PMU_DIVIDE_LANES },   /* FSQRT */
    { 0xbf20fc00, 0x0e20cc00, PMU_FMA_LANES },      /* FMLA, FMLS */
    /* By element */
    { 0xbf80f400, 0x0f809000, PMU_MULTIPLY_LANES }, /* FMUL */
    { 0xff80f400, 0x5f809000, PMU_MULTIPLY_LANES },
    { 0xbf80b400, 0x0f801000, PMU_FMA_LANES },      /* FMLA, FMLS */
    { 0xff80b400, 0x5f801000, PMU_FMA_LANES },
    { }
};

static PMUMode pmu_mode(DisasContext *s)
{
    return pmu_mode_at(s->current_el);
}

/* SPE and BRBE need to know of each instruction. */
static bool pmu_is_recorded(DisasContext *s)
{
    return pmu_is_watched(&s->base, pmu_mode(s)) &&
           (pmu_core(0)->spe || pmu_core(0)->brbe);
}

static void pmu_gen_block_start(DisasContext *s)
{
    if (pmu_described()) {
        pmu_gen_poll(pmu_mode(s));
    }
    /* QEMU may run one translation at several addresses. */
    if (pmu_is_recorded(s)) {
        TCGv_i64 pc = tcg_temp_new_i64();

        tcg_gen_ld_i64(pc, tcg_env, offsetof(CPUARMState, pc));
        tcg_gen_st_i64(pc, tcg_env, offsetof(CPUARMState, pmu.latest.block));
    }
}

/* For a conditional branch, this is its way out that is or is not taken. */
static void pmu_gen_retire(DisasContext *s, bool taken, int64_t distance)
{
    PMUInstruction insn = { .branch = pmu_match(pmu_branches, s->insn) };
    PMUClass operation = pmu_match(pmu_arithmetic, s->insn);
    bool vector_registers = (s->insn & 0x0e000000) == 0x0c000000;

    if (!pmu_described()) {
        return;
    }
    if (insn.branch == PMU_NOT_TAKEN && taken) {
        insn.branch = distance > 0 ? PMU_FORWARD : PMU_BACKWARD;
    }
    insn.adds[pmu_match(pmu_kinds, s->insn)] = 1;
    if (operation) {
        bool scalar = extract32(s->insn, 28, 1);

        pmu_note_arithmetic(&insn, operation, extract32(s->insn, 22, 1),
                            scalar ? 0 : 64 << extract32(s->insn, 30, 1));
    }
    pmu_note_accesses(&insn, &s->base, pmu_mode(s));
    pmu_gen_predict(&s->base, s->pc_curr, insn.branch, pmu_mode(s));
    insn.adds[PMU_LOCKED] = insn.adds[PMU_READ_MODIFY_WRITE];
    insn.adds[PMU_VECTOR_LOAD] = vector_registers && insn.adds[PMU_LOAD];
    insn.adds[PMU_VECTOR_STORE] = vector_registers && insn.adds[PMU_STORE];
    if (pmu_mode(s) == PMU_USER) {
        pmu_note_bits(&insn, s->insn);
    }
    pmu_gen_tally(insn, pmu_mode(s));
    if (pmu_is_recorded(s)) {
        gen_helper_pmu_retire(tcg_env,
                              tcg_constant_i32(s->pc_curr - s->base.pc_first),
                              tcg_constant_i32(insn.branch),
                              tcg_constant_i64(distance),
                              tcg_constant_i32(insn.adds[PMU_LOAD]),
                              tcg_constant_i32(insn.adds[PMU_STORE]));
    }
}

#endif
