#include "os/sampling.h"
