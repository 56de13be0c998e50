#include "cli/command.h"
#include "report/comparison.h"

/* One report at a time, so that memory does not grow with their size. */
static bool add_report(struct fleet *fleet, const struct invocation *invocation, const char *path,
		       const struct verdict *baseline)
{
	BLOCK_ARENA(report);
	struct error error = { 0 };
	struct saved saved;

	if (!saved_load(&saved, invocation, path, &error)) {
		print_error(&error);
		return false;
	}
	const char *label = saved.evidence.label;

	arena_use(report.outer);
	fleet_add(fleet, (struct machine_name){ label ? label : path, label ? path : NULL },
		  baseline, &saved.verdict);
	return true;
}

static void write_fleet(const struct view *view, enum format format, const void *fleet)
{
	(format == FORMAT_json ? render_fleet_json : render_fleet_text)(view, fleet);
}

static enum status run_compare(struct invocation *invocation)
{
	struct fleet fleet = fleet_begin();
	struct saved baseline;
	bool no_errors = true;

	if (ARGUMENT(invocation, BASELINE) && !baseline_load(&baseline, invocation))
		return STATUS_USAGE;
	/* One bad file must not hide the rest of the rack, nor let it pass. */
	for_each_in(path, invocation->operands, invocation->operand_count)
		no_errors &= add_report(&fleet, invocation, *path,
					ARGUMENT(invocation, BASELINE) ? &baseline.verdict : NULL);
	fleet_sort(&fleet);
	if ((fleet.machines && !deliver(invocation, write_fleet, &fleet)) || !no_errors)
		return STATUS_USAGE;
	return ARGUMENT(invocation, BASELINE) ? baseline_status(invocation, &fleet)
					      : outcome_status(fleet.outcome);
}

const struct command compare_command = {
	.name = "compare",
	.operands = "FILE...",
	.summary = "find the machines that differ, or what got worse since a baseline",
	.description = "Sorts saved reports into groups of identical machines, says how each group "
		       "differs from the largest, and exits with the worst verdict. With "
		       "--baseline it says how each report differs from that one, and exits 1 only "
		       "if something got worse.",
	.example = "pmucheck compare node*.json",
	.options = TAKES(BASELINE) | TAKES(REQUIRE) | TAKES(STRICT) | TAKES(TABLES) |
		   TAKES(RR_VERSION) | TAKES_VERDICT,
	.least_operands = 1,
	.most_operands = SIZE_MAX,
	.text_or_json = true,
	.reads_reports = true,
	.run = run_compare,
};
