#include <stdlib.h>
#include <sys/param.h>

#include "judge/inquiry.h"

#define JUDGE_POINTER(id, suffix, ...) judge_##suffix,
static void (*const judges[CHECK_TOTAL])(struct inquiry *) = { CHECKS(JUDGE_POINTER) };

const char *const outcome_names[OUTCOME_COUNT] = { "skipped", "pass", "unmeasured", "fail" };

void verdict_start(struct verdict *verdict, const struct evidence *evidence,
		   const struct tables *tables)
{
	*verdict = (struct verdict){ .evidence = evidence, .tables = tables };
	verdict->cpus = arena_array(&verdict->arena, (size_t)cpuset_count(&evidence->request.cpus),
				    sizeof(*verdict->cpus));
	cpuset_for_each(number, &evidence->request.cpus) {
		struct cpu_verdict *cpu = &verdict->cpus[verdict->cpu_count++];

		cpu->cpu = machine_cpu(&evidence->machine, number);
		evidence_plan(evidence, tables, cpu->cpu, &cpu->plan);
	}
}

static void grade_cpu(struct verdict *verdict, struct cpu_verdict *cpu)
{
	const struct evidence *evidence = verdict->evidence;
	const struct record *record = evidence_record(evidence, cpu->cpu);

	gauges_read(&cpu->gauges, &cpu->plan, record, evidence->probes);
	for_each_role(role)
		grade_event(&cpu->grades[role], &cpu->gauges.of[role], record, evidence->probes);
	cpu->expected = arena_array(&verdict->arena, record->count, sizeof(*cpu->expected));
	for_each_series(series, record) {
		if (series->probe && !series->period && series->check != CHECK_SOAK)
			cpu->windows += series_times(series);
		if (series->role < ROLE_COUNT && gauge_owns(&cpu->gauges.of[series->role], series))
			cpu->expected[series - record->series] =
				(struct expectation){ true,
						      gauge_expect(&cpu->gauges.of[series->role],
								   series, MANNER_SHORT) };
	}
	cpu->overflows.most_skid = cpu->soak_overflows.most_skid = -1;
	cpu->fit_for_rr = true;
}

static void report_unavailable(struct inquiry *inquiry)
{
	static const char *const headlines[PRESENCE_COUNT] = {
		[CPU_OFFLINE] = "offline",
		[CPU_NOT_ALLOWED] = "outside the affinity or cpuset of this process",
		[CPU_LEFT] = "went offline or was taken away during the sweep",
	};
	enum presence presence = inquiry->cpu->presence;

	CLAIM(inquiry, .cause = "cpu-unavailable", .headline = headlines[presence],
	      .tags = presence == CPU_NOT_ALLOWED ? "not-allowed" : "offline",
	      .machine_wide = true);
}

static bool is_measured(const struct cpu_verdict *cpu, enum role role)
{
	return role < ROLE_COUNT && cpu->grades[role].mark > MARK_UNSURE;
}

struct gaps {
	const char *names;
	bool bear_on_rr;
};

/* Of `count` and its baseline, rr needs only the ticks. */
static bool rr_needs(const struct cpu_verdict *cpu, enum check check)
{
	if (check == CHECK_BASELINE || check == CHECK_COUNT)
		return cpu->ticks_unsure || !counts_anything(cpu);
	return check_info[check].bears_on_rr;
}

/* What had to be measured and was not. */
static struct gaps find_gaps(const struct inquiry *inquiry)
{
	const struct request *request = &inquiry->evidence->request;
	const struct cpu_verdict *cpu = inquiry->subject;
	struct gaps gaps = { "", false };

	for (enum role role = 0; role <= ROLE_TICKS; role++) {
		if (!request_insists_on(request, &cpu->plan, role) ||
		    is_measured(cpu, role == ROLE_TICKS ? cpu->plan.ticks : role))
			continue;
		gaps.names = text_join(inquiry->scratch, gaps.names, ", ", role_names[role]);
		gaps.bear_on_rr = true;
	}
	for_each_check(check) {
		if (cpu->checks[check] != OUTCOME_UNMEASURED &&
		    !(request->required[check] && cpu->checks[check] == OUTCOME_SKIPPED))
			continue;
		gaps.names = text_join(inquiry->scratch, gaps.names, ", ", check_names[check]);
		gaps.bear_on_rr |= request->required[check] || rr_needs(cpu, check);
	}
	return gaps;
}

