/*
 * Answers each line of code, in hexadecimal, with "SIZE TEXT" for its first instruction, or with
 * "0" if Capstone cannot decode that. The code is x86-64's, unless the argument is aarch64.
 */
#include <capstone/capstone.h>
#include <err.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(int argc, char **argv)
{
	bool arm64 = argc > 1 && !strcmp(argv[1], "aarch64");
	char line[64];
	csh decoder;

	if (cs_open(arm64 ? CS_ARCH_ARM64 : CS_ARCH_X86, arm64 ? CS_MODE_ARM : CS_MODE_64,
		    &decoder))
		errx(1, "this Capstone cannot decode %s", arm64 ? "aarch64" : "x86_64");
	while (fgets(line, sizeof(line), stdin)) {
		uint8_t bytes[sizeof(line) / 2];
		size_t size = 0;
		cs_insn *insn;

		for (const char *hex = line; hex[0] && hex[1]; hex += 2)
			bytes[size++] = (uint8_t)strtoul((char[]){ hex[0], hex[1], 0 }, NULL, 16);
		if (cs_disasm(decoder, bytes, size, 0, 1, &insn) == 1) {
			printf("%d %s %s\n", insn->size, insn->mnemonic, insn->op_str);
			cs_free(insn, 1);
		} else {
			puts("0");
		}
		fflush(stdout);
	}
	cs_close(&decoder);
	return 0;
}
