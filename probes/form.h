/* The instruction catalogue: a row for each form of instruction that ordinary programs run. */
#ifndef PMUCHECK_FORM_H
#define PMUCHECK_FORM_H

#include "probes/probe.h"

#define MAX_NEEDS 4

/* Laid out by forms.inc. It has offsets in place of pointers, so that it needs no relocation. */
struct form {
	int32_t name, code;
	uint16_t needs[MAX_NEEDS]; /* numbers of capabilities, or 0 */
	uint8_t flags;		   /* see sets.h */
	int8_t counts[FEATURE_COUNT];
};

struct capabilities {
	uint32_t words[CAPABILITY_BITS / 32];
};

#define for_each_form(item, arch)                                                                  \
	for (const struct form *item = form_catalogue(arch); (item)->name; (item)++)

const struct form *form_catalogue(enum arch arch);
const struct form *form_find(enum arch arch, const char *name);
/* "div %rcx", or "jz 1f (taken)" */
const char *form_name(const struct form *form);
/* All its statements, separated by semicolons. Some may be empty. */
const char *form_text(const struct form *form);
/* A subroutine that runs it once; only on the architecture that the program was built for. */
const char *form_code(const struct form *form);
bool form_can_run(const struct form *form, const struct capabilities *capabilities);
/* What a window retires when each of its iterations runs these forms. */
struct mix forms_mix(enum arch arch, const struct form *const *forms, size_t count);
/* A batch of them, with the name of the first. It still lacks `subroutines` and `first`. */
struct probe forms_probe(enum arch arch, const struct form *const *forms, uint32_t count);

#endif
