/* The reports and tables that commands read. */
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "os/host.h"
#include "tables/tables.h"

bool load_user_table(struct request *request, const char *path, struct error *error)
{
	if (request->table_count == MAX_USER_TABLES)
		return error_set(error, "at most %d tables can be given", MAX_USER_TABLES);
	size_t size;
	char *bytes = host_load_input(path, &size, error);
	json_t *document =
		bytes ? document_parse(bytes, size, TABLE_FORMAT, TABLE_VERSION, error) : NULL;

	free(bytes);
	if (!document || !table_check_keys(document, error))
		return error_in_file(error, path);
	/* Reports keep the name, and must not give away whose home the file was in. */
	request->tables[request->table_count++] =
		(struct user_table){ text_clean(basename(path)), document };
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
		return error_set(error, "its own tables and those of --tables come to more than %d",
				 MAX_USER_TABLES);
	/* The tables that it was measured with, given again, change nothing. */
	for (size_t i = has_same_tables(request, given) ? given->table_count : 0;
	     i < given->table_count; i++)
		request->tables[request->table_count++] = given->tables[i];
	request->required |= given->required;
	request->overrides.required |= given->overrides.required;
	request->strict |= given->strict;
	if (given->rr_version)
		request->rr_version = given->rr_version;
	return true;
}

/* --cpus narrows a report that is an operand. For `check --baseline` it belongs to the sweep. */
static bool choose_shown(struct cpuset *shown, const struct invocation *invocation,
			 struct evidence *evidence, struct error *error)
{
	const struct cpuset *measured = &evidence->request.cpus;
	bool narrowed = invocation->command->reads_reports && GIVEN(invocation, CPUS) &&
			!invocation->all_cpus;

	*shown = narrowed ? invocation->evidence.request.cpus : *measured;
	cpuset_for_each(cpu, shown)
		if (!cpuset_has(measured, cpu))
			return error_set(error, "--cpus: this report has no CPU %d; it has %.200s",
					 cpu, text_cpus(measured));
	return true;
}

bool saved_load(struct saved *saved, const struct invocation *invocation, const char *path,
		struct error *error)
{
	struct cpuset shown;
	size_t size;
	char *bytes = host_load_input(path, &size, error);

	*saved = (struct saved){ 0 };
	bool loaded = bytes && evidence_read(&saved->evidence, bytes, size, error);

	free(bytes);
	if (loaded && saved->evidence.discovery &&
	    (invocation->command != &show_command || GIVEN(invocation, CPUS)))
		loaded = error_set(
			error, "this is from `discover`; only `show` reads it, and without --cpus");
	if (!loaded || !lay_over(&saved->evidence.request, &invocation->evidence.request, error) ||
	    !choose_shown(&shown, invocation, &saved->evidence, error))
		return error_in_file(error, path);
	const struct request *request = &saved->evidence.request;
	const struct tables *tables =
		invocation->tables && !request->table_count && !request->overrides.core
			? invocation->tables
			: evidence_load_tables(&saved->evidence, error);

	/* The error names the table. Without --tables, that table came from the report. */
	if (!tables)
		return !GIVEN(invocation, TABLES) && error_in_file(error, path);
	judge(&saved->verdict, &saved->evidence, tables, &shown);
	return true;
}
