/* What the checks of child tasks need besides os.h. The model stands in for it too. */
#ifndef PMUCHECK_OS_TASKS_H
#define PMUCHECK_OS_TASKS_H

#include "os/os.h"

/* Disables and resets an event, and reads what is left. */
int os_event_reset(const struct os_event *event, struct os_reading *left);

#endif
