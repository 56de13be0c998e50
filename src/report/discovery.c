/* `discover` as text. */
#include "report/discovery.h"
#include "arch/arch.h"

#include <string.h>

#include "report/summary.h"
#include "tables/generic.h"

/* Without --verbose. A CPU that is broken outright differs in every exact event. */
#define MAX_EXPLAINED 5
#define MAX_ODD_FORMS 12
#define LONGEST_RESULT 10
/* The lines that a screen of 24 has left for the names of exact events. */
#define LINES_FOR_EXACT_NAMES 6

static void print_heading(const struct view *view, const struct audited_kind *kind)
{
	const struct cpu *cpu = kind->cpus[0];
	struct cpuset cpus = audit_cpus(kind);

	PRINT_WRAPPED(view->out, "", "%s (%s), %s: %s", text_cpus(&cpus),
		      cpu->pmu ? cpu->pmu->name : "no PMU",
		      kind->known->core ? kind->known->core->name : "unknown",
		      identity_text(&cpu->identity));
}

static void print_row(const struct view *view, const struct audited_kind *kind,
		      const struct audited_event *event)
{
	const char *words = audited_event_words(kind, event);
	const char *generic = generic_name(event->named.encoding.config);
	const char *name = generic ? generic : event->named.name;
	const char *config = event->named.problem ? "-"
			     : generic		  ? "generic"
						  : encoding_text(event->named.encoding);

	print_wrapped(view->out,
		      textf("  %-14s %-*s ", config, LONGEST_RESULT,
			    audit_result_names[event->found.result]),
		      text_join(text_join(name, ": ", words), "\n",
				oddities_words(event, view->verbose ? SIZE_MAX : MAX_ODD_FORMS)));
}

/* The events that have this result, as many as fit in so many bytes. */
static const char *examples_of(const struct audited_kind *kind, enum audit_result result,
			       size_t room)
{
	const char *list = "";

	for_each_audited(event, kind) {
		/* Of an event that was skipped, the reason says more than the name. */
		const char *problem = event->named.problem, *name = event->named.name;
		const char *example = problem ? problem
				      : name  ? name
					      : audited_event_operand(event);

		if (event->found.result != result || (problem && strstr(list, example)))
			continue;
		if (*list && strlen(list) + strlen(example) + strlen(", , ...") > room)
			return text_join(list, ", ", "...");
		list = text_join(list, ", ", example);
	}
	return list;
}

/* How many events have this result, and either what it means or which they are. */
static void print_total(const struct view *view, const struct audited_kind *kind,
			enum audit_result result, size_t lines)
{
	static const char *const meanings[AUDIT_RESULT_COUNT] = {
		[AUDIT_REPEATABLE] = "the same in every run, but no integer weights fit",
		[AUDIT_VARIES] = "not the same from run to run, like cycles or cache misses",
		[AUDIT_UNMOVED] = "no probe moves them, so they may or may not work",
	};
	size_t count = audit_total(kind, result);
	const char *lead =
		textf("  %-*s %4zu  ", LONGEST_RESULT, audit_result_names[result], count);
	/* A line that is wrapped may be only half full. */
	size_t room = (SCREEN_WIDTH - strlen(lead)) * (lines + 1) / 2;

	if (count)
		print_wrapped(view->out, lead,
			      meanings[result] ? meanings[result]
					       : examples_of(kind, result, room));
}

static void print_roles(const struct view *view, const struct audited_kind *kind, bool say_none)
{
	for (enum role role = 0; role <= ROLE_TICKS; role++) {
		const struct audited_event *best = audit_best(kind, role);

		if (role == ROLE_TICKS && !arch_has_rr(kind->cpus[0]->identity.arch))
			continue;
		if (best || (say_none && (role_is_basic(role) || role == ROLE_TICKS)))
			fprintf(view->out, "  best for %-21s %s\n", role_names[role],
				best ? encoding_text(best->named.encoding) : "none of these");
	}
}

static void print_kind(const struct view *view, const struct discoveries *found,
		       const struct audited_kind *kind)
{
	size_t kinds = found->audit->kind_count;
	size_t exact_lines = kinds <= 2 ? LINES_FOR_EXACT_NAMES / kinds : 1;
	bool totals_only = found->source == DISCOVERED_LISTED && !view->verbose;
	/* Most of a vendor's encodings are for its other cores. */
	bool fold_unmoved = found->source == DISCOVERED_KNOWN && !view->verbose;

	print_heading(view, kind);
	if (!kind->event_count) {
		fputs("  none of the events is for this PMU\n", view->out);
		return;
	}
	for (enum audit_result result = 0; result < AUDIT_RESULT_COUNT; result++) {
		if (totals_only || (fold_unmoved && result == AUDIT_UNMOVED))
			print_total(view, kind, result, result == AUDIT_EXACT ? exact_lines : 1);
		else
			for_each_audited(event, kind)
				if (event->found.result == result)
					print_row(view, kind, event);
	}
	if (!totals_only)
		print_roles(view, kind, found->source != DISCOVERED_NAMED);
}

