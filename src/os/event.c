/* perf events. */
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/internal.h"

int event_open_raw(struct perf_event_attr *attr, int pid, int cpu, int group)
{
	if (attr) {
		attr->size = sizeof(*attr);
		attr->exclude_kernel = 1;
	}
	return or_errno(syscall(SYS_perf_event_open, attr, pid, cpu, group, PERF_FLAG_FD_CLOEXEC));
}

static size_t map_size(size_t data_pages)
{
	return (1 + data_pages) * (size_t)sysconf(_SC_PAGESIZE);
}

struct perf_event_mmap_page *event_map(int fd, size_t data_pages)
{
	void *page = mmap(NULL, map_size(data_pages), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	return page == MAP_FAILED ? NULL : page;
}

void event_unmap(void *page, size_t data_pages)
{
	if (page)
		munmap(page, map_size(data_pages));
}

int event_signal_thread(int fd)
{
	struct f_owner_ex owner = { F_OWNER_TID, (pid_t)syscall(SYS_gettid) };

	signal_block(SIGNAL_OVERFLOW);
	if (fcntl(fd, F_SETOWN_EX, &owner) || fcntl(fd, F_SETSIG, SIGNAL_OVERFLOW) ||
	    fcntl(fd, F_SETFL, O_ASYNC))
		return -errno;
	return 0;
}

int os_event_open(const struct os_attr *attr, struct os_event *event)
{
	struct perf_event_attr member = {
		.type = attr->type,
		.config = attr->minus,
		.config1 = attr->config1,
		.read_format = PERF_FORMAT_GROUP | PERF_FORMAT_TOTAL_TIME_ENABLED |
			       PERF_FORMAT_TOTAL_TIME_RUNNING,
		.exclude_guest = attr->exclude_guest,
		.exclude_hv = attr->exclude_hv,
	};
	struct perf_event_attr leader = member;

	leader.config = attr->config;
	leader.sample_period = attr->period;
	leader.pinned = attr->pinned;
	leader.disabled = 1;
	if (attr->type == PERF_TYPE_BREAKPOINT) {
		leader.bp_type = HW_BREAKPOINT_W;
		leader.bp_addr = (uintptr_t)&window_of_thread()->word;
		leader.bp_len = HW_BREAKPOINT_LEN_8;
	}
	*event = (struct os_event){ event_open_raw(&leader, attr->pid, attr->cpu, -1), -1, NULL };
	if (event->fd < 0)
		return event->fd;
	if (attr->subtract) {
		int minus_fd = event_open_raw(&member, attr->pid, attr->cpu, event->fd);

		if (minus_fd < 0) {
			os_event_close(event);
			return minus_fd;
		}
		event->minus_fd = minus_fd;
	}
	/* Mapped while disabled: a first map of a running event can leave its offset wrong. */
	if (attr->mapped)
		event->page = event_map(event->fd, 0);
	return 0;
}

void os_event_close(struct os_event *event)
{
	/* Another thread's child may hold a copy of the descriptor; the counter must come free. */
	if (event->fd >= 0)
		os_event_disable(event);
	event_unmap(event->page, 0);
	if (event->minus_fd >= 0)
		close(event->minus_fd);
	if (event->fd >= 0)
		close(event->fd);
	*event = (struct os_event){ -1, -1, NULL };
}

int os_event_enable(const struct os_event *event)
{
	return or_errno(ioctl(event->fd, PERF_EVENT_IOC_ENABLE, 0));
}

int os_event_disable(const struct os_event *event)
{
	return or_errno(ioctl(event->fd, PERF_EVENT_IOC_DISABLE, 0));
}

int os_event_set_period(const struct os_event *event, uint64_t period)
{
	return or_errno(ioctl(event->fd, PERF_EVENT_IOC_PERIOD, &period));
}

int event_decode(const struct group_reading *raw, int64_t size, struct os_reading *reading)
{
	if (size < (int64_t)offsetof(struct group_reading, values[1]))
		return -ENODATA;
	*reading = (struct os_reading){
		.value = raw->values[0],
		.minus = raw->members > 1 ? raw->values[1] : 0,
		.enabled = raw->enabled,
		.running = raw->running,
	};
	return 0;
}

int os_event_read(const struct os_event *event, struct os_reading *reading)
{
	struct group_reading raw = { 0 };

	return event_decode(&raw, read(event->fd, &raw, sizeof(raw)), reading);
}

uint32_t os_event_index(const struct os_event *event)
{
	const volatile struct perf_event_mmap_page *page = event->page;

	return page ? page->index : 0;
}
