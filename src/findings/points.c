/* Wrong points in words. One fault gives one draft, however many points and events it spoils. */
#include <inttypes.h>
#include <string.h>

#include "arch/arch.h"
#include "findings/drafts.h"
#include "findings/location.h"
#include "results/words.h"

/* An error is rare if it spoils at most one window in so many. */
#define RARE 100

static const char *ordinal_suffix(int number)
{
	static const char *const suffixes[] = { "th", "st", "nd", "rd" };

	return number % 10 > 3 || number % 100 / 10 == 1 ? "th" : suffixes[number % 10];
}

/* A value as a report's "where" names it, and in words. */
struct named_value {
	const char *name, *words;
};

static struct named_value name_counter(int bit)
{
	int place = bit - FIRST_BY_ORDER;

	if (place >= 0)
		return (struct named_value){ textf("counter-opened=%d", place),
					     textf("on the counter opened %d%s", place,
						   ordinal_suffix(place)) };
	if (bit > 32)
		return (struct named_value){ textf("fixed-counter=%d", bit - 33),
					     textf("on fixed counter %d", bit - 33) };
	return (struct named_value){ textf("counter=%d", bit - 1),
				     textf("on counter %d", bit - 1) };
}

static struct named_value name_value(struct drafts *drafts, const struct location *location,
				     enum value_kind kind, int bit)
{
	const struct probe *probes = drafts->evidence->probes;

	switch (kind) {
	case VALUE_CONDITION:
		return bit == CONDITION_SAMPLING
			       ? (struct named_value){ "period",
						       "whenever the event had a sampling period" }
			       : (struct named_value){ condition_info[bit].name,
						       condition_info[bit].words };
	case VALUE_COUNTER:
		return name_counter(bit);
	case VALUE_FEATURE:
		return (struct named_value){ textf("feature=%s", feature_names[bit]),
					     textf("in code with %s", feature_info[bit].words) };
	case VALUE_FORM:
		return (struct named_value){ forms_where(&location->forms),
					     forms_words(&location->forms) };
	case VALUE_TRIAL:
		return (struct named_value){ textf("trial=%s", trial_info[bit].name),
					     trial_info[bit].words };
	default:
		return (struct named_value){ textf("probe=%s", text_file_name(probes[bit].name)),
					     textf("on the probe %s", probes[bit].name) };
	}
}

static struct named_value name_location(struct drafts *drafts, const struct location *location)
{
	struct named_value all = { "", location->only_soak && location->intermittent
					       ? "now and then in a soak"
					       : "" };
	const char *places = "";

	for (size_t i = 0; i < location->count; i++) {
		struct named_value place = { "", "" };

		for (enum value_kind kind = 0; kind < VALUE_KINDS; kind++) {
			for (uint64_t left = location->places[i].of[kind]; left; left &= left - 1) {
				struct named_value value =
					name_value(drafts, location, kind, __builtin_ctzll(left));

				place = (struct named_value){
					text_join(place.name, " ", value.name),
					text_join(place.words, kind == VALUE_COUNTER ? ", " : " ",
						  value.words)
				};
			}
		}
		all.name = text_join(all.name, " | ", place.name);
		places = strstr(places, place.words) ? places
						     : text_join(places, ", and ", place.words);
	}
	all.words = text_join(all.words, ", ", places);
	return all;
}

static uint64_t values_of(const struct location *location, enum value_kind kind)
{
	uint64_t values = 0;

	for (size_t i = 0; i < location->count; i++)
		values |= location->places[i].of[kind];
	return values;
}

/* What the place of a miscount points to. The remedy names it as a suspect. */
static const char *suspect(const struct drafts *drafts, const struct location *location,
			   const struct cell *cell, bool low)
{
	uint64_t conditions = values_of(location, VALUE_CONDITION),
		 trials = values_of(location, VALUE_TRIAL);

	if (conditions & WITH(SLEEP) && low)
		return "after-sleep";
	if (conditions &
		    (WITH(SLEEP) | WITH(TRACED) | WITH(FORK) | WITH(MIGRATION) | WITH(INHERITED)) ||
	    trials >> TRIAL_FOLLOWING & 1)
		return "context-switch";
	if (conditions & WITH(SIBLING))
		return "busy-sibling";
	if ((trials >> TRIAL_PAST_32_BITS | trials >> TRIAL_CARRY) & 1)
		return "past-32-bits";
	if (trials >> TRIAL_LOCKED & 1)
		return !low && drafts->grid->kind->core.quirks.of[QUIRK_SPEC_LOCK_MAP] ? "zen-locks"
										       : NULL;
	return !low && !error_power(&location->example->comparison) && cell->check == CHECK_SOAK &&
			       cell->wrong_windows <= cell->windows / RARE &&
			       text_equal(drafts->grid->cpu->identity.vendor, "GenuineIntel")
		       ? "rare-on-intel"
		       : NULL;
}

