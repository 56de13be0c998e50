/* The uses of perf. Each takes its result from the cells of some checks. */
#ifndef PMUCHECK_RESULTS_USES_H
#define PMUCHECK_RESULTS_USES_H

#include "results/results.h"

#define USE_COUNT 12

struct use {
	const char *name;
	enum check check; /* without which it has no result, and which gives its advice */
	uint32_t others;  /* checks that bear on it too, if they ran */
};

extern const struct use uses[USE_COUNT];

/* Over those that this run has a result for. */
#define for_each_use(item, request)                                                                \
	for_each_of(item, uses)                                                                    \
		if ((request)->level == LEVEL_FULL && runs_check(request, (item)->check))

bool use_has_cell(const struct use *use, const struct cell *cell);
/* Did at least a part of it count? */
bool use_works(const struct use *use, const struct grid *grid);
enum result use_result(const struct use *use, const struct grid *grid);
enum result use_worst_result(const struct use *use, const struct results *results);

#endif
