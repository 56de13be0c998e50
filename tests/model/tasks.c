/* The reset of an inherited event. */
#include "model.h"

#include "os/tasks.h"

/* As on Linux, it does not reach what exited children have left. */
int os_event_reset(const struct os_event *handle, struct os_reading *left)
{
	struct event *event = event_of(handle);

	os_event_disable(handle);
	event->tallies[0].value = event->of_children;
	return read_event(event, left);
}
