#include "os/tasks.h"
