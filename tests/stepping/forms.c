/*
 * Prints the instruction catalogue of one architecture, a form on each line. Tabs separate its
 * name, its text, its flags, the capabilities that it needs, and its counts as FEATURE=COUNT.
 */
#include <err.h>
#include <stdio.h>
#include <string.h>

#include "probes/form.h"

static void print_form(const struct form *form)
{
	const char *separator = "";

	printf("%s\t%s\t%d\t", form_name(form), form_text(form), form->flags);
	for (size_t i = 0; i < MAX_NEEDS && form->needs[i]; i++)
		printf("%s%d", i ? " " : "", form->needs[i]);
	putchar('\t');
	for_each_feature(f) {
		if (form->counts[f]) {
			printf("%s%s=%d", separator, feature_names[f], form->counts[f]);
			separator = " ";
		}
	}
	putchar('\n');
}

int main(int argc, char **argv)
{
	for (enum arch arch = 0; argc == 2 && arch < ARCH_COUNT; arch++) {
		if (!strcmp(argv[1], arch_names[arch])) {
			for_each_form(form, arch)
				print_form(form);
			return 0;
		}
	}
	errx(2, "usage: forms x86_64|aarch64|riscv64");
}
