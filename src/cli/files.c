/* The files that commands read and write. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "os/host.h"

void print_error(const struct error *error)
{
	struct arena arena = { 0 };

	fprintf(stderr, "pmucheck: %s\n", text_clean(&arena, error->message));
	arena_free(&arena);
}

static bool is_standard(const char *path)
{
	return !path || !strcmp(path, "-");
}

static bool blame_file(struct error *error, const char *path)
{
	return error_prefix(error, "%s", is_standard(path) ? "standard input" : path);
}

static char *load(const char *path, size_t *size, struct error *error)
{
	char *bytes;
	int result = host_load(path, &bytes, size);

	if (result == -EFBIG)
		error_set(error, "larger than the limit of %d MiB", MAX_FILE_SIZE >> 20);
	else if (result)
		error_set(error, "%s", strerror(-result));
	return bytes;
}

bool load_user_table(struct request *request, struct arena *arena, const char *path,
		     struct error *error)
{
	if (request->table_count == MAX_USER_TABLES)
		return error_set(error, "at most %d tables can be given", MAX_USER_TABLES);
	size_t size;
	char *bytes = load(path, &size, error);
	json_t *document =
		bytes ? document_parse(bytes, size, TABLE_FORMAT, TABLE_VERSION, error) : NULL;
	/* Reports keep the name, and must not give away whose home the file was in. */
	const char *name = strrchr(path, '/');

	free(bytes);
	if (!document)
		return blame_file(error, path);
	request->tables[request->table_count++] =
		(struct user_table){ text_clean(arena, name ? name + 1 : path), document };
	return true;
}

static bool has_same_tables(const struct request *a, const struct request *b)
{
	bool same = a->table_count == b->table_count;

	for (size_t i = 0; same && i < a->table_count; i++)
		same = json_equal(a->tables[i].document, b->tables[i].document);
	return same;
}

static bool lay_over(struct request *request, const struct request *given, struct error *error)
{
	if (request->table_count + given->table_count > MAX_USER_TABLES)
		return error_set(error, "with its own, more than %d tables", MAX_USER_TABLES);
	/* The tables that it was measured with, given again, change nothing. */
	for (size_t i = has_same_tables(request, given) ? given->table_count : 0;
	     i < given->table_count; i++) {
		request->tables[request->table_count++] = given->tables[i];
		json_incref(given->tables[i].document);
	}
	for_each_check(check)
		request->required[check] |= given->required[check];
	for (enum role role = 0; role <= ROLE_TICKS; role++)
		request->overrides.required[role] |= given->overrides.required[role];
	if (given->rr_version)
		request->rr_version = given->rr_version;
	return true;
}

bool saved_load(struct saved *saved, const struct invocation *invocation, const char *path,
		struct error *error)
{
	size_t size;
	char *bytes = load(path, &size, error);

	*saved = (struct saved){ 0 };
	bool loaded = bytes && evidence_read(&saved->evidence, bytes, size, error);

	free(bytes);
	if (!loaded || !lay_over(&saved->evidence.request, &invocation->evidence.request, error))
		return blame_file(error, path);
	/* The error names its table, which the report is to blame for only if it brought it along.
	 */
	if (!evidence_load_tables(&saved->evidence, &saved->tables, error))
		return !GIVEN(invocation, TABLES) && blame_file(error, path);
	judge(&saved->verdict, &saved->evidence, &saved->tables);
	return true;
}

void saved_free(struct saved *saved)
{
	verdict_free(&saved->verdict);
	tables_free(&saved->tables);
	evidence_free(&saved->evidence);
}

bool check_saved(struct invocation *invocation, const char *path, int result)
{
	return !result ||
	       error_set(&invocation->error, "cannot write %.256s: %s", path, strerror(-result));
}

bool can_save(struct invocation *invocation, const char *path)
{
	return is_standard(path) || check_saved(invocation, path, host_can_save(path));
}

const struct view *page_open(struct page *page, struct invocation *invocation, const char *path)
{
	page->view = (struct view){ .out = text_open(&page->stream),
				    .arena = &invocation->arena,
				    .verbose = GIVEN(invocation, VERBOSE),
				    .colour = is_standard(path) && host_wants_colour(stdout) };
	return &page->view;
}

bool page_save(struct page *page, struct invocation *invocation, const char *path)
{
	const char *text = text_close(&invocation->arena, &page->stream);

	if (!is_standard(path))
		return check_saved(invocation, path,
				   host_save(path, text, page->stream.length, true));
	fputs(text, stdout);
	return true;
}

bool page_deliver(struct page *page, struct invocation *invocation)
{
	if (!GIVEN(invocation, QUIET) || invocation->output || invocation->format != FORMAT_text)
		return page_save(page, invocation, invocation->output);
	text_close(&invocation->arena, &page->stream);
	return true;
}

void infer_format(struct invocation *invocation)
{
	const char *extension = invocation->output ? strrchr(invocation->output, '.') : NULL;
	int format = text_index(extension, format_extensions, command_formats(invocation->command));

	if (format >= 0 && !GIVEN(invocation, FORMAT))
		invocation->format = format;
}

enum status deliver_verdict(struct invocation *invocation, const struct verdict *verdict)
{
	struct page page;

	infer_format(invocation);
	renderers[invocation->format](page_open(&page, invocation, invocation->output), verdict);
	return page_deliver(&page, invocation) ? outcome_status(verdict->outcome) : STATUS_USAGE;
}
