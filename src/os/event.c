/* perf events. */
#include <fcntl.h>
#include <linux/hw_breakpoint.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "os/internal.h"
#include "os/tasks.h"

_Static_assert(sizeof(((struct group_reading *)0)->values) == OS_MAX_GROUP * sizeof(uint64_t),
	       "a window reads the largest group");

struct window *window_of_thread(void)
{
	static _Thread_local struct window window;

	return &window;
}

static int open_in_mode(struct perf_event_attr *attr, enum os_mode mode, int pid, int cpu,
			int group, unsigned long flags)
{
	if (attr) {
		attr->size = sizeof(*attr);
		attr->exclude_kernel = mode == OS_USER;
		attr->exclude_user = mode == OS_KERNEL;
	}
	return or_errno(
		syscall(SYS_perf_event_open, attr, pid, cpu, group, flags | PERF_FLAG_FD_CLOEXEC));
}

int event_open_raw(struct perf_event_attr *attr, int pid, int cpu, int group)
{
	return open_in_mode(attr, OS_USER, pid, cpu, group, 0);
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

/* `leader` is the group's descriptor, or -1 to open the leader itself. */
static int open_member(const struct os_attr *attr, const struct os_member *member, int leader)
{
	struct perf_event_attr raw = {
		.type = attr->type,
		.config = member->config,
		.config1 = attr->config1,
		/* For each read() of a group, the kernel allocates a buffer. */
		.read_format = (attr->member_count > 1 ? PERF_FORMAT_GROUP : 0) |
			       PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.inherit = attr->inherit,
		.exclude_guest = attr->exclude_guest,
		.exclude_hv = attr->exclude_hv,
	};

	/* The members are programmed as the leader is, but only it may interrupt. */
	if (leader < 0 || attr->period == OS_DISTANT_PERIOD)
		raw.sample_period = attr->period;
	if (leader < 0) {
		raw.sample_type = attr->ring ? PERF_SAMPLE_IP : 0;
		raw.pinned = attr->pinned;
		raw.disabled = 1;
		raw.enable_on_exec = attr->enable_on_exec;
	}
	if (attr->type == PERF_TYPE_BREAKPOINT) {
		raw.bp_type = HW_BREAKPOINT_W;
		raw.bp_addr = (uintptr_t)&window_of_thread()->word;
		raw.bp_len = HW_BREAKPOINT_LEN_8;
	}
	return open_in_mode(&raw, member->mode, attr->pid, attr->cpu, leader,
			    attr->cgroup ? PERF_FLAG_PID_CGROUP : 0);
}

static int open_group(const struct os_attr *attr, struct os_event *event)
{
	if (!attr->member_count || attr->member_count > OS_MAX_GROUP)
		return -EINVAL;
	event->fd = open_member(attr, &attr->members[0], -1);
	if (event->fd < 0)
		return event->fd;
	for (size_t i = 1; i < attr->member_count; i++) {
		int fd = open_member(attr, &attr->members[i], event->fd);

		if (fd < 0)
			return fd;
		event->sibling_fds[event->sibling_count++] = fd;
	}
	/* Mapped while disabled: a first map of a running event can leave its offset wrong. */
	event->ring_pages = attr->ring ? RING_PAGES : 0;
	if (attr->mapped || attr->ring)
		event->page = event_map(event->fd, event->ring_pages);
	return attr->ring && !event->page ? -errno : 0;
}

/* The event outlasts a cgroup that was made for it. */
static int open_on_cgroup(struct os_attr attr, struct os_event *event)
{
	struct held_cgroup cgroup = cgroup_hold(attr.cgroup);

	attr.pid = cgroup.fd;

	int error = cgroup.fd < 0 ? cgroup.fd : open_group(&attr, event);

	cgroup_release(&cgroup);
	/* One that has just been removed, or lacks the controller, is as good as none. */
	return error == -ENOENT && attr.cgroup == OS_OTHER_CGROUP ? -ESRCH : error;
}

int os_event_open(const struct os_attr *attr, struct os_event *event)
{
	*event = (struct os_event){ .fd = -1, .period = attr->period };

	int error = attr->cgroup ? open_on_cgroup(*attr, event) : open_group(attr, event);

	if (error)
		os_event_close(event);
	return error;
}

void os_event_close(struct os_event *event)
{
	/* Another thread's child may hold a copy of the descriptor; the counter must come free. */
	if (event->fd >= 0)
		os_event_disable(event);
	event_unmap(event->page, event->ring_pages);
	for (size_t i = 0; i < event->sibling_count; i++)
		close(event->sibling_fds[i]);
	if (event->fd >= 0)
		close(event->fd);
	*event = (struct os_event){ .fd = -1 };
}

/* The kernel refuses a group that would not fit its PMU, were that empty. */
struct os_counters os_driver_counters(uint32_t type, uint64_t config, int cpu)
{
	struct perf_event_attr attr = {
		.type = type, .config = config, .disabled = 1, .exclude_guest = 1, .exclude_hv = 1
	};
	struct os_counters counters = { 0 };
	int fds[OS_MAX_COUNTERS], count = 0, result = 0;

	for (; count < OS_MAX_COUNTERS && result >= 0; count += result >= 0) {
		result = fds[count] = event_open_raw(&attr, 0, cpu, count ? fds[0] : -1);
		/* A disabled member would be left out of that test. */
		attr.disabled = 0;
	}
	struct perf_event_mmap_page *page = count ? event_map(fds[0], 0) : NULL;

	counters.number = result == -EINVAL ? count : 0;
	counters.bits = page ? page->pmc_width : 0;
	event_unmap(page, 0);
	while (count)
		close(fds[--count]);
	return counters;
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
	const int64_t lone_size = offsetof(struct group_reading, values);

	if (size < lone_size)
		return -ENODATA;
	*reading = (struct os_reading){ .enabled = raw->enabled, .running = raw->running };
	if (size == lone_size)
		reading->values[0] = raw->lone_value;
	for (size_t i = 0; size > lone_size && i < raw->members && i < OS_MAX_GROUP; i++)
		reading->values[i] = raw->values[i];
	return 0;
}

int os_event_read(const struct os_event *event, struct os_reading *reading)
{
	struct group_reading raw = { 0 };

	return event_decode(&raw, read(event->fd, &raw, sizeof(raw)), reading);
}

int os_event_reset(const struct os_event *event, struct os_reading *left)
{
	if (os_event_disable(event) || ioctl(event->fd, PERF_EVENT_IOC_RESET, 0))
		return -errno;
	return os_event_read(event, left);
}

uint32_t os_event_index(const struct os_event *event)
{
	const volatile struct perf_event_mmap_page *page = event->page;

	return page ? page->index : 0;
}