/* None of them describes the miscount, or it would be explained; but one may be its cause. */
static const char *errata_words(struct drafts *drafts, const struct event *event)
{
	const struct core *row = drafts->grid->kind->core.native;
	const char *ids = NULL;

	for (size_t i = 0; row && event->role < ROLE_COUNT && i < row->erratum_count; i++)
		if (row->errata[i].roles & ROLE_BIT(event->role))
			ids = text_join(ids, ", ", row->errata[i].ids);
	return ids ? textf("This event has errata (%s), but none that explains this.", ids) : NULL;
}

static bool is_low(const struct comparison *comparison)
{
	return comparison->fit == FIT_LOW ||
	       (comparison->fit == FIT_ERRATUM && comparison->got.low < comparison->expected.low);
}

struct draft miscount_draft(struct drafts *drafts, const struct event *event,
			    const struct comparison *comparison)
{
	return (struct draft){
		RESULT_WRONG,
		is_low(comparison) ? CAUSE_UNDERCOUNT : CAUSE_OVERCOUNT,
		textf("%s %scounted", event_words(event), is_low(comparison) ? "under" : "over"),
		text_join(comparison_words(event, comparison), "\n", errata_words(drafts, event)),
		.series = comparison->series,
		.comparison = comparison
	};
}

static const char *miscount_words(const char *events, const struct draft *draft,
				  const struct location *location)
{
	const char *how = is_low(draft->comparison) ? "undercounted" : "overcounted";

	if (draft->cause == CAUSE_KERNEL_LEAK)
		how = "include what runs in the kernel, although only user mode was asked for";
	else if (draft->cause == CAUSE_USER_READ_MISMATCH)
		how = "read differently from user space than through read()";
	else if (location->only_zero)
		how = "read 0";
	return text_join(events, " ", how);
}

/* An event that is wrong in plain windows may count the kernel too, or mean something else. */
static void find_deeper_cause(struct drafts *drafts, const struct event *event, struct draft *draft)
{
	const struct event_fit *fit = grid_event_fit(drafts->grid, event);
	struct event any = *event;

	/* Whatever its role, an event could be mistaken for one that counts other instructions. */
	any.role = ROLE_OTHER;
	draft->needs_witness = event->standing == STANDING_DOCUMENTED && fit->steady &&
			       weights_are_plausible(event, fit->weights);
	if (fit->includes_kernel && !fit->by_row.slope_is_right) {
		draft->cause = CAUSE_KERNEL_LEAK;
		return;
	}
	draft_add_meaning(draft, drafts->grid, event);
	draft_add_alternative(draft, drafts->grid, event);
	if (counts_something_else(fit) && weights_are_plausible(&any, fit->weights)) {
		draft->cause = CAUSE_EVENT_MEANING;
		draft->headline =
			textf("the encoding for %s means something else here", event_words(event));
	}
}

static struct draft interrupt_draft(const struct location *location)
{
	const struct comparison *trials = &location->example->comparison;
	const struct series *series = trials->series;
	struct draft draft = { RESULT_WRONG, CAUSE_LOST_INTERRUPT,
			       "an overflow interrupt is lost, and only the next one arrives",
			       "interrupted only at a multiple of the period", .series = series };
	const char *share = textf("%" PRId64 " of %" PRId64 " trials", trials->wrong_windows,
				  series_times(series));

	if (location->symptom == SYMPTOM_EARLY_INTERRUPT) {
		draft.cause = CAUSE_EARLY_INTERRUPT;
		draft.headline = "the overflow interrupt comes before the count reaches the period";
		draft.detail = textf("interrupted at %" PRId64, trials->got.low);
	} else if (series->trial == TRIAL_UNSIGNALLED) {
		draft.headline = "the overflow interrupt does not arrive";
		draft.detail = textf("no signal by a count of %" PRId64, trials->got.high);
		share = textf("%" PRId64 " trial%s", trials->wrong_windows,
			      plural((uint64_t)trials->wrong_windows));
	}
	draft.detail = textf("%s, period %" PRId64 ": %s, in %s", event_words(location->event),
			     series->period, draft.detail, share);
	return draft;
}

