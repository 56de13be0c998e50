/* What a run was asked to do. */
#ifndef PMUCHECK_REQUEST_H
#define PMUCHECK_REQUEST_H

#include "evidence/checks.h"
#include "evidence/own_probe.h"
#include "machine/machine.h"
#include "tables/overrides.h"
#include "tables/tables.h"

#define MAX_USER_TABLES 16
#define MAX_SOAK_MS (INT64_C(30) * 24 * 3600 * 1000)

struct user_table {
	const char *name; /* of its file, without the folder */
	json_t *document;
};

struct request {
	struct cpuset cpus;
	enum level level;
	uint32_t checks, required; /* a CHECK_BIT for each */
	uint32_t skipped;	   /* by --skip, so that no other check tries their conditions */
	bool strict;
	bool ticks_only;    /* count only the event that rr would */
	bool for_perf;	    /* the answer is by use of perf, and says nothing of rr */
	bool baseline_only; /* for `discover`, which only asks what keeps a CPU from counting */
	struct overrides overrides;
	struct user_table tables[MAX_USER_TABLES];
	size_t table_count;
	struct own_probe probe;
	const char *rr_version; /* NULL: that of the survey */
	int jobs;
	int64_t soak_ms, seed;
	bool load;
};

static inline bool runs_check(const struct request *request, enum check check)
{
	return request->checks & CHECK_BIT(check);
}

/* As options, each after a space. With a PMU, only those that bear on it. */
const char *request_overrides_text(const struct request *request, const struct pmu *pmu);

#endif
