#include <errno.h>
#include <string.h>

#include "cli/command.h"
#include "os/host.h"

#define MAX_TRIES 10000

/* Named by the time, and never over an earlier report. Returns the name. */
static const char *save_under_new_name(struct invocation *invocation, struct page *page)
{
	struct arena *arena = &invocation->arena;
	const char *text = text_close(arena, &page->stream), *time = invocation->evidence.time;
	const char *stem = arena_printf(arena, "pmucheck-report-%.4s%.2s%.2s-%.2s%.2s%.2s", time,
					time + 5, time + 8, time + 11, time + 14, time + 17);
	const char *path = NULL;
	int result = -EEXIST;

	for (int number = 1; result == -EEXIST && number <= MAX_TRIES; number++) {
		path = number == 1 ? arena_printf(arena, "%s.json", stem)
				   : arena_printf(arena, "%s-%d.json", stem, number);
		result = host_save(path, text, page->stream.length, false);
	}
	return check_saved(invocation, path, result) ? path : NULL;
}

static enum status run_report(struct invocation *invocation)
{
	const char *path = invocation->output;
	struct page page;

	if ((!path && !can_save(invocation, "pmucheck-report")) || !choose_checks(invocation) ||
	    !sweep_and_judge(invocation))
		return STATUS_USAGE;
	render_json(page_open(&page, invocation, path), &invocation->verdict);
	if (!path)
		path = save_under_new_name(invocation, &page);
	else if (!page_save(&page, invocation, path))
		path = NULL;
	if (!path)
		return STATUS_USAGE;
	if (GIVEN(invocation, QUIET) || !strcmp(path, "-"))
		return STATUS_PASS;
	renderers[GIVEN(invocation, FORMAT) ? invocation->format : FORMAT_markdown](
		page_open(&page, invocation, NULL), &invocation->verdict);
	page_save(&page, invocation, NULL);
	fflush(stdout);
	fprintf(stderr,
		"\npmucheck: saved %s\nPaste the summary into your bug report, and attach that "
		"file.\n",
		text_clean(&invocation->arena, path));
	return STATUS_PASS;
}

const struct command report_command = {
	.name = "report",
	.summary = "sweep, save the evidence, and print a summary for a bug report",
	.description =
		"Sweeps, saves all the evidence as one JSON file, and prints a Markdown summary. "
		"The file holds no host or user name. Without -o it gets a new name in this "
		"directory. Exits 0 once the file is saved, whatever the verdict.",
	.example = "pmucheck report -o node7.json --label node7",
	.options = TAKES_SWEEP | TAKES_CHECKS | TAKES_OUTPUT,
	.run = run_report,
};
