#include "findings/finding.h"

#include <string.h>

/* Beyond this many, findings of one cause and PMU are merged whatever their headlines. */
#define MANY_FINDINGS 512

static struct finding *find_like(const struct findings *findings, const struct finding *wanted)
{
	for_each_finding(finding, findings) {
		/* A fault is a PMU's own; a note that holds for several is said once. */
		if (finding->cause == wanted->cause &&
		    (finding->pmu == wanted->pmu || wanted->cause->severity == SEVERITY_NOTE) &&
		    finding->blocks_rr == wanted->blocks_rr &&
		    (findings->count > MANY_FINDINGS ||
		     (text_equal(finding->headline, wanted->headline) &&
		      text_equal(finding->conditions, wanted->conditions) &&
		      text_equal(finding->value, wanted->value))))
			return finding;
	}
	return NULL;
}

/* One problem may show in several events, and stops rr if it does so through any of them. */
static bool stops_rr_here(const struct drafts *drafts, const struct draft *draft)
{
	for_each_draft(other, drafts)
		if (other->blocks_rr && other->cause == draft->cause &&
		    text_equal(other->headline, draft->headline))
			return true;
	return false;
}

static void refine(struct finding *finding, const struct evidence *evidence)
{
	for (const struct cause *cause = refined_causes; cause->id; cause++) {
		if (cause->code != finding->cause->code ||
		    !conditions_hold(circumstances_of(finding, evidence), cause->when))
			continue;
		finding->cause = cause;
		finding->detail = text_join(finding->headline, "\n", finding->detail);
		finding->headline = cause->headline;
		return;
	}
}

static struct finding finding_of(struct drafts *drafts, const struct draft *draft)
{
	const struct grid *grid = drafts->grid;
	const struct event *event = draft->cell ? draft->cell->event : &setup_row;
	const struct peers *peers = draft->needs_witness ? grid_peers(grid, event) : NULL;
	struct finding finding = {
		.cause = &all_causes[draft->cause],
		.check = draft->cell ? listed_check(draft->cell->check) : CHECK_NONE,
		.pmu = draft->machine_wide ? NULL : grid->cpu->pmu,
		.event = event->role == ROLE_NONE || draft->roles & ~ROLE_BIT(event->role)
				 ? NULL
				 : event->name,
		.blocks_rr = stops_rr_here(drafts, draft),
		.roles = draft->roles | (ROLE_BIT(event->role) & (ROLE_BIT(ROLE_COUNT) - 1)),
		.where = draft->where,
		.forms = draft->forms,
		.fit = draft->comparison ? draft->comparison->fit : FIT_EXACT,
		.intermittent = draft->where ? draft->comes_and_goes
					     : draft->cell && draft->cell->intermittent,
		.counters = draft->counters,
		.headline = draft->headline,
		.detail = draft->detail ? draft->detail : "",
		.value = draft->value,
		.conditions = "",
		.symptoms = symptoms_of(draft),
		.example = grid,
		.series = draft->series,
		.allowed = draft->allowed,
		/* Where no source gives the count, it takes two to outvote this CPU. */
		.witnesses_wanted =
			draft->needs_witness *
			(1 + (draft->series && probe_is_unproven(draft->series->probe))),
	};

	if (peers && peers->witness >= 0 && peers->witness != grid->cpu->number)
		cpuset_add(&finding.witnesses, peers->witness);

	finding.needs_other_cpus = finding.check != CHECK_DISTURBANCE && draft->series &&
				   draft->series->conditions & (WITH(MIGRATION) | WITH(SIBLING));
	finding.needs_full_level = drafts->evidence->request.level == LEVEL_FULL &&
				   event->role != ROLE_NONE && finding.check != CHECK_COUNT &&
				   finding.check != CHECK_PROBE &&
				   check_info[finding.check]->level != LEVEL_FULL &&
				   (event != grid->primary || finding.check == CHECK_COMBINATIONS);
	for (size_t i = 0; i < MAX_DRAFT_CONDITIONS; i++)
		finding.conditions = text_join(finding.conditions, " ", draft->when[i]);
	refine(&finding, drafts->evidence);
	return finding;
}

void findings_merge(struct findings *findings, struct drafts *drafts)
{
	for_each_draft(draft, drafts) {
		struct finding own = finding_of(drafts, draft);
		struct finding *finding = find_like(findings, &own);

		if (!finding) {
			APPEND(findings->items, findings->count, own);
			finding = &findings->items[findings->count - 1];
		}
		finding->intermittent |= own.intermittent;
		finding->roles |= own.roles;
		if (finding->pmu != own.pmu)
			finding->pmu = NULL;
		if (!text_equal(finding->event, own.event))
			finding->event = NULL;
		if (!*finding->detail && *own.detail) {
			finding->detail = own.detail;
			finding->example = own.example;
			finding->series = own.series;
			finding->allowed = own.allowed;
		}
		finding->needs_full_level |=
			own.needs_full_level && finding->example != own.example;
		cpuset_add(&finding->cpus, drafts->grid->cpu->number);
	}
}

static int urgency(const struct finding *finding)
{
	return 2 * (int)finding->cause->severity + finding_is_minor(finding);
}

static int compare_findings(const void *left, const void *right)
{
	const struct finding *a = left, *b = right;

	if (urgency(a) != urgency(b))
		return urgency(a) - urgency(b);
	if (a->cause->code != b->cause->code)
		return COMPARE(a->cause->code, b->cause->code);
	if (a->example != b->example)
		return a->example->cpu->number - b->example->cpu->number;
	return strcmp(a->headline, b->headline);
}

void findings_sort(struct findings *findings)
{
	SORT(findings->items, findings->count, compare_findings);
}
