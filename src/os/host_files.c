/* The user's files. */
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "os/host.h"

static int read_all(int fd, char **bytes, size_t *size)
{
	size_t capacity = 0;
	ssize_t got;

	do {
		if (*size + 1 >= capacity) {
			capacity = capacity ? 2 * capacity : 1024;
			*bytes = must(realloc(*bytes, capacity));
		}
		got = TEMP_FAILURE_RETRY(read(fd, *bytes + *size, capacity - *size - 1));
		if (got < 0)
			return -errno;
		*size += (size_t)got;
		if (*size > MAX_FILE_SIZE)
			return -EFBIG;
	} while (got);
	(*bytes)[*size] = '\0';
	return 0;
}

int host_load(const char *path, char **bytes, size_t *size)
{
	int fd = strcmp(path, "-") != 0 ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
	struct stat about;

	*bytes = NULL;
	*size = 0;
	if (fd < 0)
		return -errno;
	/* Files of /proc and /sys claim any size, so only a true size can be refused unread. */
	bool too_big = !fstat(fd, &about) && about.st_size > MAX_FILE_SIZE;
	int result = too_big ? -EFBIG : read_all(fd, bytes, size);

	close(fd);
	if (result) {
		free(*bytes);
		*bytes = NULL;
	}
	return result;
}

int host_can_save(const char *path)
{
	struct stat about;

	if (!stat(path, &about)) {
		if (S_ISDIR(about.st_mode))
			return -EISDIR;
		if (access(path, W_OK))
			return -errno;
		if (!S_ISREG(about.st_mode))
			return 0;
	} else if (!lstat(path, &about)) {
		return -ENOENT; /* A link that leads nowhere is not ours to replace. */
	}
	char *copy = must(strdup(path));
	int result = access(dirname(copy), W_OK | X_OK) ? -errno : 0;

	free(copy);
	return result;
}

static int write_and_close(int fd, const char *bytes, size_t size)
{
	int result = 0;

	if (fd < 0)
		return -errno;
	while (size && !result) {
		ssize_t wrote = TEMP_FAILURE_RETRY(write(fd, bytes, size));

		if (wrote < 0) {
			result = -errno;
		} else {
			bytes += wrote;
			size -= (size_t)wrote;
		}
	}
	/* Some file systems admit to being full only now. Pipes and terminals say EINVAL. */
	if (!result && fsync(fd) && errno != EINVAL)
		result = -errno;
	if (close(fd) && !result)
		result = -errno;
	return result;
}

/* Claims the name first, since not every file system has hard links or RENAME_NOREPLACE. */
static int publish(const char *draft, const char *path, bool replace)
{
	if (!replace) {
		int claim = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);

		if (claim < 0)
			return -errno;
		close(claim);
	}
	return rename(draft, path) ? -errno : 0;
}

static int save_by_draft(const char *path, const char *bytes, size_t size, bool replace,
			 mode_t mode)
{
	struct arena arena = { 0 };
	char *draft = arena_printf(&arena, "%s.XXXXXX", path);
	sigset_t all, before;

	/* No signal may leave the draft behind. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	signal(SIGXFSZ, SIG_IGN);
	int fd = mkostemp(draft, O_CLOEXEC);

	if (fd >= 0)
		fchmod(fd, mode);
	int result = write_and_close(fd, bytes, size);

	if (!result)
		result = publish(draft, path, replace);
	if (result && fd >= 0)
		unlink(draft);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	arena_free(&arena);
	return result;
}

int host_save(const char *path, const char *bytes, size_t size, bool replace)
{
	mode_t mask = umask(0);
	struct stat about;

	umask(mask);
	if (stat(path, &about))
		return save_by_draft(path, bytes, size, replace, 0666 & ~mask);
	if (!replace)
		return -EEXIST;
	/* /dev/stdout leads to a regular file when output is redirected; that is no file to
	 * replace. */
	if (!S_ISREG(about.st_mode) || !strcmp(path, "/dev/stdout"))
		return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, size);
	char *target = realpath(path, NULL);
	int result =
		target ? save_by_draft(target, bytes, size, true, about.st_mode & 0777) : -errno;

	free(target);
	return result;
}
