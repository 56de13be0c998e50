/* Occupies counters of CPU 0, as a profiler or a watchdog would, and runs a command meanwhile. */
#include <err.h>
#include <linux/perf_event.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#ifdef __x86_64__
#define INST_RETIRED 0xc0
#else
#define INST_RETIRED 0x08
#endif
#define EXIT_NOT_RUN 126

int main(int argc, char **argv)
{
	if (argc < 4)
		errx(EXIT_NOT_RUN, "usage: hold COUNT pinned|flexible COMMAND...");
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = PERF_TYPE_RAW,
		.config = INST_RETIRED,
		.pinned = !strcmp(argv[2], "pinned"),
	};

	/* The command inherits the descriptors, so the counters are held until it ends. */
	for (long n = strtol(argv[1], NULL, 10); n > 0; n--)
		if (syscall(SYS_perf_event_open, &attr, -1, 0, -1, 0) < 0)
			err(EXIT_NOT_RUN, "perf_event_open");
	execvp(argv[3], argv + 3);
	err(EXIT_NOT_RUN, "%s", argv[3]);
}
