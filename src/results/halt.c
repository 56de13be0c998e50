/* Why a series has no readings. Absent, denied and busy are different answers. */
#include <errno.h>

#include "arch/arch.h"
#include "results/evaluation.h"
#include "results/outcome.h"

#define PARANOID_LOCKED 3

/* Without perf events a kernel has no such setting either. */
static bool kernel_lacks_perf(const struct machine *machine)
{
	return machine->environment.survey.control == ENOSYS &&
	       !property_get(&machine->settings, "perf_event_paranoid");
}

bool open_was_denied(const struct machine *machine, const struct series *series)
{
	return series && series->halt == HALT_OPEN && !kernel_lacks_perf(machine) &&
	       (series->error == EACCES || series->error == EPERM ||
		series->error == machine->environment.survey.control);
}

bool open_was_unsupported(const struct machine *machine, const struct series *series)
{
	return series && series->halt == HALT_OPEN && !open_was_denied(machine, series) &&
	       (series->error == ENOENT || series->error == EINVAL || series->error == EOPNOTSUPP ||
		series->error == ENODEV || series->error == ENOSYS);
}

bool found_no_counter(const struct series *series)
{
	return series && (series->halt == HALT_SHORT_READ || series->halt == HALT_NOT_RUNNING);
}

/* Does this model pair large cores with small ones? */
static bool is_hybrid_model(const struct tables *tables, const struct identity *identity)
{
	struct identity other = *identity;
	const struct match *match = NULL;

	other.hybrid = (uint32_t)CORE_TYPE_CORE << 24 | (identity->hybrid & 0xffffff);
	return tables_core_for(tables, &other, &match) && match->core_type != MATCH_ANY;
}

struct draft no_pmu_draft(const struct evaluation *evaluation)
{
	const struct environment *around = &evaluation->machine->environment;
	const struct lines *log = &evaluation->machine->boot_lines;
	struct draft draft = { .result = RESULT_UNMEASURED,
			       MACHINE_DRAFT(NO_PMU, "the kernel found no PMU") };

	if (kernel_lacks_perf(evaluation->machine)) {
		draft.headline = "this kernel was built without perf events";
		draft.when[0] = "no-perf";
	} else if (evaluation->machine->pmu_count) {
		draft.headline = "none of this machine's PMUs lists this CPU";
		draft.when[0] = "uncovered";
	} else if (around->guest) {
		draft.headline = "this virtual machine has no PMU";
		draft.detail = textf("The hypervisor%s does not give it the CPU's counters.",
				     around->hypervisor ? textf(" (%s)", around->hypervisor) : "");
		if (is_hybrid_model(evaluation->tables, &evaluation->grid->cpu->identity))
			draft.when[0] = "hybrid";
	}
	if (evaluation->machine->pmu_count)
		return draft;
	for_each_in(line, log->items, log->count) {
		if (boot_line_is_about_the_driver(*line)) {
			TEXT_ADD(draft.detail, "\n", "The kernel logged: %s", *line);
			break;
		}
	}
	return draft;
}

static const char *paranoid_words(int64_t paranoid)
{
	return paranoid > PARANOID_LOCKED
		       ? "At that level Ubuntu's kernels refuse every perf event to a process "
			 "without CAP_SYS_ADMIN. Newer ones may accept CAP_PERFMON too."
		       : "At that level the kernels of Debian and Android refuse every perf event "
			 "to a process without CAP_SYS_ADMIN. CAP_PERFMON is not enough.";
}

/* A filter answers before the kernel looks at the paranoid level, which may refuse us next. */
static struct draft filter_draft(const struct evaluation *evaluation, const char *headline)
{
	const struct environment *around = &evaluation->machine->environment;
	int64_t paranoid = machine_setting(evaluation->machine, "perf_event_paranoid", 0);
	struct draft draft = { .result = RESULT_UNMEASURED,
			       .cause = CAUSE_DENIED,
			       .headline = headline,
			       .when = { "seccomp" },
			       .machine_wide = true };

