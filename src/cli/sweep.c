/* The steps of every command that looks at this machine: discover, measure, judge. */
#include "measure/sweep.h"

#include <inttypes.h>
#include <time.h>

#include "cli/command.h"
#include "os/host.h"

#define PIPE_PROGRESS_SECONDS 60
#define MOST_CPUS_IN_TURN 8
/* Few enough that a container with a small share of a large machine keeps its deadlines. */
#define USUAL_JOBS 16
/* `rr --version` takes milliseconds. Only where the answer is the point is a slow one awaited. */
#define SWEEP_WAITS_FOR_RR_MS 2000
#define PREFLIGHT_WAITS_FOR_RR_MS 10000

static bool progress_shown;

static const char *duration_words(int64_t seconds)
{
	return textf("%" PRId64 ":%02d:%02d", seconds / 3600, (int)(seconds / 60 % 60),
		     (int)(seconds % 60));
}

/* On a terminal, one line that is rewritten; in a log, a line for each minute of a soak. */
static void show_progress(const struct progress *progress)
{
	static int64_t logged = -1;
	BLOCK_ARENA(scratch);
	int64_t left = progress->soak_seconds_left;
	bool terminal = host_is_terminal(stderr);
	double done = (double)progress->done / (double)progress->count,
	       seconds = (double)progress->nanoseconds / 1e9;

	if (!terminal && (left <= 0 || (logged >= 0 && logged - left < PIPE_PROGRESS_SECONDS)))
		return;
	logged = left;
	progress_shown = terminal;
	if (left < 0)
		fprintf(stderr, "\rpmucheck: %d%% of the %s done%s\033[K", (int)(100 * done),
			progress->of,
			done > 0 ? textf(", about %s left",
					 duration_words((int64_t)(seconds / done - seconds) + 1))
				 : "");
	else
		fprintf(stderr, "%spmucheck: soaking %zu CPU%s, %s left; Ctrl-C ends it early%s",
			terminal ? "\r" : "", progress->count, plural(progress->count),
			duration_words(left), terminal ? "\033[K" : "\n");
}

progress_function *progress_display(const struct invocation *invocation)
{
	bool silent = GIVEN(invocation, QUIET) || !stream_is_free(invocation, stderr);

	return silent ? NULL : show_progress;
}

void clear_progress(void)
{
	if (progress_shown)
		fputs("\r\033[K", stderr);
	progress_shown = false;
}

bool choose_checks(struct invocation *invocation)
{
	struct request *request = &invocation->evidence.request;
	uint32_t wanted =
		GIVEN(invocation, ONLY) ? invocation->only : checks_of_level(request->level);
	uint32_t named = request->overrides.required, both = request->required & request->skipped;

	if (both)
		return error_set(&invocation->error, "the check %s is both required and skipped",
				 check_names[__builtin_ctz(both)]);
	request->checks = (wanted | request->required) & ~request->skipped;
	if (!request->checks)
		return error_set(&invocation->error, "--skip leaves no check to run");
	/* An event that is named is measured, even if its check was not chosen. */
	for_each_in(event, request->overrides.events, request->overrides.event_count)
		named |= ROLE_BIT(event->role);
	for_each_in(stated, request->probe.stated, request->probe.stated_count)
		named |= ROLE_BIT(role_of_event_name(stated->event));
	request->checks |= request->probe.name ? CHECK_BIT(CHECK_PROBE) : 0;
	request->checks |= named & events_check.roles ? CHECK_BIT(CHECK_EVENTS) : 0;
	request->checks |= named & cycles_check.roles ? CHECK_BIT(CHECK_CYCLES) : 0;
	if (named || request->checks != CHECK_BIT(CHECK_BREAKPOINT))
		request->checks |= CHECK_BIT(CHECK_BASELINE);
	return true;
}

