/* The part of os.h that only compiles for arm64. */
#include <elf.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>

#include "os/internal.h"

#ifdef __aarch64__
const char native_assembler_option[] = "-march=all";
const uint64_t native_applied_relocations = 0;

struct os_system native_system(void)
{
	return (struct os_system){ .arch = ARCH_AARCH64,
				   .lse = getauxval(AT_HWCAP) & HWCAP_ATOMICS };
}

int os_cpuid(struct os_cpuid *id)
{
	const uint64_t hwcaps[] = { getauxval(AT_HWCAP), getauxval(AT_HWCAP2) };

	*id = (struct os_cpuid){ 0 };
	memcpy(&id->capabilities.words[HWCAP / 32], hwcaps, sizeof(hwcaps));
	return -ENOTSUP;
}

int native_program_counter(pid_t stopped, uintptr_t *address)
{
	struct user_regs_struct registers = { 0 };
	struct iovec buffer = { &registers, sizeof(registers) };
	int error = or_errno(ptrace(PTRACE_GETREGSET, stopped, NT_PRSTATUS, &buffer));

	*address = registers.pc;
	return error;
}

static void run_lap(unsigned long taken)
{
	static unsigned long shared;

	__asm__ volatile(".arch_extension lse; stadd %1, %0; .rept 500; cbnz %1, 1f; nop; 1:; .endr"
			 : "+Q"(shared)
			 : "r"(taken));
}

#ifdef __GLIBC__
/*
 * libgcc's atomics are LL/SC until a constructor has seen that the CPU has LSE, and a static glibc
 * takes a lock before any constructor runs. rr before 5.10.0 aborts at that. An ifunc's resolver
 * runs earlier still, so this one sets libgcc's flag ahead of time.
 */
extern bool use_lse __asm__("__aarch64_have_lse_atomics")
	__attribute__((weak, visibility("hidden")));

static _Noreturn void race(void)
{
	race_run(run_lap);
}

__attribute__((used, no_sanitize("address",
				 "undefined"))) static void (*resolve_race(uint64_t hwcap))(void)
{
	if (&use_lse)
		use_lse = hwcap & HWCAP_ATOMICS;
	return race;
}

_Noreturn void os_race(void) __attribute__((ifunc("resolve_race")));
#else
_Noreturn void os_race(void)
{
	race_run(run_lap);
}
#endif
#endif
