#include "tables/plan.h"

#include <string.h>

bool overrides_add_event(struct overrides *overrides, const char *text, struct arena *arena,
			 struct error *error)
{
	struct event_override override = { 0 };
	char *name = text_clean(arena, text);
	char *config = strrchr(name, '=');

	if (!config)
		return error_set(error, "expected [PMU/]ROLE=CONFIG, such as instructions=0xc0");
	if (overrides->event_count == MAX_EVENT_OVERRIDES)
		return error_set(error, "at most %d events can be given", MAX_EVENT_OVERRIDES);
	*config++ = '\0';
	if (strchr(name, '/'))
		override.pmu = strsep(&name, "/");
	int role = text_choose("role", name, role_names, ARRAY_SIZE(role_names), error);

	if (role < 0)
		return false;
	if (!encoding_parse(config, &override.encoding))
		return error_set(error, ENCODING_EXPECTED);
	override.role = role;
	overrides->events[overrides->event_count++] = override;
	return true;
}

const char *event_override_text(struct arena *arena, const struct event_override *override)
{
	return text_join(arena, override->pmu, "/",
			 arena_printf(arena, "%s=%s", role_names[override->role],
				      encoding_text(arena, override->encoding)));
}

bool event_override_applies(const struct event_override *override, const char *pmu)
{
	return !override->pmu || text_equal(override->pmu, pmu);
}

enum role plan_usual_ticks(enum arch arch)
{
	return arch == ARCH_X86_64 ? ROLE_CONDITIONAL : ROLE_BRANCHES;
}

static void take_row(struct plan *plan, const struct tables *tables, const struct core *core,
		     const char *pmu)
{
	plan->core = core->fallback ? NULL : core;
	plan->row = core;
	/* Encodings follow the PMU: a virtual machine on a Mac has Apple's cores and Arm's events.
	 */
	if (pmu && core->pmu_prefix && !text_starts(pmu, core->pmu_prefix))
		plan->row = tables_core_named(tables, core->otherwise, NULL);
	plan->ticks = plan->row->ticks;
	plan->quirks = core->quirks;
	for_each_role(role)
		if (plan->row->events[role])
			plan->events[role] = *plan->row->events[role];
}

static void override_event(struct plan *plan, const struct event_override *override, enum arch arch)
{
	if (override->role == ROLE_TICKS && plan->ticks == ROLE_NONE)
		plan->ticks = plan_usual_ticks(arch);
	enum role role = override->role == ROLE_TICKS ? plan->ticks : override->role;
	struct event *event = &plan->events[role];

	if (!event->id) {
		*event = event_for_role(role, override->encoding);
		event->inflated = role != plan->ticks;
	}
	event->encoding = override->encoding;
	event->standing = STANDING_PROVEN;
	plan->overridden[role] = true;
}

void plan_make(struct plan *plan, const struct tables *tables, const struct overrides *overrides,
	       const struct identity *identity, const char *pmu)
{
	const struct match *match = NULL;
	const struct core *core = overrides->core ? tables_core_named(tables, overrides->core, NULL)
						  : tables_core_for(tables, identity, &match);

	*plan = (struct plan){ .ticks = ROLE_NONE };
	if (core)
		take_row(plan, tables, core, pmu);
	for (size_t i = 0; match && i < QUIRK_COUNT; i++)
		plan->quirks.of[i] |= match->quirks.of[i];
	for (size_t i = 0; i < overrides->event_count; i++)
		if (event_override_applies(&overrides->events[i], pmu))
			override_event(plan, &overrides->events[i], identity->arch);
	for_each_role(role)
		if (overrides->required[role] ||
		    (overrides->required[ROLE_TICKS] && role == plan->ticks))
			plan->events[role].standing = STANDING_PROVEN;
}
