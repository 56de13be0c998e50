/* Which finding to repeat, from which of its series, and with which loop. */
#include "reproduce/recipe.h"

#include "arch/arch.h"

/* The trials that can show a cause, and the kind of recipe for each. */
static const struct way {
	enum cause_id cause;
	enum trial trial;
	recipe_kind *make;
} ways[] = {
	{ CAUSE_OVERCOUNT, TRIAL_STOPPED, stopped_recipe },
	{ CAUSE_UNDERCOUNT, TRIAL_UNSIGNALLED, overflow_recipe },
	{ CAUSE_LOST_INTERRUPT, TRIAL_SIGNALLED, overflow_recipe },
	{ CAUSE_LOST_INTERRUPT, TRIAL_UNSIGNALLED, overflow_recipe },
	{ CAUSE_EARLY_INTERRUPT, TRIAL_SIGNALLED, overflow_recipe },
	{ CAUSE_PERIOD_IGNORED, TRIAL_UNSIGNALLED, overflow_recipe },
	{ CAUSE_SKID, TRIAL_SIGNALLED, skid_recipe },
	{ CAUSE_SAMPLING_ERROR, TRIAL_SAMPLES, samples_recipe },
	{ CAUSE_SAMPLING_ERROR, TRIAL_SAMPLES_IN_PROBE, samples_recipe },
	{ CAUSE_USER_READ_MISMATCH, TRIAL_SPAN, user_read_recipe },
	{ CAUSE_USER_READ_MISMATCH, TRIAL_GAP, user_read_recipe },
	{ CAUSE_CYCLES_MISCOUNT, TRIAL_CHAIN, cycles_recipe },
	{ CAUSE_CYCLES_MISCOUNT, TRIAL_CHAIN_COPY, cycles_recipe },
	{ CAUSE_PRIVILEGE_MISCOUNT, TRIAL_KERNEL_MODE, kernel_mode_recipe },
	{ CAUSE_PRIVILEGE_MISCOUNT, TRIAL_KERNEL_COPIES, kernel_mode_recipe },
	{ CAUSE_SPEC_LOCK_MAP, TRIAL_SPEC_LOCK_MAP, spec_lock_map_recipe },
	{ CAUSE_SPEC_LOCK_MAP, TRIAL_LOCKED, count_recipe },
	{ CAUSE_GROUP_ERROR, TRIAL_MEMBER, count_recipe },
	{ CAUSE_CGROUP_MISCOUNT, TRIAL_OWN_CGROUP, shared_cpu_recipe },
	{ CAUSE_CGROUP_MISCOUNT, TRIAL_OTHER_CGROUP, shared_cpu_recipe },
	{ CAUSE_SYSTEM_WIDE_MISCOUNT, TRIAL_OWN_CPU, shared_cpu_recipe },
	{ CAUSE_MULTIPLEX_ERROR, TRIAL_SCALED, multiplex_recipe },
	/* TRIAL_TOTAL stands for any other trial. */
	{ CAUSE_LAW_BROKEN, TRIAL_TOTAL, law_recipe },
	{ CAUSE_IMPRECISE_SAMPLES, TRIAL_TOTAL, sampler_recipe },
	{ CAUSE_BRANCH_RECORD_ERROR, TRIAL_TOTAL, sampler_recipe },
	{ CAUSE_DEAD_COUNTER, TRIAL_TOTAL, count_recipe },
	{ CAUSE_KERNEL_LEAK, TRIAL_TOTAL, count_recipe },
	{ CAUSE_EVENT_MEANING, TRIAL_TOTAL, count_recipe },
	{ CAUSE_OVERCOUNT, TRIAL_TOTAL, count_recipe },
	{ CAUSE_UNDERCOUNT, TRIAL_TOTAL, count_recipe },
	{ CAUSE_PROBE_MISMATCH, TRIAL_TOTAL, count_recipe },
	{ CAUSE_INTERRUPT_OVERCOUNT, TRIAL_TOTAL, count_recipe },
	{ CAUSE_IN_TXCP_UNDERCOUNT, TRIAL_TOTAL, count_recipe },
	{ CAUSE_CPUID_BRANCH_LOST, TRIAL_TOTAL, count_recipe },
};

/* With a NULL series, for any trial. */
static const struct way *way_for(const struct finding *finding, const struct series *series)
{
	for_each_of(way, ways)
		if (way->cause == finding->cause->code &&
		    (!series || way->trial == series->trial || way->trial == TRIAL_TOTAL))
			return way;
	return NULL;
}

/* The report gives only the name. */
static bool find_loop(struct recipe *recipe, const struct probe *ran, struct error *error)
{
	enum arch arch = recipe->evidence->machine.arch;
	const struct probe *probe = probe_is_unproven(ran) ? NULL : probe_find(arch, ran->name);
	const struct form *form = ran->count ? form_find(arch, ran->name) : NULL;

	if (ran->count > 1)
		return error_set(error, "it shows in a batch of instructions, which could not be "
					"narrowed to one");
	if (!probe && !form && !ran->body_size)
		return error_set(error, "this version of pmucheck has no loop called '%.100s'",
				 ran->name);
	recipe->loop = probe ? *probe
			     : (struct probe){ ran->name, .mix = mix_around_body(arch),
					       .body_size = MAX(ran->body_size, 1) };
	if (!form)
		return true;
	recipe->loop.text = form_text(form);
	recipe->loop.flags = form->flags;
	for_each_feature(feature)
		recipe->loop.mix.each[feature] += form->counts[feature];
	return true;
}

