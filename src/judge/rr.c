/* What stops rr although the counters may be right: its version, and what it asks of the kernel. */
#include <inttypes.h>

#include "judge/inquiry.h"

#define SWITCH_SIGNALS_KERNEL "6.10"

void judge_rr_version(struct verdict *verdict)
{
	const struct rr_table *table = &verdict->tables->rr;
	const char *given = verdict->evidence->request.rr_version;
	const char *installed = verdict->evidence->machine.environment.survey.rr_version;
	struct rr_verdict *rr = &verdict->rr;

	*rr = (struct rr_verdict){ .version = given, .origin = RR_GIVEN };
	if (!given && version_parse(installed, false) >= 0)
		*rr = (struct rr_verdict){ .version = installed, .origin = RR_INSTALLED };
	else if (!given)
		*rr = (struct rr_verdict){ .version = rr_newest_release(table)->name,
					   .origin = RR_ASSUMED };
	int32_t version = version_parse(rr->version, false);

	rr->release = rr_release_for(table, version);
	if (version == rr->release->version)
		rr->version = rr->release->name;
}

int rr_paranoid_needed(const struct verdict *verdict)
{
	const struct machine *machine = &verdict->evidence->machine;
	const struct os_survey *survey = &machine->environment.survey;
	bool signals = survey->switch_signals;

	/* Only where trying was forbidden does the kernel's version have to answer. */
	if (survey->control || survey->killed)
		signals = version_parse(machine->release, true) >=
			  version_parse(SWITCH_SIGNALS_KERNEL, false);
	return verdict->rr.release->switch_signals && signals ? 2 : 1;
}

static void judge_permission(struct inquiry *inquiry)
{
	const struct environment *around = &inquiry->machine->environment;
	int64_t paranoid = machine_setting(inquiry->machine, "perf_event_paranoid", 0);
	uint64_t capabilities = around->capabilities | around->survey.rr_capabilities;

	if (!around->user_namespace && capabilities & (CAPABILITY_PERFMON | CAPABILITY_SYS_ADMIN))
		return;
	/* Where the setting denies us too, that finding's remedy has the level that rr needs. */
	if (paranoid <= 1 || rr_paranoid_needed(inquiry->verdict) == 2 ||
	    (paranoid > 2 && around->survey.control &&
	     around->survey.null_attr != around->survey.control))
		return;
	CLAIM(inquiry, .cause = "rr-paranoid",
	      .headline = phrase(inquiry,
				 "perf_event_paranoid is %" PRId64
				 "; on this kernel rr %s needs 1 or less",
				 paranoid, inquiry->verdict->rr.version),
	      .tags = around->user_namespace || around->container ? NULL : "capability-works",
	      .machine_wide = true);
}

static void judge_kernel(struct inquiry *inquiry)
{
	int32_t kernel = version_parse(inquiry->machine->release, true);

	if (kernel >= 0 && kernel < inquiry->verdict->rr.release->oldest_kernel)
		CLAIM(inquiry, .cause = "rr-old-kernel",
		      .headline = phrase(inquiry, "Linux %s is too old for rr %s",
					 inquiry->machine->release, inquiry->verdict->rr.version),
		      .machine_wide = true);
}

static void judge_coverage(struct inquiry *inquiry)
{
	for_each_check(check) {
		if (check_info[check].bears_on_rr && !inquiry->evidence->request.checks[check]) {
			CLAIM(inquiry, .cause = "rr-not-checked",
			      .headline = "checks that bear on rr were left out",
			      .machine_wide = true);
			return;
		}
	}
}

void judge_rr(struct inquiry *inquiry)
{
	judge_rr_core(inquiry);
	judge_permission(inquiry);
	judge_kernel(inquiry);
	judge_coverage(inquiry);
}
