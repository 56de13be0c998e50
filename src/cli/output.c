/* Where a command's result goes, and in which format. */
#include <errno.h>
#include <string.h>
#include <strings.h>

#include "cli/command.h"
#include "os/host.h"

#define MAX_NAME_TRIES 10000

void print_error(const struct error *error)
{
	fprintf(stderr, "pmucheck: %s\n", text_clean(error->message));
}

static bool is_standard(const char *path)
{
	return text_equal(path, STANDARD_OUTPUT);
}

/* Turns what host_save returned into an error. */
static bool check_saved(struct error *error, const char *path, int result)
{
	return !result ||
	       error_set(error, "cannot write %.256s: %s",
			 is_standard(path) ? "standard output" : path, strerror(-result));
}

bool can_save(struct invocation *invocation, const char *path)
{
	return check_saved(&invocation->error, path, host_can_save(path));
}

static const char *written(const struct invocation *invocation, struct output output, writer *write,
			   const void *result)
{
	struct text_stream stream;

	write(&(struct view){ .out = text_open(&stream),
			      .verbose = GIVEN(invocation, VERBOSE),
			      .wrong_only = GIVEN(invocation, WRONG),
			      .change = invocation->change,
			      .from_file = invocation->operand_count > 0,
			      .colour = is_standard(output.path) && host_wants_colour(stdout) },
	      output.format, result);
	return text_close(&stream);
}

bool write_to(struct invocation *invocation, struct output output, writer *write,
	      const void *result)
{
	BLOCK_ARENA(scratch);
	const char *text = written(invocation, output, write, result);

	return check_saved(&invocation->error, output.path,
			   host_save(output.path, text, strlen(text), true));
}

/* --format decides for a single output. For `report` it is that of the summary. */
static enum format format_of(const struct invocation *invocation, const char *path)
{
	const char *extension = strrchr(path, '.');
	bool is_report = invocation->command == &report_command;

	if (GIVEN(invocation, FORMAT) && invocation->output_count == 1 && !is_report)
		return invocation->format;
	for (enum format format = 0; extension && format < command_formats(invocation->command);
	     format++)
		if (!strcasecmp(extension, format_extensions[format]))
			return format;
	return is_report ? FORMAT_json : invocation->format;
}

/* Only a report may replace a report: one to `show`, or the baseline of `check`. */
static bool replaces_input(struct invocation *invocation, const struct output *output)
{
	const struct command *command = invocation->command;
	bool is_report = output->format == FORMAT_json && !command->text_or_json &&
			 command != &reproduce_command;

	for (size_t i = 0; i < invocation->input_count; i++)
		if (host_same_file(invocation->inputs[i], output->path) ||
		    host_same_file(textf("%s/%s", invocation->inputs[i], basename(output->path)),
				   output->path))
			return true;
	for (size_t i = 0; !is_report && command->reads_reports && i < invocation->operand_count;
	     i++)
		if (host_same_file(invocation->operands[i], output->path))
			return true;
	return !is_report && ARGUMENT(invocation, BASELINE) &&
	       host_same_file(ARGUMENT(invocation, BASELINE), output->path);
}

bool prepare_outputs(struct invocation *invocation)
{
	struct output *outputs = invocation->outputs;

	for (size_t i = 0; i < invocation->output_count; i++) {
		const char *path = outputs[i].path;

		outputs[i].format = format_of(invocation, path);
		if (!is_standard(path) && replaces_input(invocation, &outputs[i]))
			return error_set(&invocation->error,
					 "-o %.256s would overwrite an input; give another name",
					 path);
		for (size_t j = 0; j < i; j++)
			if (host_same_place(outputs[j].path, path))
				return error_set(&invocation->error, "-o names %.256s twice", path);
		if (!can_save(invocation, path))
			return false;
	}
	bool clashes = ARGUMENT(invocation, SAVE) && !is_standard(ARGUMENT(invocation, SAVE)) &&
		       replaces_input(invocation,
				      &(struct output){ ARGUMENT(invocation, SAVE), FORMAT_text });

	for (size_t i = 0; ARGUMENT(invocation, SAVE) && i < invocation->output_count; i++)
		clashes |= host_same_place(ARGUMENT(invocation, SAVE), outputs[i].path);
	if (clashes)
		return error_set(
			&invocation->error,
			"--save %.256s would overwrite an input or an output; give another name",
			ARGUMENT(invocation, SAVE));
	if (!invocation->output_count)
		outputs[invocation->output_count++] =
			(struct output){ STANDARD_OUTPUT, invocation->format };
	return true;
}

