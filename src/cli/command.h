/* Commands, their options, and the steps that several of them share. */
#ifndef PMUCHECK_COMMAND_H
#define PMUCHECK_COMMAND_H

#include "compare/fleet.h"
#include "lists/names.h"
#include "measure/sweep.h"
#include "report/discovery.h"
#include "report/report.h"

enum option_id {
	OPTION_CPUS,
	OPTION_LEVEL,
	OPTION_ONLY,
	OPTION_SKIP,
	OPTION_REQUIRE,
	OPTION_STRICT,
	OPTION_JOBS,
	OPTION_DURATION,
	OPTION_LOAD,
	OPTION_SEED,
	OPTION_BASELINE,
	OPTION_BISECT,
	OPTION_TABLES,
	OPTION_CORE,
	OPTION_EVENT,
	OPTION_LIST,
	OPTION_PROBE,
	OPTION_ALL,
	OPTION_SAVE,
	OPTION_RR_VERSION,
	OPTION_CONFIRM,
	OPTION_LABEL,
	OPTION_FORMAT,
	OPTION_OUTPUT,
	OPTION_VERBOSE,
	OPTION_WRONG,
	OPTION_QUIET,
	OPTION_HELP,
	OPTION_VERSION,
	OPTION_COUNT
};

#define TAKES(option) (1U << OPTION_##option)
#define TAKES_OUTPUT (TAKES(FORMAT) | TAKES(OUTPUT) | TAKES(QUIET) | TAKES(HELP) | TAKES(VERSION))
/* Of a command that judges readings, and exits by what it finds. */
#define TAKES_VERDICT (TAKES_OUTPUT | TAKES(VERBOSE) | TAKES(BISECT))
#define TAKES_MACHINE                                                                              \
	(TAKES(CPUS) | TAKES(JOBS) | TAKES(TABLES) | TAKES(CORE) | TAKES(EVENT) | TAKES(LIST))
#define TAKES_SWEEP (TAKES_MACHINE | TAKES(REQUIRE) | TAKES(RR_VERSION) | TAKES(LABEL))
#define TAKES_CHECKS (TAKES(LEVEL) | TAKES(ONLY) | TAKES(SKIP) | TAKES(STRICT) | TAKES(PROBE))

#define MAX_OUTPUTS 8
#define STANDARD_OUTPUT "-"

struct output {
	const char *path;
	enum format format;
};

/* One run of the program. */
struct invocation {
	const struct command *command;
	struct error error;
	unsigned int given; /* a TAKES bit for each option */
	char **operands;
	size_t operand_count;
	char **after_dashes;		     /* the end of argv, if "--" was followed by anything */
	const char *arguments[OPTION_COUNT]; /* the last that each option was given, or NULL */
	const struct change *change;	     /* since the baseline, once that is known */
	enum format format;		     /* of --format */
	struct output outputs[MAX_OUTPUTS];  /* without -o, one for standard output */
	size_t output_count;
	const char **inputs; /* the files of --tables, --list and --probe */
	size_t input_count;
	bool long_run;
	bool all_cpus;
	uint32_t only; /* the checks of --only */
	struct event_list list;
	const char *event_names[MAX_EVENT_OVERRIDES]; /* of each --event; NULL for an encoding */

	/* The options fill in its request and label. */
	struct evidence evidence;
	const struct tables *tables;
	struct verdict verdict;
};

#define GIVEN(invocation, option) (((invocation)->given >> OPTION_##option & 1) != 0)

#define ARGUMENT(invocation, option) (invocation)->arguments[OPTION_##option]

struct command {
	const char *name, *operands, *summary, *description, *example;
	unsigned int options;
	size_t least_operands, most_operands;
	bool text_or_json;  /* it has no other format */
	bool reads_reports; /* its operands name them */

	/* STATUS_USAGE comes with an error, or after the command has printed its own. */
	enum status (*run)(struct invocation *invocation);
};

static inline size_t command_formats(const struct command *command)
{
	return command->text_or_json ? FORMAT_json + 1 : FORMAT_COUNT;
}

extern const struct command check_command, preflight_command, perf_command, report_command,
	show_command, compare_command, soak_command, discover_command, reproduce_command,
	identify_command;
