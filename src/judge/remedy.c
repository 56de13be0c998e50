/* The remedies that fit this machine, and the command that shows a fault again. */
#include <string.h>

#include "judge/inquiry.h"

static bool has_tag(const char *tags, const char *tag, size_t length)
{
	for (const char *at = tags; *at; at += strspn(at, " ")) {
		size_t span = strcspn(at, " ");

		if (span == length && !strncmp(at, tag, length))
			return true;
		at += span;
	}
	return false;
}

static bool all_hold(const char *conditions, const char *tags)
{
	for (const char *at = conditions; *at; at += strspn(at, " ")) {
		bool negated = *at == '!';
		size_t length = strcspn(at += negated, " ");

		if (has_tag(tags, at, length) == negated)
			return false;
		at += length;
	}
	return true;
}

static const char *finding_tags(struct verdict *verdict, const struct finding *finding)
{
	const struct machine *machine = &verdict->evidence->machine;
	const struct environment *around = &machine->environment;
	const char *const tags[] = {
		finding->tags,
		arch_names[machine->arch],
		around->guest ? "guest" : NULL,
		around->guest && !around->hypervisor ? "unnamed-hypervisor" : NULL,
		around->hypervisor,
		around->container ? "container" : NULL,
		around->container,
		around->android ? "android" : NULL,
		machine_setting(machine, "nmi_watchdog", 0) ? "watchdog" : NULL,
		finding->blocks_rr ? "blocks-rr" : NULL,
		finding->blocks_rr && cpuset_count(&verdict->rr.cpus) ? "others-fit" : NULL,
	};
	const char *list = "";

	for (size_t i = 0; i < ARRAY_SIZE(tags); i++)
		if (tags[i])
			list = text_join(&verdict->arena, list, " ", tags[i]);
	return list;
}

/* Every value may end up in a command, and may come from a stranger's report. */
static void print_filled(FILE *out, struct verdict *verdict, const struct finding *finding,
			 const char *text)
{
	const struct pmu *pmu = machine_cpu(&verdict->evidence->machine, finding->example_cpu)->pmu;
	struct arena *arena = &verdict->arena;
	static const char *const names[] = { "{cpus}", "{cpu}",	  "{fit}",
					     "{pmu}",  "{value}", "{paranoid}" };
	const char *const values[ARRAY_SIZE(names)] = {
		text_cpu_list(arena, &finding->cpus),
		arena_printf(arena, "%d", finding->example_cpu),
		text_cpu_list(arena, &verdict->rr.cpus),
		pmu ? pmu->name : "cpu",
		finding->value ? finding->value : "",
		arena_printf(arena, "%d", rr_paranoid_needed(verdict)),
	};

	while (*text) {
		size_t i = 0;

		while (i < ARRAY_SIZE(names) && !text_starts(text, names[i]))
			i++;
		if (i == ARRAY_SIZE(names)) {
			fputc(*text++, out);
			continue;
		}
		fputs(text_shell_word(arena, values[i]), out);
		text += strlen(names[i]);
	}
}

const char *finding_remedy(struct verdict *verdict, const struct finding *finding)
{
	const char *tags = finding_tags(verdict, finding), *text = "";
	struct text_stream filled;

	for (size_t i = 0; i < finding->cause->remedy_count; i++)
		if (all_hold(finding->cause->remedies[i].when, tags))
			text = text_join(&verdict->arena, text, "\n",
					 finding->cause->remedies[i].text);
	print_filled(text_open(&filled), verdict, finding, text);
	return text_close(&verdict->arena, &filled);
}

const char *finding_reproduce(struct verdict *verdict, const struct finding *finding)
{
	const struct request *request = &verdict->evidence->request;
	struct cpuset cpus = finding->cpus;
	struct text_stream command;
	FILE *out = text_open(&command);

	if (finding->witness_cpu >= 0)
		cpuset_add(&cpus, finding->witness_cpu);
	if (finding->check == CHECK_SOAK)
		fprintf(out, "pmucheck soak --duration %.10gs%s", (double)request->soak_ms / 1000,
			request->load ? " --load" : "");
	else
		fprintf(out, "pmucheck --only %s", check_names[finding->check]);
	fprintf(out, " --cpus %s", text_cpu_list(&verdict->arena, &cpus));
	fputs(request_overrides_text(&verdict->arena, request, finding->pmu), out);
	return text_close(&verdict->arena, &command);
}
