#include "tables/builtin.h"

#include <stdlib.h>

const struct builtin_row *builtin_named(const struct builtin_row *rows, const char *name)
{
	while (rows->json && !text_equal(rows->name, name))
		rows++;
	return rows->json ? rows : NULL;
}

bool builtin_may_claim(const struct builtin_row *row, const struct identity *identity)
{
	for_each_in(claim, row->claims, row->claim_count)
		if (match_rank(claim, identity))
			return true;
	return false;
}

struct field builtin_open(const struct builtin_row *row)
{
	static const struct field list;
	static _Thread_local struct error error;

	return (struct field){ json_loads(row->json, JSON_REJECT_DUPLICATES, NULL), &list,
			       row->name ? row->name : "rr", .error = &error };
}

void builtin_close(struct field row)
{
	json_decref(row.json);
	if (!error_is_set(row.error))
		return;
	fprintf(stderr, "pmucheck: built-in table: %s\n", row.error->message);
	exit(status_exit_code(STATUS_USAGE));
}
