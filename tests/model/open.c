/* perf_event_open and the ioctls, with the checks in the kernel's order. */
#include "model.h"

#include <errno.h>
#include <linux/perf_event.h>

#define FIRST_FD 3
#define IN_TXCP BIT(33)
#define ARM_CHAIN 0x1e

static atomic_long open_files = FIRST_FD;

bool files_exhausted(void)
{
	return open_files >= machine.file_limit;
}

int perf_gate(void)
{
	if (machine.seccomp == SECCOMP_KILLS)
		die("killed by the seccomp filter");
	if (machine.seccomp > 0)
		return (int)machine.seccomp;
	if (machine.syscall_error)
		return (int)machine.syscall_error;
	if (machine.ban && machine.paranoid >= machine.ban && !capable(CAP_SYS_ADMIN_BIT))
		return EACCES;
	return machine.lsm ? EACCES : 0;
}

static int64_t code_for(const struct pmu *pmu, const char *role)
{
	const struct meaning *meaning = meaning_for(pmu->core, role);

	if (!meaning || ((int64_t)meaning->config == pmu->lacks && pmu->driver != DRIVER_SBI))
		return -ENOENT;
	return (int64_t)meaning->config;
}

static int64_t generic_branches(const struct pmu *pmu)
{
	int64_t all = code_for(pmu, "all-branches");

	/* Every device tree in Linux and OpenSBI maps it to the conditional ones. */
	if (pmu->driver == DRIVER_SBI && meaning_for(pmu->core, "conditional-branches"))
		return code_for(pmu, "conditional-branches");
	if (pmu->driver == DRIVER_APPLE)
		return machine.version < LINUX(7, 3) ? -ENOENT : all;
	if (pmu->driver == DRIVER_PMUV3 && (all < 0 || machine.version <= LINUX(6, 1)))
		return code_for(pmu, "taken-branches");
	return all;
}

static int64_t generic_code(const struct pmu *pmu, uint32_t id)
{
	switch (id) {
	case PERF_COUNT_HW_CPU_CYCLES:
		return code_for(pmu, "cycles");
	case PERF_COUNT_HW_REF_CPU_CYCLES:
		return code_for(pmu, "reference-cycles");
	case PERF_COUNT_HW_INSTRUCTIONS:
		return code_for(pmu, "instructions");
	case PERF_COUNT_HW_BRANCH_INSTRUCTIONS:
		return generic_branches(pmu);
	case PERF_COUNT_HW_BRANCH_MISSES:
		return CODE_BRANCH_MISSES;
	case PERF_COUNT_HW_CACHE_MISSES:
		return pmu->driver == DRIVER_APPLE ? -ENOENT : CODE_CACHE_MISSES;
	default:
		return id < PERF_COUNT_HW_MAX ? -ENOENT : -EINVAL;
	}
}

/* Only load misses. Linux maps none on Apple's cores, and none for the last level on AMD's. */
static int64_t cache_code(const struct pmu *pmu, uint64_t config)
{
	uint64_t cache = config ^ PERF_COUNT_HW_CACHE_RESULT_MISS << 16;

	if (pmu->driver == DRIVER_APPLE || cache > PERF_COUNT_HW_CACHE_DTLB ||
	    cache == PERF_COUNT_HW_CACHE_L1I ||
	    (cache == PERF_COUNT_HW_CACHE_LL && pmu->driver == DRIVER_AMD))
		return -ENOENT;
	return CODE_CACHE + (int64_t)cache;
}

static bool period_allowed(const struct event *event, uint64_t period)
{
	if (event->when & BIT(WHEN_TXCP) && period < INT32_MAX)
		return false;
	return !(period >> 63) && (!event->pmu || period >= (uint64_t)event->pmu->min_period);
}

static int64_t member_code(const struct pmu *pmu, const struct os_attr *attr, size_t member)
{
	uint64_t config = attr->members[member].config;
	int64_t code = attr->type == PERF_TYPE_HARDWARE	  ? generic_code(pmu, (uint32_t)config)
		       : attr->type == PERF_TYPE_HW_CACHE ? cache_code(pmu, config)
							  : (int64_t)(config & pmu->config_mask);

	return pmu->driver == DRIVER_PMUV3 && code == ARM_CHAIN ? -EINVAL : code;
}

