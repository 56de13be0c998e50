/* --help, made from the tables of commands, options, checks and formats. */
#include "cli/command.h"
#include "report/layout.h"

static void print_entry(int width, const char *name, const char *text)
{
	print_wrapped(stdout, textf("  %-*s ", width, name), text);
}

static void print_options(const struct command *command)
{
	puts("\nOptions:");
	for (enum option_id id = 0; id < OPTION_COUNT; id++) {
		const struct option_info *option = &options[id];
		const char *name =
			textf("%s--%s %s", option->letter ? textf("-%c, ", option->letter) : "",
			      option->name, option->argument ? option->argument : "");
		size_t formats = command_formats(command);

		if (command->options >> id & 1)
			print_entry(26, name,
				    id == OPTION_FORMAT
					    ? text_list(format_names, formats, UINT64_MAX)
					    : option->help);
	}
}

static void print_checks(void)
{
	for (enum level level = 0; level < LEVEL_COMMAND; level++) {
		printf("\nChecks of the %s level:\n", level_names[level]);
		for_each_check(check)
			if (check_info[check]->level == level)
				print_entry(16, check_names[check], check_info[check]->summary);
	}
	putchar('\n');
	print_wrapped(stdout, "Roles: ", text_list(role_names, ARRAY_SIZE(role_names), UINT64_MAX));
}

void print_help(const struct command *command, bool whole_program)
{
	printf("Usage: pmucheck %s [OPTION]...%s%s\n", whole_program ? "[COMMAND]" : command->name,
	       command->operands ? " " : "", command->operands ? command->operands : "");
	print_wrapped(stdout, "", command->description);
	if (whole_program) {
		puts("\nCommands, each with its own --help:");
		for (size_t i = 0; i < command_count; i++)
			print_entry(10, commands[i]->name, commands[i]->summary);
	}
	print_options(command);
	if (command->options & TAKES(ONLY))
		print_checks();
	printf("\nExample:\n  %s\n", command->example);
}
