/* Windows that are disturbed on purpose, each with proof that the disturbance happened. */
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "os/internal.h"

#define TIMER_PERIOD_NS 40000
#define SLEEP_NS 50000

/* A window, and the function that runs it. */
struct job {
	struct window *window;
	const struct os_run *run;
	window_body *body;
	const struct os_event *event;
	struct os_window *result;
};

static struct window *window_prepare(int fd, const struct os_run *run)
{
	static _Thread_local uint64_t resident_page;
	struct window *window = window_of_thread();

	window->word = 0;
	window->iterations = run->iterations;
	window->code = run->probe->code;
	if (run->probe->subroutines) {
		window->forms = run->probe->subroutines;
		window->forms_end = window->forms + run->probe->count;
	}
	if (run->probe->subroutines || run->probe->body_size)
		window->scratch = scratch_reset();
	window->fd = fd;
	window->seed = run->seed;
	window->results[0] = window->results[1] = 0;
	window->page = &resident_page;
	window->calls[0].number = window->calls[1].number = SYS_getppid;
	return window;
}

int window_finish(const struct window *window, struct os_window *result)
{
	int error = event_decode(&window->before, window->sizes[0], &result->before);

	return error ? error : event_decode(&window->after, window->sizes[1], &result->after);
}

int window_between_reads(struct window *window, const struct os_event *event,
			 struct os_window *result)
{
	if (window->code != forms_loop)
		window_run(window);
	else if (signal_guard(window_run, window))
		return -EFAULT;
	return event ? window_finish(window, result) : 0;
}

static int run_body(const struct job *job)
{
	bool watched = job->run->probe->body_size;

	if (watched)
		watch_probe(true);

	int error = job->body(job->window, job->event, job->result);

	if (watched)
		watch_probe(false);
	return error;
}

static uint64_t page_faults(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_THREAD, &usage);
	return (uint64_t)usage.ru_minflt;
}

static int run_on_fresh_page(const struct job *job)
{
	void *page = mmap(NULL, 1, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	uint64_t before = page_faults();

	if (page == MAP_FAILED)
		return -errno;
	job->window->page = page;

	int error = run_body(job);
	bool faulted = job->run->in_child || page_faults() > before;

	munmap(page, 1);
	return error || faulted ? error : -EAGAIN;
}

/* A software sampler needs no counter, and records where each of its interrupts landed. */
static int run_interrupted(const struct job *job)
{
	struct perf_event_attr sampler = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = TIMER_PERIOD_NS,
		.sample_type = PERF_SAMPLE_IP,
		.disabled = 1,
	};
	int fd = event_open_raw(&sampler, 0, -1, -1);

	if (fd < 0)
		return fd;
	struct perf_event_mmap_page *ring = event_map(fd, 1);
	int error = ring ? or_errno(ioctl(fd, PERF_EVENT_IOC_ENABLE, 0)) : -errno;

	if (ring && !error) {
		error = run_body(job);
		ioctl(fd, PERF_EVENT_IOC_DISABLE, 0);
		job->result->interrupts = ring_samples(ring, job->run->probe).in_probe;
	}
	event_unmap(ring, 1);
	close(fd);
	return error;
}

static int run_script(const struct job *job, struct scripted_call first)
{
	const int64_t *results = job->window->results;

	job->window->calls[0] = first;

	int error = run_body(job);

	/* Ctrl-C may cut a sleep short; it was a sleep all the same. */
	for (size_t i = 0; i < 2 && !error; i++)
		error = results[i] < 0 && results[i] != -EINTR ? (int)results[i] : 0;
	return error;
}

/* sched_setaffinity returns only once the thread has moved. */
static int run_migrating(const struct job *job)
{
	struct cpuset away = { 0 }, home;
	int error = os_allowed_cpus(&home);

	cpuset_add(&away, job->run->other_cpu);
	job->window->calls[1] = (struct scripted_call){ SYS_sched_setaffinity,
							{ 0, sizeof(home), (intptr_t)&home } };
	return error ? error
		     : run_script(job,
				  (struct scripted_call){ SYS_sched_setaffinity,
							  { 0, sizeof(away), (intptr_t)&away } });
}

static int run_forking(const struct job *job)
{
	int error = run_body(job);
	int64_t child = job->window->results[0];

	if (child > 0)
		child_finish((pid_t)child, CHILD_PATIENCE_MS);
	return child < 0 ? (int)child : error;
}

int disturb_run(const struct os_event *event, const struct os_run *run, window_body *body,
		struct os_window *result)
{
	static const struct timespec nap = { .tv_nsec = SLEEP_NS };
	const struct job job = { window_prepare(event ? event->fd : -1, run), run, body, event,
				 result };

	*result = (struct os_window){ 0 };
	if (run->bytes && chase_prepare(job.window, run->bytes))
		return -ENOMEM;
	switch (run->disturbance) {
	case OS_INTERRUPTS:
		return run_interrupted(&job);
	case OS_PAGE_FAULT:
		return run_on_fresh_page(&job);
	case OS_SIGNALS:
		signal_handle(SIGNAL_DISTURB, window_signal_handler, 0);
		return run_script(&job, (struct scripted_call){ SYS_tgkill,
								{ getpid(), syscall(SYS_gettid),
								  SIGNAL_DISTURB } });
	case OS_SLEEP:
		return run_script(&job,
				  (struct scripted_call){ SYS_nanosleep, { (intptr_t)&nap } });
	case OS_MIGRATE:
		return run_migrating(&job);
	case OS_FORK:
		return run_forking(&job);
	case OS_QUIET:
		break;
	}
	return run_body(&job);
}

static int run_bare(struct window *window, const struct os_event *event, struct os_window *result)
{
	uint64_t start = os_now();

	(void)event;
	window_run_bare(window);
	result->after.enabled = os_now() - start;
	return window->word ? 0 : -ECANCELED;
}

int64_t os_time_probe(const struct os_run *run)
{
	struct os_window timed;
	int error = disturb_run(NULL, run, run_bare, &timed);

	return error ? error : (int64_t)timed.after.enabled;
}
