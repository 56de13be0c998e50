/* The rr on PATH: its version and its file capabilities. */
#include <endian.h>
#include <fcntl.h>
#include <linux/capability.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/internal.h"

static char program[4096];
static pid_t child;
static int output;

static bool find_on_path(void)
{
	const char *path = getenv("PATH");
	struct stat about;

	while (path && *path) {
		int length = (int)strcspn(path, ":");

		/* A relative entry would run whatever is called rr in the current directory. */
		snprintf(program, sizeof(program), "%.*s/rr", length, path);
		if (*path == '/' && !stat(program, &about) && S_ISREG(about.st_mode) &&
		    !access(program, X_OK))
			return true;
		path += length + (path[length] == ':');
	}
	return false;
}

static uint64_t file_capabilities(void)
{
	struct vfs_ns_cap_data data = { 0 };

	if (getxattr(program, "security.capability", &data, sizeof(data)) < 0)
		return 0;
	return (uint64_t)le32toh(data.data[1].permitted) << 32 | le32toh(data.data[0].permitted);
}

void rr_query_begin(void)
{
	int ends[2];

	child = -1;
	if (!find_on_path() || pipe2(ends, O_CLOEXEC | O_NONBLOCK))
		return;
	child = child_start();
	if (!child) {
		dup2(ends[1], STDOUT_FILENO);
		dup2(ends[1], STDERR_FILENO);
		execl(program, "rr", "--version", (char *)NULL);
		_exit(127);
	}
	output = ends[0];
	close(ends[1]);
	if (child < 0)
		close(output);
}

void rr_query_end(struct os_survey *survey)
{
	char text[1024] = "";

	if (child < 0)
		return;
	child_finish(child);
	const char *line =
		read(output, text, sizeof(text) - 1) > 0 ? strstr(text, "rr version ") : NULL;

	if (line && sscanf(line, "rr version %31[0-9.]", survey->rr_version) == 1)
		survey->rr_capabilities = file_capabilities();
	close(output);
}
