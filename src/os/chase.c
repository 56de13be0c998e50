/* The memory of `pointer-chase`: lines that each hold the offset of the next, in one long cycle. */
#include <pthread.h>
#include <sys/mman.h>

#include "os/internal.h"

/* Modulo any power of two, this generator visits every number before it repeats one. */
#define NEXT(line) ((line)*UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407))

static uint64_t *build(size_t bytes)
{
	uint64_t *memory =
		mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (memory == MAP_FAILED)
		return NULL;
	/* Huge pages would all fit the TLB, and each fork would have to copy small ones' tables. */
	madvise(memory, bytes, MADV_NOHUGEPAGE);
	madvise(memory, bytes, MADV_DONTFORK);
	for (uint64_t line = 0; line < bytes / CHASE_STRIDE; line++)
		memory[line * (CHASE_STRIDE / sizeof(*memory))] =
			NEXT(line) * CHASE_STRIDE & (bytes - 1);
	return memory;
}

/* All threads share one of each size. Each window starts elsewhere, on lines that are cold. */
int chase_prepare(struct window *window, size_t bytes)
{
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static uint64_t *of_size[64], start;
	uint64_t **memory = &of_size[__builtin_ctzll(bytes)];

	pthread_mutex_lock(&lock);
	window->page = *memory = *memory ? *memory : build(bytes);
	start = NEXT(start);
	window->seed = (start >> 32) * CHASE_STRIDE & (bytes - 1);
	pthread_mutex_unlock(&lock);
	return window->page ? 0 : -ENOMEM;
}
