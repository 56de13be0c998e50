/* The part of os.h that only compiles for RISC-V. */
#include <elf.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

#include "os/internal.h"

#ifdef __riscv
/* From Linux's asm/hwprobe.h, which is newer than some C libraries. */
enum {
	NR_HWPROBE = 258,
	KEY_IMA_EXT_0 = 4,
	KEY_CPUPERF_0 = 5,
	MISALIGNED_MASK = 7,
	MISALIGNED_FAST = 3
};

const char native_assembler_option[] = "-march=rv64gcv_zba_zbb_zbc_zbs";
/* The assembler encodes a branch to a label, and also tells the linker, which might move it. */
const uint64_t native_applied_relocations =
	UINT64_C(1) << R_RISCV_BRANCH | UINT64_C(1) << R_RISCV_JAL |
	UINT64_C(1) << R_RISCV_RVC_BRANCH | UINT64_C(1) << R_RISCV_RVC_JUMP;

struct os_system native_system(void)
{
	return (struct os_system){ .arch = ARCH_RISCV64 };
}

/* What all CPUs have. Before Linux 6.4 the call fails, and only AT_HWCAP's letters are known. */
int os_cpuid(struct os_cpuid *id)
{
	int64_t pairs[][2] = { { KEY_IMA_EXT_0, 0 }, { KEY_CPUPERF_0, 0 } };

	syscall(NR_HWPROBE, pairs, 2, 0, NULL, 0);

	int64_t misaligned = pairs[1][1] & MISALIGNED_MASK;
	uint32_t *words = id->capabilities.words;

	*id = (struct os_cpuid){ 0 };
	words[HWCAP / 32] = (uint32_t)getauxval(AT_HWCAP);
	memcpy(&words[HWPROBE_IMA_EXT_0 / 32], &pairs[0][1], sizeof(pairs[0][1]));
	/* The kernel may call it slow where firmware emulates it, and then it does not retire. */
	words[HWPROBE_MISALIGNED / 32] = misaligned == MISALIGNED_FAST;
	return -ENOTSUP;
}

/* It is the first of the registers. */
int native_program_counter(pid_t stopped, uintptr_t *address)
{
	struct iovec buffer = { address, sizeof(*address) };

	return or_errno(ptrace(PTRACE_GETREGSET, stopped, NT_PRSTATUS, &buffer));
}

/* There is no rr to record it. */
_Noreturn void os_race(void)
{
	_exit(2);
}
#endif
