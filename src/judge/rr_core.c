/* Whether this rr knows the core, and would program the event that was measured on it. */
#include <linux/perf_event.h>
#include <sys/param.h>

#include "judge/inquiry.h"

static const struct rr_microarch *recognise(const struct inquiry *inquiry, const struct cpu *cpu)
{
	return rr_recognise(&inquiry->verdict->tables->rr, inquiry->verdict->rr.release,
			    &cpu->identity);
}

/* As the kernel will take it: rr sets bit 40 for some cores whose PMU drops it. */
static struct encoding effective(const struct inquiry *inquiry, struct encoding encoding)
{
	uint64_t ignored = inquiry->machine->arch == ARCH_X86_64 ? X86_KERNEL_BITS : 0;

	encoding.config &= ~(ignored | pmu_dropped_bits(inquiry->cpu->pmu, inquiry->machine->arch,
							encoding.config));
	return encoding;
}

static bool counts_our_ticks(const struct inquiry *inquiry, const struct rr_microarch *microarch)
{
	const struct plan *plan = &inquiry->subject->plan;

	return microarch && microarch->usable && plan->ticks != ROLE_NONE &&
	       !encoding_compare(effective(inquiry, microarch->ticks),
				 effective(inquiry, plan->events[plan->ticks].encoding));
}

static const char *first_release_that_works(const struct inquiry *inquiry)
{
	const struct rr_table *table = &inquiry->verdict->tables->rr;

	for (const struct rr_release *release = inquiry->verdict->rr.release + 1;
	     release < table->releases + table->release_count; release++)
		if (counts_our_ticks(inquiry,
				     rr_recognise(table, release, &inquiry->cpu->identity)))
			return release->name;
	return NULL;
}

static bool ticks_are_good(const struct cpu_verdict *subject)
{
	enum role ticks = subject->plan.ticks;

	return ticks != ROLE_NONE && subject->grades[ticks].mark == MARK_EXACT &&
	       !subject->excused[ticks] && subject->outcome < OUTCOME_UNMEASURED;
}

/* With --microarch, rr opens PERF_TYPE_RAW, which reaches one PMU only. */
static bool raw_type_reaches(const struct inquiry *inquiry)
{
	const struct cpu *cpu = inquiry->cpu;

	if (identity_is_atom(&cpu->identity) &&
	    is_hybrid_model(inquiry->verdict->tables, &cpu->identity))
		return false;
	return inquiry->machine->pmu_count == 1 || (cpu->pmu && cpu->pmu->type == PERF_TYPE_RAW);
}

/*
 * Of the entries with our event, the one with the narrowest margin that is wide enough. Where the
 * core's own is not known, a few trials are too little to go by, so the widest.
 */
static const char *microarch_option(const struct inquiry *inquiry)
{
	const struct rr_table *table = &inquiry->verdict->tables->rr;
	const struct cpu_verdict *subject = inquiry->subject;
	int64_t margin = subject->plan.row ? subject->plan.row->skid : 0;
	int64_t needed = MAX(margin, subject->overflows.most_skid);
	const struct rr_microarch *best = NULL;

	if (!ticks_are_good(subject) || !raw_type_reaches(inquiry))
		return NULL;
	for (size_t i = 0; i < table->microarch_count; i++) {
		const struct rr_microarch *microarch = &table->microarchs[i];

		if (microarch->option && rr_has(inquiry->verdict->rr.release, microarch->span) &&
		    counts_our_ticks(inquiry, microarch) && microarch->skid >= needed &&
		    (!best ||
		     (margin ? microarch->skid < best->skid : microarch->skid > best->skid)))
			best = microarch;
	}
	return best ? best->option : NULL;
}

static void report_with_way_out(struct inquiry *inquiry, const char *cause, const char *headline)
{
	const char *release = first_release_that_works(inquiry);
	struct claim claim = {
		.cause = cause,
		.headline = headline,
		.value = microarch_option(inquiry),
	};

	if (ticks_are_good(inquiry->subject))
		claim.detail = "The counters are good; only rr's table is lacking.";
	if (text_equal(release, "master"))
		claim.detail = text_join(inquiry->scratch, claim.detail, " ",
					 "No release has it right yet; rr's master branch does.");
	else if (release)
		claim.detail = text_join(
			inquiry->scratch, claim.detail, " ",
			phrase(inquiry, "rr %s is the first release that knows it.", release));
	claim.tags = phrase(inquiry, "%s %s %s", release ? "upgrade" : "",
			    claim.value ? "microarch" : "",
			    ticks_are_good(inquiry->subject) ? "good" : "");
	inquiry_report(inquiry, claim);
}

