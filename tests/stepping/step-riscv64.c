/*
 * Runs riscv64 code for riscv64.py, which takes the steps from QEMU's log: Linux cannot single-step
 * this architecture. It prints a line for each run, which ends at window_closed or form_returned.
 *
 *   step addresses       those two, and on a second line the ranges of code to log
 *   step probes          "probe<TAB>NAME ITERATIONS", for one to three iterations of each
 *   step forms PATTERN   "window<TAB>MIX" for some batches, and "form<TAB>NAME" for each run of a
 *                        form, in shuffled order and with junk in all that it may not rely on
 *
 * A form whose name matches PATTERN does not run, and gets "code<TAB>NAME<TAB>ENCODING...". The
 * program fails if a form traps, or changes what it must keep.
 */
#include <err.h>
#include <fnmatch.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "probes/form.h"
#include "probes/window.h"

#define PASSES 4
#define MAX_FORMS 4096
#define ROUNDING_MODES 5
#define JUNK_WORDS 4096

enum {
	ROUNDING = 0, /* in the place of x0 */
	RA = 1,
	SP = 2,
	TP = 4,
	S1 = 9,
	S2 = 18,
	S7 = 23,
	REGISTERS = 32
};

uint64_t before[REGISTERS], after[REGISTERS], junk[JUNK_WORDS];
jmp_buf caller;

static _Alignas(SCRATCH_SIZE) char memory[3 * SCRATCH_SIZE + SCRATCH_CODE];
static char *const scratch = memory + 2 * (size_t)SCRATCH_SIZE;
static uint64_t contended_word;
static const struct form *running;

/* Calls before[RA] with those registers and an illegal vtype, fills `after`, and goes to `caller`.
 */
_Noreturn void call_form(void);
extern const char form_returned[];
__asm__(".pushsection .text; .option push; .option norelax; .option arch, +v\n"
	"call_form:\n"
	"	lla a0, junk; .irp n, 0, 8, 16, 24; vl8re8.v v\\n, (a0); .endr\n"
	"	li a0, -1; vsetvl zero, a0, a0\n"
	"	lla ra, before; ld a0, 0(ra); fsrm a0\n"
	"	sd sp, 16(ra); sd gp, 24(ra); sd tp, 32(ra)\n"
	"	.irp n, 0,1,2,3,4,5,6,7; fld f\\n, 64+8*\\n(ra); .endr\n"
	"	.irp n, "
	"5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31,1\n"
	"	ld x\\n, 8*\\n(ra); .endr\n"
	"	jalr ra\n"
	"form_returned:\n"
	"	lla a0, after; frrm a1; sd a1, 0(a0)\n"
	"	.irp n, 1,2,3,4,9,18,19,20,21,22,23; sd x\\n, 8*\\n(a0); .endr\n"
	"	lla a0, caller; li a1, 1; tail longjmp\n"
	".option pop; .popsection");

static void print_range(const char *start, const char *end)
{
	printf("%p+%td ", (const void *)start, end - start);
}

static void print_addresses(void)
{
	printf("%p %p\n", (const void *)window_closed, (const void *)form_returned);
	print_range(forms_loop, forms_end);
	print_range(window_opened, window_closed + 1);
	print_range(form_returned, form_returned + 1);
	print_range(scratch + SCRATCH_CODE, scratch + SCRATCH_CODE + SCRATCH_SIZE);
	for (const struct probe *probe = probe_catalogue(ARCH_RISCV64); probe->name; probe++)
		print_range(probe->code, probe->end);
	putchar('\n');
}

/* QEMU refuses the clone() of `fork`. Its loop goes on as after a success, with no child to log. */
static void run_window(const char *code, int iterations, const char *const *forms, size_t count)
{
	static _Alignas(4096) char page[4096];
	struct window window = { .iterations = (uint64_t)iterations,
				 .code = code,
				 .fd = -1,
				 .page = page,
				 .calls = { { .number = SYS_getppid }, { .number = SYS_getppid } },
				 .forms = forms,
				 .forms_end = forms ? forms + count : NULL,
				 .scratch = scratch };

	window_run(&window);
}

static void run_probes(void)
{
	for (const struct probe *probe = probe_catalogue(ARCH_RISCV64); probe->name; probe++) {
		for (int n = 1; n <= 3; n++) {
			printf("probe\t%s %d\n", probe->name, n);
			run_window(probe->code, n, NULL, 0);
		}
	}
}

