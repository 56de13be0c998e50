/* Why something could not be measured: absent, denied and busy are different answers. */
#include <errno.h>
#include <inttypes.h>

#include "judge/inquiry.h"

#define PARANOID_LOCKED 3

/* Without perf events a kernel has no such setting either. */
static bool kernel_lacks_perf(const struct machine *machine)
{
	return machine->environment.survey.control == ENOSYS &&
	       !property_get(&machine->settings, "perf_event_paranoid");
}

static bool is_denial(const struct inquiry *inquiry, const struct series *series)
{
	return series->halt == HALT_OPEN && !kernel_lacks_perf(inquiry->machine) &&
	       (series->error == EACCES || series->error == EPERM ||
		series->error == inquiry->machine->environment.survey.control);
}

bool is_unsupported(const struct inquiry *inquiry, const struct series *series)
{
	return series && series->halt == HALT_OPEN && !is_denial(inquiry, series) &&
	       (series->error == ENOENT || series->error == EINVAL || series->error == EOPNOTSUPP ||
		series->error == ENODEV || series->error == ENOSYS);
}

bool is_hybrid_model(const struct tables *tables, const struct identity *identity)
{
	struct identity other = *identity;
	const struct match *match = NULL;

	other.hybrid = (uint32_t)CORE_TYPE_CORE << 24 | (identity->hybrid & 0xffffff);
	return identity->arch == ARCH_X86_64 && tables_core_for(tables, &other, &match) &&
	       match->core_type != MATCH_ANY;
}

void report_no_pmu(struct inquiry *inquiry)
{
	const struct environment *around = &inquiry->machine->environment;
	struct claim claim = {
		.cause = "no-pmu",
		.headline = "the kernel has no PMU to count with",
		.machine_wide = true,
	};

	if (kernel_lacks_perf(inquiry->machine)) {
		claim.headline = "this kernel was built without perf events";
		claim.tags = "no-perf";
	} else if (inquiry->machine->pmu_count) {
		claim.headline = "no PMU of this machine covers it";
		claim.tags = "uncovered";
	} else if (around->guest) {
		claim.headline = "this virtual machine has no PMU";
		claim.detail = around->hypervisor
				       ? phrase(inquiry,
						"The hypervisor (%s) does not offer it the "
						"CPU's counters.",
						around->hypervisor)
				       : "The hypervisor does not offer it the CPU's counters.";
		if (is_hybrid_model(inquiry->verdict->tables, &inquiry->cpu->identity))
			claim.tags = "hybrid";
	}
	inquiry_report(inquiry, claim);
}

void report_denied(struct inquiry *inquiry, int error)
{
	const struct os_survey *survey = &inquiry->machine->environment.survey;
	int64_t paranoid = machine_setting(inquiry->machine, "perf_event_paranoid", 0);
	const char *name = errno_name(inquiry->scratch, survey->control ? survey->control : error);
	struct claim claim = { .cause = "denied", .machine_wide = true };

	/* A kernel answers a NULL attr with EFAULT; a filter answers everything alike. */
	if (survey->killed) {
		claim.headline = "a seccomp filter kills any process that calls perf_event_open";
		claim.tags = "seccomp";
	} else if (survey->control == ENODEV) {
		claim.headline = "perf_event_open gives ENODEV for every event, as under gVisor";
		claim.tags = "sandbox";
	} else if (survey->control && survey->null_attr == survey->control &&
		   (survey->control != EACCES || paranoid < PARANOID_LOCKED)) {
		claim.headline =
			phrase(inquiry, "a seccomp filter refuses perf_event_open (%s)", name);
		claim.tags = "seccomp";
	} else if (survey->control && paranoid >= PARANOID_LOCKED) {
		claim.headline = phrase(inquiry,
					"perf_event_paranoid is %" PRId64
					", which here forbids every perf event",
					paranoid);
		claim.detail = paranoid > PARANOID_LOCKED
				       ? "Ubuntu adds this level; only CAP_SYS_ADMIN gets past it."
				       : "Debian and Android add this level; only CAP_SYS_ADMIN "
					 "gets past it.";
		claim.tags = "paranoid";
	} else {
		claim.headline = phrase(
			inquiry, "perf_event_open is refused (%s), and not by perf_event_paranoid",
			name);
		claim.tags = "security-module";
	}
	inquiry_report(inquiry, claim);
}

