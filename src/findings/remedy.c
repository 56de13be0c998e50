
#include <inttypes.h>
#include <string.h>

#include "findings/finding.h"

/* Every value may end up in a command, and may come from a stranger's report. */
static void print_filled(FILE *out, const char *text, const struct finding *finding,
			 const struct request *request, const struct advice *advice)
{
	const struct cpu *cpu = finding->example->cpu;
	static const char *const names[] = { "{cpus}", "{cpu}",	  "{fit}",	"{passed}",
					     "{pmu}",  "{value}", "{paranoid}", "{upgrade}" };
	const char *const values[ARRAY_SIZE(names)] = {
		text_cpu_list(&finding->cpus),	   textf("%d", cpu->number),
		text_cpu_list(advice->fit),	   text_cpu_list(&advice->passed),
		cpu->pmu ? cpu->pmu->name : "cpu", finding->value ? finding->value : "",
		textf("%d", advice->paranoid),	   advice->upgrade,
	};

	while (*text) {
		size_t i = 0;

		if (text_starts(text, "{report}")) {
			fputs(finding_report_command(finding, request), out);
			text += strlen("{report}");
		}
		while (i < ARRAY_SIZE(names) && !text_starts(text, names[i]))
			i++;
		if (i == ARRAY_SIZE(names)) {
			size_t plain = 1 + strcspn(text + 1, "{");

			fwrite(text, 1, plain, out);
			text += plain;
			continue;
		}
		fputs(text_shell_word(values[i]), out);
		text += strlen(names[i]);
	}
}

const char *finding_remedy(const struct finding *finding, const struct evidence *evidence,
			   const struct advice *advice)
{
	const struct environment *around = &evidence->machine.environment;
	const char *holding =
		textf("%s rr=%s%s%s", circumstances_of(finding, evidence), advice->rr_version,
		      finding->blocks_rr && cpuset_count(advice->fit) ? " others-fit" : "",
		      cpuset_count(&advice->passed) ? " others-pass" : "");
	struct text_stream filled;
	const char *text = "";

	for_each_in(remedy, finding->cause->remedies, finding->cause->remedy_count) {

		if (!conditions_hold(holding, remedy->when))
			continue;
		text = text_join(text, "\n", remedy->text);
		if (remedy->last)
			break;
	}
	/* Each such command changes the kernel, or looks at other users' processes. */
	if ((around->container || around->user_namespace) && strstr(text, " sudo "))
		text = text_join(
			text, "\n",
			around->container
				? "The commands with sudo must run on the container's host."
				: "The commands with sudo must run on the host, outside this user "
				  "namespace.");
	print_filled(text_open(&filled), text, finding, &evidence->request, advice);
	return text_close(&filled);
}

/* A fault that comes and goes may have been seen by luck in the checks before the soak. */
static bool needs_soak(const struct finding *finding, const struct request *request)
{
	return finding->check == CHECK_SOAK ||
	       (finding->intermittent && runs_check(request, CHECK_SOAK) &&
		check_info[finding->check]->level == LEVEL_QUICK);
}

const char *finding_report_command(const struct finding *finding, const struct request *request)
{
	bool full = request->level == LEVEL_FULL || request->checks & checks_of_level(LEVEL_FULL) &
							    ~checks_of_level(LEVEL_QUICK) &
							    CHECK_BIT(finding->check);

	if (needs_soak(finding, request))
		return textf("%s -o soak.json", finding_reproduce(finding, request));
	return textf("pmucheck %s%s%s%s",
		     request->ticks_only ? "preflight -o preflight.json" : "report",
		     full && !request->ticks_only ? " --level full" : "",
		     request->strict ? " --strict" : "", request_overrides_text(request, NULL));
}

const char *finding_reproduce(const struct finding *finding, const struct request *request)
{
	struct cpuset cpus = finding->needs_other_cpus ? request->cpus : finding->cpus;
	struct text_stream command;
	FILE *out = text_open(&command);

	cpuset_for_each(cpu, &finding->witnesses)
		cpuset_add(&cpus, cpu);
	if (needs_soak(finding, request))
		fprintf(out, "pmucheck soak --duration %.10gs%s%s", (double)request->soak_ms / 1000,
			request->load ? " --load" : "",
			request->seed ? textf(" --seed %" PRId64, request->seed) : "");
	else if (finding->check == CHECK_COMBINATIONS && request->ticks_only)
		fputs("pmucheck preflight", out);
	else
		fprintf(out, "pmucheck --only %s",
			text_join(finding->check != CHECK_EVENTS &&
						  finding->roles & FURTHER_ROLE_BITS
					  ? "events"
					  : NULL,
				  ",",
				  finding->check == CHECK_PROBE
					  ? "count"
					  : text_join(finding->check != CHECK_CATALOGUE &&
								      finding->series &&
								      finding->series->probe &&
								      finding->series->probe->count
							      ? "catalogue"
							      : NULL,
						      ",", check_names[finding->check])));
	fprintf(out, "%s%s --cpus %s", finding->needs_full_level ? " --level full" : "",
		request->strict ? " --strict" : "", text_cpu_list(&cpus));
	if (!request->strict && request->required & CHECK_BIT(finding->check) &&
	    !needs_soak(finding, request))
		fprintf(out, " --require %s", check_names[finding->check]);
	fputs(request_overrides_text(request, finding->pmu), out);
	return text_close(&command);
}
