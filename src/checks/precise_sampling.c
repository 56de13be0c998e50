/* precise-sampling: in a loop with one branch, PEBS, IBS or SPE puts that branch where it is. */
#include <stdlib.h>

#include "base/version.h"
#include "checks/sampler.h"
#include "machine/files.h"

#define DEVICES "/sys/bus/event_source/devices"
#define PROBE "lone-branch"
#define PROBE_OPERATIONS 18
#define PEBS_PERIOD 10007
/* IBS takes multiples of 16, and SPE of 256. Each adds some at random. */
#define IBS_PERIOD 16384
#define SPE_PERIOD 4096

static const struct event precise_row = { .name = "precise", .role = ROLE_NONE, .optional = true };

static long max_precise(const struct pmu *pmu)
{
	const char *text = pmu_file(pmu, "caps/max_precise");

	return text ? strtol(text, NULL, 10) : -1;
}

static bool find_type(const char *pmu, uint32_t *type)
{
	const char *text = file_text(DEVICES "/%s/type", pmu);

	*type = text ? (uint32_t)strtoul(text, NULL, 10) : 0;
	return text;
}

/* Its bits in one of the fields config to config3, or 0 if the PMU has no such term. */
static uint64_t term_bits(const char *pmu, const char *term, size_t field)
{
	return format_bits(file_text(DEVICES "/%s/format/%s", pmu, term), field);
}

/* IBS leaves out the kernel only with `swfilt`, and follows a thread only since Linux 6.2. */
static bool take_ibs(struct cpu_run *run)
{
	struct sampler sampler = { { OS_IBS, .period = IBS_PERIOD },
				   TRIAL_IBS,
				   .probe = PROBE,
				   .rate = PROBE_OPERATIONS };
	bool is_old = version_parse(run->at_start->release, true) < version_parse("6.2", false);

	if (!find_type("ibs_op", &sampler.os.type))
		return false;
	sampler.os.config = term_bits("ibs_op", "cnt_ctl", 0);
	sampler.os.config2 = term_bits("ibs_op", "swfilt", 2);
	sampler.slot = sampler.os.scope = sampler.os.config2 ? OS_THREAD_USER : OS_THREAD_ALL_MODES;
	if (!sampler_take(run, sampler, !is_old) && is_old) {
		sampler.slot = sampler.os.scope = OS_WHOLE_CPU;
		sampler_take(run, sampler, true);
	}
	return true;
}

/* Each kind of core may have an SPE PMU of its own, or none. */
static bool take_spe(struct cpu_run *run)
{
	struct sampler sampler = { { OS_SPE, .period = SPE_PERIOD },
				   TRIAL_SPE,
				   .probe = PROBE,
				   .rate = PROBE_OPERATIONS };

	for (; sampler.slot <= run->at_start->pmu_count; sampler.slot++) {
		const char *name = textf("arm_spe_%" PRIu32, sampler.slot);
		const char *list = file_whole(textf(DEVICES "/%s/cpumask", name));
		struct cpuset cpus;

		if (!list || cpuset_parse(&cpus, list) || !cpuset_has(&cpus, run->cpu->number) ||
		    !find_type(name, &sampler.os.type))
			continue;
		sampler.os.config = term_bits(name, "jitter", 0);
		sampler_take(run, sampler, true);
		return true;
	}
	return false;
}

/* Before Ice Lake, PEBS is not for the architectural event. A core without a row is newer. */
static bool take_pebs(struct cpu_run *run)
{
	const struct event *event = core_event(&run->core, ROLE_CONDITIONAL);
	const struct pmu *pmu = run->cpu->pmu;
	struct sampler sampler = {
		{ OS_PEBS, .period = PEBS_PERIOD }, TRIAL_PEBS, .probe = PROBE, .rate = 1
	};

	if (max_precise(pmu) < 2)
		return false;
	if (event)
		sampler.os.config = event->encoding.config;
	else if (!pmu_named_event(pmu, "events/branch-instructions", &sampler.os.config))
		return false;
	sampler.os.type = pmu->type;
	sampler_take(run, sampler, true);
	return true;
}

static void measure(struct cpu_run *run)
{
	BLOCK_ARENA(scratch);

	if (cpu_run_primary(run)->liveness == COUNTS && !take_ibs(run) && !take_spe(run) &&
	    !take_pebs(run))
		record_number(run, &(struct series){ .check = run->check, .role = ROLE_NONE },
			      TRIAL_NO_SAMPLER, 0);
}

static const char *absence_words(const struct evaluation *evaluation)
{
	if (machine_lacks_sysfs(evaluation->machine))
		return "precise sampling cannot be found without sysfs";
	switch (max_precise(evaluation->grid->cpu->pmu)) {
	case 0:
		return "there is no precise sampling here: caps/max_precise is 0, and there is no "
		       "IBS";
	case 1:
		return "precise samples here point past their instruction: caps/max_precise is 1";
	default:
		return "there is no precise sampling here: the kernel lists no PEBS, IBS or SPE";
	}
}

static void evaluate(struct evaluation *evaluation)
{
	static const struct sampler_words words = {
		"precise samples", "the share of precise samples that point at their instruction",
		"in a loop with one branch", "precise", CAUSE_IMPRECISE_SAMPLES
	};

	if (record_find(&evaluation->readings, TRIAL_NO_SAMPLER))
		found_absent(evaluation, absence_words(evaluation), words.condition);
	else
		sampler_evaluate(evaluation, &words);
}

static struct use_advice advise(const struct evidence *evidence, const struct grid *grid)
{
	static const struct use_advice by_ibs_scope[] = {
		[OS_THREAD_USER] = { "perf record -e ibs_op/swfilt=1/u", NULL },
		[OS_THREAD_ALL_MODES] = { "perf record -e ibs_op//",
					  "IBS needs permission to sample the kernel too." },
		[OS_WHOLE_CPU] = { "perf record -a -e ibs_op//",
				   "On this kernel IBS samples only whole CPUs." },
	};
	struct record readings = record_of_check(grid->record, CHECK_PRECISE_SAMPLING);
	const struct series *series = sampler_series(&readings);
	const char *event = EVENT_TO_ADVISE(ROLE_CYCLES, ROLE_INSTRUCTIONS);
	struct use_advice advice = { 0 };

	if (!series_done(series))
		return advice;
	if (series->trial == TRIAL_IBS && series->slot < ARRAY_SIZE(by_ibs_scope))
		advice = by_ibs_scope[series->slot];
	else if (series->trial == TRIAL_SPE)
		advice.command =
			textf("perf record -e arm_spe_%" PRIu32 "/jitter=1/u", series->slot);
	else if (series->trial == TRIAL_PEBS && event)
		advice.command = textf("perf record -e %spp", event);
	return advice;
}

const struct check_info precise_sampling_check = {
	.summary = "precise samples (PEBS, IBS or SPE) point at their instruction",
	.level = LEVEL_FULL,
	.row = &precise_row,
	.measure = measure,
	.evaluate_row = evaluate,
	.advise = advise,
};
