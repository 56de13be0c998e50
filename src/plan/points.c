#include "plan/points.h"

/* A point's coordinates: an index into the values of each axis, and then one into the probes. */
#define DIMENSIONS (AXIS_TOTAL + 1)
/* With fewer than one event in so many instructions, a period would take too long. */
#define SPARSEST 64

void space_init(struct space *space, const struct event *event, const struct probe *probes,
		uint32_t allowed)
{
	*space = (struct space){ .event = event, .value_counts = { 1, 1, 1, 1 } };
	/* A difference takes two counters, so it cannot be put on one or read from one. */
	if (event->encoding.subtract)
		allowed &= ~(WITH(EACH_COUNTER) | WITH(USER_READ));
	for_each_condition(condition, allowed & (CONDITION_BIT(CONDITIONS_ON_AXES) - 1)) {
		enum axis axis = condition_info[condition].axis;

		space->values[axis][space->value_counts[axis]++] = CONDITION_BIT(condition);
	}
	for_each_probe_of(probe, event, probes)
		space->probes[space->probe_count++] = probe;
}

void space_add_probe(struct space *space, const struct probe *probe)
{
	if (probe)
		space->probes[space->probe_count++] = probe;
}

bool point_ignores_probe(uint32_t conditions)
{
	return conditions & (BY_SYSTEM_CALLS | WITH(PAGE_FAULT)) && !(conditions & WITH(OVERFLOW));
}

bool point_is_possible(const struct event *event, struct point point)
{
	for_each_condition(condition, point.conditions)
		if (point.conditions & condition_info[condition].excludes)
			return false;
	if (point.probe->mix.each[CLASS_SYSTEM_CALL] &&
	    point.conditions & (WITH(STEPPED) | WITH(OVERFLOW)))
		return false;
	if (point.probe->count && point.conditions & WITH(STEPPED))
		return false;
	if (probe_is_unproven(point.probe) && point.conditions & (WITH(OVERFLOW) | WITH(RING)))
		return computed_rate(event, point.probe) * SPARSEST >=
		       probe_instructions(point.probe);
	return !(point.conditions & WITH(OVERFLOW)) || computed_rate(event, point.probe);
}

static size_t size_of(const struct space *space, size_t axis)
{
	return axis < AXIS_TOTAL ? space->value_counts[axis] : space->probe_count;
}

static struct point point_at(const struct space *space, const size_t at[DIMENSIONS])
{
	struct point point = { 0, space->probes[at[AXIS_TOTAL]] };

	for (size_t axis = 0; axis < AXIS_TOTAL; axis++)
		point.conditions |= space->values[axis][at[axis]];
	return point;
}

/* Conditions that the space lacks are left out. Other checks have the points without any. */
static void add(struct space *space, uint32_t conditions, const struct probe *probe)
{
	struct point point = { 0, point_ignores_probe(conditions) ? space->probes[0] : probe };

	for (size_t axis = 0; axis < AXIS_TOTAL; axis++)
		for (size_t i = 0; i < space->value_counts[axis]; i++)
			point.conditions |= conditions & space->values[axis][i];
	for (size_t i = 0; i < space->count; i++)
		if (space->points[i].conditions == point.conditions &&
		    space->points[i].probe == point.probe)
			return;
	if (!point.conditions || !point_is_possible(space->event, point))
		return;
	APPEND(space->points, space->count, point);
}

#define IN_OTHER_QUICK_CHECKS (WITH(TIMER) | WITH(PAGE_FAULT))

void choose_each_value(struct space *space)
{
	for (size_t i = 1; i < space->value_counts[AXIS_DISTURBANCE]; i++)
		add(space, space->values[AXIS_DISTURBANCE][i] & ~IN_OTHER_QUICK_CHECKS,
		    space->probes[0]);
	add(space, WITH(TRACED) | WITH(PAIRED) | WITH(OVERFLOW), space->probes[0]);
	add(space, WITH(EACH_COUNTER), space->probes[0]);
	add(space, WITH(INHERITED), space->probes[0]);

	/* No other check tries the user's probe under any condition. */
	const struct probe *last = space->probes[space->probe_count - 1];

	for (enum condition c = 0; last->body_size && c < CONDITIONS_ON_AXES; c++)
		add(space, point_ignores_probe(CONDITION_BIT(c)) ? 0 : CONDITION_BIT(c), last);
}

/* `mixed` has every kind of branch, so it stands for the other probes under each disturbance. */
void choose_what_rr_does(struct space *space)
{
	static const uint32_t ways[] = { WITH(TRACED), WITH(TRACED) | WITH(OVERFLOW),
					 WITH(STEPPED) };
	const struct probe *mixed = space->probes[0];
	/* The last value is each counter, if that can be had. */
	uint32_t counters = space->values[AXIS_COUNTER][space->value_counts[AXIS_COUNTER] - 1];

	for (size_t i = 0; i < space->probe_count; i++)
		mixed = text_equal(space->probes[i]->name, "mixed") ? space->probes[i] : mixed;
	add(space, WITH(TRACED) | WITH(RING) | counters, mixed);
	for (const uint32_t *way = ways; way < ways + ARRAY_SIZE(ways); way++) {
		for (size_t i = 0; i < space->value_counts[AXIS_DISTURBANCE]; i++)
			add(space, *way | counters | space->values[AXIS_DISTURBANCE][i], mixed);
		for (size_t i = 0; i < space->probe_count; i++)
			add(space, *way | WITH(PAIRED) | (*way & WITH(TRACED) ? WITH(TIMER) : 0),
			    space->probes[i]);
	}
}

