/* What the judge needs to see in particular checks. The runner measures until it has that. */
#ifndef PMUCHECK_WANTS_H
#define PMUCHECK_WANTS_H

#include "judge/gauge.h"

/* interrupts: so many must provably fall inside one window. */
#define WANTED_INTERRUPTS 20

/* user-read: the span between two user-space reads at two lengths; each one's gap to read(). */
struct user_reads {
	const struct series *spans[2], *gaps[2];
};

/* The series that disagrees, or NULL. All four need readings. */
const struct series *user_reads_disagree(const struct gauge *gauge, const struct user_reads *reads);

/* multiplex: is every event's scaled count near enough to the whole count? */
bool estimates_are_sane(const struct gauge *gauge, const struct series *estimates);

#endif