/* In a soak: when the event's errors began, and whether they lasted. */
static const char *time_words(struct drafts *drafts, const struct event *event)
{
	struct record soak = record_of_event(drafts->grid->record, CHECK_SOAK, event);
	const struct series *times = record_find(&soak, TRIAL_ERROR_TIMES);

	if (!series_done(times))
		return NULL;

	double first = (double)series_min(times) / 1000, last = (double)series_max(times) / 1000,
	       end = (double)drafts->evidence->soaked_ms / 1000;
	/* Ten times the usual gap between errors would hardly pass without one. */
	bool stopped = series_times(times) > 1 &&
		       end - last > 10 * (last - first) / (double)(series_times(times) - 1) + 1;

	if (series_times(times) == 1)
		return textf("In the soak it struck once, after %.1f s.", first);
	return textf(stopped ? "In the soak it began after %.1f s, and stopped after %.1f s."
			     : "In the soak it began after %.1f s, and still struck after %.1f s.",
		     first, last);
}

/* Without its place, which is added once it is known which events share it. */
static struct draft draft_of(struct drafts *drafts, const struct location *location)
{
	const struct wrong_point *example = location->example;
	const struct event *event = location->event;
	const struct series *series = example->comparison.series;
	const struct cell *cell = series->check == CHECK_BASELINE
					  ? grid_first_cell(drafts->grid, event)
					  : grid_cell(drafts->grid, event, series->check);
	struct draft draft = location->symptom >= SYMPTOM_LOST_INTERRUPT
				     ? interrupt_draft(location)
				     : miscount_draft(drafts, event, &example->comparison);
	const struct event_fit *fit = grid_event_fit(drafts->grid, event);
	uint64_t conditions = values_of(location, VALUE_CONDITION);

	draft.cell = cell;
	/* If one place is on no counter in particular, the counters are not the whole fault. */
	draft.counters = values_of(location, VALUE_COUNTER);
	for (size_t i = 0; i < location->count; i++)
		draft.counters *= location->places[i].of[VALUE_COUNTER] != 0;
	/* Firmware gave it a counter that does not filter, which is no fault of that counter. */
	if (arch_info[drafts->machine->arch]->firmware_picks_counters && fit->includes_kernel)
		draft.counters = 0;
	draft.roles = ROLE_BIT(event->role);
	if (values_of(location, VALUE_FORM))
		draft.forms = memcpy(arena_array(1, sizeof(location->forms)), &location->forms,
				     sizeof(location->forms));
	draft.comes_and_goes = location->intermittent;
	if (location->symptom == SYMPTOM_READ_MISMATCH) {
		draft.cause = CAUSE_USER_READ_MISMATCH;
	} else if (location->symptom == SYMPTOM_MISCOUNT) {
		draft.when[0] = suspect(drafts, location, cell, draft.cause == CAUSE_UNDERCOUNT);
		if (conditions == WITH(RING) && draft.cause == CAUSE_OVERCOUNT)
			draft.cause = CAUSE_INTERRUPT_OVERCOUNT;
		if (fit->state == EVENT_WRONG && !draft.counters && !draft.forms &&
		    (!conditions || counts_something_else(fit)))
			find_deeper_cause(drafts, event, &draft);
	}
	if (location->symptom < SYMPTOM_LOST_INTERRUPT && draft.cause != CAUSE_EVENT_MEANING)
		draft.headline = miscount_words(event_words(event), &draft, location);
	if (draft.counters)
		draft_add_condition(&draft, "one-counter");
	if (example->other)
		DRAFT_ADD_LINE(&draft,
			       "That is far more than on other CPUs with the same erratum: "
			       "CPU %d read %s.",
			       example->other_cpu, range_words(range_of(example->other)));
	if (draft.forms && draft.forms->count > 1)
		DRAFT_ADD_LINE(&draft, "It is wrong on %s.", forms_list(draft.forms));
	draft.needs_witness |=
		example->other || !role_is_basic(event->role) || probe_is_unproven(series->probe);
	draft.detail = text_join(draft.detail, "\n", time_words(drafts, event));
	return draft;
}

