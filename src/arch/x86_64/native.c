/* The part of os.h that only compiles for x86-64. */
#include <stddef.h>
#include <sys/ptrace.h>
#include <sys/user.h>

#include "os/internal.h"

#ifdef __x86_64__
const char native_assembler_option[] = "--64";
const uint64_t native_applied_relocations = 0;

struct os_system native_system(void)
{
	return (struct os_system){ .arch = ARCH_X86_64 };
}

/* The kernel would fetch a whole set of registers one by one. */
int native_program_counter(pid_t stopped, uintptr_t *address)
{
	errno = 0;
	*address =
		(uintptr_t)ptrace(PTRACE_PEEKUSER, stopped, offsetof(struct user, regs.rip), NULL);
	return -errno;
}

static void run_lap(unsigned long taken)
{
	static unsigned long shared;

	__asm__ volatile("lock incq %0; .rept 500; test %1, %1; jnz 1f; nop; 1:; .endr"
			 : "+m"(shared)
			 : "r"(taken)
			 : "cc");
}

_Noreturn void os_race(void)
{
	race_run(run_lap);
}
#endif
