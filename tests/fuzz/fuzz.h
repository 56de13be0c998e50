/* Shared by the libFuzzer targets. */
#ifndef PMUCHECK_FUZZ_H
#define PMUCHECK_FUZZ_H

#include <stdlib.h>

#include "evidence/evidence.h"

/* Unlike assert(), whatever NDEBUG says. */
#define REQUIRE(condition) ((condition) ? (void)0 : (fputs(#condition "\n", stderr), abort()))

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned int seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* Judges the evidence, and prints the verdict in every way that a command can. */
void judge_and_render(const struct evidence *evidence, const struct tables *tables);

#endif
