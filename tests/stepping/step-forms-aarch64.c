/*
 * Single-steps every arm64 form that this CPU can run, in shuffled order and with junk in all that
 * a form may not rely on. Fails if one traps or changes what it must keep. Prints:
 *
 *   code<TAB>NAME<TAB>STEP...    the code of a form that this CPU cannot run
 *   form<TAB>NAME<TAB>STEP...    one run of a form, up to and with the return that ends it
 *   window<TAB>MIX<TAB>STEP...   a batch's window and the next instruction, with the declared mix
 *
 * A step is "ADDRESS:ENCODING". The tracee is put at the start of each form in turn.
 */
#define EXIT_SKIP 77

#ifdef __aarch64__
#include <elf.h>
#include <err.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/internal.h"
#include "probes/form.h"

#define PASSES 4
#define MAX_FORMS 4096
#define MAX_STEPS 127
#define NZCV 0xf0000000
#define LONGEST_VECTOR 256

struct state {
	struct user_regs_struct general;
	struct user_fpsimd_struct vector;
};

static const struct form *forms[MAX_FORMS];
static size_t count;
static pid_t tracee;

/* Half the words are 0 or -1, which take a branch that random ones never would. */
static void fill(void *memory, size_t size)
{
	for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
		uint64_t word = (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48();

		if (word & 1)
			word = word & 2 ? 0 : UINT64_MAX;
		memcpy((char *)memory + i, &word, sizeof(word));
	}
}

static void transfer(enum __ptrace_request request, long set, void *registers, size_t size)
{
	if (ptrace(request, tracee, set, &(struct iovec){ registers, size }))
		err(1, "cannot reach the tracee's registers");
}

static void transfer_state(enum __ptrace_request request, struct state *state)
{
	transfer(request, NT_PRSTATUS, &state->general, sizeof(state->general));
	transfer(request, NT_PRFPREG, &state->vector, sizeof(state->vector));
}

static uint64_t peek(uint64_t address)
{
	return (uint64_t)ptrace(PTRACE_PEEKDATA, tracee, address, 0L);
}

static void print_step(uint64_t address, uint32_t encoding)
{
	printf(" %lx:%08x", address, encoding);
}

static void print_own(const char *address)
{
	uint32_t encoding;

	memcpy(&encoding, address, sizeof(encoding));
	print_step((uintptr_t)address, encoding);
}

static void spoil(struct state *state)
{
	fill(state->general.regs, sizeof(state->general.regs));
	fill(state->vector.vregs, sizeof(state->vector.vregs));
	state->general.pstate ^= (uint64_t)mrand48() & NZCV;
}

static bool kept(const struct state *before, const struct state *after)
{
	bool same = before->general.sp == after->general.sp &&
		    before->vector.fpcr == after->vector.fpcr;

	for (int i = 13; i <= 30; i++)
		same &= i == 16 || i == 17 || before->general.regs[i] == after->general.regs[i];
	for (int i = 8; i <= 15; i++)
		same &= before->vector.vregs[i] == after->vector.vregs[i];
	return same;
}

static void step_form(const struct form *form, uintptr_t scratch, struct state *state)
{
	struct state before = *state;
	int status, steps = 0;

	spoil(&before);
	before.general.regs[14] = scratch;
	before.general.regs[30] = (uintptr_t)forms_loop;
	before.general.pc = state->general.pc = (uintptr_t)form_code(form);
	transfer_state(PTRACE_SETREGSET, &before);
	printf("form\t%s\t", form_name(form));
	while (state->general.pc != (uintptr_t)forms_loop) {
		print_step(state->general.pc, (uint32_t)peek(state->general.pc));
		if (ptrace(PTRACE_SINGLESTEP, tracee, 0L, 0L) || waitpid(tracee, &status, 0) < 0)
			err(1, "cannot step");
		if (WSTOPSIG(status) != SIGTRAP)
			errx(1, "%s: %s", form_name(form), strsignal(WSTOPSIG(status)));
		if (++steps > MAX_STEPS)
			errx(1, "%s does not return", form_name(form));
		transfer(PTRACE_GETREGSET, NT_PRSTATUS, &state->general, sizeof(state->general));
	}
	putchar('\n');
	transfer_state(PTRACE_GETREGSET, state);
	if (!kept(&before, state) || peek(scratch + SCRATCH_CONTENDED) != (uintptr_t)contended_word)
		errx(1, "%s changes state that it must keep", form_name(form));
}

