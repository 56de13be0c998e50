/* What `discover` prints, and the table that it drafts. */
#ifndef PMUCHECK_REPORT_DISCOVERY_H
#define PMUCHECK_REPORT_DISCOVERY_H

#include "judge/discover.h"
#include "report/report.h"

struct discoveries {
	const struct verdict *verdict;
	const struct discovery *kinds;
	size_t count;
};

json_t *json_weights(const int *weights);
void render_discovery_text(const struct view *view, const struct discoveries *found);
void render_discovery_json(const struct view *view, const struct discoveries *found);
/* False, with nothing printed, if no event fits any role. */
bool render_discovery_table(const struct view *view, const struct discoveries *found);

#endif
