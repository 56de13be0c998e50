/*
 * Single-steps every x86-64 form that this CPU can run, many times, in shuffled order and with junk
 * in all that a form may not rely on. Fails if one traps or changes what it must keep. Prints:
 *
 *   code<TAB>NAME<TAB>STEP       the code of a form that some CPUs cannot run
 *   form<TAB>NAME<TAB>STEP...    one run of a form, up to and with the return that ends it
 *   window<TAB>MIX<TAB>STEP...   a batch's window and the next instruction, with the declared mix
 *
 * A step is "ADDRESS:BYTES". The process steps itself with the trap flag: a tracer would be slower,
 * and the signal frame gives the handler all the registers to check and to spoil.
 */
#define EXIT_SKIP 77

#ifdef __x86_64__
#include <cpuid.h>
#include <err.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "os/internal.h"
#include "probes/form.h"

#define PASSES 12
#define MAX_FORMS 4096
#define LONGEST_INSTRUCTION 15
#define STATUS_FLAGS 0x8d5
#define TRAP_FLAG 0x100
#define X87_EXCEPTIONS 0x3f
#define MXCSR_EXCEPTIONS 0x3f
#define XSAVE_HEADER 512
#define ZEROS 64

/* What a form must leave as it was. */
struct kept {
	greg_t registers[7], flags;
	uint64_t mxcsr, x87_control, x87_tags, x87_exceptions, contended;
};

/* The parts of an XSAVE area with the rest of the vector and mask registers. */
static struct {
	unsigned int bit, size, offset;
} components[] = { { .bit = 2 }, { .bit = 5 }, { .bit = 6 }, { .bit = 7 } };

static const struct form *forms[MAX_FORMS];
static size_t count, next;
static struct window window;
static bool memory_is_junk;

/* Xorshift, so that a failure repeats. */
static uint64_t random_word(void)
{
	static uint64_t state = 88172645463325252;

	state ^= state << 13;
	state ^= state >> 7;
	state ^= state << 17;
	return state;
}

/* Half the words are 0 or -1, which take a branch that random ones never would. */
static void fill(void *memory, size_t size)
{
	for (size_t i = 0; i < size; i += sizeof(uint64_t)) {
		uint64_t word = random_word();

		if (word & 1)
			word = word & 2 ? 0 : UINT64_MAX;
		memcpy((char *)memory + i, &word, sizeof(word));
	}
}

static void spoil(mcontext_t *context)
{
	static const int free_registers[] = { REG_RAX, REG_RCX, REG_RDX, REG_RSI, REG_RDI,
					      REG_R8,  REG_R9,	REG_R10, REG_R11 };
	char *area = (char *)context->fpregs;

	for (size_t i = 0; i < sizeof(free_registers) / sizeof(*free_registers); i++)
		fill(&context->gregs[free_registers[i]], sizeof(greg_t));
	context->gregs[REG_EFL] ^= (greg_t)(random_word() & STATUS_FLAGS);
	fill(context->fpregs->_xmm, sizeof(context->fpregs->_xmm));
	for (size_t i = 0; i < sizeof(components) / sizeof(*components); i++) {
		if (components[i].size) {
			fill(area + components[i].offset, components[i].size);
			((uint8_t *)area)[XSAVE_HEADER] |= 1U << components[i].bit;
		}
	}
}

static struct kept kept_state(const mcontext_t *context, greg_t stack)
{
	const greg_t *registers = context->gregs;
	struct kept kept = {
		.registers = { registers[REG_RBX], registers[REG_RBP], registers[REG_R12],
			       registers[REG_R13], registers[REG_R14], registers[REG_R15], stack },
		.flags = registers[REG_EFL] & 0x7fff & ~STATUS_FLAGS,
		.mxcsr = context->fpregs->mxcsr & ~MXCSR_EXCEPTIONS,
		.x87_control = context->fpregs->cwd,
		.x87_tags = context->fpregs->ftw,
		.x87_exceptions = memory_is_junk ? 0 : context->fpregs->swd & X87_EXCEPTIONS,
	};

	memcpy(&kept.contended, window.scratch + SCRATCH_CONTENDED, sizeof(kept.contended));
	return kept;
}

static void print_step(const char *address, size_t size)
{
	printf(" %p:", (const void *)address);
	for (size_t i = 0; i < size; i++)
		printf("%02x", (unsigned char)address[i]);
}