static void print_disagreement(const struct view *view, const struct audited_kind *kind,
			       const struct audited_event *event, const char *lead,
			       const char *headline)
{
	const char *text = audited_event_operand(event);
	struct cpuset left = kind->measured;
	struct cpu_group group;

	if (event->named.name)
		text = textf("%s (%s)", event->named.name, text);
	text = textf("%s %s.", text, headline);
	while (next_cpu_group(kind, event, &left, &group))
		text = textf("%s\n%s: %s.", text, text_cpus(&group.cpus),
			     measurement_words(kind, group.measurement));
	text = text_join(text, "\n", discrepancy_words(kind, event));
	fputc('\n', view->out);
	print_wrapped(view->out, lead, text);
	if (event->found.result == AUDIT_DIFFERS)
		fprintf(view->out, "%*sAgain: %s\n", (int)strlen(lead), "",
			discrepancy_command(kind, event));
}

enum problem {
	PROBLEM_DIFFERS,
	PROBLEM_UNREAD,
	PROBLEM_UNEVEN,
	PROBLEM_COUNT
};

/* Explains up to `most` of the events that have it. Returns a sentence on all of them, or NULL. */
static const char *print_problems(const struct view *view, const struct audit *audit,
				  enum problem problem, size_t most)
{
	static const struct {
		const char *lead, *one, *many;
	} words[PROBLEM_COUNT] = {
		[PROBLEM_DIFFERS] = { "FAIL  ", "event differs", "events differ" },
		[PROBLEM_UNREAD] = { "STOP  ", "event could not be measured",
				     "events could not be measured" },
		[PROBLEM_UNEVEN] = { "note  ", "event is uneven", "events are uneven" },
	};
	struct cpuset all = { 0 };
	size_t count = 0;

	for_each_kind(kind, audit) {
		for_each_audited(event, kind) {
			struct cpuset cpus = { 0 };

			if (problem == PROBLEM_UNREAD)
				cpus = audit_unread_cpus(kind, event);
			else if (event->found.result ==
				 (problem == PROBLEM_DIFFERS ? AUDIT_DIFFERS : AUDIT_UNEVEN))
				cpus = audit_differing_cpus(kind, event);
			cpuset_unite(&all, &cpus);
			if (!cpuset_count(&cpus) || (++count > most && !view->verbose))
				continue;
			print_disagreement(
				view, kind, event, words[problem].lead,
				problem == PROBLEM_UNREAD
					? textf("was not measured on %s", text_cpus(&cpus))
					: audited_event_words(kind, event));
		}
	}
	if (!count)
		return NULL;
	return textf("%zu %s on %s%s.", count,
		     count == 1 ? words[problem].one : words[problem].many, text_cpus(&all),
		     problem == PROBLEM_UNEVEN ? ", which need not be a fault" : "");
}

/* How far like CPUs could be compared, and agree. NULL if there is nothing to say. */
static const char *agreement_words(const struct audit *audit)
{
	size_t exact = 0, disputed = 0;
	bool any_peers = false;
	const char *text = NULL;
	struct cpuset lone = { 0 };

	for_each_kind(kind, audit) {
		if (cpuset_count(&kind->measured) > 1) {
			any_peers = true;
			exact += audit_total(kind, AUDIT_EXACT);
			disputed +=
				audit_total(kind, AUDIT_DIFFERS) + audit_total(kind, AUDIT_UNEVEN);
		} else {
			cpuset_unite(&lone, &kind->measured);
		}
	}
	if (exact)
		text = textf("Like CPUs agree on %zu exact event%s.", exact, plural(exact));
	else if (any_peers && !disputed)
		text = "No event is exact, so the CPUs could not be compared.";
	if (cpuset_count(&lone))
		TEXT_ADD(text, " ", "%s had no like CPU to be compared with.", text_cpus(&lone));
	return text;
}

static void print_closing(const struct view *view, const struct discoveries *found)
{
	const char *skipped = found->list ? list_skipped_text(found->list) : NULL;
	const char *text = agreement_words(found->audit);
	struct cpuset unmeasured = found->unmeasured;

	for (enum problem problem = 0; problem < PROBLEM_COUNT; problem++) {
		/* In a whole list, a busy but healthy machine may have several of these. */
		bool brief = problem == PROBLEM_UNEVEN && found->source == DISCOVERED_LISTED;

		text = text_join(
			text, "\n",
			print_problems(view, found->audit, problem, brief ? 0 : MAX_EXPLAINED));
	}
	cpuset_subtract(&unmeasured, &found->explained);
	if (cpuset_count(&unmeasured))
		TEXT_ADD(text, "\n", "No event could be measured on %s.", text_cpus(&unmeasured));
	if (!text)
		return;
	if (summary_other_cpus(found->verdict, false))
		text = textf("%s\nNot checked: %s.", text,
			     summary_other_cpus(found->verdict, false));
	if (skipped)
		text = textf("%s\nLeft out: %s.", text, skipped);
	if (!view->verbose && found->source == DISCOVERED_LISTED)
		text = text_join(text, "\n", "--verbose shows what each event counts.");
	fputc('\n', view->out);
	print_wrapped(view->out, "", text);
}

void render_discovery_text(const struct view *view, const struct discoveries *found)
{
	size_t parts = 0;

	for_each_kind(kind, found->audit) {
		if (kind_is_shown(found, kind)) {
			fputs(parts++ ? "\n" : "", view->out);
			print_kind(view, found, kind);
		}
	}
	for_each_finding(finding, &found->verdict->findings) {
		if (finding->cause->severity != SEVERITY_NOTE) {
			fputs(parts++ ? "\n" : "", view->out);
			print_finding(view, finding, DEPTH_REMEDY);
		}
	}
	print_closing(view, found);
}
