/* Commands, their options, and the steps that several of them share. */
#ifndef PMUCHECK_COMMAND_H
#define PMUCHECK_COMMAND_H

#include "report/report.h"

enum option_id {
	OPTION_CPUS,
	OPTION_LEVEL,
	OPTION_ONLY,
	OPTION_SKIP,
	OPTION_REQUIRE,
	OPTION_JOBS,
	OPTION_DURATION,
	OPTION_LOAD,
	OPTION_BASELINE,
	OPTION_TABLES,
	OPTION_CORE,
	OPTION_EVENT,
	OPTION_RR_VERSION,
	OPTION_LABEL,
	OPTION_FORMAT,
	OPTION_OUTPUT,
	OPTION_VERBOSE,
	OPTION_QUIET,
	OPTION_HELP,
	OPTION_VERSION,
	OPTION_COUNT
};

#define TAKES(option) (1U << OPTION_##option)
#define TAKES_OUTPUT                                                                               \
	(TAKES(FORMAT) | TAKES(OUTPUT) | TAKES(VERBOSE) | TAKES(QUIET) | TAKES(HELP) |             \
	 TAKES(VERSION))
#define TAKES_MACHINE (TAKES(CPUS) | TAKES(JOBS) | TAKES(TABLES) | TAKES(CORE) | TAKES(EVENT))
#define TAKES_SWEEP (TAKES_MACHINE | TAKES(REQUIRE) | TAKES(RR_VERSION) | TAKES(LABEL))
#define TAKES_CHECKS (TAKES(LEVEL) | TAKES(ONLY) | TAKES(SKIP))

/* One run of the program. */
struct invocation {
	const struct command *command;
	struct arena arena;
	struct error error;
	unsigned int given; /* a TAKES bit for each option */
	char **operands;
	size_t operand_count;
	const char *output, *baseline;
	enum format format;
	bool all_cpus, only[CHECK_TOTAL], skip[CHECK_TOTAL];

	/* The options fill in its request and label. */
	struct evidence evidence;
	struct tables tables;
	struct verdict verdict;
};

#define GIVEN(invocation, option) (((invocation)->given >> OPTION_##option & 1) != 0)

struct command {
	const char *name, *operands, *summary, *description, *example;
	unsigned int options;
	size_t least_operands, most_operands;
	bool text_or_json; /* it has no other format */
	/* STATUS_USAGE comes with an error, or after the command has printed its own. */
	enum status (*run)(struct invocation *invocation);
};

static inline size_t command_formats(const struct command *command)
{
	return command->text_or_json ? FORMAT_json + 1 : FORMAT_COUNT;
}

extern const struct command check_command, preflight_command, report_command, show_command,
	compare_command, soak_command, discover_command, identify_command;
extern const struct command *const commands[];
extern const size_t command_count;

/* options.c */
struct option_info {
	const char *name, *argument;
	char letter;
	const char *help;
	bool (*take)(struct invocation *invocation, const char *argument);
};
extern const struct option_info options[OPTION_COUNT];

/* help.c */
void print_help(const struct command *command, bool whole_program);

/* files.c */
void print_error(const struct error *error);
bool load_user_table(struct request *request, struct arena *arena, const char *path,
		     struct error *error);

struct saved {
	struct evidence evidence;
	struct tables tables;
	struct verdict verdict;
};
/* Reads a report and judges it, with the invocation's tables and rr. To be freed in any case. */
bool saved_load(struct saved *saved, const struct invocation *invocation, const char *path,
		struct error *error);
void saved_free(struct saved *saved);

/* A view whose output is collected, to go whole to a file or to standard output. */
struct page {
	struct view view;
	struct text_stream stream;
};
const struct view *page_open(struct page *page, struct invocation *invocation, const char *path);
bool page_save(struct page *page, struct invocation *invocation, const char *path);
/* To -o, or else to standard output, where --quiet silences text. */
bool page_deliver(struct page *page, struct invocation *invocation);
bool can_save(struct invocation *invocation, const char *path);
/* Turns what host_save returned into an error. */
bool check_saved(struct invocation *invocation, const char *path, int result);
/* Without --format, the extension of -o chooses. */
void infer_format(struct invocation *invocation);
/* Renders a verdict in the chosen format, and returns the status that it deserves. */
enum status deliver_verdict(struct invocation *invocation, const struct verdict *verdict);

/* sweep.c */
bool choose_checks(struct invocation *invocation);
/* Describes the machine, and measures what the request asks for. */
bool measure_machine(struct invocation *invocation);
/* The same, and the verdict. */
bool sweep_and_judge(struct invocation *invocation);

#endif
