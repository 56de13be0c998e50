
#include "cli/command.h"
#include "os/host.h"
#include "plan/core_events.h"
#include "report/discovery.h"
#include "results/evaluation.h"

/* What the operands have come to so far, over all kinds of CPU. */
struct operands {
	struct operand {
		bool resolved;
		const char *problem; /* why a PMU that knows the event cannot count it */
	} * each;
	struct named_events known; /* for suggestions */
};

static void choose_named(struct invocation *invocation, const struct cpu *cpu,
			 struct operands *operands, struct named_events *chosen)
{
	struct named_events names = { 0 };
	struct named_event event;

	add_known_names(invocation, cpu, &names);
	for (size_t i = 0; i < invocation->operand_count; i++) {
		if (!names_resolve(&names, cpu->pmu, invocation->operands[i], &event))
			continue;
		/* A missing PMU is not the user's mistake, and the findings will name it. */
		if (event.problem && cpu->pmu)
			operands->each[i].problem = event.problem;
		else
			operands->each[i].resolved = true;
		names_add(chosen, event);
	}
	for (size_t i = 0; i < names.count; i++)
		names_add(&operands->known, names.items[i]);
}

/* An operand needs to be countable on only one kind of CPU. */
static bool check_operands(struct invocation *invocation, const struct operands *operands)
{
	for (size_t i = 0; i < invocation->operand_count; i++) {
		if (operands->each[i].resolved)
			continue;
		if (operands->each[i].problem)
			return error_set(&invocation->error, "%.200s cannot be counted: %s",
					 invocation->operands[i], operands->each[i].problem);
		return names_explain_miss(&operands->known, invocation->operands[i],
					  &invocation->error);
	}
	return true;
}

static void choose_vendor_encodings(const struct tables *tables, const struct audited_kind *kind,
				    struct named_events *chosen)
{
	struct encoding encodings[MAX_CANDIDATES];

	for_each_role(role) {
		size_t count = kind->known->row && role_info(role)->promised
				       ? tables_candidates(tables, kind->known->row->vendor, role,
							   encodings)
				       : 0;

		for (size_t i = 0; i < count; i++)
			names_add(chosen, (struct named_event){ .encoding = encodings[i] });
	}
}

static int compare_encodings(const void *a, const void *b)
{
	const struct named_event *first = a, *second = b;
	int order = encoding_compare(first->encoding, second->encoding);

	return order ? order : COMPARE(first->config1, second->config1);
}

static bool audits_whole_list(const struct invocation *invocation)
{
	return GIVEN(invocation, LIST) && !invocation->operand_count;
}

static void choose_events(struct invocation *invocation, struct audited_kind *kind,
			  struct operands *operands)
{
	const struct cpu *cpu = kind->cpus[0];
	struct named_events chosen = { 0 };

	if (invocation->operand_count) {
		choose_named(invocation, cpu, operands, &chosen);
	} else if (!GIVEN(invocation, LIST) && !GIVEN(invocation, ALL)) {
		choose_vendor_encodings(invocation->tables, kind, &chosen);
		/* For a vendor that no table knows, the kernel's driver is the only source. */
		if (!chosen.count)
			add_kernel_names(cpu, &chosen);
	}
	SORT(chosen.items, chosen.count, compare_encodings);
	if (audits_whole_list(invocation))
		names_add_list(&chosen, &invocation->list, cpu);
	if (GIVEN(invocation, ALL))
		add_kernel_names(cpu, &chosen);
	for (size_t i = 0; i < chosen.count; i++)
		audit_add_event(kind, chosen.items[i]);
}

static bool plan_audit(struct invocation *invocation, struct audit *audit)
{
	struct operands operands = { .each = arena_array(invocation->operand_count,
							 sizeof(struct operand)) };

	*audit = audit_begin(&invocation->verdict.results);
	for_each_kind(kind, audit)
		choose_events(invocation, kind, &operands);
	return !audit->kind_count || check_operands(invocation, &operands);
}

static void write_discoveries(const struct view *view, enum format format, const void *found)
{
	(format == FORMAT_json ? render_discovery_json : render_discovery_text)(view, found);
}

static void write_table(const struct view *view, enum format format, const void *table)
{
	(void)format;
	json_dumpf(table, view->out, JSON_INDENT(2));
	fputc('\n', view->out);
}

static enum status save_table(struct invocation *invocation, const struct discoveries *found)
{
	const json_t *table = draft_table(found->audit);

	if (table)
		return deliver(invocation, write_table, table) ? found->status : STATUS_USAGE;
	fputs("pmucheck: no event fits any role, so no table was written\n", stderr);
	return found->status == STATUS_PASS ? STATUS_UNMEASURED : found->status;
}

/*
 * The baseline is there to say why a CPU cannot count at all. What else it holds against the
 * tables' events is beside the point, since wrong tables are a reason to run `discover`.
 */