struct fault {
	struct location location;
	struct draft draft;
	const char *others; /* the names of further events that have it */
};

struct faults {
	struct fault *items;
	size_t count;
};

/* An encoding that has a remedy of its own keeps its finding. */
static bool is_same_fault(const struct drafts *drafts, const struct fault *first,
			  const struct fault *other)
{
	const struct location *a = &first->location, *b = &other->location;
	/* Low windows can also spoil the constants, so that the right ones look high. */
	bool either_way =
		b->event->encoding.subtract || (!a->count && a->intermittent && b->intermittent);

	if (a->symptom != b->symptom || first->draft.value || other->draft.value ||
	    (!either_way && is_low(&a->example->comparison) != is_low(&b->example->comparison)))
		return false;
	if (!a->count)
		return !b->count || (a->intermittent && b->intermittent) || b->count > 1;
	return location_covers(a, drafts->grid, drafts->evidence->probes, b->event);
}

static void finish_fault(struct drafts *drafts, struct fault *fault)
{
	struct named_value where = name_location(drafts, &fault->location);
	struct draft *draft = &fault->draft;
	const char *event = event_words(fault->location.event);
	bool whole = draft->cause == CAUSE_KERNEL_LEAK ||
		     (draft->cause == CAUSE_EVENT_MEANING && !fault->others);

	if (fault->others && fault->location.symptom < SYMPTOM_LOST_INTERRUPT) {
		if (draft->cause == CAUSE_EVENT_MEANING)
			draft->cause =
				is_low(draft->comparison) ? CAUSE_UNDERCOUNT : CAUSE_OVERCOUNT;
		draft->headline = miscount_words("several events", draft, &fault->location);
		draft->detail = textf("%s, %s", event, draft->detail);
	}
	if (fault->others)
		DRAFT_ADD_LINE(draft, "The same for %s.", fault->others);
	if (!whole)
		draft->headline = text_join(draft->headline, " ", where.words);
	draft->where = whole ? "" : where.name;
	drafts_add(drafts, *draft);
}

/* Ticks come first, since a fault that includes them stops rr; then a fault that has a place. */
static void add_fault(struct drafts *drafts, struct faults *faults, struct fault fault)
{
	for_each_in(first, faults->items, faults->count) {
		if (!is_same_fault(drafts, first, &fault) && is_same_fault(drafts, &fault, first) &&
		    !first->others) {
			struct fault placed = fault;

			fault = *first;
			*first = placed;
			first->draft.blocks_rr =
				fault.location.event->role == drafts->grid->kind->core.ticks &&
				all_causes[fault.draft.cause].blocks_rr != RR_NEVER;
		}
		if (is_same_fault(drafts, first, &fault)) {
			first->others = text_join(first->others, ", ", fault.location.event->name);
			first->draft.roles |= fault.draft.roles;
			first->location.only_zero &=
				fault.location.only_zero || fault.location.event->encoding.subtract;
			return;
		}
	}
	APPEND(faults->items, faults->count, fault);
}

void describe_points(struct drafts *drafts)
{
	const struct grid *grid = drafts->grid;
	const struct event *ticks = core_event(&grid->kind->core, ROLE_TICKS);
	struct faults faults = { 0 };

	for (int pass = 0; pass < 2; pass++) {
		for_each_event(event, &grid->kind->core) {
			const struct event_fit *fit = grid_event_fit(grid, event);

			/* One that reads 0, or is unlike its peers, has a draft for that. */
			if ((event == ticks) == pass || !fit || fit->state == EVENT_READS_ZERO ||
			    fit->state == EVENT_UNLIKE_PEERS ||
			    grid_event_result(grid, event) != RESULT_WRONG)
				continue;
			/* What spoils the count also spoils the gap between two reads. */
			bool miscounts = fit->state == EVENT_WRONG;

			for (enum symptom symptom = 0; symptom < SYMPTOM_TOTAL; symptom++) {
				if (symptom == SYMPTOM_READ_MISMATCH && miscounts)
					continue;

				struct location location =
					locate(grid, drafts->evidence->probes, event, symptom);

				miscounts |= location.example && !location.intermittent;
				if (location.example)
					add_fault(drafts, &faults,
						  (struct fault){
							  location,
							  .draft = draft_of(drafts, &location) });
			}
		}
	}
	for_each_in(fault, faults.items, faults.count)
		finish_fault(drafts, fault);
}
