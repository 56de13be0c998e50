/*
 * Templates: C source in files named NAME.c.in, which build-aux/embed-text compiles in.
 *
 *	%if TERMS	keeps the lines up to %else or %end if conditions_hold() for the terms
 *	%include NAME	another template; "architecture" is the one in that folder of src/arch
 *	%# TEXT		a comment
 *	@NAME@		a value, which is written as it is
 */
#ifndef PMUCHECK_REPRODUCE_TEMPLATE_H
#define PMUCHECK_REPRODUCE_TEMPLATE_H

#include "machine/machine.h"

struct template
{
	const char *name;
	const char *const *lines; /* NULL ends them */
};

/* A NULL name ends the list. */
extern const struct template templates[];

struct filling {
	enum arch arch;
	const char *words; /* for %if */
	struct properties values;
};

void template_write(FILE *out, const char *name, const struct filling *filling);

/* The two ways in which outside text may become part of a value. */

/* For one line of a comment, which it can neither end nor continue. */
const char *c_comment_text(const char *text);
/* A string literal, with its quotes. */
const char *c_string(const char *text);

#endif
