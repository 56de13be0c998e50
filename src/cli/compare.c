#include <pthread.h>
#include <stdatomic.h>
#include <sys/param.h>

#include "cli/command.h"
#include "os/host.h"
#include "report/comparison.h"

/* Each thread holds one report, so memory grows neither with their number nor with the host. */
#define MOST_THREADS 8

/* Reports are judged side by side, and join the fleet in the order of the operands. */
struct queue {
	const struct invocation *invocation;
	const struct verdict *baseline; /* or NULL */
	struct fleet *fleet;
	struct arena *arena; /* the fleet's */
	atomic_size_t next;
	size_t turn;
	pthread_mutex_t lock;
	pthread_cond_t turn_ended;
	bool any_error;
	uint64_t start;
};

static void await_turn(struct queue *queue, size_t place)
{
	pthread_mutex_lock(&queue->lock);
	while (queue->turn != place)
		pthread_cond_wait(&queue->turn_ended, &queue->lock);
	pthread_mutex_unlock(&queue->lock);
}

static void end_turn(struct queue *queue)
{
	pthread_mutex_lock(&queue->lock);
	queue->turn++;
	pthread_cond_broadcast(&queue->turn_ended);
	pthread_mutex_unlock(&queue->lock);
}

static void add_report(struct queue *queue, const struct invocation *invocation, size_t place)
{
	const char *path = invocation->operands[place];
	BLOCK_ARENA(report);
	struct error error = { 0 };
	struct saved saved;

	/* Standard input goes to the first operand that names it. */
	if (text_equal(path, "-"))
		await_turn(queue, place);

	bool loaded = saved_load(&saved, invocation, path, &error);
	const char *label = saved.evidence.label;

	await_turn(queue, place);
	if (loaded) {
		arena_use(queue->arena);
		fleet_add(queue->fleet,
			  (struct machine_name){ label ? label : path, label ? path : NULL },
			  queue->baseline, &saved.verdict);
	} else {
		/* One bad file must not hide the rest of the rack, nor let it pass. */
		print_error(&error);
		queue->any_error = true;
	}
	end_turn(queue);
}

static void add_reports(void *context)
{
	struct queue *queue = context;
	struct invocation own = *queue->invocation;
	BLOCK_ARENA(tables);

	/* Judging parses rows as it needs them, so threads cannot share tables. */
	own.tables = tables_load();
	for (size_t place; (place = queue->next++) < own.operand_count;)
		add_report(queue, &own, place);
}

static void show_progress(void *context)
{
	struct queue *queue = context;
	size_t count = queue->invocation->operand_count, begun = queue->next;

	progress_display(queue->invocation)(&(struct progress){
		MIN(begun, count), count, -1, "reports", os_now() - queue->start });
}

static void write_fleet(const struct view *view, enum format format, const void *fleet)
{
	(format == FORMAT_json ? render_fleet_json : render_fleet_text)(view, fleet);
}

static enum status run_compare(struct invocation *invocation)
{
	struct fleet fleet = fleet_begin();
	struct saved baseline;
	struct queue queue = { invocation,
			       ARGUMENT(invocation, BASELINE) ? &baseline.verdict : NULL,
			       &fleet,
			       arena_current(),
			       .start = os_now(),
			       .lock = PTHREAD_MUTEX_INITIALIZER,
			       .turn_ended = PTHREAD_COND_INITIALIZER };
	size_t threads = MIN(MIN(host_cpu_count(), MOST_THREADS), invocation->operand_count);

	if (ARGUMENT(invocation, BASELINE) && !baseline_load(&baseline, invocation))
		return STATUS_USAGE;
	if (host_run_workers(&(struct host_workers){
		    threads, add_reports, progress_display(invocation) ? show_progress : NULL,
		    &queue }))
		add_reports(&queue);
	clear_progress();
	fleet_sort(&fleet);
	if ((fleet.machines && !deliver(invocation, write_fleet, &fleet)) || queue.any_error)
		return STATUS_USAGE;
	return ARGUMENT(invocation, BASELINE) ? baseline_status(invocation, &fleet)
					      : outcome_status(fleet.outcome);
}

const struct command compare_command = {
	.name = "compare",
	.operands = "FILE...",
	.summary = "find the machines that differ, or what got worse since a baseline",
	.description = "Sorts saved reports into groups of identical machines, says how each group "
		       "differs from the largest, and exits with the worst verdict. With "
		       "--baseline it says how each report differs from that one, and exits 1 only "
		       "if something got worse.",
	.example = "pmucheck compare node*.json",
	.options = TAKES(BASELINE) | TAKES(REQUIRE) | TAKES(STRICT) | TAKES(TABLES) |
		   TAKES(RR_VERSION) | TAKES_VERDICT,
	.least_operands = 1,
	.most_operands = SIZE_MAX,
	.text_or_json = true,
	.reads_reports = true,
	.run = run_compare,
};