static void keep_blocking_findings(struct verdict *verdict, struct discoveries *found)
{
	struct cpuset blocked;
	size_t kept = 0;

	found->status = audit_status(found->audit);
	found->unmeasured = audit_unmeasured(found->audit);
	for_each_grid(grid, verdict)
		if (grid->cpu->presence != CPU_USABLE)
			cpuset_add(&found->unmeasured, grid->cpu->number);
	blocked = found->unmeasured;
	for_each_grid(grid, verdict)
		if (grid->cpu->presence == CPU_USABLE && pmu_is_dead(grid))
			cpuset_add(&blocked, grid->cpu->number);
	if (found->status == STATUS_PASS && cpuset_count(&found->unmeasured))
		found->status = STATUS_UNMEASURED;
	for_each_finding(each, &verdict->findings) {
		struct finding finding = *each;

		if (finding.cause->severity != SEVERITY_NOTE) {
			cpuset_intersect(&finding.cpus, &blocked);
			if (!cpuset_count(&finding.cpus) ||
			    finding.cause->code == CAUSE_INCONCLUSIVE)
				continue;
			cpuset_unite(&found->explained, &finding.cpus);
		}
		if (finding.cause->severity == SEVERITY_FAULT)
			found->status = STATUS_FAULT;
		verdict->findings.items[kept++] = finding;
	}
	verdict->findings.count = kept;
}

static enum status finish(struct invocation *invocation, struct discoveries *found)
{
	bool saved =
		!ARGUMENT(invocation, SAVE) ||
		write_to(invocation, (struct output){ ARGUMENT(invocation, SAVE), FORMAT_json },
			 write_verdict, &invocation->verdict);
	/* Standard output may be the table's. */
	bool silent = (GIVEN(invocation, OUTPUT) && stream_has_output(invocation, stdout)) ||
		      (GIVEN(invocation, QUIET) && invocation->format != FORMAT_json);

	keep_blocking_findings(&invocation->verdict, found);

	bool printed = silent ||
		       write_to(invocation, (struct output){ STANDARD_OUTPUT, invocation->format },
				write_discoveries, found);
	enum status status =
		GIVEN(invocation, OUTPUT) ? save_table(invocation, found) : found->status;

	return printed && saved ? status : STATUS_USAGE;
}

static enum status run_discover(struct invocation *invocation)
{
	struct evidence *evidence = &invocation->evidence;
	struct audit audit = { 0 };
	struct discoveries found = {
		.verdict = &invocation->verdict,
		.audit = &audit,
		.list = audits_whole_list(invocation) ? &invocation->list : NULL,
		.source = invocation->operand_count ? DISCOVERED_NAMED : DISCOVERED_KNOWN,
	};

	if (found.list || GIVEN(invocation, ALL))
		found.source = DISCOVERED_LISTED;
	if (ARGUMENT(invocation, SAVE) && !can_save(invocation, ARGUMENT(invocation, SAVE)))
		return STATUS_USAGE;
	evidence->request.checks = CHECK_BIT(CHECK_BASELINE);
	evidence->request.baseline_only = true;
	evidence->discovery = ARGUMENT(invocation, SAVE) ? discovery_begin(&found) : NULL;

	bool measured = sweep_and_judge(invocation) && plan_audit(invocation, &audit) &&
			sweep_events(invocation, &audit);

	return measured ? finish(invocation, &found) : STATUS_USAGE;
}

enum status show_discovery(struct invocation *invocation, struct saved *saved)
{
	struct audit audit = audit_begin(&saved->verdict.results);
	struct event_list list = { 0 };
	struct discoveries found = { .verdict = &saved->verdict, .audit = &audit };

	for (size_t i = 0; i < invocation->output_count; i++)
		if (invocation->outputs[i].format > FORMAT_json)
			error_set(&invocation->error,
				  "what `discover` saved can be shown only as text or JSON");
	if (error_is_set(&invocation->error) ||
	    !discovery_read(&found, &audit, &list, &saved->evidence, &invocation->error))
		return STATUS_USAGE;
	keep_blocking_findings(&saved->verdict, &found);
	return deliver(invocation, write_discoveries, &found) ? found.status : STATUS_USAGE;
}

const struct command discover_command = {
	.name = "discover",
	.operands = "[EVENT]...",
	.summary = "what events really count here, and whether every CPU agrees",
	.description =
		"Finds what each event counts on each CPU, names any CPU that differs from others "
		"of its kind, and picks the best event for each role. An EVENT is a name, an "
		"encoding or perf's terms. Without any, and without --all or --list, it tries "
		"every encoding known for this vendor. With -o it writes a table for --tables.",
	.example = "pmucheck discover 0xc0 0x11c4 -o new-core.json",
	.options = TAKES(CPUS) | TAKES(JOBS) | TAKES(TABLES) | TAKES(CORE) | TAKES(ALL) |
		   TAKES(LIST) | TAKES(PROBE) | TAKES(SAVE) | TAKES_VERDICT,
	.most_operands = MAX_LISTED_EVENTS,
	.text_or_json = true,
	.run = run_discover,
};
