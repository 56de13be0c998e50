/* The architectures. Each has a folder of this name here, and one in src/arch/. */
#ifndef PMUCHECK_ARCHITECTURES_H
#define PMUCHECK_ARCHITECTURES_H

#define ARCHITECTURES(X) X(X86_64, x86_64) X(AARCH64, aarch64) X(RISCV64, riscv64)

#define ARCH_ENUMERATOR(id, name) ARCH_##id,
enum arch {
	ARCHITECTURES(ARCH_ENUMERATOR) ARCH_COUNT
};

/* In a table, the pattern {} stands for all its cores. */
#define ARCH_OF_EMPTY_MATCH ARCH_AARCH64

#endif
