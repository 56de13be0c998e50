/* A stranger's table, as in `show --tables`, over the reports that $FUZZ_REPORTS matches. */
#include <glob.h>

#include "fuzz.h"
#include "os/host.h"

static struct evidence reports[8];
static size_t report_count;

static void load_reports(void)
{
	static struct arena lasting;
	struct arena *callers = arena_use(&lasting);
	const char *pattern = getenv("FUZZ_REPORTS");
	glob_t found;

	REQUIRE(pattern && !glob(pattern, 0, NULL, &found));
	REQUIRE(found.gl_pathc <= ARRAY_SIZE(reports));
	for (; report_count < found.gl_pathc; report_count++) {
		struct error error = { 0 };
		char *bytes;
		size_t size;

		REQUIRE(!host_load(found.gl_pathv[report_count], &bytes, &size));
		REQUIRE(evidence_read(&reports[report_count], bytes, size, &error));
		free(bytes);
	}
	globfree(&found);
	arena_use(callers);
}

static void judge_with(json_t *document)
{
	struct error error = { 0 };
	struct tables *tables = tables_load();

	if (tables_add(tables, document, &error))
		for (size_t i = 0; i < report_count; i++)
			judge_and_render(&reports[i], tables);
	else
		REQUIRE(error_is_set(&error));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	BLOCK_ARENA(arena);
	struct error error = { 0 };
	json_t *document =
		document_parse((const char *)data, size, TABLE_FORMAT, TABLE_VERSION, &error);

	if (!report_count)
		load_reports();
	if (document)
		judge_with(document);
	else
		REQUIRE(error_is_set(&error));
	return 0;
}
