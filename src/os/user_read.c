/* Reading a counter from user space, by the protocol of the event's page. */
#include <stdatomic.h>

#include "os/internal.h"

struct snapshot {
	uint32_t sequence, index;
	uint16_t width;
	int64_t offset;
};

static int take_snapshot(const struct os_event *event, struct snapshot *snapshot)
{
	const volatile struct perf_event_mmap_page *page = event->page;

	if (!page)
		return -EACCES;
	snapshot->sequence = page->lock;
	atomic_signal_fence(memory_order_seq_cst);
	snapshot->index = page->index;
	snapshot->width = page->pmc_width;
	snapshot->offset = page->offset;
	if (!page->cap_user_rdpmc)
		return -EACCES;
	/* The kernel makes the number odd while it rewrites the page. */
	if (snapshot->sequence & 1)
		return -EAGAIN;
	return snapshot->index && (!snapshot->width || snapshot->width > 64) ? -EACCES : 0;
}

static bool page_changed(const struct os_event *event, const struct snapshot *snapshot)
{
	const volatile struct perf_event_mmap_page *page = event->page;

	atomic_signal_fence(memory_order_seq_cst);
	return page->lock != snapshot->sequence;
}

/* Counters start negative, and the bits above their width may be junk. */
static uint64_t count_of(const struct snapshot *snapshot, uint64_t raw)
{
	uint64_t sign = UINT64_C(1) << (snapshot->width - 1);

	return ((raw & (2 * sign - 1)) ^ sign) - sign + (uint64_t)snapshot->offset;
}

static int with_user_reads(struct window *window, const struct os_event *event,
			   struct os_window *result)
{
	struct snapshot snapshot;
	int error = take_snapshot(event, &snapshot);

	if (error || !snapshot.index)
		return error ? error : -ENXIO;
	window->counter = snapshot.index - 1;
	/* Access can be withdrawn between looking at the page and reading the counter. */
	error = signal_guard(window_run_user, window);
	if (page_changed(event, &snapshot))
		return -EAGAIN;
	if (error)
		return error;
	result->user_before = count_of(&snapshot, window->user[0]);
	result->user_after = count_of(&snapshot, window->user[1]);
	return window_finish(window, result);
}

int os_user_window(const struct os_event *event, const struct os_run *run, struct os_window *result)
{
	return disturb_run(event, run, with_user_reads, result);
}

static void read_once(struct window *window)
{
	window->user[0] = window_read_counter(window->counter);
}

int os_user_read(const struct os_event *event, uint64_t *count)
{
	struct window *window = window_of_thread();
	struct snapshot snapshot;
	int error = take_snapshot(event, &snapshot);

	if (error)
		return error;
	*count = (uint64_t)snapshot.offset;
	if (snapshot.index) {
		window->counter = snapshot.index - 1;
		error = signal_guard(read_once, window);
		*count = count_of(&snapshot, window->user[0]);
	}
	return page_changed(event, &snapshot) ? -EAGAIN : error;
}
