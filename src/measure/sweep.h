/* The runner: threads that go to the selected CPUs in turn and fill the evidence. */
#ifndef PMUCHECK_SWEEP_H
#define PMUCHECK_SWEEP_H

#include "evidence/evidence.h"
#include "measure/cpu_run.h"

struct progress {
	size_t done, count;
	int64_t soak_seconds_left; /* -1 until a soak begins */
	const char *of;		   /* "checks" */
	uint64_t nanoseconds;	   /* that the work has taken so far */
};

typedef void progress_function(const struct progress *progress);

/* With no check in the request, it only identifies the CPUs. */
bool sweep_run(struct evidence *evidence, const struct tables *tables,
	       progress_function *show_progress, struct error *error);

/* Without the probes and forms that need an extension which this machine lacks. */
void find_probes(struct evidence *evidence);
/* Finds the probes, identifies the CPUs and parses their rows, between the halves of the survey. */
void await_first_open(struct evidence *evidence, const struct tables *tables);

typedef void cpu_visitor(struct cpu_run *run, void *context);

/*
 * Calls `visit` for each of these CPUs, in as many pinned threads as the request has jobs; even for
 * a CPU that has left. The run has no plan. With NULL, the CPUs are only identified.
 */
bool on_each_cpu(const struct cpuset *cpus, cpu_visitor *visit, void *context,
		 struct evidence *evidence, struct error *error);

/* Assembles the user's probe and tries it. From here on, a child process does the work. */
bool own_probe_prepare(struct own_probe *own, struct error *error);

#endif