	if (paranoid >= PARANOID_LOCKED &&
	    (around->user_namespace || !(around->capabilities & CAPABILITY_SYS_ADMIN))) {
		draft.detail =
			textf("Expect a second obstacle behind it: perf_event_paranoid is %" PRId64
			      ". %s",
			      paranoid, paranoid_words(paranoid));
		draft_add_condition(&draft, "paranoid");
	}
	return draft;
}

struct draft killed_draft(const struct evaluation *evaluation)
{
	return filter_draft(evaluation,
			    "a seccomp filter kills any process that calls perf_event_open");
}

static struct draft denied_draft(const struct evaluation *evaluation, const struct series *series)
{
	const struct os_survey *survey = &evaluation->machine->environment.survey;
	int64_t paranoid = machine_setting(evaluation->machine, "perf_event_paranoid", 0);
	const char *name = errno_name(survey->control ? survey->control : series->error);
	struct draft draft = { .cause = CAUSE_DENIED, .machine_wide = true };

	if (survey->control == ENODEV) {
		draft.headline = "perf_event_open gives ENODEV for every event, as under gVisor";
		draft.when[0] = "sandbox";
	} else if (survey->control && survey->null_attr == survey->control &&
		   evaluation->machine->environment.seccomp &&
		   (survey->control != EACCES || paranoid < PARANOID_LOCKED)) {
		/* A kernel answers a NULL attr with EFAULT; a filter answers everything alike. */
		draft = filter_draft(evaluation,
				     textf("a seccomp filter refuses perf_event_open (%s)", name));
	} else if (survey->control && paranoid >= PARANOID_LOCKED) {
		draft.headline = textf("perf_event_paranoid is %" PRId64
				       ", which here forbids every perf event",
				       paranoid);
		draft.detail = paranoid_words(paranoid);
		draft.when[0] = "paranoid";
	} else {
		draft.headline = textf(
			"perf_event_open is refused (%s), although perf_event_paranoid allows it",
			name);
		draft.when[0] = "security-module";
	}
	return draft;
}

/* " (2 free)", if the runner counted them. */
static const char *free_counters_words(const struct evaluation *evaluation)
{
	struct record baseline = record_of_check(evaluation->grid->record, CHECK_BASELINE);
	const struct series *free = record_find(&baseline, TRIAL_FREE_COUNTERS);

	return series_done(free) ? textf(" (%" PRId64 " free)", series_min(free)) : "";
}

static struct draft busy_draft(const struct evaluation *evaluation)
{
	return (struct draft){
		.cause = CAUSE_BUSY,
		.headline = textf("other programs hold the counters%s",
				  free_counters_words(evaluation)),
		.detail = machine_watchdog_has_counter(evaluation->machine)
				  ? "The NMI watchdog is on, and holds one of them."
				  : "The NMI watchdog holds none of them.",
	};
}

/* The runner has tried again with each attribute left out. */
static const char *rejected_attribute(const struct evaluation *evaluation)
{
	for_each_series(series, evaluation->grid->record)
		if (series->trial >= TRIAL_WITHOUT_PINNED && series->trial <= TRIAL_WITHOUT_CPU &&
		    !series->halt)
			return textf("The same event opens %s.", trial_info[series->trial].name);
	return NULL;
}

static struct draft failed_open_draft(const struct evaluation *evaluation,
				      const struct series *series)
{
	if (open_was_denied(evaluation->machine, series))
		return denied_draft(evaluation, series);
	if (series->error == EBUSY)
		return busy_draft(evaluation);
	if (!evaluation->grid->cpu->pmu && open_was_unsupported(evaluation->machine, series))
		return no_pmu_draft(evaluation);
	return (struct draft){
		.cause = CAUSE_OPEN_FAILED,
		.headline = textf("the kernel will not open an event (%s)", ERROR_WORDS(series)),
		.detail = rejected_attribute(evaluation),
		.when = { series->error == EMFILE			      ? "files"
			  : open_was_unsupported(evaluation->machine, series) ? "unsupported"
									      : NULL }
	};
}

static struct draft error_draft(const struct evaluation *evaluation, const struct series *series)
{
	int64_t scope = machine_setting(evaluation->machine, "ptrace_scope", 0);
	struct draft draft = { .cause = CAUSE_PTRACE_DENIED, .machine_wide = true };
	int error = series->error;

