/* The kernel's description of itself, CPU affinity and time. */
#include <dirent.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/klog.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <time.h>

#include "os/host.h"
#include "os/internal.h"

#define KLOG_READ_ALL 3
#define KLOG_SIZE_BUFFER 10
#define SHORTEST_INTERRUPT_NS 200
/* With a coarse clock, every step of it looks like an interrupt. */
#define MOST_INTERRUPTIONS 64

void os_describe(struct os_system *system)
{
	struct utsname names = { 0 };
	struct rlimit lockable = { 0 };

	uname(&names);
	getrlimit(RLIMIT_MEMLOCK, &lockable);
	*system = native_system();
	system->page_size = (uint64_t)getpagesize();
	system->lockable = lockable.rlim_cur;
	snprintf(system->release, sizeof(system->release), "%s", names.release);
	snprintf(system->build, sizeof(system->build), "%s", names.version);
}

int os_read(const char *path, char **text)
{
	size_t size;

	return host_load(path, text, &size);
}

int os_list(const char *path, os_visitor *visit, void *context)
{
	DIR *directory = opendir(path);

	if (!directory)
		return -errno;
	for (const struct dirent *entry; (entry = readdir(directory));)
		if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
			visit(entry->d_name, context);
	closedir(directory);
	return 0;
}

/* "<6>[    0.29][    T1] text" */
static const char *log_line_text(const char *line)
{
	while (*line == '<' || *line == '[') {
		line += strcspn(line, ">]");
		line += *line != '\0';
	}
	return line + strspn(line, " ");
}

int os_kernel_log(os_visitor *visit, void *context)
{
	int size = or_errno(klogctl(KLOG_SIZE_BUFFER, NULL, 0));

	if (size < 0)
		return size;
	/* Levels and time stamps make the text longer than the kernel's buffer. */
	char *log = must(calloc(2 * (size_t)size + 1, 1));
	char *rest = log;
	int result = or_errno(klogctl(KLOG_READ_ALL, log, 2 * size));

	for (const char *line; result >= 0 && (line = strsep(&rest, "\n"));)
		visit(log_line_text(line), context);
	free(log);
	return result < 0 ? result : 0;
}

uint64_t os_file_limit(void)
{
	struct rlimit limit = { 0 };

	getrlimit(RLIMIT_NOFILE, &limit);
	struct rlimit raised = { limit.rlim_max, limit.rlim_max };

	return setrlimit(RLIMIT_NOFILE, &raised) ? limit.rlim_cur : raised.rlim_cur;
}

int os_allowed_cpus(struct cpuset *cpus)
{
	return or_errno(sched_getaffinity(0, sizeof(*cpus), (cpu_set_t *)cpus));
}

int os_pin(int cpu)
{
	struct cpuset one = { 0 };

	cpuset_add(&one, cpu);
	return or_errno(sched_setaffinity(0, sizeof(one), (cpu_set_t *)&one));
}

int os_current_cpu(void)
{
	return or_errno(sched_getcpu());
}

uint64_t os_context_switches(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_THREAD, &usage);
	return (uint64_t)(usage.ru_nvcsw + usage.ru_nivcsw);
}

static uint64_t read_clock(clockid_t clock)
{
	struct timespec now;

	clock_gettime(clock, &now);
	return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

uint64_t os_now(void)
{
	return read_clock(CLOCK_MONOTONIC);
}

int64_t os_interruptions(uint64_t nanoseconds)
{
	uint64_t eight_reads = UINT64_MAX, last = os_now();
	int64_t count = 0;

	for (int i = 1; i <= 32; i++) {
		uint64_t now = os_now();

		if (i % 8)
			continue;
		eight_reads = MIN(eight_reads, now - last);
		last = now;
	}
	for (uint64_t ran = 0, now; ran < nanoseconds && count < MOST_INTERRUPTIONS; last = now) {
		now = os_now();
		if (now - last > eight_reads + SHORTEST_INTERRUPT_NS)
			count++;
		else
			ran += now - last;
	}
	return count;
}

uint64_t os_cpu_time(void)
{
	return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void os_sleep(uint64_t nanoseconds)
{
	struct timespec span = { (time_t)(nanoseconds / 1000000000),
				 (long)(nanoseconds % 1000000000) };

	nanosleep(&span, NULL);
}

int64_t os_wall_time(void)
{
	return time(NULL);
}