static bool choose_cpus(struct invocation *invocation)
{
	const struct machine *machine = &invocation->evidence.machine;
	struct cpuset *cpus = &invocation->evidence.request.cpus, present = { 0 };

	for_each_cpu(cpu, machine)
		cpuset_add(&present, cpu->number);
	if (invocation->all_cpus)
		*cpus = present;
	else if (!GIVEN(invocation, CPUS))
		*cpus = machine_cpus_that_are(machine, CPU_USABLE);
	cpuset_for_each(cpu, cpus)
		if (!cpuset_has(&present, cpu))
			return error_set(&invocation->error,
					 "--cpus: there is no CPU %d; this machine has %.200s", cpu,
					 text_cpus(&present));
	return cpuset_count(cpus) ||
	       error_set(&invocation->error, "cannot tell which CPUs this process may use");
}

static bool check_override_pmus(struct invocation *invocation)
{
	const struct machine *machine = &invocation->evidence.machine;
	const struct overrides *overrides = &invocation->evidence.request.overrides;
	const char *names[MAX_PMUS];

	for (size_t i = 0; i < machine->pmu_count; i++)
		names[i] = machine->pmus[i].name;
	for (size_t i = 0; i < overrides->event_count; i++)
		if (overrides->events[i].pmu &&
		    text_choose("PMU", overrides->events[i].pmu, names, machine->pmu_count,
				&invocation->error) < 0)
			return error_prefix(&invocation->error, "--event");
	return true;
}

static void settle_jobs(struct evidence *evidence)
{
	const struct machine *machine = &evidence->machine;
	struct request *request = &evidence->request;

	if (!request->jobs)
		request->jobs = request->checks && cpuset_count(&request->cpus) > MOST_CPUS_IN_TURN
					? USUAL_JOBS
					: 1;
	/* Where each CPU also counts the others' instructions, our own jobs would spoil most
	 * windows. */
	for_each_pmu(pmu, machine)
		if (pmu_shares_instruction_clock(machine, pmu))
			request->jobs = 1;
}

static const char *now_in_utc(void)
{
	time_t now = (time_t)os_wall_time();
	char text[64] = "";
	struct tm parts;

	if (gmtime_r(&now, &parts))
		strftime(text, sizeof(text), "%Y-%m-%dT%H:%M:%SZ", &parts);
	return text_copy(text);
}

bool measure_machine(struct invocation *invocation)
{
	struct evidence *evidence = &invocation->evidence;
	bool opens_events = evidence->request.checks;

	if (evidence->request.probe.name &&
	    !own_probe_prepare(&evidence->request.probe, &invocation->error))
		return error_in_file(&invocation->error, ARGUMENT(invocation, PROBE)) ||
		       error_prefix(&invocation->error, "--probe");
	/* Opening a first event takes tens of milliseconds, so the tables are read meanwhile. */
	if (opens_events) {
		os_survey_begin();
		os_rr_query_begin();
	}
	evidence->version = PACKAGE_VERSION;
	evidence->time = now_in_utc();
	machine_discover(&evidence->machine);
	/* Reading the kernel's log takes longer than all else that `identify` does. */
	if (invocation->command != &identify_command || output_in(invocation, FORMAT_json)) {
		machine_find_kernel(&evidence->machine);
		machine_find_environment(&evidence->machine);
	}
	evidence_make_room(evidence);

	invocation->tables = evidence_load_tables(evidence, &invocation->error);
	bool ready = invocation->tables && choose_cpus(invocation) &&
		     check_override_pmus(invocation) && resolve_event_names(invocation);

	settle_jobs(evidence);
	if (ready && opens_events)
		await_first_open(evidence, invocation->tables);
	if (opens_events)
		os_survey_end(&evidence->machine.environment.survey);
	ready = ready && sweep_run(evidence, invocation->tables, progress_display(invocation),
				   &invocation->error);
	if (opens_events)
		os_rr_query_end(&evidence->machine.environment.survey,
				invocation->command == &preflight_command
					? PREFLIGHT_WAITS_FOR_RR_MS
					: SWEEP_WAITS_FOR_RR_MS);
	clear_progress();
	return ready;
}

bool sweep_and_judge(struct invocation *invocation)
{
	if (!measure_machine(invocation))
		return false;
	judge(&invocation->verdict, &invocation->evidence, invocation->tables, NULL);
	return true;
}
