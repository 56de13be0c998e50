#include "evidence/series.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#define EXACT_DISTANCE 32

const char *const halt_names[HALT_COUNT] = {
	"none", "open-failed", "short-read", "not-running", "moved", "error", "throttled",
};

static int64_t bucket_of(int64_t distance)
{
	uint64_t size = (uint64_t)(distance < 0 ? -distance : distance);

	if (size < EXACT_DISTANCE)
		return distance;
	int dropped = 60 - __builtin_clzll(size);
	int64_t bucket = (int64_t)(size >> dropped << dropped);

	return distance < 0 ? -bucket : bucket;
}

static struct bin *add(struct series *series, int64_t value, const int64_t *centre)
{
	size_t i;

	value = MAX(-MAX_READING, MIN(value, MAX_READING));
	int64_t key = centre ? bucket_of(value - *centre) : value;

	for (i = 0; i < series->bin_count; i++) {
		struct bin *bin = &series->bins[i];
		int64_t bin_key = centre ? bucket_of(bin->low - *centre) : bin->low;

		if (bin_key > key)
			break;
		if (bin_key == key) {
			bin->low = MIN(bin->low, value);
			bin->high = MAX(bin->high, value);
			bin->times++;
			return bin;
		}
	}
	series->bins = grow(series->bins, series->bin_count, sizeof(struct bin));
	memmove(&series->bins[i + 1], &series->bins[i],
		(series->bin_count++ - i) * sizeof(struct bin));
	series->bins[i] = (struct bin){ .low = value, .high = value, .times = 1 };
	return &series->bins[i];
}

struct bin *series_add(struct series *series, int64_t value)
{
	return add(series, value, NULL);
}

struct bin *series_add_near(struct series *series, int64_t value, int64_t centre)
{
	return add(series, value, &centre);
}

void series_merge(struct series *into, struct series *from, int64_t centre)
{
	for_each_bin(moved, from) {
		struct bin *bin = add(into, moved->low, &centre);

		bin->microseconds = bin->times == 1 ? moved->microseconds
						    : MIN(bin->microseconds, moved->microseconds);
		bin->high = MAX(bin->high, moved->high);
		bin->times += moved->times - 1;
	}
	into->timed |= from->timed;
	into->interrupted += from->interrupted;
	if (into->halt != HALT_ERROR || into->error != EFAULT) {
		into->halt = from->halt;
		into->error = from->error;
		into->open = from->open;
	}
	free(from->bins);
	from->bins = NULL;
	from->bin_count = 0;
}

void series_time(struct series *series, struct bin *bin, uint64_t nanoseconds)
{
	int64_t microseconds = MIN((int64_t)(nanoseconds / 1000), MAX_MICROSECONDS);

	bin->microseconds = bin->times == 1 ? microseconds : MIN(bin->microseconds, microseconds);
	series->timed = true;
}

void series_forget_times(struct series *series)
{
	for_each_bin(bin, series)
		bin->microseconds = bin->fast = 0;
	series->timed = false;
}

int64_t series_times(const struct series *series)
{
	int64_t times = 0;

	for_each_bin(bin, series)
		times += bin->times;
	return times;
}

int64_t series_min(const struct series *series)
{
	return series->bins[0].low;
}

int64_t series_max(const struct series *series)
{
	return series->bins[series->bin_count - 1].high;
}

int64_t series_quantile(const struct series *series, int thousandths)
{
	int64_t wanted = (series_times(series) * thousandths + 999) / 1000;

	for_each_bin(bin, series) {
		wanted -= bin->times;
		if (wanted <= 0)
			return bin->high;
	}
	return series_max(series);
}

bool series_is_long(const struct series *series)
{
	return trial_info[series->trial].is_long || series->conditions & OFTEN_INTERRUPTED;
}

bool series_moved(const struct series *series)
{
	return series && series->bin_count && (series_min(series) || series_max(series));
}

bool series_done(const struct series *series)
{
	return series && series->halt == HALT_NONE && series->bin_count;
}

bool form_trapped(const struct series *series)
{
	return series->probe && series->probe->count && series->halt == HALT_ERROR &&
	       series->error == EFAULT && series->trial == TRIAL_WINDOW;
}

#define ORDER_BY(a, b, field)                                                                      \
	do {                                                                                       \
		if ((a)->field != (b)->field)                                                      \
			return COMPARE((a)->field, (b)->field);                                    \
	} while (0)

int series_compare(const struct series *a, const struct series *b)
{
	ORDER_BY(a, b, check);
	ORDER_BY(a, b, role);
	ORDER_BY(a, b, encoding.config);
	ORDER_BY(a, b, encoding.subtract);
	ORDER_BY(a, b, encoding.minus);
	ORDER_BY(a, b, trial);
	ORDER_BY(a, b, conditions);
	ORDER_BY(a, b, slot);
	/* Batches lie in memory in the order in which the threads came to them. */
	if (a->probe != b->probe && a->probe && b->probe) {
		ORDER_BY(a, b, probe->first);
		ORDER_BY(a, b, probe->count);
	}
	if (a->probe != b->probe)
		return COMPARE((uintptr_t)a->probe, (uintptr_t)b->probe);
	ORDER_BY(a, b, iterations);
	return COMPARE(a->period, b->period);
}

int series_compare_whole(const struct series *a, const struct series *b)
{
	int order = series_compare(a, b);

	if (order)
		return order;
	ORDER_BY(a, b, halt);
	ORDER_BY(a, b, error);
	ORDER_BY(a, b, open.type);
	ORDER_BY(a, b, open.config1);
	ORDER_BY(a, b, open.flags);
	ORDER_BY(a, b, timed);
	ORDER_BY(a, b, interrupted);
	ORDER_BY(a, b, bin_count);
	for (size_t i = 0; i < a->bin_count; i++) {
		ORDER_BY(a, b, bins[i].low);
		ORDER_BY(a, b, bins[i].high);
		ORDER_BY(a, b, bins[i].times);
		ORDER_BY(a, b, bins[i].microseconds);
		ORDER_BY(a, b, bins[i].fast);
	}
	return 0;
}

const char *errno_name(int error)
{
#define NAMED(name) [name] = #name
	static const char *const names[] = {
		NAMED(EPERM),	   NAMED(ENOENT),    NAMED(ESRCH),  NAMED(ENXIO),  NAMED(E2BIG),
		NAMED(EAGAIN),	   NAMED(ENOMEM),    NAMED(EACCES), NAMED(EFAULT), NAMED(EBUSY),
		NAMED(ENODEV),	   NAMED(EINVAL),    NAMED(EMFILE), NAMED(ENOSPC), NAMED(ENOSYS),
		NAMED(EOPNOTSUPP), NAMED(ETIMEDOUT),
	};

	if (error >= 0 && (size_t)error < ARRAY_SIZE(names) && names[error])
		return names[error];
	return textf("errno %d", error);
}
