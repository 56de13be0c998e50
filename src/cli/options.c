/* Each option, described once: for parsing, for --help, and for the test of the manual. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"

#define MAX_LABEL 256

static bool take_cpus(struct invocation *invocation, const char *list)
{
	struct cpuset *cpus = &invocation->evidence.request.cpus;

	invocation->all_cpus = !strcmp(list, "all");
	const char *problem = invocation->all_cpus ? NULL : cpuset_parse(cpus, list);

	if (!invocation->all_cpus && !problem && !cpuset_count(cpus))
		problem = "expected at least one CPU";
	return !problem || error_set(&invocation->error, "'%.64s': %s", list, problem);
}

static bool take_level(struct invocation *invocation, const char *name)
{
	int level = text_choose("level", name, level_names, LEVEL_COMMAND, &invocation->error);

	invocation->evidence.request.level = level < 0 ? LEVEL_QUICK : level;
	return level >= 0;
}

/* A list of checks; with `roles`, of roles too. */
static bool take_names(struct invocation *invocation, const char *list, uint32_t *checks,
		       uint32_t *roles)
{
	const char *names[CHECK_TOTAL + ARRAY_SIZE(role_names)];
	char *rest = text_copy(list);
	size_t count = 0;

	for_each_check(check)
		if (check_info[check]->level != LEVEL_COMMAND)
			names[count++] = check_names[check];
	size_t first_role = count;

	for (enum role role = 0; roles && role <= ROLE_TICKS; role++)
		names[count++] = role_names[role];
	for (const char *name; (name = strsep(&rest, ","));) {
		int index = text_choose(roles ? "role or check" : "check", name + strspn(name, " "),
					names, count, &invocation->error);

		if (index < 0)
			return false;
		if (roles && (size_t)index >= first_role)
			*roles |= ROLE_BIT((size_t)index - first_role);
		else
			*checks |= CHECK_BIT(text_index(names[index], check_names, CHECK_TOTAL));
	}
	return true;
}

static bool take_only(struct invocation *invocation, const char *list)
{
	return take_names(invocation, list, &invocation->only, NULL);
}

static bool take_skip(struct invocation *invocation, const char *list)
{
	return take_names(invocation, list, &invocation->evidence.request.skipped, NULL);
}

static bool take_require(struct invocation *invocation, const char *list)
{
	struct request *request = &invocation->evidence.request;

	return take_names(invocation, list, &request->required, &request->overrides.required);
}

/* 0 with an error. */
static long number_up_to(struct invocation *invocation, const char *text, int most)
{
	char *end;
	long number = strtol(text, &end, 10);

	return !*end && number >= 1 && number <= most
		       ? number
		       : error_set(&invocation->error, "'%.64s': expected a number from 1 to %d",
				   text, most);
}

static bool take_jobs(struct invocation *invocation, const char *text)
{
	return (invocation->evidence.request.jobs = (int)number_up_to(invocation, text, MAX_CPUS));
}

static bool take_seed(struct invocation *invocation, const char *text)
{
	return (invocation->evidence.request.seed = number_up_to(invocation, text, INT32_MAX));
}

static bool take_duration(struct invocation *invocation, const char *text)
{
	static const char *const units[] = { "ms", "", "s", "m", "min", "h", "d" };
	static const double unit_ms[] = { 1, 1e3, 1e3, 60e3, 60e3, 3600e3, 86400e3 };
	const char *at = text;
	double ms = 0;

	while (isdigit((unsigned char)*at) && ms >= 0) {
		char *end;
		double amount = strtod(at, &end);
		size_t letters = strspn(end, "dhimns");
		int unit = text_index(textf("%.*s", (int)letters, end), units, ARRAY_SIZE(units));

		/* "1h30" could mean minutes or seconds. */
		ms = unit < 0 || (!letters && at != text) ? -1 : ms + amount * unit_ms[unit];
		at = end + letters;
	}
	if (*at || !(ms >= 1 && ms <= (double)MAX_SOAK_MS))
		return error_set(&invocation->error,
				 "'%.64s': expected a time such as 30s, 10m or 1h30m, up to 30d",
				 text);
	invocation->evidence.request.soak_ms = llround(ms);
	return true;
}

static bool take_tables(struct invocation *invocation, const char *path)
{
	return load_user_table(&invocation->evidence.request, path, &invocation->error);
}

static bool take_rr_version(struct invocation *invocation, const char *version)
{
	invocation->evidence.request.rr_version = version;
	return (strlen(version) < 32 && version_parse(version, false) >= 0) ||
	       error_set(&invocation->error, "'%.64s': expected a version such as 5.9, or master",
			 version);
}

static bool take_label(struct invocation *invocation, const char *label)
{
	invocation->evidence.label = *label ? text_clean(label) : NULL;
	return strlen(label) <= MAX_LABEL ||
	       error_set(&invocation->error, "expected at most %d bytes", MAX_LABEL);
}

