/* From readings back to weights: what an event really counts. */
#ifndef PMUCHECK_SOLVE_H
#define PMUCHECK_SOLVE_H

#include "judge/gauge.h"

/*
 * Finds the whole weights that give every probe of the grid its measured slope, with the spare
 * probes as a check. False if there are none. A class that no probe has gets WEIGHT_UNKNOWN.
 */
bool solve_weights(const struct gauge *gauge, const struct record *record,
		   const struct probe *probes, int weights[CLASS_COUNT]);

/* Do they agree wherever both are known? */
bool weights_agree(const int *a, const int *b);
/* "taken conditional branches only", to follow the word "counts". */
const char *weights_words(struct arena *arena, const int *weights, enum arch arch);

#endif
