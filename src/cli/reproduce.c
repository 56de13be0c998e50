#include "cli/command.h"
#include "reproduce/recipe.h"

struct program {
	struct recipe recipe;
	const char *own_text;
};

static void write_program(const struct view *view, enum format format, const void *result)
{
	const struct program *program = result;

	(void)format;
	recipe_write(view->out, &program->recipe, program->own_text);
}

/* A report holds only the name and the checksum of the user's probe. */
static bool check_own_probe(const struct recipe *recipe, const struct own_probe *given,
			    struct error *error)
{
	const struct own_probe *measured = &recipe->evidence->request.probe;

	if (given->name && !measured->name)
		return error_set(error, "it was measured without --probe");
	if (given->name && given->checksum != measured->checksum)
		return error_set(error, "it was measured with %.100s, which differs from %.100s",
				 measured->name, given->name);
	return given->name || recipe->loop.text ||
	       error_set(error, "the fault shows in the probe %.100s; give that file with --probe",
			 recipe->loop.name);
}

static enum status run_reproduce(struct invocation *invocation)
{
	const struct own_probe *given = &invocation->evidence.request.probe;
	const char *path = invocation->operands[0];
	struct error *error = &invocation->error;
	struct program program = { .own_text = given->text };
	struct saved saved;

	if (!saved_load(&saved, invocation, path, error))
		return STATUS_USAGE;
	if (!recipe_choose(&program.recipe, &saved.verdict, -1, error) ||
	    !check_own_probe(&program.recipe, given, error)) {
		error_in_file(error, path);
		return STATUS_USAGE;
	}
	return deliver(invocation, write_program, &program) ? STATUS_PASS : STATUS_USAGE;
}

const struct command reproduce_command = {
	.name = "reproduce",
	.operands = "REPORT",
	.summary = "write a C program that repeats a fault in a report",
	.description = "Writes one short C file, which needs only libc, for the first fault in a "
		       "saved report, or for the first on the CPUs of --cpus. The program prints "
		       "what it expected and measured, and exits with 1 if that is wrong and 0 if "
		       "it is right. A fault in a probe of your own needs --probe again.",
	.example = "pmucheck reproduce node7.json -o fault.c",
	.options = TAKES(CPUS) | TAKES(PROBE) | TAKES(TABLES) | TAKES(OUTPUT) | TAKES(HELP) |
		   TAKES(VERSION),
	.least_operands = 1,
	.most_operands = 1,
	.reads_reports = true,
	.run = run_reproduce,
};
