/* From argv to a command, and from its result to an exit status. */
#include "cli/cli.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "os/host.h"

#define OPERAND 1 /* what getopt_long returns for a word that is no option */
#define FIRST_LONG_OPTION 256

const struct command *const commands[] = {
	&check_command,	    &preflight_command, &perf_command, &report_command,
	&show_command,	    &compare_command,	&soak_command, &discover_command,
	&reproduce_command, &identify_command,
};
const size_t command_count = ARRAY_SIZE(commands);

static void describe_options(struct option *longs, char *letters)
{
	/* With '-', options may follow the command even if POSIXLY_CORRECT is set. */
	*letters++ = '-';
	*letters++ = ':';
	for (int id = 0; id < OPTION_COUNT; id++) {
		const struct option_info *option = &options[id];

		longs[id] = (struct option){ option->name, option->argument != NULL, NULL,
					     FIRST_LONG_OPTION + id };
		if (option->letter)
			*letters++ = option->letter;
		if (option->letter && option->argument)
			*letters++ = ':';
	}
}

/* Abbreviations are refused: a later option could make them ambiguous, and break a script. */
static int long_option_named(struct invocation *invocation, const char *word)
{
	const char *names[OPTION_COUNT];

	for (size_t id = 0; id < OPTION_COUNT; id++)
		names[id] = textf("--%s", options[id].name);
	return text_choose("option", textf("%.*s", (int)strcspn(word, "="), word), names,
			   OPTION_COUNT, &invocation->error);
}

/* Which option getopt_long has just met, whether or not it liked it; or -1 with an error. */
static int option_met(struct invocation *invocation, int code, char **argv)
{
	int letter = code == '?' || code == ':' ? optopt : code;

	if (!letter || letter >= FIRST_LONG_OPTION) {
		bool argument_apart = code == letter && optarg && optarg == argv[optind - 1];

		return long_option_named(invocation, argv[optind - 1 - argument_apart]);
	}
	for (int id = 0; id < OPTION_COUNT; id++)
		if (options[id].letter == letter)
			return id;
	error_set(&invocation->error, "unknown option '-%c' (long options start with '--')",
		  letter);
	return -1;
}

static bool parse_options(struct invocation *invocation, int argc, char **argv)
{
	struct option longs[OPTION_COUNT + 1] = { 0 };
	char letters[2 * OPTION_COUNT + 3] = "";

	describe_options(longs, letters);
	NEW_ARRAY(invocation->operands, (size_t)argc);
	NEW_ARRAY(invocation->inputs, (size_t)argc);
	for (int code; (code = getopt_long(argc, argv, letters, longs, NULL)) != -1;) {
		if (code == OPERAND) {
			invocation->operands[invocation->operand_count++] = optarg;
			continue;
		}
		int id = option_met(invocation, code, argv);

		if (id < 0)
			return false;
		const struct option_info *option = &options[id];

		if (code == ':' || code == '?')
			return error_set(&invocation->error, "--%s takes %s", option->name,
					 option->argument ? option->argument : "no value");
		if (option->take && !option->take(invocation, optarg))
			return id != OPTION_TABLES &&
			       error_prefix(&invocation->error, "--%s", option->name);
		if (id == OPTION_TABLES || id == OPTION_LIST || id == OPTION_PROBE)
			invocation->inputs[invocation->input_count++] = optarg;
		invocation->given |= 1U << id;
		invocation->arguments[id] = optarg;
	}
	invocation->after_dashes =
		optind < argc || text_equal(argv[argc - 1], "--") ? argv + optind : NULL;
	return true;
}