extern const struct command *const commands[];
extern const size_t command_count;

/* options.c */
struct option_info {
	const char *name, *argument, *help;
	bool (*take)(struct invocation *invocation, const char *argument);
	char letter;
};
extern const struct option_info options[OPTION_COUNT];

/* event_names.c */
bool take_event(struct invocation *invocation, const char *text);
bool take_list(struct invocation *invocation, const char *path);
/* Once the machine and the tables are known: gives each name of --event its encodings. */
bool resolve_event_names(struct invocation *invocation);
/* The events that the kernel lists for the CPU's PMU. */
void add_kernel_names(const struct cpu *cpu, struct named_events *names);
/* Those of --list, of the tables and of the kernel, in that order. The CPU must be identified. */
void add_known_names(struct invocation *invocation, const struct cpu *cpu,
		     struct named_events *names);

/* discover.c: judges a report that `discover` saved again, and delivers the result. */
struct saved;
enum status show_discovery(struct invocation *invocation, struct saved *saved);

/* probe_file.c */
bool take_probe(struct invocation *invocation, const char *path);

/* help.c */
void print_help(const struct command *command, bool whole_program);

/* files.c */
bool load_user_table(struct request *request, const char *path, struct error *error);

struct saved {
	struct evidence evidence;
	struct verdict verdict;
};
/*
 * Reads a report and judges it, with --tables and --rr-version. If the invocation already has
 * `tables`, they must be the built-in ones, and serve each report that needs no others.
 */
bool saved_load(struct saved *saved, const struct invocation *invocation, const char *path,
		struct error *error);

/* output.c */
void print_error(const struct error *error);

/* Settles each output's format, and refuses one that cannot be written or would lose a file. */
bool prepare_outputs(struct invocation *invocation);

/* The path of the first output in this format, or NULL. */
const char *output_in(const struct invocation *invocation, enum format format);
/* Would what is printed to `stream` end up among some output? */
bool stream_has_output(const struct invocation *invocation, FILE *stream);

typedef void writer(const struct view *view, enum format format, const void *result);
writer write_verdict;
/* The output is collected, and goes whole to a file or to standard output. */
bool write_to(struct invocation *invocation, struct output output, writer *write,
	      const void *result);

/* To every output, even if one fails. Without -o, --quiet silences text. */
bool deliver(struct invocation *invocation, writer *write, const void *result);
bool can_save(struct invocation *invocation, const char *path);
/* Saves the report under a new name in this directory. Returns the name, or NULL with an error. */
const char *save_under_new_name(struct invocation *invocation, struct error *error);
/* Can remarks go to `stream` without landing inside a result that a program will parse? */
bool stream_is_free(const struct invocation *invocation, FILE *stream);

/* Renders a verdict in the chosen format, and returns the status that it deserves. */
enum status deliver_verdict(struct invocation *invocation, const struct verdict *verdict);

/* baseline.c */
enum status baseline_status(const struct invocation *invocation, const struct fleet *fleet);
bool baseline_load(struct saved *baseline, struct invocation *invocation);

/* Delivers the invocation's verdict with how it differs from the baseline. */
enum status compare_sweep_with(struct invocation *invocation, const struct verdict *baseline);

/* From now on, a signal ends the measuring but not the program, which saves what it has. */
void protect_long_run(struct invocation *invocation);

/* sweep.c */
/* NULL if no progress is to be shown. */
progress_function *progress_display(const struct invocation *invocation);
void clear_progress(void);
bool choose_checks(struct invocation *invocation);
/* Describes the machine, and measures what the request asks for. */
bool measure_machine(struct invocation *invocation);
/* The same, and the verdict. */
bool sweep_and_judge(struct invocation *invocation);

/* discovery.c: the sweep of `discover`, and its readings in a report's "discovery". */
/* That field, as yet without events. */
json_t *discovery_begin(const struct discoveries *found);
/* Measures and judges each event. Its readings are dropped, unless the evidence has that field. */
bool sweep_events(struct invocation *invocation, struct audit *audit);
/* Judges the saved events again. The audit must have its kinds. */
bool discovery_read(struct discoveries *found, struct audit *audit, struct event_list *list,
		    struct evidence *evidence, struct error *error);

#endif
