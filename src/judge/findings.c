/* The one place where claims become findings, and findings become outcomes. */
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "judge/inquiry.h"

/* Beyond this many, findings of one cause and PMU are merged whatever their headlines. */
#define MANY_FINDINGS 512

char *phrase(const struct inquiry *inquiry, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	char *text = arena_vprintf(inquiry->scratch, format, arguments);
	va_end(arguments);
	return text;
}

void inquiry_conclude(struct inquiry *inquiry, enum outcome outcome)
{
	enum outcome *checks = inquiry->subject->checks;

	if (inquiry->check != CHECK_NONE)
		checks[inquiry->check] = MAX(checks[inquiry->check], outcome);
}

static bool blocks_rr(const struct inquiry *inquiry, const struct cause *cause,
		      const struct claim *claim)
{
	const struct rr_release *release = inquiry->verdict->rr.release;

	switch (cause->blocks_rr) {
	case RR_IF_TICKS:
		return !claim->gauge || claim->gauge->event.role == inquiry->subject->plan.ticks;
	case RR_IF_REFUSED:
		return text_index(cause->id, release->refuses, release->refuses_count) >= 0;
	default:
		return cause->blocks_rr == RR_ALWAYS;
	}
}

static struct finding *find_like(const struct verdict *verdict, const struct finding *wanted)
{
	for (size_t i = 0; i < verdict->finding_count; i++) {
		struct finding *finding = &verdict->findings[i];

		/* A fault is a PMU's own; a note that holds for several is said once. */
		if (finding->cause == wanted->cause &&
		    (finding->pmu == wanted->pmu || wanted->cause->severity == SEVERITY_NOTE) &&
		    finding->blocks_rr == wanted->blocks_rr &&
		    (verdict->finding_count > MANY_FINDINGS ||
		     (text_equal(finding->headline, wanted->headline) &&
		      text_equal(finding->tags, wanted->tags) &&
		      text_equal(finding->value, wanted->value))))
			return finding;
	}
	return NULL;
}

static struct finding *add_finding(struct verdict *verdict, const struct finding *draft)
{
	verdict->findings = grow(verdict->findings, verdict->finding_count, sizeof(*draft));
	struct finding *finding = &verdict->findings[verdict->finding_count++];

	*finding = *draft;
	finding->headline = arena_copy(&verdict->arena, draft->headline);
	finding->detail = arena_copy(&verdict->arena, draft->detail);
	finding->tags = arena_copy(&verdict->arena, draft->tags);
	finding->value = arena_copy(&verdict->arena, draft->value);
	return finding;
}

void inquiry_report(struct inquiry *inquiry, struct claim claim)
{
	struct cpu_verdict *subject = inquiry->subject;
	const struct cause *cause = cause_find(&inquiry->verdict->tables->causes, claim.cause);
	struct finding draft = {
		.cause = cause,
		.check = inquiry->check == CHECK_BASELINE ? CHECK_COUNT : inquiry->check,
		.pmu = claim.machine_wide ? NULL : inquiry->cpu->pmu,
		.blocks_rr = claim.rr == CLAIM_BY_CAUSE ? blocks_rr(inquiry, cause, &claim)
							: claim.rr == CLAIM_BLOCKS_RR,
		.role = claim.gauge ? claim.gauge->event.role : ROLE_NONE,
		.headline = claim.headline,
		.detail = claim.detail ? claim.detail : "",
		.tags = claim.tags,
		.value = claim.value,
		.example_cpu = inquiry->cpu->number,
		.witness_cpu = claim.needs_witness && claim.gauge
				       ? inquiry->peers[claim.gauge->event.role].witness
				       : -1,
	};
	struct finding *finding = find_like(inquiry->verdict, &draft);

	if (!finding)
		finding = add_finding(inquiry->verdict, &draft);
	if (finding->pmu != draft.pmu)
		finding->pmu = NULL;
	cpuset_add(&finding->cpus, inquiry->cpu->number);
	subject->fit_for_rr &= !draft.blocks_rr;
	if (cause->severity == SEVERITY_NOTE)
		return;
	enum outcome outcome =
		cause->severity == SEVERITY_FAULT ? OUTCOME_FAIL : OUTCOME_UNMEASURED;

	inquiry_conclude(inquiry, outcome);
	subject->outcome = MAX(subject->outcome, outcome);
}

/* Notes that stop rr come before those that are only worth knowing. */
static int urgency(const struct finding *finding)
{
	return 2 * (int)finding->cause->severity + finding_is_minor(finding);
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	if (urgency(a) != urgency(b))
		return urgency(a) - urgency(b);
	if (a->cause != b->cause)
		return COMPARE(a->cause, b->cause);
	if (a->example_cpu != b->example_cpu)
		return a->example_cpu - b->example_cpu;
	return strcmp(a->headline, b->headline);
}

static void add_peers_line(struct verdict *verdict, struct finding *finding)
{
	unsigned int others = 0;

	for (size_t i = 0; i < verdict->cpu_count; i++)
		others += verdict->cpus[i].cpu->pmu == finding->pmu &&
			  verdict->cpus[i].outcome == OUTCOME_PASS;
	if (finding->pmu && others)
		finding->detail = text_join(&verdict->arena, finding->detail, "\n",
					    arena_printf(&verdict->arena,
							 "%u other CPU%s of this PMU passed.",
							 others, plural(others)));
}

/* A witness with faults of its own would bring them into the command that reproduces this one. */
static void prefer_sound_witness(const struct verdict *verdict, struct finding *finding)
{
	const struct cpu *example = machine_cpu(&verdict->evidence->machine, finding->example_cpu);

	for (size_t i = 0; finding->witness_cpu >= 0 && i < verdict->cpu_count; i++) {
		const struct cpu_verdict *cpu = &verdict->cpus[i];

		if (cpu->outcome == OUTCOME_PASS && cpus_alike(cpu->cpu, example)) {
			finding->witness_cpu = cpu->cpu->number;
			return;
		}
	}
}

void findings_finish(struct verdict *verdict)
{
	if (verdict->finding_count)
		qsort(verdict->findings, verdict->finding_count, sizeof(struct finding),
		      compare_findings);
	for (size_t i = 0; i < verdict->finding_count; i++) {
		struct finding *finding = &verdict->findings[i];

		finding->remedy = finding_remedy(verdict, finding);
		if (finding->cause->severity != SEVERITY_FAULT)
			continue;
		if (*finding->detail && cpuset_count(&finding->cpus) > 1)
			finding->detail = arena_printf(&verdict->arena, "CPU %d, %s",
						       finding->example_cpu, finding->detail);
		add_peers_line(verdict, finding);
		prefer_sound_witness(verdict, finding);
		finding->reproduce = finding_reproduce(verdict, finding);
	}
}