static bool choose_command(struct invocation *invocation)
{
	const char *names[ARRAY_SIZE(commands)];

	/* For `preflight`, what follows "--" is a command. For the others it is more operands. */
	if (!invocation->operand_count ||
	    !text_equal(*invocation->operands, preflight_command.name)) {
		for (char **word = invocation->after_dashes; word && *word; word++)
			invocation->operands[invocation->operand_count++] = *word;
		invocation->after_dashes = NULL;
	}
	if (invocation->operand_count && !strcmp(*invocation->operands, "help")) {
		invocation->given |= TAKES(HELP);
		invocation->operands++;
		invocation->operand_count--;
	}
	if (!invocation->operand_count)
		return true;
	for (size_t i = 0; i < command_count; i++)
		names[i] = commands[i]->name;
	int index = text_choose("command", *invocation->operands++, names, command_count,
				&invocation->error);

	invocation->operand_count--;
	invocation->command = index < 0 ? NULL : commands[index];
	return index >= 0;
}

static bool check_usage(struct invocation *invocation)
{
	const struct command *command = invocation->command;
	unsigned int foreign = invocation->given & ~command->options;
	struct error *error = &invocation->error;

	if (foreign)
		return error_set(error, "--%s does not go with '%s'",
				 options[__builtin_ctz(foreign)].name, command->name);
	if (GIVEN(invocation, QUIET) && (GIVEN(invocation, VERBOSE) || GIVEN(invocation, WRONG)))
		return error_set(error, "--%s and --quiet do not go together",
				 GIVEN(invocation, WRONG) ? "wrong" : "verbose");
	if (GIVEN(invocation, LIST) && !GIVEN(invocation, EVENT) && command != &discover_command)
		return error_set(error, "--list only gives names to --event here; to try all its "
					"events, use `pmucheck discover`");
	if (invocation->format >= command_formats(command))
		return error_set(error, "--format: '%s' can print only text or json",
				 command->name);
	if (invocation->operand_count < command->least_operands)
		return error_set(error, "'%s' needs %s", command->name, command->operands);
	if (invocation->operand_count > command->most_operands)
		return error_set(error, "unexpected argument '%.64s'%s",
				 invocation->operands[command->most_operands],
				 command == &preflight_command ? "; put -- before a command" : "");
	if (GIVEN(invocation, WRONG) && invocation->format != FORMAT_text &&
	    command != &preflight_command && invocation->output_count < 2)
		return error_set(error, "--wrong does not go with --format %s",
				 format_names[invocation->format]);
	return prepare_outputs(invocation);
}

static enum status run(struct invocation *invocation, int argc, char **argv)
{
	if (!parse_options(invocation, argc, argv) || !choose_command(invocation))
		return STATUS_USAGE;
	struct request *request = &invocation->evidence.request;
	bool named = invocation->command;

	request->strict = GIVEN(invocation, STRICT);
	if (GIVEN(invocation, CORE))
		request->overrides.core = text_clean(ARGUMENT(invocation, CORE));

	if (!named)
		invocation->command = &check_command;
	if (GIVEN(invocation, HELP))
		print_help(invocation->command, !named);
	else if (GIVEN(invocation, VERSION))
		puts("pmucheck " PACKAGE_VERSION);
	else
		return check_usage(invocation) ? invocation->command->run(invocation)
					       : STATUS_USAGE;
	return STATUS_PASS;
}

/* Looked for before the options are parsed, since a mistake in an earlier one must not give 2. */
static bool mentions_bisect(int argc, char **argv)
{
	for (int i = 1; i < argc && !text_equal(argv[i], "--"); i++)
		if (text_equal(argv[i], "--bisect") || text_starts(argv[i], "--bisect="))
			return true;
	return false;
}

int cli_main(int argc, char **argv)
{
	BLOCK_ARENA(arena);
	struct invocation invocation = { 0 };

	if (mentions_bisect(argc, argv)) {
		invocation.given |= TAKES(BISECT);
		status_use_bisect_codes();
	}
	enum status status = run(&invocation, argc, argv);

	if (fflush(stdout) || ferror(stdout))
		error_set(&invocation.error, "standard output: %s", strerror(errno));
	if (error_is_set(&invocation.error)) {
		print_error(&invocation.error);
		status = STATUS_USAGE;
	}
	/* A signal is the usual way to end a soak. Anything else was cut short, a bisection too. */
	if (invocation.command != &soak_command || GIVEN(&invocation, BISECT))
		host_die_if_interrupted();
	return status_exit_code(status);
}