static void run_batch(size_t size, int iterations)
{
	const struct form *batch[] = { form_find(ARCH_RISCV64, "ld a0, 16(s1)"),
				       form_find(ARCH_RISCV64, "beq a0, a1, 1b (taken)"),
				       form_find(ARCH_RISCV64, "jal ra, 1f") };
	const char *code[] = { form_code(batch[0]), form_code(batch[1]), form_code(batch[2]) };
	struct mix mix = forms_mix(ARCH_RISCV64, batch, size);

	printf("window\t");
	for_each_feature(f)
		printf("%s=%d ", feature_names[f], mix.once[f] + iterations * mix.each[f]);
	putchar('\n');
	run_window(forms_loop, iterations, code, size);
}

/* None of its instructions may be compressed. */
static void print_code(const struct form *form)
{
	const char *end = form[1].name ? form_code(form + 1) : forms_end;
	uint32_t encoding;

	printf("code\t%s\t", form_name(form));
	for (const char *address = form_code(form); address < end; address += sizeof(encoding)) {
		memcpy(&encoding, address, sizeof(encoding));
		printf(" %x", encoding);
	}
	putchar('\n');
}

static void trapped(int number)
{
	errx(1, "%s: %s", form_name(running), strsignal(number));
}

static void spoil(void *place, size_t size)
{
	memcpy(place, junk + (size_t)lrand48() % (JUNK_WORDS - size / sizeof(*junk)), size);
}

static bool kept(void)
{
	bool same = after[RA] == (uintptr_t)form_returned;

	for (int i = 0; i < REGISTERS; i++)
		if (i == ROUNDING || (i >= SP && i <= TP) || i == S1 || (i >= S2 && i <= S7))
			same &= before[i] == after[i];
	return same && *(uint64_t **)(scratch + SCRATCH_CONTENDED) == &contended_word;
}

static void run_form(const struct form *form)
{
	running = form;
	spoil(before, sizeof(before));
	before[ROUNDING] %= ROUNDING_MODES;
	before[RA] = (uintptr_t)form_code(form);
	before[S1] = (uintptr_t)scratch;
	if (!setjmp(caller))
		call_form();
	if (!kept())
		errx(1, "%s changes state that it must keep", form_name(running));
	printf("form\t%s\n", form_name(running));
}

static void run_forms(const char *unrunnable)
{
	static const struct form *forms[MAX_FORMS];
	struct sigaction action = { .sa_handler = trapped };
	size_t count = 0;

	for (int n = 1; n <= 3; n++) {
		run_batch(1, n);
		run_batch(3, n);
	}

	/* Half the words are 0 or -1, which take a branch that random ones never would. */
	for (size_t i = 0; i < JUNK_WORDS; i++) {
		junk[i] = (uint64_t)mrand48() << 32 ^ (uint32_t)mrand48();
		if (junk[i] & 1)
			junk[i] = junk[i] & 2 ? 0 : UINT64_MAX;
	}
	for_each_form(form, ARCH_RISCV64) {
		if (count == MAX_FORMS)
			errx(1, "the catalogue has over %d forms", MAX_FORMS);
		if (fnmatch(unrunnable, form_name(form), FNM_EXTMATCH))
			forms[count++] = form;
		else
			print_code(form);
	}
	if (mprotect(memory, sizeof(memory), PROT_NONE) ||
	    mprotect(scratch - SCRATCH_SIZE, 2 * (size_t)SCRATCH_SIZE, PROT_READ | PROT_WRITE) ||
	    mprotect(scratch + SCRATCH_CODE, SCRATCH_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC))
		err(1, "cannot protect the scratch memory");
	*(uint64_t **)(scratch + SCRATCH_CONTENDED) = &contended_word;
	sigaction(SIGILL, &action, NULL);
	sigaction(SIGSEGV, &action, NULL);
	sigaction(SIGBUS, &action, NULL);
	for (int pass = 0; pass < PASSES; pass++) {
		for (size_t i = 0; i < count; i++) {
			size_t pick = i + (size_t)lrand48() % (count - i);
			const struct form *form = forms[pick];

			forms[pick] = forms[i];
			forms[i] = form;
			run_form(form);
		}
		spoil(scratch - SCRATCH_SIZE, SCRATCH_SIZE + SCRATCH_CONTENDED);
		spoil(scratch + SCRATCH_CODE, SCRATCH_SIZE);
	}
}

int main(int argc, char **argv)
{
	const char *what = argc > 1 ? argv[1] : "";

	if (!strcmp(what, "addresses"))
		print_addresses();
	else if (!strcmp(what, "probes"))
		run_probes();
	else if (!strcmp(what, "forms") && argc == 3)
		run_forms(argv[2]);
	else
		errx(2, "usage: step addresses | probes | forms PATTERN");
	return 0;
}