/* One driver's answer. ENOENT means "not mine". */
static int offer(const struct pmu *pmu, struct event *event)
{
	const struct os_attr *attr = &event->attr;

	if (attr->cpu >= 0 && machine.cpus[attr->cpu].pmu != pmu)
		return -ENOENT;
	for (size_t i = 0; i < event->tally_count; i++) {
		int64_t code = member_code(pmu, attr, i);

		if (code < 0)
			return (int)code;
		event->tallies[i].code = code;
	}
	if (attr->type != PERF_TYPE_HARDWARE && pmu->tsx && attr->members[0].config & IN_TXCP)
		event->when |= BIT(WHEN_TXCP);
	if (pmu->driver == DRIVER_PMUV3 && attr->pid == CPU_WIDE && attr->config1 & ARM_RDPMC)
		return -EINVAL;
	if (pmu->driver == DRIVER_APPLE && !attr->exclude_guest)
		return -EOPNOTSUPP;

	int refusal = pmu->driver == DRIVER_SBI ? sbi_admit(event) : 0;

	if (refusal)
		return refusal;
	event->pmu = pmu;
	if (attr->period && !period_allowed(event, attr->period))
		return -EINVAL;
	if (attr->period && !pmu->interrupt)
		return -EOPNOTSUPP;
	/* RISC-V's drivers do not validate a group. */
	return pmu->driver == DRIVER_SBI || event_fits(event) ? 0 : -EINVAL;
}

/* 6.1 asks the oldest PMU first and 6.12 the newest; the model turns round straight after 6.1. */
static int offer_to_all(struct event *event)
{
	for (size_t i = 0; i < machine.pmu_count; i++) {
		size_t index = machine.version <= LINUX(6, 1) ? i : machine.pmu_count - 1 - i;
		int result = offer(&machine.pmus[index], event);

		if (result != -ENOENT)
			return result;
	}
	return -ENOENT;
}

static const struct pmu *pmu_of_type(uint64_t type)
{
	for (size_t i = 0; i < machine.pmu_count; i++)
		if ((uint64_t)machine.pmus[i].type == type)
			return &machine.pmus[i];
	return NULL;
}

static int route_generic(struct event *event)
{
	uint64_t wanted = event->attr.members[0].config >> 32;
	const struct pmu *pmu = pmu_of_type(wanted ? wanted : PERF_TYPE_RAW);

	/* Before the extended type, those bits were part of the event's number. */
	if (wanted && machine.pmu_count && machine.version < LINUX(5, 13))
		return -EINVAL;
	if (!pmu)
		return offer_to_all(event);
	if (machine.arch == ARCH_AARCH64 && machine.version < LINUX(6, 6))
		return -ENOENT;

	int result = offer(pmu, event);

	return result == -ENOENT && !wanted ? offer_to_all(event) : result;
}

static int route_breakpoint(const struct thread *thread, struct event *event)
{
	int64_t used = 0;

	for (size_t i = 0; i < thread->event_count; i++)
		used += thread->events[i]->attr.type == PERF_TYPE_BREAKPOINT &&
			thread->events[i]->attr.pid == event->attr.pid;
	for (size_t i = 0; i < event->tally_count; i++)
		event->tallies[i].code = BREAKPOINT_CODE;
	return used + (int64_t)event->tally_count <= machine.breakpoints ? 0 : -ENOSPC;
}

static int route(const struct thread *thread, struct event *event)
{
	const struct pmu *pmu = pmu_of_type(event->attr.type);

	if (pmu)
		return offer(pmu, event);
	switch (event->attr.type) {
	case PERF_TYPE_HARDWARE:
	case PERF_TYPE_HW_CACHE:
		return route_generic(event);
	case PERF_TYPE_RAW:
		return offer_to_all(event);
	case PERF_TYPE_BREAKPOINT:
		return machine.arch == ARCH_RISCV64 ? -ENOENT : route_breakpoint(thread, event);
	case PERF_TYPE_SOFTWARE:
		return 0;
	default:
		return -ENOENT;
	}
}

struct occasion occasion_of(const struct thread *thread, const struct event *event)
{
	if (!event)
		return (struct occasion){ .cpu = thread->cpu, .counter = NO_COUNTER };
	return (struct occasion){
		.cpu = event_cpu(thread, event),
		.code = event->tallies[0].code,
		.counter = event->tallies[0].counter,
		.when = event->when,
	};
}

/* CAP_PERFMON came with Linux 5.8. */
static bool allowed_up_to(int64_t paranoid)
{
	return machine.paranoid <= paranoid || capable(CAP_SYS_ADMIN_BIT) ||
	       (machine.version >= LINUX(5, 8) && capable(CAP_PERFMON_BIT));
}

