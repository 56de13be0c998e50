#include "cli/command.h"
#include "os/host.h"

static void print_summary(struct invocation *invocation, enum format format, const char *path)
{
	if (write_to(invocation, (struct output){ STANDARD_OUTPUT, format }, write_verdict,
		     &invocation->verdict) &&
	    !host_stream_leads_to(stderr, path))
		fprintf(stderr,
			"\npmucheck: saved %s\nPaste the summary into your bug report, and attach "
			"that file.\n",
			text_clean(path));
}

static enum status run_report(struct invocation *invocation)
{
	bool has_files = GIVEN(invocation, OUTPUT);
	const char *path = has_files ? output_in(invocation, FORMAT_json) : NULL;

	/* Progress must not land in the summary either. */
	if (!has_files)
		invocation->outputs->format = FORMAT_json;
	if (invocation->evidence.request.level == LEVEL_FULL)
		protect_long_run(invocation);
	if ((!path && !can_save(invocation, "pmucheck-report")) || !choose_checks(invocation) ||
	    !sweep_and_judge(invocation) ||
	    (has_files && deliver_verdict(invocation, &invocation->verdict) == STATUS_USAGE))
		return STATUS_USAGE;
	/* The readings are saved whatever else was asked for. */
	if (!path)
		path = save_under_new_name(invocation, &invocation->error);
	if (!path)
		return STATUS_USAGE;
	if (!GIVEN(invocation, QUIET) && !(has_files && stream_has_output(invocation, stdout)))
		print_summary(invocation,
			      GIVEN(invocation, FORMAT) ? invocation->format : FORMAT_markdown,
			      path);
	return STATUS_PASS;
}

const struct command report_command = {
	.name = "report",
	.summary = "test, save every reading, and print a summary for a bug report",
	.description =
		"Runs the same checks as `pmucheck check`, saves every reading in one JSON "
		"file, and prints a Markdown summary to paste into an issue. The file holds "
		"no host or user name. Unless -o names it, it gets a new name in this directory. "
		"Exits 0 once the file is saved, even if a counter is wrong.",
	.example = "pmucheck report -o node7.json --label node7",
	.options = TAKES_SWEEP | TAKES_CHECKS | TAKES_OUTPUT | TAKES(VERBOSE),
	.run = run_report,
};
