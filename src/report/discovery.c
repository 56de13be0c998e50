#include "report/discovery.h"

#include "judge/solve.h"
#include "report/summary.h"

static const char *const steadiness_names[STEADINESS_COUNT] = { "steady", "inflated", "uneven",
								"unexplained", "unread" };

static const char *meaning_words(struct arena *arena, const struct discovered *found,
				 enum arch arch)
{
	switch (found->steadiness) {
	case UNEVEN:
		return "differs between these CPUs";
	case UNEXPLAINED:
		return "fits no whole weights";
	case UNREAD:
		return arena_printf(arena, "could not be read (%s)", found->problem);
	default:
		return arena_printf(arena, "counts %s",
				    weights_words(arena, found->event.weights, arch));
	}
}

static const struct discovered *best_for(const struct discovery *kind, enum role name)
{
	enum role role = name == ROLE_TICKS ? kind->ticks : name;

	return role < ROLE_COUNT ? kind->best[role] : NULL;
}

static void print_kind(const struct view *view, const struct discovery *kind, enum arch arch)
{
	struct arena *arena = view->arena;
	const struct cpu *cpu = kind->first->cpu;

	print_wrapped(view->out, "",
		      arena_printf(arena, "%s (%s), %s: %s", text_cpus(arena, &kind->cpus),
				   cpu->pmu ? cpu->pmu->name : "no PMU", cpu_core_word(kind->first),
				   identity_text(arena, &cpu->identity)));
	for (size_t i = 0; i < kind->event_count; i++) {
		const struct discovered *found = &kind->events[i];

		print_wrapped(view->out,
			      arena_printf(arena, "  %-14s %-12s",
					   encoding_text(arena, found->event.encoding),
					   steadiness_names[found->steadiness]),
			      meaning_words(arena, found, arch));
	}
	for (enum role role = 0; role <= ROLE_TICKS; role++) {
		const struct discovered *best = best_for(kind, role);

		fprintf(view->out, "  best for %-21s %s\n", role_names[role],
			best ? encoding_text(arena, best->event.encoding) : "none");
	}
}

void render_discovery_text(const struct view *view, const struct discoveries *found)
{
	const struct verdict *verdict = found->verdict;

	for (size_t i = 0; i < found->count; i++) {
		fputs(i ? "\n" : "", view->out);
		print_kind(view, &found->kinds[i], verdict->evidence->machine.arch);
	}
	for (size_t i = 0; i < verdict->finding_count; i++) {
		if (verdict->findings[i].cause->severity != SEVERITY_NOTE) {
			fputs(i || found->count ? "\n" : "", view->out);
			print_finding(view, &verdict->findings[i], DEPTH_REMEDY);
		}
	}
}

json_t *json_weights(const int *weights)
{
	json_t *object = json_object();

	for_each_class(class)
		if (weights[class] != WEIGHT_UNKNOWN)
			json_object_set_new(object, class_names[class],
					    json_integer(weights[class]));
	return object;
}

static json_t *json_kind(struct arena *arena, const struct discovery *kind, enum arch arch)
{
	json_t *events = json_array(), *best = json_object();

	for (size_t i = 0; i < kind->event_count; i++) {
		const struct discovered *found = &kind->events[i];

		json_array_append_new(
			events,
			JSON_OBJECT(
				{ "config",
				  json_string(encoding_text(arena, found->event.encoding)) },
				{ "steadiness", json_string(steadiness_names[found->steadiness]) },
				{ "meaning", json_string(meaning_words(arena, found, arch)) },
				{ "weights",
				  json_or_null(found->steadiness <= INFLATED
						       ? json_weights(found->event.weights)
						       : NULL) }));
	}
	for (enum role role = 0; role <= ROLE_TICKS; role++)
		if (best_for(kind, role))
			json_object_set_new(best, role_names[role],
					    json_string(encoding_text(
						    arena, best_for(kind, role)->event.encoding)));
	return JSON_OBJECT(
		{ "pmu", json_text(cpu_pmu_name(kind->first->cpu)) },
		{ "core", json_text(kind->first->plan.core ? kind->first->plan.core->name : NULL) },
		{ "cpus", json_cpu_array(&kind->cpus) }, { "events", events }, { "best", best });
}

void render_discovery_json(const struct view *view, const struct discoveries *found)
{
	json_t *kinds = json_array();

	for (size_t i = 0; i < found->count; i++)
		json_array_append_new(kinds, json_kind(view->arena, &found->kinds[i],
						       found->verdict->evidence->machine.arch));
	print_json(view->out,
		   JSON_OBJECT({ "format", json_string("pmucheck-discovery") },
			       { "version", json_integer(1) }, { "pmus", kinds },
			       { "findings", json_findings(view->arena, found->verdict) }));
}
