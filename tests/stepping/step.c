/*
 * Single-steps a window of every probe, for one, two and three iterations. Prints each window as
 * "probe NAME ITERATIONS", an "ADDRESS BYTES" line per instruction, and "end NEXT-ADDRESS".
 */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "os/os.h"
#include "probes/window.h"

#define LONGEST_INSTRUCTION 15
#define EXIT_SKIP 77

/* The tracee is a fork of this process, so its code is ours. */
static void print_instruction(const char *address)
{
	printf("%" PRIxPTR " ", (uintptr_t)address);
	for (size_t i = 0; i < LONGEST_INSTRUCTION; i++)
		printf("%02x", (unsigned char)address[i]);
	putchar('\n');
}

static int print_window(const struct os_run *run)
{
	struct os_tracee tracee = { 0 };
	struct os_window window;
	struct os_steps steps;
	int error = os_tracee_start(run, &tracee);

	if (error)
		return error;
	error = os_tracee_step(&tracee, NULL, &window, &steps);
	os_tracee_stop(&tracee);
	if (error)
		return error;

	printf("probe %s %" PRIu64 "\n", run->probe->name, run->iterations);
	for (size_t i = 0; i < steps.count; i++)
		print_instruction(steps.addresses[i]);
	print_instruction(window_closing);
	printf("end %" PRIxPTR "\n", (uintptr_t)window_closed);
	return 0;
}

int main(void)
{
	struct os_system system;

	os_describe(&system);
	for (const struct probe *probe = probe_catalogue(system.arch); probe->name; probe++) {
		for (uint64_t n = 1; n <= 3; n++) {
			int error =
				print_window(&(struct os_run){ .probe = probe, .iterations = n });

			if (error) {
				fprintf(stderr, "cannot step %s: %s\n", probe->name,
					strerror(-error));
				return error == -EPERM || error == -ENOSYS ? EXIT_SKIP : 1;
			}
		}
	}
	return 0;
}
