/* The forms of the instruction catalogue on which an event is wrong, and their names. */
#ifndef PMUCHECK_FINDINGS_FORMS_H
#define PMUCHECK_FINDINGS_FORMS_H

#include "probes/probe.h"

#define MAX_WRONG_FORMS 64

/* Batches of one form each. Those with the fewest instructions come first. */
struct forms {
	const struct probe *all[MAX_WRONG_FORMS];
	size_t count;
};

void forms_add(struct forms *forms, const struct probe *form);
/* "on `div %rcx`", or "on forms of cmovne" */
const char *forms_words(const struct forms *forms);
/* "instruction=lock-add instruction=xchg" */
const char *forms_where(const struct forms *forms);
/* The first few in full. */
const char *forms_list(const struct forms *forms);

#endif
