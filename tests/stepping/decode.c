/*
 * Turns the output of `step` into a trace. An instruction's class comes from Capstone's decoding
 * and from where the next step landed, and owes nothing to the probe's declaration.
 */
#include <capstone/capstone.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#include "probes/probe.h"

typedef enum insn_class classifier(csh decoder, const cs_insn *insn, uint64_t next);

static bool falls_through(const cs_insn *insn, uint64_t next)
{
	return next == insn->address + insn->size;
}

static enum insn_class conditional(const cs_insn *insn, uint64_t next)
{
	if (falls_through(insn, next))
		return CLASS_COND_NOT_TAKEN;
	return next > insn->address ? CLASS_COND_FORWARD : CLASS_COND_BACK;
}

static enum insn_class classify_x86_64(csh decoder, const cs_insn *insn, uint64_t next)
{
	bool direct = insn->detail->x86.operands[0].type == X86_OP_IMM;

	switch (insn->id) {
	case X86_INS_JMP:
		return direct ? CLASS_JUMP : CLASS_INDIRECT_JUMP;
	case X86_INS_CALL:
		return direct ? CLASS_CALL : CLASS_INDIRECT_CALL;
	case X86_INS_RET:
		return CLASS_RETURN;
	case X86_INS_SYSCALL:
		return CLASS_SYSTEM_CALL;
	default:
		return cs_insn_group(decoder, insn, CS_GRP_JUMP) ? conditional(insn, next)
								 : CLASS_PLAIN;
	}
}

static enum insn_class classify_aarch64(csh decoder, const cs_insn *insn, uint64_t next)
{
	(void)decoder;
	switch (insn->id) {
	case ARM64_INS_B:
		return insn->detail->arm64.cc == ARM64_CC_INVALID ? CLASS_JUMP
								  : conditional(insn, next);
	case ARM64_INS_BR:
		return CLASS_INDIRECT_JUMP;
	case ARM64_INS_BL:
		return CLASS_CALL;
	case ARM64_INS_BLR:
		return CLASS_INDIRECT_CALL;
	case ARM64_INS_RET:
		return CLASS_RETURN;
	case ARM64_INS_SVC:
		return CLASS_SYSTEM_CALL;
	case ARM64_INS_CBZ:
	case ARM64_INS_CBNZ:
	case ARM64_INS_TBZ:
	case ARM64_INS_TBNZ:
		return CLASS_COMPARE_BRANCH;
	default:
		return CLASS_PLAIN;
	}
}

static bool leaves_the_line(enum insn_class class)
{
	return class != CLASS_PLAIN && class != CLASS_COND_NOT_TAKEN && class != CLASS_SYSTEM_CALL;
}

/*
 * This catches a missed step, a compare-branch that was not taken, and a branch to the very next
 * instruction, which some cores do not count.
 */
static void print_instruction(enum insn_class class, const cs_insn *insn, uint64_t next)
{
	if (leaves_the_line(class) == falls_through(insn, next))
		errx(1, "%s %s is %s, but %s", insn->mnemonic, insn->op_str, class_names[class],
		     leaves_the_line(class) ? "fell through" : "did not fall through");
	/* Versions of Capstone differ on whether to print this alias. */
	printf("%s\t%s\n", class_names[class],
	       !strcmp(insn->mnemonic, "movz") ? "mov" : insn->mnemonic);
}

static cs_insn *decode(csh decoder, uint64_t address, const char *hex)
{
	uint8_t bytes[16];
	size_t size = 0;
	cs_insn *insn = NULL;

	for (hex += strspn(hex, " "); size < sizeof(bytes) && hex[0] && hex[1]; hex += 2)
		bytes[size++] = (uint8_t)strtoul((char[]){ hex[0], hex[1], 0 }, NULL, 16);
	if (cs_disasm(decoder, bytes, size, address, 1, &insn) != 1)
		errx(1, "no instruction at %#llx", (unsigned long long)address);
	return insn;
}

static void translate(csh decoder, classifier *classify)
{
	cs_insn *pending = NULL;
	char line[128];

	while (fgets(line, sizeof(line), stdin)) {
		if (!strncmp(line, "probe ", 6)) {
			fputs(line, stdout);
			continue;
		}
		bool end = !strncmp(line, "end ", 4);
		char *bytes;
		uint64_t address = strtoull(end ? line + 4 : line, &bytes, 16);

		if (pending) {
			print_instruction(classify(decoder, pending, address), pending, address);
			cs_free(pending, 1);
		}
		pending = end ? NULL : decode(decoder, address, bytes);
	}
	if (pending)
		errx(1, "the last window has no end");
}

int main(int argc, char **argv)
{
	bool x86 = argc == 2 && !strcmp(argv[1], arch_names[ARCH_X86_64]);
	csh decoder;

	if (!x86 && (argc != 2 || strcmp(argv[1], arch_names[ARCH_AARCH64]) != 0))
		errx(2, "usage: decode x86_64|aarch64 <STEPS");
	if (cs_open(x86 ? CS_ARCH_X86 : CS_ARCH_ARM64, x86 ? CS_MODE_64 : CS_MODE_ARM, &decoder) ||
	    cs_option(decoder, CS_OPT_DETAIL, CS_OPT_ON))
		errx(1, "this Capstone cannot decode %s", argv[1]);
	translate(decoder, x86 ? classify_x86_64 : classify_aarch64);
	cs_close(&decoder);
	return 0;
}
