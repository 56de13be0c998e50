/* The user's own probe: making it, and its plain windows. */
#include <sys/param.h>

#include "arch/arch.h"
#include "measure/point.h"
#include "measure/sweep.h"

#define SLOWEST_ITERATION_NS 100000
#define TIMINGS 5
#define TIMED_ITERATIONS 64

/* The fastest of a few tries, since the first has page faults and any may be interrupted. */
static int64_t iteration_nanoseconds(const struct probe *probe)
{
	int64_t least = INT64_MAX;

	for (int64_t i = 0; i < 2 * (int64_t)TIMINGS && least >= 0; i++) {
		int64_t iterations =
			i < TIMINGS || least > SLOWEST_ITERATION_NS ? 1 : TIMED_ITERATIONS;
		int64_t time = os_time_probe(
			&(struct os_run){ .probe = probe, .iterations = (uint64_t)iterations });

		least = MIN(least, time < 0 ? time : time / iterations);
	}
	return least;
}

bool own_probe_prepare(struct own_probe *own, struct error *error)
{
	struct probe *probe = &own->assembled;
	struct os_system system;

	os_describe(&system);

	const struct arch_info *arch = arch_info[system.arch];

	*probe = (struct probe){ own->name, .mix = mix_around_body(system.arch), .body_size = 1 };
	/* A line marker, so that the assembler's messages have the numbers of the user's file. */
	if (!os_assemble(textf("%s# 1 \"{standard input}\"\n%s%s", arch->loop_start, own->text,
			       arch->loop_end),
			 probe, error) ||
	    !os_continue_in_child(error))
		return false;

	int64_t time = iteration_nanoseconds(probe);

	if (time < 0)
		return error_set(error,
				 "it leaves the loop; the body must run on to its last line, "
				 "with no return");
	if (time > SLOWEST_ITERATION_NS)
		return error_set(error, "one iteration takes %.0f us, and the limit is %d us",
				 (double)time / 1000, SLOWEST_ITERATION_NS / 1000);
	/* In large steps, so that two runs mostly have windows of the same lengths. */
	while (probe->body_size < time)
		probe->body_size *= 4;
	return true;
}

void own_probe_take(struct cpu_run *run, struct expectation *expectation)
{
	struct counter counter = counter_of(run, expectation, TRIAL_WINDOW);
	struct os_run length = { .probe = own_probe_among(run->evidence->probes) };

	counter.label.check = CHECK_PROBE;
	if (!counter_start_on(&counter, &length))
		return;
	for (int i = 0; i < PROBE_LENGTHS; i++) {
		length.iterations = probe_length(&expectation->event, length.probe, i);
		if (!counter_take(&counter, &length, ENOUGH_WINDOWS))
			break;
	}
	counter_close(&counter);
	expectation_learn_body(expectation, run->record);
}
