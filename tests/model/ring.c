/* Sampling: what the overflows of a stretch leave in the ring, and what throttling takes away. */
#include "model.h"

#define MILLION 1000000
#define TICKS_PER_SECOND (1000000000 / TICK_NS)
/* On a healthy machine too, an interrupt now and then lands outside the probe. */
#define SAMPLES_PER_STRAY 64
#define UNTHROTTLED_OVERFLOWS 4

/* The faults of one stretch, as shares in a million. */
struct mishaps {
	int64_t lost, extra, stray;
};

static int64_t share_of(enum fault_kind kind, const struct occasion *occasion, int64_t otherwise)
{
	const struct fault *fault = fault_find(kind, occasion);

	if (!fault)
		return 0;
	return fault->amount ? fault->amount : otherwise;
}

static struct mishaps mishaps_of(const struct occasion *occasion)
{
	const struct fault *late = fault_find(FAULT_LOST_INTERRUPT, occasion);
	struct mishaps mishaps = {
		.lost = share_of(FAULT_LOST_SAMPLES, occasion, MILLION / 2),
		.extra = share_of(FAULT_EXTRA_SAMPLES, occasion, MILLION),
		.stray = share_of(FAULT_STRAY_SAMPLES, occasion, MILLION),
	};

	if (late)
		mishaps.lost = MILLION - (late->amount ? MILLION / (late->amount + 1) : 0);
	return mishaps;
}

/* How often something that befalls this share of the overflows befalls the nth. */
static int64_t times(int64_t share, int64_t nth)
{
	return nth * share / MILLION - (nth - 1) * share / MILLION;
}

static void record_sample(struct ring *ring, const struct mishaps *mishaps,
			  const struct trace *trace)
{
	int64_t nth = ++ring->overflows;
	int64_t copies = times(mishaps->lost, nth) ? 0 : 1 + times(mishaps->extra, nth);
	bool inside = trace && nth % SAMPLES_PER_STRAY && !times(mishaps->stray, nth);

	for (; copies > 0 && ring->samples < OS_RING_SAMPLES; copies--) {
		ring->samples++;
		if (inside)
			ring->in_probe[trace->number]++;
	}
}

/* Linux stops an event for the rest of a tick once it has used up that tick's interrupts. */
static void count_interrupt(struct ring *ring, uint64_t now)
{
	int64_t limit = (machine.max_sample_rate + TICKS_PER_SECOND - 1) / TICKS_PER_SECOND;
	uint64_t tick = now / TICK_NS;

	ring->interrupts = tick == ring->tick ? ring->interrupts + 1 : 1;
	ring->tick = tick;
	if (ring->interrupts < limit)
		return;
	ring->stopped_until = (tick + 1) * TICK_NS;
	ring->throttled |= ring->samples < OS_RING_SAMPLES;
}

uint64_t ring_pass(struct event *event, const struct occasion *occasion,
		   const struct stretch *stretch, uint64_t count)
{
	struct ring *ring = &event->ring;
	struct mishaps mishaps = { 0 };
	uint64_t start = this_thread()->clock, kept = 0;

	if (event->attr.ring && count >= event->period - ring->progress) {
		/* A host throttles a run of interrupts, never the first few. */
		if (count / event->period > UNTHROTTLED_OVERFLOWS)
			count -= count *
				 (uint64_t)share_of(FAULT_SILENT_THROTTLE, occasion, MILLION / 2) /
				 MILLION;
		mishaps = mishaps_of(occasion);
	}
	/* The count rises evenly over the stretch; `at` is how much of it lies behind. */
	for (uint64_t at = 0; at < count;) {
		double pace = (double)event->share / (double)count;
		uint64_t step = event->period - ring->progress;

		if (ring->stopped_until > start + (uint64_t)((double)at * pace)) {
			at = (uint64_t)((double)(ring->stopped_until - start + 1) / pace) + 1;
			continue;
		}
		if (step > count - at) {
			ring->progress += count - at;
			return kept + count - at;
		}
		at += step;
		kept += step;
		ring->progress = 0;
		record_sample(ring, &mishaps, stretch->trace);
		count_interrupt(ring, start + (uint64_t)((double)at * pace));
	}
	return kept;
}

void os_event_samples(const struct os_event *handle, const struct probe *probe,
		      struct os_samples *samples)
{
	const struct event *event = event_of(handle);

	*samples = (struct os_samples){ 0 };
	if (!event->attr.ring)
		return;
	samples->all = event->ring.samples;
	samples->in_probe =
		event->ring.in_probe[(probe_is_unproven(probe) ? unproven_trace()
							       : trace_find(probe->name))
					     ->number];
	samples->throttled = event->ring.throttled;
}
