/* Finding a cgroup to count: the thread's own, or one that it is not in. */
#include <dirent.h>
#include <fcntl.h>
#include <mntent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/text.h"
#include "os/internal.h"

/* The thread's cgroup. Names of cgroups may be private, so none leaves this file. */
struct cgroup {
	char *directory;
	size_t mount_length; /* of the part of that which is the mount point */
};

static char *file_or_empty(const char *path)
{
	char *text;

	return os_read(path, &text) ? text_copy("") : arena_adopt(text);
}

/* "/a/b". The controller is in version 2, unless a hierarchy of version 1 has it. */
static const char *own_path(bool *version_1)
{
	char *rest = file_or_empty("/proc/thread-self/cgroup");
	const char *found = NULL;

	for (char *path; !*version_1 && (path = strsep(&rest, "\n"));) {
		strsep(&path, ":");

		const char *controllers = strsep(&path, ":");

		*version_1 = controllers && strstr(controllers, "perf_event");
		if (*version_1 || text_equal(controllers, ""))
			found = path;
	}
	return found;
}

static bool has_thread(const char *directory, bool version_1)
{
	const char *list = textf("%s/%s", directory, version_1 ? "tasks" : "cgroup.threads");

	return strstr(textf("\n%s", file_or_empty(list)), textf("\n%ld\n", syscall(SYS_gettid)));
}

/* A container may have only the end of the path mounted, so the cgroup's own list decides. */
static char *find_below(const char *mount, const char *path, bool version_1)
{
	for (const char *end = textf("%s/", path); end; end = strchr(end + 1, '/'))
		if (!strstr(end, "/../") && !text_starts(end, "//") &&
		    has_thread(textf("%s%s", mount, end), version_1))
			return textf("%s%.*s", mount, (int)strlen(end) - 1, end);
	return NULL;
}

static int find_own(struct cgroup *own)
{
	bool version_1 = false;
	const char *path = own_path(&version_1);
	FILE *mounts = setmntent("/proc/self/mounts", "re");
	struct mntent mount;
	char line[4096];

	if (!mounts)
		return errno == EMFILE ? -EMFILE : -ESRCH;
	while (path && !own->directory && getmntent_r(mounts, &mount, line, sizeof(line)))
		if (text_equal(mount.mnt_type, version_1 ? "cgroup" : "cgroup2") &&
		    (!version_1 || hasmntopt(&mount, "perf_event")))
			*own = (struct cgroup){ find_below(mount.mnt_dir, path, version_1),
						strlen(mount.mnt_dir) };
	endmntent(mounts);
	return own->directory ? 0 : -ESRCH;
}

static int open_directory(const char *directory)
{
	int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	return fd >= 0 ? fd : errno == EMFILE ? -EMFILE : -ESRCH;
}

/* No signal may end us while it is there. */
static bool make_child(const struct cgroup *own, struct held_cgroup *held)
{
	char *directory = textf("%s/pmucheck-%ld", own->directory, syscall(SYS_gettid));
	sigset_t all;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &held->signals);
	if (mkdir(directory, 0700))
		pthread_sigmask(SIG_SETMASK, &held->signals, NULL);
	else
		held->made = must(strdup(directory));
	return held->made;
}

/* Any child of the thread's cgroup or of one above it, other than those that lead to the thread. */
static int open_existing(const struct cgroup *own)
{
	const char *inside = textf("%s/", own->directory);
	int fd = -ESRCH;

	for (size_t end = strlen(inside); end > own->mount_length && fd == -ESRCH; end--) {
		DIR *parent =
			inside[end - 1] == '/' ? opendir(textf("%.*s", (int)end, inside)) : NULL;

		for (const struct dirent *entry;
		     parent && fd == -ESRCH && (entry = readdir(parent));) {
			const char *other = textf("%.*s%s/", (int)end, inside, entry->d_name);

			if (entry->d_type == DT_DIR && entry->d_name[0] != '.' &&
			    !text_starts(inside, other))
				fd = open_directory(other);
		}
		if (parent)
			closedir(parent);
	}
	return fd;
}

struct held_cgroup cgroup_hold(enum os_cgroup which)
{
	BLOCK_ARENA(scratch);
	struct cgroup own = { 0 };
	struct held_cgroup held = { .fd = find_own(&own) };

	if (!own.directory)
		return held;
	if (which == OS_OWN_CGROUP)
		held.fd = open_directory(own.directory);
	else
		held.fd = make_child(&own, &held) ? open_directory(held.made) : open_existing(&own);
	return held;
}

void cgroup_release(const struct held_cgroup *held)
{
	if (held->fd >= 0)
		close(held->fd);
	if (!held->made)
		return;
	rmdir(held->made);
	free(held->made);
	pthread_sigmask(SIG_SETMASK, &held->signals, NULL);
}
