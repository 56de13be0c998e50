/* A stranger's report, as `show` and `compare` take it. */
#include "fuzz.h"

/* Parsing data/ takes longer than judging, so it is done once where the report changes nothing. */
static void judge_report(const struct evidence *evidence)
{
	static struct tables embedded;
	struct tables own = { 0 };
	struct error error = { 0 };

	if (!evidence->request.table_count && !evidence->request.overrides.core) {
		REQUIRE(embedded.core_count || tables_load(&embedded, &error));
		judge_and_render(evidence, &embedded);
	} else if (evidence_load_tables(evidence, &own, &error)) {
		judge_and_render(evidence, &own);
	}
	tables_free(&own);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct evidence evidence;
	struct error error = { 0 };

	if (evidence_read(&evidence, (const char *)data, size, &error))
		judge_report(&evidence);
	else
		REQUIRE(error_is_set(&error));
	evidence_free(&evidence);
	return 0;
}