	if (series->conditions & WITH(TIMER) &&
	    error == evaluation->machine->environment.survey.ring_error) {
		draft.cause = CAUSE_NO_LOCKED_MEMORY;
		draft.headline = textf("this process may lock no memory for a ring buffer (%s)",
				       ERROR_WORDS(series));
	} else if (series->trial != TRIAL_PTRACE ||
		   (error != EPERM && error != EACCES && error != ENOSYS)) {
		draft.cause = CAUSE_INCONCLUSIVE;
		draft.headline = textf("the check %s could not finish (%s)",
				       check_names[listed_check(evaluation->cell->check)],
				       ERROR_WORDS(series));
	} else if (scope >= 2) {
		draft.headline = textf("ptrace is refused: ptrace_scope is %" PRId64, scope);
		draft.when[0] = scope == 2 ? "yama" : "yama-locked";
	} else {
		draft.headline = textf("ptrace is refused (%s)", ERROR_WORDS(series));
		draft.when[0] = evaluation->machine->environment.seccomp ? "seccomp" : "other";
	}
	return draft;
}

struct draft halt_draft(const struct evaluation *evaluation, const struct series *series)
{
	const char *limit =
		property_get(&evaluation->machine->settings, "perf_event_max_sample_rate");
	struct draft draft = { 0 };

	if (series->halt == HALT_OPEN)
		draft = failed_open_draft(evaluation, series);
	else if (found_no_counter(series))
		draft = busy_draft(evaluation);
	else if (series->halt == HALT_ERROR)
		draft = error_draft(evaluation, series);
	else if (series->halt == HALT_THROTTLED)
		draft = (struct draft){
			MACHINE_DRAFT(THROTTLED, "the kernel throttled a sampling event, so counts "
						 "and samples were lost"),
			.detail = limit ? textf("perf_event_max_sample_rate is %s.", limit) : NULL
		};
	draft.result = RESULT_UNMEASURED;
	draft.series = series;
	return draft;
}

/* findings/describe.c fills in "{checks}", so that each of these is said once for all checks. */
struct draft no_room_draft(const struct evaluation *evaluation, const struct series *series)
{
	return (struct draft){
		.result = RESULT_UNAVAILABLE,
		.cause = CAUSE_FEW_COUNTERS,
		.headline =
			textf("too few counters are free for %s%s",
			      series->conditions & WITH(PAIRED) ? "a second event beside the first"
								: "{checks}",
			      role_is_basic(series->role) || !arch_info[evaluation->machine->arch]
								      ->firmware_picks_counters
				      ? free_counters_words(evaluation)
				      : ""),
		.series = series,
	};
}

struct draft not_permitted_draft(const struct evaluation *evaluation)
{
	bool cpu_wide = evaluation->evidence->request.checks &
			(CHECK_BIT(CHECK_SYSTEM_WIDE) | CHECK_BIT(CHECK_CGROUPS));

	return (struct draft){ .result = RESULT_UNAVAILABLE,
			       MACHINE_DRAFT(
				       PERMISSION_NEEDED,
				       "{checks} could not run without permission to count %s",
				       cpu_wide ? "a whole CPU" : "kernel mode"),
			       .value = cpu_wide ? "0" : "1" };
}

struct draft missing_event_draft(const struct evaluation *evaluation, const struct series *series)
{
	const char *how = found_no_counter(series) ? "gets no counter"
			  : series && series->halt
				  ? textf("does not open (%s)", ERROR_WORDS(series))
				  : "reads 0";

	return (struct draft){ RESULT_UNAVAILABLE, CAUSE_EVENT_UNAVAILABLE,
			       .headline = textf("the event for %s %s, although other events count",
						 EVENT_WORDS, how),
			       .when = { series && series->halt ? "no-counter" : NULL } };
}

struct draft no_sampling_draft(const struct series *series)
{
	return (struct draft){ RESULT_UNAVAILABLE, CAUSE_SAMPLING_REFUSED,
			       .headline = textf("the PMU counts, but the kernel refuses %s (%s)",
						 series->halt == HALT_OPEN ? "sampling"
									   : "to change a period",
						 ERROR_WORDS(series)) };
}
