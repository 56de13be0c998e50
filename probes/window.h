/* The memory that a window and its probe work on, for C and for assembly. */
#ifndef PMUCHECK_WINDOW_H
#define PMUCHECK_WINDOW_H

#define WINDOW_WORD 0
#define WINDOW_ITERATIONS 8
#define WINDOW_CODE 16
#define WINDOW_FD 24
#define WINDOW_PAGE 32
#define WINDOW_COUNTER 40
#define WINDOW_SIZES 48
#define WINDOW_USER 64
#define WINDOW_RESULTS 80
#define WINDOW_CALLS 96
#define WINDOW_BEFORE 160
#define WINDOW_AFTER 312
#define WINDOW_MXCSR 464
#define WINDOW_SOURCE 512
#define WINDOW_SINK 768
#define WINDOW_FORMS 1024
#define WINDOW_SCRATCH 1040
#define WINDOW_SEED 1048
#define WINDOW_CLONE 1056
#define WINDOW_READ_SIZE 152

/*
 * The scratch pointer is at a page boundary, with so many bytes on either side. As a window starts
 * they are 0, but for a pointer to a word that other threads are changing.
 */
#define SCRATCH_SIZE 4096
#define SCRATCH_CONTENDED 4088
/* At this offset are as many bytes that can be both written and executed. */
#define SCRATCH_CODE 65536

#ifndef __ASSEMBLER__
#include <stddef.h>
#include <stdint.h>

/* What read() gives for a group of up to 16 events. For a lone event it ends before `values`. */
struct group_reading {
	union {
		uint64_t members, lone_value;
	};
	uint64_t enabled, running, values[16];
};

struct scripted_call {
	int64_t number, arguments[3];
};

struct window {
	uint64_t word; /* `volatile-match` stores to it once per iteration; starts at 0 */
	uint64_t iterations;
	const char *code;
	int64_t fd;
	void *page; /* `page-fault` touches it */
	union {
		uint64_t counter; /* the hardware counter that user space reads */
		int64_t child;	  /* of window_run_in_child: its pid, or an error */
	};
	int64_t sizes[2]; /* what the two read() calls returned */
	uint64_t user[2]; /* the two raw user-space readings */
	int64_t results[2];
	struct scripted_call calls[2]; /* made by `scripted-calls`, with `results` to show for it */
	struct group_reading before, after;
	uint32_t mxcsr[2];	       /* x86: the caller's, and the one that the probe runs with */
	_Alignas(64) char source[256]; /* the memory set loads from here */
	char sink[256];		       /* and stores here */
	const char *const *forms, *const *forms_end; /* the subroutines that forms_loop calls */
	char *scratch;
	uint64_t seed; /* of `random-branch`; or the offset at which `pointer-chase` starts */
	uint64_t clone_flags; /* of a child, which shares the stack: CLONE_VM, CLONE_VFORK and more
			       */
};

#define WINDOW_FIELD(field, offset)                                                                \
	_Static_assert(offsetof(struct window, field) == (offset), #field)
WINDOW_FIELD(iterations, WINDOW_ITERATIONS);
WINDOW_FIELD(code, WINDOW_CODE);
WINDOW_FIELD(fd, WINDOW_FD);
WINDOW_FIELD(page, WINDOW_PAGE);
WINDOW_FIELD(counter, WINDOW_COUNTER);
WINDOW_FIELD(sizes, WINDOW_SIZES);
WINDOW_FIELD(user, WINDOW_USER);
WINDOW_FIELD(results, WINDOW_RESULTS);
WINDOW_FIELD(calls, WINDOW_CALLS);
WINDOW_FIELD(before, WINDOW_BEFORE);
WINDOW_FIELD(after, WINDOW_AFTER);
WINDOW_FIELD(mxcsr, WINDOW_MXCSR);
WINDOW_FIELD(source, WINDOW_SOURCE);
WINDOW_FIELD(sink, WINDOW_SINK);
WINDOW_FIELD(forms, WINDOW_FORMS);
WINDOW_FIELD(scratch, WINDOW_SCRATCH);
WINDOW_FIELD(seed, WINDOW_SEED);
WINDOW_FIELD(clone_flags, WINDOW_CLONE);

/* read(), the probe, read(). */
void window_run(struct window *window);
/* read(), a user-space read, the probe, a user-space read, read(). */
void window_run_user(struct window *window);
/* read(), the probe in a child that is waited for but not reaped, read(). */
void window_run_in_child(struct window *window);
/* All of window_run in such a child, so that it is running at both reads. */
void window_run_as_child(struct window *window);
/* The probe alone. */
void window_run_bare(struct window *window);
/* One user-space read of a hardware counter. */
uint64_t window_read_counter(uint64_t counter);
/* A signal handler that goes straight back to the kernel, without a branch. */
void window_signal_handler(int number);

/* In window_run: after the first read(), at the second, and after the second. */
extern const char window_opened[], window_closing[], window_closed[];
/* The code of every batch of forms, and the end of the last form. */
extern const char forms_loop[], forms_end[];
#endif

#endif
