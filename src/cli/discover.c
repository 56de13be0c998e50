#include "cli/command.h"
#include "report/discovery.h"

static bool take_candidates(struct invocation *invocation)
{
	struct request *request = &invocation->evidence.request;

	for (size_t i = 0; i < invocation->operand_count; i++) {
		struct encoding encoding;

		if (!encoding_parse(invocation->operands[i], &encoding))
			return error_set(&invocation->error, "'%.64s': " ENCODING_EXPECTED,
					 invocation->operands[i]);
		encodings_add(request->candidates, &request->candidate_count, encoding);
	}
	return true;
}

static enum status save_table(struct invocation *invocation, const struct discoveries *found,
			      enum status status)
{
	struct page page;

	if (render_discovery_table(page_open(&page, invocation, invocation->output), found))
		return page_save(&page, invocation, invocation->output) ? status : STATUS_USAGE;
	text_close(&invocation->arena, &page.stream);
	fflush(stdout);
	fputs("pmucheck: no event fits any role, so no table was written\n", stderr);
	return status == STATUS_PASS ? STATUS_UNMEASURED : status;
}

static enum status run_discover(struct invocation *invocation)
{
	struct request *request = &invocation->evidence.request;
	struct discoveries found = { .verdict = &invocation->verdict };
	struct page page;

	request->checks[CHECK_BASELINE] = request->checks[CHECK_DISCOVER] = true;
	if (!take_candidates(invocation) || !sweep_and_judge(invocation))
		return STATUS_USAGE;
	found.kinds = discover(&invocation->verdict, &found.count);
	/* With "-o -", standard output is the table's. */
	if (!text_equal(invocation->output, "-") &&
	    (!GIVEN(invocation, QUIET) || invocation->format == FORMAT_json)) {
		page_open(&page, invocation, NULL);
		(invocation->format == FORMAT_json ? render_discovery_json
						   : render_discovery_text)(&page.view, &found);
		page_save(&page, invocation, NULL);
	}
	enum status status = outcome_status(invocation->verdict.outcome);

	return invocation->output ? save_table(invocation, &found, status) : status;
}

const struct command discover_command = {
	.name = "discover",
	.operands = "[CONFIG]...",
	.summary = "what raw events really count here; drafts a table row",
	.description = "Solves for what each raw event counts, and picks the best for each role. "
		       "Without a CONFIG it tries every encoding known for this vendor. With -o it "
		       "writes a table for --tables.",
	.example = "pmucheck discover 0xc0 0x11c4 -o new-core.json",
	.options = TAKES(CPUS) | TAKES(JOBS) | TAKES(TABLES) | TAKES(CORE) | TAKES_OUTPUT,
	.most_operands = MAX_CANDIDATES,
	.text_or_json = true,
	.run = run_discover,
};