/* It prints only while a form is running, so it never interrupts the C library. */
static void on_step(int number, siginfo_t *info, void *frame)
{
	static const char *previous, *caller;
	static struct kept before;
	mcontext_t *context = &((ucontext_t *)frame)->uc_mcontext;
	const char *address, *const *stack;

	memcpy(&address, &context->gregs[REG_RIP], sizeof(address));
	memcpy(&stack, &context->gregs[REG_RSP], sizeof(stack));
	if (number != SIGTRAP || info->si_code == SI_KERNEL)
		errx(1, "%s: %s", form_name(forms[next]), strsignal(number));
	context->gregs[REG_EFL] |= TRAP_FLAG;
	if (address == form_code(forms[next]) && !caller) {
		caller = *stack;
		before = kept_state(context, (greg_t)(stack + 1));
		spoil(context);
		printf("form\t%s\t", form_name(forms[next]));
	}
	if (address == caller) {
		struct kept after = kept_state(context, (greg_t)stack);

		if (memcmp(&before, &after, sizeof(after)) != 0)
			errx(1, "%s changes state that it must keep", form_name(forms[next]));
		if (!memory_is_junk && memcmp(window.scratch, (char[ZEROS]){ 0 }, ZEROS) != 0)
			errx(1, "%s stores where others load zeros", form_name(forms[next]));
		putchar('\n');
		caller = NULL;
		if (++next == count)
			context->gregs[REG_EFL] &= ~TRAP_FLAG;
	} else if (caller && address != previous) {
		/* A string instruction stops after each repetition, but retires once. */
		print_step(address, LONGEST_INSTRUCTION);
	}
	previous = address;
}

static void step_forms(void)
{
	static const char *code[MAX_FORMS];

	for (size_t i = 0; i < count; i++) {
		size_t pick = i + random_word() % (count - i);
		const struct form *form = forms[pick];

		forms[pick] = forms[i];
		forms[i] = form;
		code[i] = form_code(form);
	}
	window = (struct window){ .iterations = 1,
				  .code = forms_loop,
				  .forms = code,
				  .forms_end = code + count,
				  .scratch = scratch_reset() };
	if (memory_is_junk) {
		fill(window.scratch - SCRATCH_SIZE, SCRATCH_SIZE + SCRATCH_CONTENDED);
		fill(window.scratch + SCRATCH_CODE, SCRATCH_SIZE);
	}
	next = 0;
	raise(SIGTRAP);
	window_run_bare(&window);
}

static void step_window(size_t size, int iterations)
{
	const struct form *batch[] = { form_find(ARCH_X86_64, "add %rax, 64(%r14)"),
				       form_find(ARCH_X86_64, "je 1b (short, taken)"),
				       form_find(ARCH_X86_64, "call 1f") };
	const char *code[] = { form_code(batch[0]), form_code(batch[1]), form_code(batch[2]) };
	struct probe probe = { .code = forms_loop, .subroutines = code, .count = (uint32_t)size };
	struct os_run run = { .probe = &probe, .iterations = (uint64_t)iterations };
	struct mix mix = forms_mix(ARCH_X86_64, batch, size);
	struct os_tracee tracee = { 0 };
	struct os_window result;
	struct os_steps steps;
	int error = os_tracee_start(&run, &tracee);

	if (!error) {
		error = os_tracee_step(&tracee, NULL, &result, &steps);
		os_tracee_stop(&tracee);
	}
	if (error)
		errx(error == -EPERM || error == -ENOSYS ? EXIT_SKIP : 1,
		     "cannot step a window: %s", strerror(-error));
	printf("window\t");
	for_each_feature(f)
		printf("%s=%d ", feature_names[f], mix.once[f] + iterations * mix.each[f]);
	putchar('\t');
	for (size_t i = 0; i < steps.count; i++)
		print_step(steps.addresses[i], LONGEST_INSTRUCTION);
	print_step(window_closing, LONGEST_INSTRUCTION);
	print_step(window_closed, LONGEST_INSTRUCTION);
	putchar('\n');
}

static void find_forms(const struct capabilities *capabilities)
{
	for_each_form(form, ARCH_X86_64) {
		const char *end = form[1].name ? form_code(form + 1) : forms_end;

		if (count == MAX_FORMS)
			errx(1, "the catalogue has over %d forms", MAX_FORMS);
		if (form_can_run(form, capabilities))
			forms[count++] = form;
		if (form->needs[0]) {
			printf("code\t%s\t", form_name(form));
			print_step(form_code(form), (size_t)(end - form_code(form)));
			putchar('\n');
		}
	}
}

int main(void)
{
	struct sigaction action = { .sa_sigaction = on_step, .sa_flags = SA_SIGINFO };
	static const int signals[] = { SIGTRAP, SIGILL, SIGSEGV, SIGBUS, SIGFPE };
	struct os_cpuid id;
	unsigned int unused;

	if (mprotect(scratch_reset() + SCRATCH_CODE, SCRATCH_SIZE,
		     PROT_READ | PROT_WRITE | PROT_EXEC))
		err(EXIT_SKIP, "cannot make memory both writable and executable");
	for (int n = 1; n <= 3; n++) {
		step_window(1, n);
		step_window(3, n);
	}

	os_cpuid(&id);
	find_forms(&id.capabilities);
	for (size_t i = 0; i < sizeof(components) / sizeof(*components); i++)
		if (id.capabilities.words[XCR0 / 32] >> components[i].bit & 1)
			__cpuid_count(0xd, components[i].bit, components[i].size,
				      components[i].offset, unused, unused);
	for (size_t i = 0; i < sizeof(signals) / sizeof(*signals); i++)
		sigaction(signals[i], &action, NULL);
	for (int pass = 0; pass < PASSES; pass++) {
		memory_is_junk = pass > 0;
		step_forms();
	}
	return 0;
}
#else
int main(void)
{
	return EXIT_SKIP;
}
#endif