/* A basic role has one event, whose encoding some trials change. */
static const struct expectation *expectation_for(const struct grid *grid,
						 const struct series *series)
{
	for_each_event(event, &grid->kind->core) {
		const struct event_fit *fit = grid_event_fit(grid, event);

		if (fit && event->role == series->role &&
		    (role_is_basic(event->role) ||
		     event->encoding.config == series->encoding.config))
			return &fit->in_use;
	}
	return NULL;
}

static int64_t reading_on_like_cpus(const struct grid *grid, const struct series *series)
{
	const struct series *others[MAX_COMPARED];
	const struct grid *grids[MAX_COMPARED];
	struct grid *const *member = grid->kind->members;
	struct series highest = { 0 };

	/* The grid of a finding may be a copy. */
	while ((*member)->cpu != grid->cpu)
		member++;
	for (size_t i = same_series_on_like_cpus(*member, series, others, grids); i--;)
		series_add(&highest, series_max(others[i]));

	int64_t middle = highest.bin_count ? series_quantile(&highest, 499) : 0;

	free(highest.bins);
	return middle;
}

static bool try_series(struct recipe *recipe, const struct series *series, struct error *error)
{
	const struct way *way = way_for(recipe->finding, series);
	const struct expectation *expectation = expectation_for(recipe->finding->example, series);
	/* A number of samples is recorded without its probe. */
	const struct probe *ran = way && way->make == samples_recipe && expectation
					  ? expectation->first_probe
					  : series->probe;

	if (!way || !series->bin_count || (!ran && way->make != sampler_recipe))
		return false;
	*recipe = (struct recipe){
		.evidence = recipe->evidence,
		.finding = recipe->finding,
		.series = series,
		.expectation = expectation,
		.on_like_cpus = reading_on_like_cpus(recipe->finding->example, series),
		.conditions =
			series->conditions | (recipe->finding->counters ? WITH(EACH_COUNTER) : 0),
		.encoding = series->encoding,
		.iterations = series->iterations,
		.period = series->period,
	};
	return (!ran || find_loop(recipe, ran, error)) && way->make(recipe) &&
	       recipe->iterations > 0;
}

/* Could it show the same problem as the series that the finding names, if that names one? */
static bool is_related(const struct finding *finding, const struct series *series)
{
	const struct series *named = finding->series;
	const struct event *event =
		finding->event ? core_event_named(&finding->example->kind->core, finding->event)
			       : NULL;

	/* Only the judge knows whether like CPUs count the same there. */
	if (probe_is_unproven(series->probe) && !judged_of(finding, series)->wrong)
		return false;
	if (named)
		return series->role == named->role && series->conditions == named->conditions &&
		       series->trial == named->trial && series->slot == named->slot &&
		       !encoding_compare(series->encoding, named->encoding);
	if (series->role == ROLE_NONE)
		return series->trial == TRIAL_SPEC_LOCK_MAP;
	return !event ||
	       (series->role == event->role && (series->check == CHECK_ROUTING ||
						series->encoding.config == event->encoding.config));
}

static bool recipe_for(struct recipe *recipe, struct error *error)
{
	const struct finding *finding = recipe->finding;
	const struct record *record = finding->example->record;

	if (!way_for(finding, NULL))
		return error_set(error, "a short program cannot show a fault of this kind");
	if (finding->series && try_series(recipe, finding->series, error))
		return true;
	/* The simplest first. */
	for (int conditions = 0; conditions < CONDITION_TOTAL; conditions++)
		for_each_series(series, record)
			if (__builtin_popcount(series->conditions) == conditions &&
			    is_related(finding, series) && try_series(recipe, series, error))
				return true;
	return error_set(error, "it shows only in an experiment that reproducers do not repeat, "
				"such as a comparison of readings");
}

static bool is_wanted(const struct finding *finding, bool faults)
{
	return faults ? finding->cause->severity == SEVERITY_FAULT
		      : finding->cause->severity == SEVERITY_NOTE && way_for(finding, NULL);
}

bool recipe_choose(struct recipe *recipe, const struct verdict *verdict, int cpu,
		   struct error *error)
{
	struct error first = { 0 };

	for (int faults = 1; faults >= 0 && !error_is_set(&first); faults--) {
		for_each_finding(finding, &verdict->findings) {
			struct error why = { 0 };

			if (!is_wanted(finding, faults) ||
			    (cpu >= 0 && !cpuset_has(&finding->cpus, cpu)))
				continue;
			*recipe = (struct recipe){ verdict->evidence, .finding = finding };
			if (recipe_for(recipe, &why))
				return true;
			error_set(&first, "the finding %s on %.100s has no reproducer: %.300s",
				  finding->cause->id, text_cpus(&finding->cpus), why.message);
		}
	}
	if (error_is_set(&first))
		return error_set(error, "%s", first.message);
	return error_set(error, "there is nothing to reproduce: %s",
			 verdict->outcome == OUTCOME_PASS
				 ? "no fault was found"
				 : "no fault was measured, and `pmucheck show` says why");
}