#define TOO_SHORT_TO_OVERFLOW (BY_SYSTEM_CALLS | WITH(PAGE_FAULT) | WITH(STEPPED))

/* For each two axes and each value of the first: the values of the second that it has met. */
typedef uint64_t coverage[DIMENSIONS][DIMENSIONS][CONDITIONS_ON_AXES];

/* How many pairs the point would add, or -1 if it is impossible. With `mark`, it adds them. */
static int new_pairs(const struct space *space, const size_t at[DIMENSIONS], coverage covered,
		     bool mark)
{
	struct point point = point_at(space, at);
	size_t axes = point_ignores_probe(point.conditions) ? AXIS_TOTAL : DIMENSIONS;
	int count = 0;

	for (size_t b = 1; b < axes; b++) {
		for (size_t a = 0; a < b; a++) {
			/* Only read() shows every wrong count. */
			if (at[AXIS_READING] && a != AXIS_READING && b != AXIS_READING)
				continue;
			/* A ring that never overflows tests only the value that made it so short.
			 */
			if (point.conditions & WITH(RING) &&
			    point.conditions & TOO_SHORT_TO_OVERFLOW & ~space->values[a][at[a]])
				continue;
			/* What interrupts may add to a long window would hide a small error of
			 * other values. */
			if ((space->event->inflated || !role_is_basic(space->event->role)) &&
			    point.conditions & (WITH(TIMER) | WITH(SIBLING)) &&
			    a != AXIS_DISTURBANCE && b != AXIS_DISTURBANCE)
				continue;
			count += !(covered[a][b][at[a]] >> at[b] & 1);
			covered[a][b][at[a]] |= (uint64_t)mark << at[b];
		}
	}
	return point_is_possible(space->event, point) ? count : -1;
}

/* Each counter repeats a point, so it is not added to a slow one, nor a slow value to it. */
static bool is_wasteful(const struct space *space, const size_t at[DIMENSIONS], size_t axis)
{
	return axis < AXIS_TOTAL && at[axis] && (at[AXIS_TASK] || at[AXIS_DISTURBANCE]) &&
	       space->values[AXIS_COUNTER][at[AXIS_COUNTER]] == WITH(EACH_COUNTER);
}

/* Gives each other axis in turn the value that adds most pairs, but leaves the probe in use. */
static void cover_pair(struct space *space, size_t at[DIMENSIONS], size_t a, size_t b,
		       coverage covered)
{
	for (size_t axis = DIMENSIONS; axis--;) {
		size_t best = 0;
		int most = -1;

		for (size_t i = 0; axis != a && axis != b && i < size_of(space, axis); i++) {
			at[axis] = axis == AXIS_READING ? 0 : i;

			int count = new_pairs(space, at, covered, false);

			if (count > most && !is_wasteful(space, at, axis) &&
			    (b < AXIS_TOTAL ||
			     !point_ignores_probe(point_at(space, at).conditions))) {
				most = count;
				best = i;
			}
		}
		at[axis] = axis == a || axis == b ? at[axis] : best;
	}

	struct point point = point_at(space, at);

	if (new_pairs(space, at, covered, false) > 0 &&
	    (b < AXIS_TOTAL || !point_ignores_probe(point.conditions))) {
		new_pairs(space, at, covered, true);
		add(space, point.conditions, point.probe);
	}
}

void choose_each_pair(struct space *space)
{
	coverage covered = { 0 };

	for (size_t b = 1; b < DIMENSIONS; b++)
		for (size_t a = 0; a < b; a++)
			for (size_t i = 0; i < size_of(space, a) * size_of(space, b); i++) {
				size_t at[DIMENSIONS] = { 0 };

				at[a] = i / size_of(space, b);
				at[b] = i % size_of(space, b);
				if (!(covered[a][b][at[a]] >> at[b] & 1) &&
				    (b < AXIS_TOTAL ||
				     !point_ignores_probe(space->values[a][at[a]])))
					cover_pair(space, at, a, b, covered);
			}
}

struct point draw_point(const struct space *space, int64_t seed, uint64_t *drawn)
{
	/* Each is a prime beyond the size of any axis, so its multiples visit every point. */
	static const uint64_t strides[] = { 1009, 2003, 3001, 4001, 5003, 6007, 7001 };

	for (;;) {
		uint64_t number =
			(uint64_t)seed + ++*drawn * strides[seed % (int64_t)ARRAY_SIZE(strides)];
		size_t at[DIMENSIONS];

		for (size_t axis = 0; axis < DIMENSIONS; number /= size_of(space, axis++))
			at[axis] = number % size_of(space, axis);

		struct point point = point_at(space, at);

		if (point_ignores_probe(point.conditions))
			point.probe = space->probes[0];
		if (point_is_possible(space->event, point))
			return point;
	}
}
