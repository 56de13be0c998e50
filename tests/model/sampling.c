/* Precise samples and branch records, as the files under /sampler say: see README. */
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>

#include "model.h"
#include "os/sampling.h"

#define BRS_EVENT 0xc4
#define SAMPLES_IN_RUN 4
#define OPERATIONS_FOR_EACH_BRANCH 18

static const char *const names[] = { "pebs", "ibs", "spe", "branches" };

/* The CPU's own file, or else the mechanism's. The caller frees it. */
static char *behaviour_of(const struct os_sampler *sampler)
{
	char path[64], *text = NULL;

	snprintf(path, sizeof(path), "/sampler/%s.%d", names[sampler->mechanism], sampler->cpu);
	if (!os_read(path, &text))
		return text;
	snprintf(path, sizeof(path), "/sampler/%s", names[sampler->mechanism]);
	return os_read(path, &text) ? NULL : text;
}

static int refusal(const struct os_sampler *sampler)
{
	bool privileged = capable(CAP_PERFMON_BIT) || capable(CAP_SYS_ADMIN_BIT);
	char *brs = NULL;

	os_read("/sys/bus/event_source/devices/cpu/events/branch-brs", &brs);
	bool needs_brs_event = brs && sampler->mechanism == OS_BRANCH_STACK;

	free(brs);
	if (needs_brs_event && sampler->config != BRS_EVENT)
		return EINVAL;
	if (sampler->scope != OS_THREAD_USER && machine.paranoid > 1 && !privileged)
		return EACCES;
	if (sampler->mechanism == OS_IBS &&
	    ((sampler->scope == OS_THREAD_USER && !sampler->config2) ||
	     (sampler->scope != OS_WHOLE_CPU && machine.version < LINUX(6, 2))))
		return EINVAL;
	return sampler->scope == OS_WHOLE_CPU && machine.paranoid > 0 && !privileged ? EACCES : 0;
}

int os_sample(const struct os_sampler *sampler, const struct os_run *run, struct os_tally *tally)
{
	char *text = behaviour_of(sampler), *rest = text;
	int error = text ? refusal(sampler) : EOPNOTSUPP;
	uint64_t right = text ? strtoull(rest, &rest, 10) : 0;
	uint64_t arriving = text ? strtoull(rest, &rest, 10) : 0;
	bool any_operation = sampler->mechanism == OS_IBS || sampler->mechanism == OS_SPE;
	uint64_t in_run = (uint64_t)MIN(
		SAMPLES_IN_RUN, (machine.max_sample_rate * TICK_NS + 999999999) / 1000000000);

	(void)run;
	free(text);
	*tally = (struct os_tally){ .opened = !error };
	if (error || machine.ring_error || machine.no_locked_memory)
		return error ? -error : machine.ring_error ? -(int)machine.ring_error : -EPERM;
	tally->throttled = in_run < SAMPLES_IN_RUN;
	for (uint64_t i = 0; i < sampler->most_runs * in_run && tally->telling < sampler->wanted;
	     i++) {
		if (cpu_random(sampler->cpu, 1000) >= arriving)
			continue;
		tally->delivered++;
		if (any_operation && cpu_random(sampler->cpu, OPERATIONS_FOR_EACH_BRANCH))
			continue;
		tally->telling++;
		tally->right += cpu_random(sampler->cpu, 1000) < right;
	}
	return 0;
}