static void report_busy(struct inquiry *inquiry, const struct series *series)
{
	const struct series *free = record_find(inquiry->record, CHECK_BASELINE, "free-counters");
	struct claim claim = {
		.cause = "busy",
		.headline = "others hold the counters",
		.gauge = inquiry_gauge(inquiry, series),
	};

	if (series_done(free))
		claim.headline = phrase(inquiry, "others hold the counters: %" PRId64 " free",
					series_min(free));
	claim.detail = machine_setting(inquiry->machine, "nmi_watchdog", 0)
			       ? "The NMI watchdog is on, and has one."
			       : "The NMI watchdog has none.";
	inquiry_report(inquiry, claim);
}

/* The runner has tried again with each attribute left out. */
static const char *rejected_attribute(const struct inquiry *inquiry)
{
	for_each_series(series, inquiry->record)
		if (text_starts(series->trial, "without-") && !series->halt)
			return phrase(inquiry, "It opens %s.", series->trial);
	return NULL;
}

static void report_open(struct inquiry *inquiry, const struct series *series)
{
	if (is_denial(inquiry, series))
		report_denied(inquiry, series->error);
	else if (series->error == EBUSY)
		report_busy(inquiry, series);
	else if (!inquiry->cpu->pmu && is_unsupported(inquiry, series))
		report_no_pmu(inquiry);
	else
		CLAIM(inquiry, .cause = "open-failed",
		      .headline = phrase(inquiry, "the kernel will not open an event (%s)",
					 errno_name(inquiry->scratch, series->error)),
		      .detail = rejected_attribute(inquiry),
		      .tags = series->error == EMFILE ? "files" : NULL);
}

static void report_error(struct inquiry *inquiry, const struct series *series)
{
	int64_t scope = machine_setting(inquiry->machine, "ptrace_scope", 0);
	const char *name = errno_name(inquiry->scratch, series->error);
	struct claim claim = { .cause = "ptrace-denied", .machine_wide = true };

	if (!series_is(series, "ptrace") ||
	    (series->error != EPERM && series->error != EACCES && series->error != ENOSYS)) {
		claim.cause = "inconclusive";
		claim.rr = check_info[inquiry->check].bears_on_rr ||
					   inquiry->evidence->request.required[inquiry->check]
				   ? CLAIM_BLOCKS_RR
				   : CLAIM_SPARES_RR;
		claim.headline = phrase(inquiry, "the check %s could not finish (%s)",
					check_names[inquiry->check], name);
	} else if (scope >= 2) {
		claim.headline =
			phrase(inquiry, "ptrace is refused: ptrace_scope is %" PRId64, scope);
		claim.tags = scope == 2 ? "yama" : "yama-locked";
	} else {
		claim.headline = phrase(inquiry, "ptrace is refused (%s)", name);
		claim.tags = inquiry->machine->environment.seccomp ? "seccomp" : "other";
	}
	inquiry_report(inquiry, claim);
}

bool inquiry_has(struct inquiry *inquiry, const struct series *series)
{
	if (series_done(series))
		return true;
	inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
	/* A CPU on its way out fails in all sorts of ways, and none of them is the reason. */
	if (!series || inquiry->cpu->presence != CPU_USABLE)
		return false;
	if (series->halt == HALT_OPEN)
		report_open(inquiry, series);
	else if (series->halt == HALT_SHORT_READ || series->halt == HALT_NOT_RUNNING)
		report_busy(inquiry, series);
	else if (series->halt == HALT_ERROR)
		report_error(inquiry, series);
	return false;
}
