/*
 * Tallies RV64 instructions, which are classified by their encoding, as the
 * unprivileged ISA manual lists them. A compressed one has 0 in its upper half.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef PMU_TRANSLATE_RISCV_H
#define PMU_TRANSLATE_RISCV_H

#include "pmu/riscv.h"
#include "pmu/translate.h"

/* Calls and returns are told by their link register, which is x1 or x5. */
static const PMUPattern pmu_branches[] = {
    { 0x0000007f, 0x00000063, PMU_NOT_TAKEN },     /* BEQ, BNE, BLT... */
    { 0x0000c003, 0x0000c001, PMU_NOT_TAKEN },     /* C.BEQZ, C.BNEZ */
    { 0x00000dff, 0x000000ef, PMU_CALL },          /* JAL link */
    { 0x0000007f, 0x0000006f, PMU_JUMP },          /* JAL */
    { 0x0000e003, 0x0000a001, PMU_JUMP },          /* C.J */
    { 0x00000dff, 0x000000e7, PMU_INDIRECT_CALL }, /* JALR link, any */
    { 0x000d807f, 0x00008067, PMU_RETURN },        /* JALR any, link */
    { 0x0000007f, 0x00000067, PMU_INDIRECT_JUMP }, /* JALR */
    { 0x0000f07f, 0x00009002, PMU_INDIRECT_CALL }, /* C.JALR */
    { 0x0000fdff, 0x00008082, PMU_RETURN },        /* C.JR link */
    { 0x0000f07f, 0x00008002, PMU_INDIRECT_JUMP }, /* C.JR */
    { 0xdfffffff, 0x10200073, PMU_FAR },           /* SRET, MRET */
    { }
};

static const PMUPattern pmu_kinds[] = {
    { 0x0000007f, 0x00000073, PMU_SYSTEM },          /* SYSTEM */
    { 0x0000007f, 0x0000000f, PMU_SYSTEM },          /* MISC-MEM */
    { 0xfe004077, 0x02000033, PMU_MULTIPLY },        /* MUL, MULH, MULW... */
    { 0xfe004077, 0x02004033, PMU_DIVIDE },          /* DIV, REM, DIVW... */
    { 0xf800007f, 0x1000002f, PMU_LOAD_EXCLUSIVE },  /* LR */
    { 0xf800007f, 0x1800002f, PMU_STORE_EXCLUSIVE }, /* SC */
    { 0x0000007f, 0x0000002f, PMU_LOCKED },          /* AMO */
    { 0x0000007f, 0x00000007, PMU_VECTOR_LOAD },     /* LOAD-FP */
    { 0x0000e001, 0x00002000, PMU_VECTOR_LOAD },     /* C.FLD, C.FLDSP */
    { 0x0000007f, 0x00000027, PMU_VECTOR_STORE },    /* STORE-FP */
    { 0x0000e001, 0x0000a000, PMU_VECTOR_STORE },    /* C.FSD, C.FSDSP */
    { 0x0000007f, 0x00000053, PMU_SCALAR_FP },       /* OP-FP */
    { 0x00000073, 0x00000043, PMU_SCALAR_FP },       /* FMADD, FNMSUB... */
    { 0x0000007f, 0x00000057, PMU_SIMD },            /* OP-V */
    { }
};

/* Bit 25 is set for double precision. */
static const PMUPattern pmu_arithmetic[] = {
    { 0xf400007f, 0x00000053, PMU_ADD_LANES },      /* FADD, FSUB */
    { 0xfc00007f, 0x10000053, PMU_MULTIPLY_LANES }, /* FMUL */
    { 0xbc00007f, 0x18000053, PMU_DIVIDE_LANES },   /* FDIV, FSQRT */
    { 0x04000073, 0x00000043, PMU_FMA_LANES },      /* FMADD, FNMSUB... */
    { }
};

static void pmu_gen_block_start(DisasContext *s)
{
    if (pmu_described()) {
        pmu_gen_poll(pmu_mode_at(s->priv));
    }
}

/* For a conditional branch, this is its way out that is or is not taken. */
static void pmu_gen_retire(DisasContext *s, bool taken, int64_t distance)
{
    PMUInstruction insn = { .branch = pmu_match(pmu_branches, s->opcode) };
    PMUClass operation = pmu_match(pmu_arithmetic, s->opcode);
    PMUMode mode = pmu_mode_at(s->priv);
    uint32_t bytes = cpu_to_le32(s->opcode);

    if (!pmu_described()) {
        return;
    }
    if (insn.branch == PMU_NOT_TAKEN && taken) {
        insn.branch = distance > 0 ? PMU_FORWARD : PMU_BACKWARD;
    }
    insn.adds[pmu_match(pmu_kinds, s->opcode)] = 1;
    if (operation) {
        pmu_note_arithmetic(&insn, operation, extract32(s->opcode, 25, 1), 0);
    }
    /* QEMU makes most accesses of the vector extension in a helper. */
    insn.adds[PMU_LOAD] = insn.adds[PMU_VECTOR_LOAD];
    insn.adds[PMU_STORE] = insn.adds[PMU_VECTOR_STORE];
    pmu_note_accesses(&insn, &s->base, mode);
    pmu_gen_predict(&s->base, s->base.pc_next, insn.branch, mode);
    if (mode == PMU_USER) {
        pmu_note_bytes(&insn, (uint8_t *)&bytes, s->cur_insn_len);
        pmu_note_bits(&insn, s->opcode);
    }
    pmu_gen_tally(insn, mode);
}

#endif