static bool take_format(struct invocation *invocation, const char *name)
{
	int format = text_choose("format", name, format_names, FORMAT_COUNT, &invocation->error);

	invocation->format = format < 0 ? FORMAT_text : format;
	return format >= 0;
}

static bool take_output(struct invocation *invocation, const char *path)
{
	if (invocation->output_count == MAX_OUTPUTS)
		return error_set(&invocation->error, "at most %d files can be given", MAX_OUTPUTS);
	invocation->outputs[invocation->output_count++].path = path;
	return *path || error_set(&invocation->error, "expected a file name");
}

const struct option_info options[OPTION_COUNT] = {
	[OPTION_CPUS] = { "cpus", "LIST|all",
			  "only these CPUs, such as 0-3,8. When measuring, the default is every "
			  "CPU that this process may run on",
			  .take = take_cpus },
	[OPTION_LEVEL] = { "level", "quick|full", "how much to check; quick by default",
			   .take = take_level },
	[OPTION_ONLY] = { "only", "CHECK,...", "run just these checks", .take = take_only },
	[OPTION_SKIP] = { "skip", "CHECK,...", "leave these checks out", .take = take_skip },
	[OPTION_REQUIRE] = { "require", "ROLE|CHECK,...",
			     "apply --strict to just these roles and checks, such as `--require "
			     "ticks`",
			     .take = take_require },
	[OPTION_STRICT] = { "strict", NULL,
			    .help = "pass only if every result is exact or within its bounds" },
	[OPTION_JOBS] = { "jobs", "N",
			  "measure N CPUs at once; by default 1, or 16 if there are more than "
			  "eight, or all in a soak",
			  .take = take_jobs, .letter = 'j' },
	[OPTION_DURATION] = { "duration", "TIME", "how long, such as 30s, 10m or 2h; 1m by default",
			      .take = take_duration },
	[OPTION_LOAD] = { "load", NULL, .help = "keep another thread busy on each CPU meanwhile" },
	[OPTION_SEED] = { "seed", "N", "draw the same points as the soak that had this seed",
			  .take = take_seed },
	[OPTION_BASELINE] = { "baseline", "FILE",
			      .help = "say what has changed since this report, and exit 1 only if "
				      "something got worse" },
	[OPTION_BISECT] = { "bisect", NULL,
			    .help = "for `git bisect run`: exit 125 (skip) in place of 3, and 255 "
				    "(stop) in place of 2" },
	[OPTION_TABLES] = { "tables", "FILE",
			    "a JSON table of cores and events that adds to or corrects the "
			    "built-in tables",
			    .take = take_tables },
	[OPTION_CORE] = { "core", "NAME",
			  .help = "use this core's events, such as skylake, whatever the CPUs say "
				  "they are" },
	[OPTION_EVENT] = { "event", "[PMU/]ROLE=EVENT",
			   "use this event for a role, by name or as in ticks=0x11c4; 0xc4-0xc6 is "
			   "one event minus another",
			   .take = take_event },
	[OPTION_LIST] = { "list", "FILE",
			  "a vendor's event list in perf's JSON form, or a folder of them, to take "
			  "events and their names from",
			  .take = take_list },
	[OPTION_PROBE] = { "probe", "FILE",
			   "also run this loop body, in GNU assembler; a line such as `# expect "
			   "instructions=2` says what one iteration counts",
			   .take = take_probe },
	[OPTION_ALL] = { "all", NULL, .help = "every event that the kernel lists for each PMU" },
	[OPTION_SAVE] = { "save", "FILE",
			  .help = "save every reading as a report, for `pmucheck show`" },
	[OPTION_RR_VERSION] = { "rr-version", "X.Y|master",
				"say whether this version of rr would work; by default the one on "
				"PATH, or else the newest release known",
				.take = take_rr_version },
	[OPTION_CONFIRM] = { "confirm", NULL,
			     .help = "then record and replay a small program with the rr on PATH" },
	[OPTION_LABEL] = { "label", "TEXT", "name this machine in the report", .take = take_label },
	[OPTION_FORMAT] = { "format", "FORMAT", "", .take = take_format },
	[OPTION_OUTPUT] = { "output", "FILE",
			    "write to FILE; for a verdict, in the format of its extension, and may "
			    "be repeated",
			    .take = take_output, .letter = 'o' },
	[OPTION_VERBOSE] = { "verbose", NULL,
			     "also show every note, what was checked, and every value expected and "
			     "read",
			     .letter = 'v' },
	[OPTION_WRONG] = { "wrong", NULL,
			   .help = "show the readings that are wrong, and no others" },
	[OPTION_QUIET] = { "quiet", NULL,
			   "print no text and no progress; files and other formats are still "
			   "written",
			   .letter = 'q' },
	[OPTION_HELP] = { "help", NULL, "show this help", .letter = 'h' },
	[OPTION_VERSION] = { "version", NULL, "show the version", .letter = 'V' },
};
