/* A kind of CPU: those with one PMU and one identity, which should all count alike. */
#ifndef PMUCHECK_KIND_H
#define PMUCHECK_KIND_H

#include "plan/core_events.h"
#include "results/event_fit.h"

struct grid;

struct consensuses {
	struct known_consensus *items;
	size_t count;
};

struct kind {
	size_t index; /* among the kinds of the machine, in the order of their first CPUs */
	const struct cpu *first; /* of the selected CPUs */
	struct core_events core;
	struct peers peers[MAX_EVENTS];
	/* The conditions under which a trial counted on some CPU, and COUNTED if it did. */
	uint32_t counted[MAX_EVENTS][TRIAL_TOTAL];
	struct grid **members;
	size_t member_count;
	/* For each experiment on an event with an erratum, the CPUs' series that is least wrong. */
	struct least_wrong *least_wrong;
	size_t least_wrong_count;
	struct consensuses *consensuses; /* those that the cells have asked for so far */
};

/* Fills in what the CPUs of a kind have in common. */
void kind_compare(struct kind *kind);

/* Did the trial of this series count on some CPU, under its conditions? The event is the kind's. */
bool kind_counted(const struct kind *kind, const struct event *event, const struct series *series);
/* The same experiment on the next few like CPUs, where it has readings. Returns how many. */
#define MAX_COMPARED 8
size_t same_series_on_like_cpus(const struct grid *grid, const struct series *series,
				const struct series *found[MAX_COMPARED],
				const struct grid *grids[MAX_COMPARED]);
/* A like CPU's series of the same experiment, if this one lies too far from it; or NULL. */
const struct series *kind_contradicts(const struct kind *kind, const struct series *series,
				      struct range expected, int *cpu);

#endif