/* On arm64 rr reads the identity of every CPU before it starts, not only of those that it may use.
 */
static void judge_other_arm_cores(struct inquiry *inquiry)
{
	const struct rr_verdict *rr = &inquiry->verdict->rr;

	if (rr->offline)
		CLAIM(inquiry, .cause = "rr-offline-cpu",
		      .headline = phrase(inquiry, "rr will not start while CPU %d is offline",
					 rr->offline->number),
		      .value = phrase(inquiry, "%d", rr->offline->number), .machine_wide = true);
	if (rr->stranger && recognise(inquiry, inquiry->cpu))
		CLAIM(inquiry, .cause = "rr-unknown-cpu",
		      .headline =
			      phrase(inquiry, "rr %s will not start, since it does not know CPU %d",
				     rr->version, rr->stranger->number),
		      .tags = "other-core");
}

/* rr opens the PMU of a fixed name; without one, PERF_TYPE_RAW serves a machine with a single PMU.
 */
static void judge_pmu_name(struct inquiry *inquiry, const struct rr_microarch *microarch)
{
	const struct machine *machine = inquiry->machine;

	if (!microarch->pmu || !inquiry->cpu->pmu ||
	    text_equal(microarch->pmu, inquiry->cpu->pmu->name) ||
	    (machine->pmu_count == 1 && inquiry->verdict->rr.uniform))
		return;
	CLAIM(inquiry, .cause = "rr-pmu-name",
	      .headline = phrase(inquiry, "rr %s looks for this core's PMU under the name %s",
				 inquiry->verdict->rr.version, microarch->pmu));
}

void judge_rr_machine(struct verdict *verdict)
{
	const struct machine *machine = &verdict->evidence->machine;
	struct rr_verdict *rr = &verdict->rr;
	const char *pmu = NULL;

	rr->uniform = true;
	for (size_t i = 0; machine->arch == ARCH_AARCH64 && i < machine->cpu_count; i++) {
		const struct cpu *cpu = &machine->cpus[i];

		if (cpu->presence == CPU_OFFLINE) {
			rr->offline = rr->offline ? rr->offline : cpu;
			continue;
		}
		const struct rr_microarch *microarch =
			rr_recognise(&verdict->tables->rr, rr->release, &cpu->identity);
		bool usable = microarch && microarch->usable;

		if (!rr->stranger && !microarch)
			rr->stranger = cpu;
		rr->uniform &= usable && (!pmu || text_equal(pmu, microarch->pmu));
		pmu = usable ? microarch->pmu : pmu;
	}
}

void judge_rr_core(struct inquiry *inquiry)
{
	const struct plan *plan = &inquiry->subject->plan;
	const struct rr_microarch *microarch = recognise(inquiry, inquiry->cpu);
	const char *version = inquiry->verdict->rr.version;
	const char *core = plan->core ? plan->core->name
				      : identity_text(inquiry->scratch, &inquiry->cpu->identity);

	if (plan->ticks == ROLE_NONE)
		CLAIM(inquiry, .cause = "no-ticks",
		      .headline = "no event that rr could count is known for this core",
		      .tags = plan->core ? NULL : "unknown");
	if (!microarch) {
		report_with_way_out(
			inquiry, "rr-unknown-cpu",
			phrase(inquiry, "rr %s does not know this core (%s)", version, core));
	} else if (!microarch->usable) {
		CLAIM(inquiry, .cause = "rr-unusable-core",
		      .headline = phrase(inquiry, "rr %s knows this core (%s) and cannot use it",
					 version, core));
	} else if (plan->ticks != ROLE_NONE && !counts_our_ticks(inquiry, microarch) &&
		   !inquiry->subject->miscounts[plan->ticks]) {
		report_with_way_out(
			inquiry, "rr-wrong-event",
			phrase(inquiry,
			       "rr %s takes this core (%s) for %s, and would count %s in "
			       "place of %s",
			       version, core, microarch->name,
			       encoding_text(inquiry->scratch, microarch->ticks),
			       encoding_text(inquiry->scratch,
					     plan->events[plan->ticks].encoding)));
	} else {
		judge_pmu_name(inquiry, microarch);
	}
	judge_other_arm_cores(inquiry);
}