const char *output_in(const struct invocation *invocation, enum format format)
{
	for (size_t i = 0; i < invocation->output_count; i++)
		if (invocation->outputs[i].format == format)
			return invocation->outputs[i].path;
	return NULL;
}

/* Does an output in one of these formats lead to the same place as the stream? */
static bool shares_stream(const struct invocation *invocation, FILE *stream, unsigned int formats)
{
	for_each_in(output, invocation->outputs, invocation->output_count)
		if (formats >> output->format & 1 &&
		    ((stream == stdout && is_standard(output->path)) ||
		     host_stream_leads_to(stream, output->path)))
			return true;
	return false;
}

bool stream_has_output(const struct invocation *invocation, FILE *stream)
{
	return shares_stream(invocation, stream, ~0U);
}

bool stream_is_free(const struct invocation *invocation, FILE *stream)
{
	return !shares_stream(invocation, stream, ~(1U << FORMAT_text));
}

bool deliver(struct invocation *invocation, writer *write, const void *result)
{
	bool saved = true;

	for_each_in(output, invocation->outputs, invocation->output_count)
		if (!GIVEN(invocation, QUIET) || GIVEN(invocation, OUTPUT) ||
		    output->format != FORMAT_text)
			saved &= write_to(invocation, *output, write, result);
	return saved;
}

const char *save_under_new_name(struct invocation *invocation, struct error *error)
{
	const char *time = invocation->evidence.time, *path = NULL;
	const char *stem = textf("pmucheck-report-%.4s%.2s%.2s-%.2s%.2s%.2s", time, time + 5,
				 time + 8, time + 11, time + 14, time + 17);
	const char *text = written(invocation, (struct output){ stem, FORMAT_json }, write_verdict,
				   &invocation->verdict);
	int result = -EEXIST;

	for (int number = 1; result == -EEXIST && number <= MAX_NAME_TRIES; number++) {
		path = number == 1 ? textf("%s.json", stem) : textf("%s-%d.json", stem, number);
		result = host_save(path, text, strlen(text), false);
	}
	return check_saved(error, path, result) ? path : NULL;
}

/* After a long run's result could not be written: saves a report, and adds that to the error. */
static void rescue_long_run(struct invocation *invocation)
{
	struct error cause = invocation->error, ignored = { 0 };
	const char *path = invocation->long_run ? save_under_new_name(invocation, &ignored) : NULL;

	if (!path)
		return;
	invocation->error = (struct error){ 0 };
	error_set(&invocation->error, "%.400s; saved the report as %s instead", cause.message,
		  path);
}

void write_verdict(const struct view *view, enum format format, const void *result)
{
	renderers[format](view, result);
}

enum status deliver_verdict(struct invocation *invocation, const struct verdict *verdict)
{
	if (deliver(invocation, write_verdict, verdict))
		return outcome_status(verdict->outcome);
	rescue_long_run(invocation);
	return STATUS_USAGE;
}

/* A soak, or a full sweep that is to be saved, keeps its evidence however it is ended. */
void protect_long_run(struct invocation *invocation)
{
	invocation->long_run = true;
	/* A script's `pmucheck soak &` starts with SIGINT ignored, yet `kill -INT` must end it. */
	host_catch_ending_signals(invocation->command == &soak_command);
}
