/*
 * No measurement is published for most forms of the catalogue, nor for the user's probe. So a count
 * there is held against those of the like CPUs before it is called a fault.
 */
#ifndef PMUCHECK_RESULTS_CONSENSUS_H
#define PMUCHECK_RESULTS_CONSENSUS_H

#include "expect/compare.h"

/* One of the like CPUs. */
struct voter {
	struct record readings;
	const struct expectation *expectation; /* NULL if its count means nothing */
};

/* On the excess in one experiment. NAN stands for none. */
struct consensus {
	double preferred;
	double value; /* the preferred one if any CPU has that, or else the commonest */
	double rival; /* another one, if over half of the steady CPUs do not share the first */
	size_t voters, witness, rival_witness; /* the last two are places among the voters */
};

struct consensus consensus_find(const struct voter *voters, size_t count,
				const struct series *experiment, double preferred);

struct standing_among_peers {
	enum {
		AS_PREFERRED,
		AS_PEERS,     /* steady, and no like CPU says otherwise */
		NOT_STEADY,   /* and no like CPU shows that clearly to be this one's fault */
		UNLIKE_PEERS, /* `comparison` is with what `witness` counts */
	} kind;
	double excess;
	struct comparison comparison;
	size_t witness;
};

struct standing_among_peers consensus_compare(const struct consensus *consensus,
					      const struct expectation *expectation,
					      const struct series *series);

#endif
