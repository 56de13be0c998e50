/* The names by which events are known on one kind of CPU, and their encodings there. */
#ifndef PMUCHECK_NAMES_H
#define PMUCHECK_NAMES_H

#include "lists/list.h"
#include "tables/tables.h"

struct named_event {
	const char *name; /* NULL if it was given as an encoding */
	struct encoding encoding;
	uint64_t config1;    /* the value of an extra register, such as Intel's offcore response */
	const char *problem; /* if set, why this PMU cannot count it; the encoding is then void */
};

/* Zero is empty. */
struct named_events {
	struct named_event *items;
	size_t count;
};

/* Adds it unless it is there, with the same name and encoding. */
void names_add(struct named_events *names, struct named_event event);
/* Those of a vendor's list that are meant for this CPU. */
void names_add_list(struct named_events *names, const struct event_list *list,
		    const struct cpu *cpu);
/* Those of pmu_listed_events(). */
void names_add_kernel(struct named_events *names, const struct properties *listed,
		      const struct pmu *pmu);
/* One of the tables. A difference, "A - B", gives the name of each half as well. */
void names_add_row(struct named_events *names, const struct event *event);

/*
 * Resolves what a user typed: an encoding, a name in any case, terms such as "event=0xc4,inv",
 * or the difference of two names; bare, or inside perf's "PMU/.../"; with or without the modifier
 * `u`. Of equal names, the first counts, and the generic events come last. False if it is none of
 * these.
 */
bool names_resolve(const struct named_events *names, const struct pmu *pmu, const char *text,
		   struct named_event *event);
/* The first of perf's modifiers in the text that pmucheck cannot honour, or 0. */
char names_refused_modifier(const char *text);
/* Sets the error for a text that did not resolve, with the nearest name if one is near. */
bool names_explain_miss(const struct named_events *names, const char *text, struct error *error);

/* One entry of a vendor's list, turned into perf's terms. */

/* Sets `terms` or `problem` of an event that has its name. A malformed field fails. */
void entry_read_terms(struct field entry, struct listed_event *event);

#endif
