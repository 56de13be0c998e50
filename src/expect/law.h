/* A law: a count that cannot be computed, but is within two shares of a whole on any core. */
#ifndef PMUCHECK_EXPECT_LAW_H
#define PMUCHECK_EXPECT_LAW_H

#include <sys/param.h>

#include "evidence/series.h"
#include "expect/tolerance.h"

/* A law is tried again if it seems broken, since an interrupt or a neighbour may have upset it. */
#define LAW_ATTEMPTS 5

struct shares {
	double least, most;
};

struct law {
	struct shares kept;
	/* Within these it is only unconfirmed, even if a like CPU keeps the law. */
	struct shares near;
};

/* The reading that is nearest to keeping the law, as a share of `whole`. */
static inline double law_best_share(const struct law *law, const struct series *series,
				    double whole)
{
	double best = (double)series_min(series) / whole;

	for_each_bin(bin, series) {
		double share = (double)bin->low / whole;

		if (best < law->kept.least &&
		    (share <= law->kept.most || share - law->kept.most < law->kept.least - best))
			best = share;
	}
	return best;
}

static inline bool shares_have(struct shares shares, double share)
{
	return share >= shares.least && share <= shares.most;
}

static inline struct range law_near_range(const struct law *law, double whole)
{
	return (struct range){ (int64_t)(law->near.least * whole),
			       (int64_t)MIN(law->near.most * whole, (double)MAX_READING) };
}

static inline bool law_is_kept(const struct law *law, const struct series *series, double whole)
{
	return series->bin_count && shares_have(law->kept, law_best_share(law, series, whole));
}

#endif
