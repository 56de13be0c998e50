/* Taking precise samples and branch records. */
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/internal.h"
#include "os/samples.h"

/* Both buffers are emptied after each run, so that they lock little memory. */
struct buffers {
	struct perf_event_mmap_page *page;
	void *aux;  /* SPE only */
	void *copy; /* of what is new in either, without the wrap */
	size_t size;
};

static int open_sampler(const struct os_sampler *sampler)
{
	bool on_core_pmu = sampler->mechanism == OS_PEBS || sampler->mechanism == OS_BRANCH_STACK;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = sampler->type,
		.config = sampler->config,
		.config2 = sampler->config2,
		.sample_period = sampler->period,
		.sample_type = sample_fields(sampler->mechanism),
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = 1,
		.pinned = 1,
		.exclude_kernel = sampler->scope == OS_THREAD_USER,
		/* IBS refuses these. */
		.exclude_hv = on_core_pmu,
		.exclude_guest = on_core_pmu,
		.precise_ip = sampler->mechanism == OS_PEBS ? 2 : 0,
	};

	if (sampler->mechanism == OS_BRANCH_STACK)
		attr.branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_USER;
	return or_errno(syscall(SYS_perf_event_open, &attr, sampler->scope == OS_WHOLE_CPU ? -1 : 0,
				sampler->cpu, -1, PERF_FLAG_FD_CLOEXEC));
}

static int map_buffers(struct os_event *event, bool with_aux, struct buffers *buffers)
{
	event->page = buffers->page = event_map(event->fd, event->ring_pages);
	if (!event->page)
		return -errno;
	buffers->size = event->ring_pages * (size_t)sysconf(_SC_PAGESIZE);
	buffers->copy = malloc(buffers->size);
	if (!buffers->copy || !with_aux)
		return buffers->copy ? 0 : -ENOMEM;
	buffers->page->aux_offset = buffers->page->data_offset + buffers->size;
	buffers->page->aux_size = buffers->size;

	void *aux = mmap(NULL, buffers->size, PROT_READ | PROT_WRITE, MAP_SHARED, event->fd,
			 (off_t)buffers->page->aux_offset);

	buffers->aux = aux == MAP_FAILED ? NULL : aux;
	return buffers->aux ? 0 : -errno;
}

/* Returns how many bytes it moved to `copy`. */
static size_t drain(const struct buffers *buffers)
{
	struct perf_event_mmap_page *page = buffers->page;
	const char *data = buffers->aux ? buffers->aux : (char *)page + page->data_offset;
	__u64 *tail = buffers->aux ? &page->aux_tail : &page->data_tail;
	uint64_t head = __atomic_load_n(buffers->aux ? &page->aux_head : &page->data_head,
					__ATOMIC_ACQUIRE);
	size_t start = *tail % buffers->size, size = MIN(head - *tail, buffers->size);
	size_t before_wrap = MIN(size, buffers->size - start);

	memcpy(buffers->copy, data + start, before_wrap);
	memcpy((char *)buffers->copy + before_wrap, data, size - before_wrap);
	__atomic_store_n(tail, head, __ATOMIC_RELEASE);
	return size;
}

/* PEBS and SPE hand over their records as the event stops. A throttle ends as it starts again. */
static int run_once(const struct os_event *event, const struct os_run *run, struct os_tally *tally)
{
	struct os_window window;
	int error = os_event_enable(event);

	if (!error)
		error = os_window(NULL, run, &window);
	os_event_disable(event);
	tally->lost_counter |= os_event_read(event, &window.after) == -ENODATA;
	return error;
}

int os_sample(const struct os_sampler *sampler, const struct os_run *run, struct os_tally *tally)
{
	struct sampled_code code = { (uintptr_t)run->probe->code, (uintptr_t)run->probe->end,
				     (uint32_t)syscall(SYS_gettid) };
	struct os_event event = { .fd = open_sampler(sampler), .ring_pages = RING_PAGES };
	struct buffers buffers = { 0 };

	*tally = (struct os_tally){ .opened = event.fd >= 0 };
	if (event.fd < 0)
		return event.fd;

	int error = map_buffers(&event, sampler->mechanism == OS_SPE, &buffers);

	for (uint64_t i = 0; !error && i < sampler->most_runs &&
			     MIN(tally->delivered, tally->telling) < sampler->wanted;
	     i++) {
		error = run_once(&event, run, tally);

		size_t size = drain(&buffers);

		if (buffers.aux)
			tally_spe(buffers.copy, size, &code, tally);
		else
			tally_ring(sampler->mechanism, buffers.copy, size / sizeof(uint64_t), &code,
				   tally);
	}
	if (buffers.aux)
		munmap(buffers.aux, buffers.size);
	free(buffers.copy);
	os_event_close(&event);
	return error;
}
