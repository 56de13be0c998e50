/* The memory that the instruction catalogue and the user's probe work on. See probes/window.h. */
#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "base/memory.h"
#include "os/internal.h"

/* A multiple of every page size. */
#define ALIGNMENT ((size_t)SCRATCH_CODE)
#define MAPPED (4 * ALIGNMENT)

_Alignas(128) uint64_t contended_word[16];

static pthread_key_t mapping;

static void unmap(void *memory)
{
	munmap(memory, MAPPED);
}

static void create_key(void)
{
	pthread_key_create(&mapping, unmap);
}

static char *map_scratch(void)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	char *memory =
		mmap(NULL, MAPPED, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	must(memory == MAP_FAILED ? NULL : memory);
	pthread_once(&once, create_key);
	pthread_setspecific(mapping, memory);
	memory += 2 * ALIGNMENT - (uintptr_t)memory % ALIGNMENT;
	/* Where a security module forbids this, the forms that write code trap, and are skipped. */
	mprotect(memory + SCRATCH_CODE, SCRATCH_SIZE, PROT_READ | PROT_WRITE | PROT_EXEC);
	memory[SCRATCH_CODE] = 0;
	return memory;
}

char *scratch_reset(void)
{
	static _Thread_local char *scratch;
	uint64_t *word = contended_word;

	if (!scratch)
		scratch = map_scratch();
	memset(scratch - SCRATCH_SIZE, 0, 2 * (size_t)SCRATCH_SIZE);
	memcpy(scratch + SCRATCH_CONTENDED, &word, sizeof(word));
	return scratch;
}
