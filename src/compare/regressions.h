/* What got worse since a baseline. docs/scripting.md has the rule. */
#ifndef PMUCHECK_REGRESSIONS_H
#define PMUCHECK_REGRESSIONS_H

#include "judge/verdict.h"

struct regressions {
	const char *worse; /* a line for each; empty if there is none */
	const char *known; /* a line for each fault that the baseline has too */
	/* For each grid, the checks that may fail without being news. CHECK_NONE is the verdict. */
	uint32_t *excused;
	bool new_fault;
	bool fewer_counters; /* were free, perhaps only because another program held them */
};

/* Did it count or miscount anything? Otherwise nothing could ever be worse. */
bool can_be_baseline(const struct verdict *verdict);

struct regressions regressions_since(const struct verdict *before, const struct verdict *after);

#endif