static int admit(const struct thread *thread, struct event *event)
{
	const struct os_attr *attr = &event->attr;
	bool cpu_wide = attr->pid == CPU_WIDE;

	if (event->when & BIT(WHEN_KERNEL) && !allowed_up_to(1))
		return -EACCES;
	if (attr->cpu < (cpu_wide ? 0 : -1) || attr->cpu >= machine.cpu_count)
		return -EINVAL;

	int result = route(thread, event);
	struct occasion occasion = occasion_of(thread, event);
	const struct fault *refusal = fault_find(FAULT_REFUSE, &occasion);

	if (refusal || result)
		return refusal ? -(int)refusal->amount : result;
	if (cpu_wide && !allowed_up_to(0))
		return -EACCES;
	if (cpu_wide && !cpu_online(attr->cpu))
		return -ENODEV;
	if (attr->ring && machine.no_locked_memory)
		return -EPERM;
	return attr->ring ? -(int)machine.ring_error : 0;
}

static struct event *free_slot(struct thread *thread)
{
	for (size_t i = 0; i < MAX_EVENTS; i++)
		if (!thread->slots[i].open)
			return &thread->slots[i];
	die("a thread has more than %d events open", MAX_EVENTS);
}

static void prepare(struct event *event, const struct os_attr *attr)
{
	*event = (struct event){
		.attr = *attr,
		.tally_count = attr->member_count,
		.period = attr->period,
		.left = attr->period,
		.opened_at = this_thread()->clock,
	};
	event_deschedule(event);
	for (size_t i = 0; i < attr->member_count; i++) {
		event->tallies[i].meaning_cpu = -1;
		if (attr->members[i].mode != OS_USER)
			event->when |= BIT(WHEN_KERNEL);
	}
	if (attr->pid == CPU_WIDE)
		event->when |= BIT(WHEN_CPU_WIDE);
	if (attr->cgroup)
		event->when |= BIT(attr->cgroup == OS_OWN_CGROUP ? WHEN_CGROUP : WHEN_OTHER_CGROUP);
	if (attr->ring)
		event->when |= BIT(WHEN_RING);
	if (attr->period)
		event->when |= BIT(WHEN_SAMPLING);
	if (attr->type == PERF_TYPE_HARDWARE)
		event->when |= BIT(WHEN_GENERIC);
}

int os_event_open(const struct os_attr *attr, struct os_event *handle)
{
	struct thread *thread = this_thread();
	struct event *event = free_slot(thread);
	int result = -perf_gate();

	*handle = (struct os_event){ .fd = -1 };
	if (!attr->member_count || attr->member_count > OS_MAX_GROUP)
		return -EINVAL;
	if (result)
		return result;
	prepare(event, attr);

	long files = (long)event->tally_count;

	if (atomic_fetch_add(&open_files, files) + files > machine.file_limit)
		result = -EMFILE;
	else
		result = admit(thread, event);
	if (result) {
		open_files -= files;
		return result;
	}
	event->open = true;
	thread->events[thread->event_count++] = event;
	handle->fd = FIRST_FD + (int)(event - thread->slots);
	handle->page = attr->mapped || attr->ring ? event : NULL;
	return 0;
}

struct event *event_of(const struct os_event *handle)
{
	struct thread *thread = this_thread();
	int slot = handle->fd - FIRST_FD;

	if (slot < 0 || slot >= MAX_EVENTS || !thread->slots[slot].open)
		die("descriptor %d is no open event of this thread", handle->fd);
	return &thread->slots[slot];
}

void os_event_close(struct os_event *handle)
{
	if (handle->fd < 0)
		return;

	struct thread *thread = this_thread();
	struct event *event = event_of(handle);
	size_t kept = 0;

	for (size_t i = 0; i < thread->event_count; i++)
		if (thread->events[i] != event)
			thread->events[kept++] = thread->events[i];
	thread->event_count = kept;
	event->open = false;
	open_files -= (long)event->tally_count;
	*handle = (struct os_event){ .fd = -1 };
	schedule_around(thread, event);
}

int os_event_enable(const struct os_event *handle)
{
	struct event *event = event_of(handle);

	if (event->was_enabled && !event->enabled)
		event->when |= BIT(WHEN_REENABLED);
	event->enabled = event->was_enabled = true;
	event->failed = false;
	schedule_around(this_thread(), event);
	return 0;
}

int os_event_disable(const struct os_event *handle)
{
	struct event *event = event_of(handle);

	event->enabled = false;
	event_deschedule(event);
	schedule_around(this_thread(), event);
	return 0;
}

int os_event_set_period(const struct os_event *handle, uint64_t period)
{
	struct event *event = event_of(handle);
	struct occasion occasion = occasion_of(this_thread(), event);

	if (!event->period || !period || !period_allowed(event, period))
		return -EINVAL;
	event->period = period;
	if (!fault_find(FAULT_PERIOD_IGNORED, &occasion))
		event->left = period;
	event->ring.progress = 0;
	return 0;
}