static void step_forms(bool memory_is_junk)
{
	char *scratch = scratch_reset();
	struct state state;
	int status;

	if (memory_is_junk) {
		fill(scratch - SCRATCH_SIZE, SCRATCH_SIZE + SCRATCH_CONTENDED);
		fill(scratch + SCRATCH_CODE, SCRATCH_SIZE);
	}
	tracee = fork();
	if (!tracee) {
		/* These fail where pages are larger, and where there is no SVE. */
		mprotect(scratch - 2L * SCRATCH_SIZE, SCRATCH_SIZE, PROT_NONE);
		mprotect(scratch + SCRATCH_SIZE, SCRATCH_SIZE, PROT_NONE);
		if (memory_is_junk)
			prctl(PR_SVE_SET_VL, LONGEST_VECTOR);
		if (!ptrace(PTRACE_TRACEME, 0, 0L, 0L))
			__asm__ volatile("brk 0");
		_exit(1);
	}
	if (tracee < 0 || waitpid(tracee, &status, 0) < 0 || !WIFSTOPPED(status))
		errx(1, "cannot start a tracee");
	ptrace(PTRACE_SETOPTIONS, tracee, 0L, (long)PTRACE_O_EXITKILL);
	transfer_state(PTRACE_GETREGSET, &state);
	for (size_t i = 0; i < count; i++) {
		size_t pick = i + (size_t)lrand48() % (count - i);
		const struct form *form = forms[pick];

		forms[pick] = forms[i];
		forms[i] = form;
		step_form(form, (uintptr_t)scratch, &state);
	}
	kill(tracee, SIGKILL);
	waitpid(tracee, &status, 0);
}

static void step_window(size_t size, int iterations)
{
	const struct form *batch[] = { form_find(ARCH_AARCH64, "ldr x0, [x14, 16]"),
				       form_find(ARCH_AARCH64, "b.eq 1b (taken)"),
				       form_find(ARCH_AARCH64, "bl 1f") };
	const char *code[] = { form_code(batch[0]), form_code(batch[1]), form_code(batch[2]) };
	struct probe probe = { .code = forms_loop, .subroutines = code, .count = (uint32_t)size };
	struct os_run run = { .probe = &probe, .iterations = (uint64_t)iterations };
	struct mix mix = forms_mix(ARCH_AARCH64, batch, size);
	struct os_tracee window_tracee = { 0 };
	struct os_window result;
	struct os_steps steps;
	int error = os_tracee_start(&run, &window_tracee);

	if (!error) {
		error = os_tracee_step(&window_tracee, NULL, &result, &steps);
		os_tracee_stop(&window_tracee);
	}
	if (error)
		errx(error == -EPERM || error == -ENOSYS ? EXIT_SKIP : 1,
		     "cannot step a window: %s", strerror(-error));
	printf("window\t");
	for_each_feature(f)
		printf("%s=%d ", feature_names[f], mix.once[f] + iterations * mix.each[f]);
	putchar('\t');
	for (size_t i = 0; i < steps.count; i++)
		print_own(steps.addresses[i]);
	print_own(window_closing);
	print_own(window_closed);
	putchar('\n');
}

static void print_code(const struct form *form)
{
	const char *end = form[1].name ? form_code(form + 1) : forms_end;

	printf("code\t%s\t", form_name(form));
	for (const char *address = form_code(form); address < end; address += sizeof(uint32_t))
		print_own(address);
	putchar('\n');
}

int main(void)
{
	struct os_cpuid id;

	/* A guest has one stream for both, and an error should come last in it. */
	setlinebuf(stdout);
	if (mprotect(scratch_reset() + SCRATCH_CODE, SCRATCH_SIZE,
		     PROT_READ | PROT_WRITE | PROT_EXEC))
		err(EXIT_SKIP, "cannot make memory both writable and executable");
	for (int n = 1; n <= 3; n++) {
		step_window(1, n);
		step_window(3, n);
	}

	os_cpuid(&id);
	for_each_form(form, ARCH_AARCH64) {
		if (count == MAX_FORMS)
			errx(1, "the catalogue has over %d forms", MAX_FORMS);
		if (form_can_run(form, &id.capabilities))
			forms[count++] = form;
		else
			print_code(form);
	}
	for (int pass = 0; pass < PASSES; pass++)
		step_forms(pass > 0);
	return 0;
}
#else
int main(void)
{
	return EXIT_SKIP;
}
#endif
