/* What `identify` prints: CPUs, PMUs and the table rows that apply. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "evidence/parts.h"
#include "report/summary.h"

#define SAMPLING_CHECK "precise-sampling"

/* An empty value prints nothing. */
static void print_row(const struct view *view, const char *name, const char *value)
{
	print_wrapped(view->out, textf("  %-24s", name), value ? value : "");
}

static void print_kind(const struct view *view, const struct kind *kind)
{
	const struct cpu *cpu = kind->first;
	const struct core_events *core = &kind->core;
	struct cpuset cpus = { 0 };

	for_each_in(grid, kind->members, kind->member_count)
		cpuset_add(&cpus, (*grid)->cpu->number);
	print_wrapped(view->out, "", text_cpus(&cpus));
	print_row(view, "core", grid_core_name(kind->members[0]));
	print_row(view, "identity", identity_text(&cpu->identity));
	print_row(view, "brand", cpu->identity.brand + strspn(cpu->identity.brand, " "));
	print_row(view, "PMU",
		  cpu->pmu ? textf("%s, type %u", cpu->pmu->name, cpu->pmu->type) : "none");
	print_row(view, "CPUID advertises",
		  cpu->advertised.number ? counters_text(cpu->advertised) : NULL);
	print_row(view, "events from",
		  core->row && core->row != core->core ? core->row->name : NULL);
	for_each_event(event, core)
		if (event->id)
			print_row(view, event->name,
				  textf("%-14s %s%s", encoding_text(event->encoding),
					standing_names[event->standing],
					event->role == core->ticks ? ", rr's ticks" : ""));
	if (!core->native)
		return;
	for_each_in(erratum, core->native->errata, core->native->erratum_count)
		print_row(view, erratum == core->native->errata ? "errata" : "",
			  text_join(erratum->ids, ": ", erratum->effect.note));
}

static bool samples_precisely(const char *pmu)
{
	return text_equal(pmu, "ibs_op") || text_starts(pmu, "arm_spe");
}

static const char *final_number(const char *name)
{
	const char *number = strchr(name, '\0');

	while (number > name && isdigit((unsigned char)number[-1]))
		number--;
	return number;
}

static bool is_next_instance(const char *name, const char *next)
{
	const char *number = final_number(name);

	return *number && text_equal(next, textf("%.*s%lu", (int)(number - name), name,
						 strtoul(number, NULL, 10) + 1));
}

/* "msr, uncore_cha_0 to 55": either those that a check uses, or the rest. */
static const char *folded_names(struct lines pmus, bool used)
{
	const char *list = NULL;

	for (size_t first = 0, last = 0; first < pmus.count; first = ++last) {
		while (last + 1 < pmus.count &&
		       is_next_instance(pmus.items[last], pmus.items[last + 1]))
			last++;
		if (used == samples_precisely(pmus.items[first]))
			list = text_join(
				list, ", ",
				text_join(pmus.items[first], " to ",
					  last > first ? final_number(pmus.items[last]) : NULL));
	}
	return list;
}

static void print_text(const struct view *view, const struct verdict *verdict, struct lines others)
{
	const char *used = folded_names(others, true);

	for (size_t i = 0; i < verdict->results.kind_count; i++) {
		fputs(i ? "\n" : "", view->out);
		print_kind(view, verdict->results.kinds[i]);
	}
	fputs(others.count ? "\nOther PMUs\n" : "", view->out);
	print_row(view, "used by a check", used ? textf("%s (" SAMPLING_CHECK ")", used) : NULL);
	print_row(view, "not checked", folded_names(others, false));
}

static json_t *json_other_pmus(struct lines others)
{
	json_t *array = json_array();

	for (size_t i = 0; i < others.count; i++)
		JSON_APPEND(
			array, { "name", json_string(others.items[i]) },
			{ "used_by",
			  json_text(samples_precisely(others.items[i]) ? SAMPLING_CHECK : NULL) });
	return array;
}

void render_identity(const struct view *view, enum format format, const struct verdict *verdict,
		     struct lines other_pmus)
{
	if (format != FORMAT_json) {
		print_text(view, verdict, other_pmus);
		return;
	}
	print_json(view->out,
		   JSON_OBJECT({ "format", json_string("pmucheck-identity") },
			       { "version", json_integer(1) },
			       { "pmus", json_pmus(verdict, false) },
			       { "other_pmus", json_other_pmus(other_pmus) },
			       { "cpus", json_cpus(verdict, false) },
			       { "machine", machine_write(&verdict->evidence->machine) }));
}