/* Whatever keeps a CPU from passing, or from rr, has a finding: this is the one of last resort. */
static void conclude_cpu(struct inquiry *inquiry)
{
	struct cpu_verdict *cpu = inquiry->subject;
	struct gaps gaps = find_gaps(inquiry);
	bool any_passed = false;

	for_each_check(check)
		any_passed |= check != CHECK_BASELINE && cpu->checks[check] == OUTCOME_PASS;
	if (cpu->outcome >= OUTCOME_UNMEASURED && !(gaps.bear_on_rr && cpu->fit_for_rr))
		return;
	if (*gaps.names)
		CLAIM(inquiry, .cause = "inconclusive",
		      .headline = phrase(inquiry, "could not measure: %s", gaps.names),
		      .rr = gaps.bear_on_rr || !inquiry->record->count ? CLAIM_BLOCKS_RR
								       : CLAIM_SPARES_RR);
	else if (!any_passed)
		CLAIM(inquiry, .cause = "inconclusive",
		      .headline = "none of the selected checks applies");
	else
		cpu->outcome = OUTCOME_PASS;
}

static void judge_cpu(struct inquiry *inquiry)
{
	enum presence presence = inquiry->cpu->presence;
	/* Ctrl-C may have ended a soak before its turn came. */
	bool visited = inquiry->record->count || inquiry->machine->environment.survey.killed;

	for_each_check(check) {
		inquiry->check = check;
		if (!inquiry->evidence->request.checks[check])
			continue;
		if (visited)
			judges[check](inquiry);
		/* What it did not get to looks the same as what did not apply. */
		if (!visited || presence != CPU_USABLE)
			inquiry_conclude(inquiry, OUTCOME_UNMEASURED);
	}
	inquiry->check = CHECK_NONE;
	if (presence != CPU_USABLE)
		report_unavailable(inquiry);
	else if (visited && !inquiry->evidence->request.checks[CHECK_DISCOVER])
		judge_rr(inquiry);
	conclude_cpu(inquiry);
}

static void sum_up(struct verdict *verdict)
{
	const struct machine *machine = &verdict->evidence->machine;

	for (size_t i = 0; i < verdict->cpu_count; i++) {
		const struct cpu_verdict *cpu = &verdict->cpus[i];

		verdict->outcome = MAX(verdict->outcome, cpu->outcome);
		if (cpu->cpu->pmu) {
			enum outcome *pmu = &verdict->pmus[cpu->cpu->pmu - machine->pmus];

			*pmu = MAX(*pmu, cpu->outcome);
		}
		if (cpu->fit_for_rr)
			cpuset_add(&verdict->rr.cpus, cpu->cpu->number);
	}
	/* A PMU on which nothing was counted has not passed, even if its CPUs' breakpoints have. */
	for (size_t i = 0; i < machine->pmu_count; i++)
		if (!verdict->pmus[i] || (verdict->pmus[i] == OUTCOME_PASS &&
					  !verdict->evidence->request.checks[CHECK_BASELINE]))
			verdict->pmus[i] = OUTCOME_UNMEASURED;
}

void judge(struct verdict *verdict, const struct evidence *evidence, const struct tables *tables)
{
	struct peer_groups groups;

	verdict_start(verdict, evidence, tables);
	judge_rr_version(verdict);
	judge_rr_machine(verdict);
	for (size_t i = 0; i < verdict->cpu_count; i++)
		grade_cpu(verdict, &verdict->cpus[i]);
	peers_gather(&groups, verdict);
	for (size_t i = 0; i < verdict->cpu_count; i++) {
		struct cpu_verdict *cpu = &verdict->cpus[i];
		struct arena scratch = { 0 };

		judge_cpu(&(struct inquiry){
			.verdict = verdict,
			.evidence = evidence,
			.machine = &evidence->machine,
			.subject = cpu,
			.cpu = cpu->cpu,
			.record = evidence_record(evidence, cpu->cpu),
			.peers = peers_of(&groups, cpu),
			.scratch = &scratch,
		});
		arena_free(&scratch);
	}
	free(groups.groups);
	sum_up(verdict);
	findings_finish(verdict);
}

void verdict_free(struct verdict *verdict)
{
	free(verdict->findings);
	arena_free(&verdict->arena);
	*verdict = (struct verdict){ 0 };
}

enum status outcome_status(enum outcome outcome)
{
	if (outcome == OUTCOME_PASS)
		return STATUS_PASS;
	return outcome == OUTCOME_FAIL ? STATUS_FAULT : STATUS_UNMEASURED;
}

void verdict_cpus(const struct verdict *verdict, enum outcome outcome, struct cpuset *cpus)
{
	*cpus = (struct cpuset){ 0 };
	for (size_t i = 0; i < verdict->cpu_count; i++)
		if (verdict->cpus[i].outcome == outcome)
			cpuset_add(cpus, verdict->cpus[i].cpu->number);
}

int64_t cpu_most_skid(const struct cpu_verdict *cpu)
{
	return MAX(cpu->overflows.most_skid, cpu->soak_overflows.most_skid);
}

const char *cpu_core_word(const struct cpu_verdict *cpu)
{
	if (cpu->plan.core)
		return cpu->plan.core->name;
	return cpu->cpu->identity.known ? "unknown" : "-";
}
